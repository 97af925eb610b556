package train

import "pinnoc/internal/config"

// System is the form of the optimality system that is trained.
type System = config.System

// The systems. Full and Reduced are the paper's.
const (
	Balanced = config.Balanced
	Full     = config.Full
	Reduced  = config.Reduced
)
