package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

// A feedback is a change of variables: the control's step is v − Π(t)·y, and conjugate gradients look for v. The sweeps then solve with
// L + ΠC. For about the Π of Riccati's equation the Hessian by v is nearly the identity, and a state that is unstable by itself does not grow.
type feedback struct {
	gains []float64 // Π at each time, the same throughout a step; nil for none
	whole bool      // whether it leaves no need for a relief
}

// chooseFeedback solves Riccati's equation for the slowest wave, term by term. Only a control in the cells can follow the state.
func (sys *evolvingSystem) chooseFeedback() (f feedback) {
	const harmless, worthwhile = 4, 30 // the logarithm of a growth, and the gain of a final target
	if sys.WallControl() || sys.zoned() {
		return f
	}
	// In the system's units the state equation is ρ y′ − growth·y = c q, and the weights are a and aT.
	e, g := sys.Evolution, sys.trajectory.grid
	rho, c, a, aT := sys.root*sys.capacity, sys.root*sys.root*sys.weight/sys.Gamma, 0.0, 0.0
	if w, _ := e.Observe.Formula.Constant(); sys.everywhere && !sys.kinked() {
		a, f.whole = w/sys.weight, true
	}
	if w, even := e.FinalObserve.Formula.Constant(); e.TracksEnd() && even && c*w/sys.weight*min(sys.capacity/sys.slowestDecay(), e.Duration) > worthwhile*rho*rho {
		aT = w / sys.weight
	}
	growth := sys.growth()
	if floats.Dot(growth, g.Weights) < harmless*rho {
		clear(growth)
	}
	for n := range g.Steps() {
		s := slices.Max(g.On(growth, n))
		final := rho * math.Log1p(g.Length(n)/(rho*rho/(c*aT)+e.Duration-g.Ends[n+1])) / g.Length(n)
		f.gains = append(f.gains, slices.Repeat([]float64{(s + math.Sqrt(s*s+c*a+final*final)) / c}, len(g.Nodes))...)
	}
	if slices.Max(f.gains) == 0 {
		f.gains = nil
	}
	return f
}

// growth returns at each time by how much the reaction may outrun conduction.
func (sys *evolvingSystem) growth() []float64 {
	columns := len(sys.trajectory.times)
	found := newSheet(len(sys.prisms), columns)
	if sys.Evolution.Reaction.Formula.Uses(problem.State) {
		conduction := sys.root * min(sys.diffusion*sys.Cooling(), sys.wave)
		sys.eachPrism(func(c *prism) {
			most := found.row(slices.Index(sys.prisms, c))
			c.Use(c.Gauss())
			c.windows(nil, func() {
				for i, slope := range c.evaluate(sys.cells.symbol)[operatorBlock] {
					most[c.from+i%c.width] = max(most[c.from+i%c.width], -slope-conduction)
				}
			})
		})
	}
	return found.transposed().mapRows(sys.pool, 1, func(dst, row []float64) { dst[0] = slices.Max(row) }).values
}

// varies reports whether the steps differ in their gain.
func (f feedback) varies() bool { return f.gains != nil && slices.Max(f.gains) > slices.Min(f.gains) }

// mean is the gain for a mean over time.
func (f feedback) mean(weights []float64) float64 {
	if f.gains == nil {
		return 0
	}
	return floats.Dot(f.gains, weights)
}

// add adds factor·Πx to dst.
func (f feedback) add(dst sheet, factor float64, x sheet) {
	for i := 0; i < x.rows() && f.gains != nil; i++ {
		row := dst.row(i)
		for j, v := range x.row(i) {
			row[j] += factor * f.gains[j] * v
		}
	}
}
