package baseline

import "math"

// objective holds the two parts of J, ‖u‖², and ‖y‖² of y less the offset.
type objective struct {
	tracking, effort, control, state float64
	unseen                           float64 // the error of J that other orders share
}

func (o objective) value() float64 { return o.tracking + o.effort }

// negligible is about the relative accuracy of the linear solver.
const negligible = 1e-10

// vanishes reports whether the state meets the target at no cost, as far as that can tell.
func (o objective) vanishes() bool { return 2*o.value() < negligible*negligible*o.state }

func (s *solver) objective(f *field) (sum objective) {
	for _, part := range overTriangles(s, f, func(c *cell, o *objective) {
		c.Use(s.dataRule(c, c.levels))
		columns := c.evaluate(s.cost, nil)
		for q, w := range c.Weights {
			u, y := columns[2][q], columns[3][q]
			o.tracking, o.effort, o.control, o.state = o.tracking+w*columns[0][q], o.effort+w*columns[1][q], o.control+w*u*u, o.state+w*y*y
		}
	}) {
		sum.tracking, sum.effort, sum.control, sum.state = sum.tracking+part.tracking, sum.effort+part.effort, sum.control+part.control, sum.state+part.state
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
	return 2*math.Abs(o.value()-other.value()) + estimate*estimate*(o.state+2*o.effort) + o.unseen + other.unseen + roundoff*o.value()
}
