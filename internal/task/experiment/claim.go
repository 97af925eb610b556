package experiment

import (
	"fmt"

	"pinnoc/internal/measure"
)

// claim is a statement put to the test. The paper argues from pictures, so each
// claim has a criterion by which numbers decide it.
type claim struct {
	Source    string `json:"source"` // the paper's section, or ours
	Says      string `json:"says"`
	Criterion string `json:"criterion"`
	Measured  string `json:"measured"`
	Holds     bool   `json:"holds"`
	// ByState is the verdict with the state's error in place of the worse one, where both are given.
	ByState *bool `json:"holds_by_state,omitempty"`
}

func (c claim) verdict() string {
	word := map[bool]string{true: "yes", false: "**no**"}
	if c.ByState == nil {
		return word[c.Holds]
	}
	return word[c.Holds] + "; by the state: " + word[*c.ByState]
}

// ours is the source of the claims that are not the paper's.
const ours = "ours"

func (s *sheet) claim(source, says, criterion, measured string, holds bool) {
	s.claims = append(s.claims, claim{Source: source, Says: says, Criterion: criterion, Measured: measured, Holds: holds})
}

const (
	// acceptable is the relative L² error that parts a solution from a failure.
	acceptable = 0.1
	// comparable is the factor within which two errors count as alike.
	comparable = 3
)

var vocabulary = fmt.Sprintf("Errors are relative L² errors, written state / control. A model *works* if both are below %g, "+
	"and *fails* otherwise. Its *worse* error is the larger of the two. An error is *comparable* to another if it is at most %d times as large.", acceptable, comparable)

// worse is the error that a tolerance limits.
func worse(e measure.Errors) float64 { return max(e.State.L2, e.Control.L2) }

func works(e measure.Errors) bool { return worse(e) < acceptable }

func (s *sheet) works(r run) bool { return works(s.errors(r)) }

func (s *sheet) fails(r run) bool { return !s.works(r) }

// halves reports whether both of the first errors are at most half the second.
func halves(e, before measure.Errors) bool {
	return e != hopeless && e.State.L2 <= before.State.L2/2 && e.Control.L2 <= before.Control.L2/2
}
