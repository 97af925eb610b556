package figure

import "io"

// A Course is a solution over time. Its curves have a value for each of the Times, or are nil.
type Course struct {
	// Times do not fall. They should crowd into thin layers, and lie on both sides of a jump.
	Times []float64
	// Misfit is the root mean square one at each time; nil if only the final state is tracked.
	Misfit []float64
	// Coldest and Hottest are the state's extremes in the whole domain.
	Coldest, Hottest []float64
	// Power is ∫u at each time.
	Power []float64
}

// History shows the misfit, the extreme states with the target, and the power over time.
type History struct {
	Title string
	// Model or Baseline may be nil.
	Model, Baseline *Course
	// Target has only Times, Coldest and Hottest, which are its extremes where it counts; nil if only the final state is tracked.
	Target *Course
	// FinalTarget is its least and its greatest value where it counts; nil if there is none.
	FinalTarget []float64
	// FinalMisfit is the root mean square one to the final target, by the model if there is one.
	FinalMisfit float64
	// PowerLabel is "power ∫u", or "∫u" where that is no power.
	PowerLabel string
}

// Draw writes the figure as PNG.
func (h History) Draw(w io.Writer) error { return Charts{Title: h.Title}.Draw(w) }
