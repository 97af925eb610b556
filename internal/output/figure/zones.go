package figure

import "io"

// Zones shows each zone's control with its limits: as bars or, for a family, along each input.
type Zones struct {
	Names []string
	// Values are by case and zone. So is Baseline, which is nil if Values are the baseline's own.
	Values, Baseline [][]float64
	Lower, Upper     []float64 // by zone, in the first case; NaN for none
	Inputs           []Input   // nil unless there is a family
}

// Draw writes the figure as PNG.
func (z Zones) Draw(w io.Writer) error {
	return Charts{Title: "The zones' controls", Rows: [][]Chart{{{Categories: z.Names}}}}.Draw(w)
}
