package baseline

import "math"

// objective holds ‖y − y_d‖², γ‖u‖², and ‖y‖² of y less the offset.
type objective struct {
	misfit, control, state float64
	unseen                 float64 // the error of J that other orders share
}

func (o objective) value() float64 { return (o.misfit + o.control) / 2 }

// negligible is about the relative accuracy of the linear solver.
const negligible = 1e-10

// vanishes reports whether the state meets the target at no cost, as far as that can tell.
func (o objective) vanishes() bool { return o.misfit+o.control < negligible*negligible*o.state }

func (s *solver) objective(f *field) (sum objective) {
	for _, part := range overTriangles(s, f, func(c *cell, o *objective) {
		c.Use(s.dataRule(c, c.levels))
		c.values = c.Evaluate(c.values, f.x)
		for q, p := range c.Points {
			y, control := c.values[q].Y, c.values[q].Q
			if s.bounded() {
				control = s.control(p, control)
			}
			w, misfit := c.Weights[q], y-(s.Target(p.X1, p.X2)-s.offset)
			o.misfit, o.control, o.state = o.misfit+w*misfit*misfit, o.control+w*control*control, o.state+w*y*y
		}
	}) {
		sum.misfit, sum.control, sum.state = sum.misfit+part.misfit, sum.control+part.control, sum.state+part.state
	}
	sum.unseen = f.unseen
	return sum
}

// errorBound estimates the error of J from that of another solution, given the
// fields' relative error. The two may agree by chance, so the part that is of second
// order in the fields' error, and rounding, are added.
func (o objective) errorBound(other objective, estimate float64) float64 {
	if o.vanishes() {
		estimate = negligible // the state's error is the misfit, and the control's relative error means nothing
	}
	return 2*math.Abs(o.value()-other.value()) + estimate*estimate*(o.state+o.control) + o.unseen + other.unseen + roundoff*o.value()
}
