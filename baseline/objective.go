package baseline

import (
	"cmp"
	"math"
)

// objective holds the two parts of J, ‖u‖², and ∫ y and the weighted ‖y‖² of y less the offset.
type objective struct {
	tracking, effort, control, mass, state float64
	tracked                                float64 // ∫w, the tracked walls' length and the sensors' rows
	firstOrder                             float64 // the part of J whose error is of first order, by logarithms or by jumps and kinks that move
	unseen                                 float64 // the error of J that other orders share
}

// merge adds a part, whose state has no weight yet.
func (o *objective) merge(part objective, weight float64) {
	o.tracking, o.effort, o.control = o.tracking+part.tracking, o.effort+part.effort, o.control+part.control
	o.mass, o.state, o.tracked = o.mass+part.mass, o.state+weight*part.state, o.tracked+part.tracked
}

func (o objective) value() float64 { return o.tracking + o.effort }

func (o objective) rms() float64 { return math.Sqrt(2 * o.tracking / cmp.Or(o.tracked, 1)) }

// negligible is about the relative accuracy of the linear solver.
const negligible = 1e-10

// vanishes reports whether the state meets the target at no cost, as far as that can tell.
func (o objective) vanishes() bool { return 2*o.value() < negligible*negligible*o.state }

// objective integrates the logarithms well within the fields' estimated error, which may be NaN.
func (s *solver) objective(f *field, estimate float64) objective {
	const least, most = 3, 10
	quarterings := least
	for covered := 1e-4; estimate < covered && quarterings < most; covered /= 4 {
		quarterings++
	}
	return s.integrateObjective(f, quarterings)
}

// integrateObjective quarters the triangles so often towards the sensors, which the control's norm needs and the tracking does not.
func (s *solver) integrateObjective(f *field, quarterings int) (sum objective) {
	if f.trajectory != nil {
		return s.objectiveOverTime(f, quarterings > 0)
	}
	for _, part := range overTriangles(s, f, func(c *cell, o *objective) {
		add := func(e *equations) (states []float64) {
			columns := c.evaluate(e.cost, nil)
			for q, w := range c.Weights {
				o.tracking, o.effort, o.control = o.tracking+w*columns[0][q], o.effort+w*columns[1][q], o.control+w*columns[2][q]*columns[2][q]
				o.tracked += w * columns[4][q]
			}
			return columns[3]
		}
		c.Quarterings = quarterings
		c.Use(s.dataRule(c, c.levels))
		for q, y := range add(s.cells) {
			o.mass, o.state = o.mass+c.Weights[q]*y, o.state+c.Weights[q]*y*y
		}
		s.eachSide(c, func(_ side, e *equations) { add(e) })
	}) {
		sum.merge(part, s.weight)
	}
	for i, y := range s.readings(f) {
		sum.tracking, sum.tracked = sum.tracking+s.sensed(0, i, y)+s.Sensors[i].Scatter, sum.tracked+float64(len(s.Sensors[i].Rows))
	}
	sum.effort, sum.unseen = sum.effort+s.Gamma/2*sum.control, s.weight*f.unseen
	if f.logs != nil {
		sum.firstOrder = sum.effort
	}
	return sum
}

// errorBound estimates the error of J from that of another solution, given the
// fields' relative error. The two may agree by chance, so the part that is of second
// order in the fields' error, and rounding, are added.
func (o objective) errorBound(other objective, estimate float64) float64 {
	if o.vanishes() {
		estimate = negligible // the state's error is the misfit, and the control's relative error means nothing
	}
	if o.firstOrder > 0 {
		o.unseen += estimate * o.firstOrder / 4
	}
	return 2*math.Abs(o.value()-other.value()) + estimate*estimate*(o.state+2*o.effort) + o.unseen + other.unseen + roundoff*o.value()
}
