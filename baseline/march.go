package baseline

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/steps"
)

// algebraShare is that of the tolerance which the iterations over time may leave.
const algebraShare = 0.02

// solveOverTime solves on one mesh and the present steps, from a guess.
func (s *solver) solveOverTime(m *mesh.Mesh, order int, guess *field) (*field, error) {
	sys := s.newEvolvingSystem(s.newEvolvingField(m, order, steps.NewGrid(s.steps, s.timeDegree(order)), guess))
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if sys.coefficientBytes() > maxBytes/2 {
		return nil, ErrNotSolved
	}
	settle := sys.newton
	if s.zoned() {
		settle = sys.solveZones
	}
	accuracy := algebraShare * s.tolerance
	if order <= s.lowOrder && s.options.Order == 0 && s.options.Cells == 0 { // it only serves to compare with
		accuracy *= 4
	}
	if err := settle(accuracy); err != nil {
		return nil, err
	}
	sys.unsettled = max(sys.unsettled, accuracy)
	sys.flushNoise()
	sys.measureHeat()
	return sys.field, s.ctx.Err()
}

// flushNoise is the field's, over time.
func (sys *evolvingSystem) flushNoise() {
	x := sys.trajectory.x
	sys.largest = pair{Y: floats.Norm(x[state].values, math.Inf(1)), Q: floats.Norm(x[adjoint].values, math.Inf(1))}
	for unknown, largest := range []float64{sys.largest.Y, sys.largest.Q} {
		if largest <= noise(sys.largest, sys.offset) {
			clear(x[unknown].values)
		}
	}
}

// newton is the damped semismooth Newton method over time. Its K is a mean over each step, so it may converge only linearly.
func (sys *evolvingSystem) newton(accuracy float64) error {
	const maxSteps, forcing, shortest = 60, 0.03, 1e-4
	on, stale, inner, last := sys.trajectory, 0.0, accuracy/2, math.Inf(1)
	var progress stall
	for step := range maxSteps {
		if err := sys.hopeless(step); err != nil {
			return err
		}
		sys.refresh(&stale)
		g := goal{accuracy: accuracy, q: on.x[adjoint], spread: sys.spreadAfter()}
		exact := sys.linear() && sys.dynamics.exact
		if !exact {
			g.accuracy, g.share = inner, forcing
		}
		d, curvature, err := sys.direction(g)
		if err != nil {
			return err
		}
		if exact {
			on.x.add(1, d)
			return nil
		}
		length := sys.length(d)
		if math.IsNaN(length) {
			return ErrNotSolved
		}
		if length <= accuracy || sys.reactive() && progress.stalled(length) {
			on.x.add(1, d)
			sys.unsettled = length
			return nil
		}
		if !sys.cautious && length > last/2 { // the iterations measure their error by p, of which a sparse control may be a small part
			inner /= 4
		}
		t := sys.trustReaction(min(sys.searchLine(d, curvature), progress.share()), d)
		if on.x.add(t, d); t < shortest && sys.reactive() {
			break
		}
		sys.cautious, stale, last = t < 1, stale+t*length, length
	}
	return ErrNotSolved
}

// refresh linearises, and factorises anew if the field has moved far since the last time.
func (sys *evolvingSystem) refresh(moved *float64) {
	const far = 0.02
	if sys.linearise(); sys.dynamics == nil || sys.follows() && *moved > far {
		sys.feedback = sys.chooseFeedback()
		sys.factorise()
		*moved = 0
	}
}

// spreadAfter returns the state's spread after a step. It is found anew only a few times, as it soon settles.
func (sys *evolvingSystem) spreadAfter() func(step sheet) float64 {
	calls, spread := 0, 0.0
	return func(step sheet) float64 {
		if calls++; calls&(calls-1) == 0 {
			y := sys.trajectory.x[state].clone()
			y.add(1, step)
			spread = sys.spread(y)
		}
		return spread
	}
}

// direction returns Newton's step, from a convex model if the true one curves downwards, and dyᵀA dy + dqᵀC dq.
func (sys *evolvingSystem) direction(g goal) (d sheets, curvature float64, err error) {
	m := sys.linearModel()
	d, rest, iterations, err := m.solve(sys.residual(), g)
	d[adjoint].add(1, rest)
	sys.iterations, sys.passes = sys.iterations+iterations, sys.passes+1
	switch {
	case errors.Is(err, errConcave) && sys.reactive() && !sys.cautious:
		sys.cautious = true
		sys.linearise()
		return sys.direction(g)
	case errors.Is(err, errConcave):
		return d, 0, ErrNotSolved
	case err == nil && sys.kinked():
		curvature = m.curvature(d)
	}
	return d, curvature, err
}

func (m *linearModel) curvature(d sheets) float64 {
	product := d[state].zeros()
	m.addTracking(product, d[state])
	sum := product.dot(d[state])
	m.control(product, d[adjoint])
	return sum + product.dot(d[adjoint])
}

// length is how much a step changes the state, the control or the adjoint, relatively.
func (sys *evolvingSystem) length(d sheets) float64 {
	sum := sys.differences(sys.field, sys.trajectory, d, false).total
	norms, _ := sys.normsOf(sum)
	floor := noise(pair{Y: math.Sqrt(sum.norms.state), Q: math.Sqrt(sum.norms.adjoint)}, sys.offset*math.Sqrt(sys.Domain.Area()))
	if max(sum.difference.state, sum.difference.adjoint) <= floor*floor {
		return 0
	}
	if !sys.reactive() || sum.difference.adjoint <= floor*floor {
		return sum.difference.relative(norms)
	}
	return max(sum.difference.relative(norms), math.Sqrt(sum.difference.over(norms).adjoint))
}

// searchLine is the stationary one's, over time.
func (sys *evolvingSystem) searchLine(d sheets, curvature float64) float64 {
	if !sys.kinked() || curvature <= 0 {
		return 1
	}
	found := make([][]switchingPoint, len(sys.pieces))
	sys.eachPiece(&d, func(c *prism, p *piece) {
		if p.projection == nil {
			return
		}
		u := c.evaluate(p.projection)
		for q, w := range c.Weights {
			for j, weight := range c.on.weights[c.from:][:c.width] {
				found[c.Triangle] = sys.appendSwitching(found[c.Triangle], w*weight, u, q*c.width+j)
			}
		}
	})
	return sys.stopAlong(slices.Concat(found...), curvature)
}

// trustReaction halves t until the linearised state equation holds well enough over t·d.
func (sys *evolvingSystem) trustReaction(t float64, d sheets) float64 {
	const shortest, share = 1e-5, 0.75
	length := math.Hypot(sys.norm(d[state]), sys.norm(d[adjoint]))
	for ; sys.reactive() && t > shortest && sys.ctx.Err() == nil; t /= 2 {
		step, missed := newSheets(sys.Total, d[state].columns), newSheets(sys.Total, d[state].columns)
		step.add(t, d)
		sys.eachPiece(&step, func(c *prism, p *piece) { c.addForm(missed, p.reaction) })
		if sys.dynamics.sweep(missed[adjoint], false); sys.norm(missed[adjoint]) <= share*t*length {
			break
		}
	}
	return t
}

// approachOverTime is approach, on linear polynomials in time.
func (s *solver) approachOverTime(m *mesh.Mesh, order int, stages, ratio float64, guess *field) (_ *field, err error) {
	stage := *s
	stage.lowOrder, stage.lowDegree, stage.tolerance, stage.guessing = order, 1, 1e-2, true
	if s.zoned() || s.runaway { // then a γ at which the control hardly matters has no solution
		stages = 0
	}
	for k := stages; k >= 0 && err == nil; k-- {
		stage.setGamma(s.Gamma * math.Pow(ratio, k))
		guess, err = stage.solveOverTime(m, order, guess)
	}
	return guess, err
}
