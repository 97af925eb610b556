package baseline

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/sparse"
	"pinnoc/baseline/steps"
)

// A linearModel is Newton's system over time, [[A, Lᵀ], [L, −C]], on a mesh or on a reduced basis.
type linearModel struct {
	*skeleton
	grid            *steps.Grid
	dynamics        *dynamics
	steady, storing elements
	// addVarying adds what the steady elements lack of A or of −C, times x.
	addVarying func(dst sheet, block int, x sheet)
	// stationary returns a matrix that stands for all times.
	stationary func() *sparse.Matrix
	feedback   feedback
	relief     *relief // nil if there is no need for one
	relieved   bool    // whether that has been looked into
}

func (sys *evolvingSystem) steadyModel() *linearModel {
	return &linearModel{skeleton: sys.skeleton, grid: sys.trajectory.grid, dynamics: sys.dynamics, steady: sys.steady, storing: sys.storing,
		addVarying: func(sheet, int, sheet) {}}
}

func (sys *evolvingSystem) linearModel() *linearModel {
	m := sys.steadyModel()
	m.addVarying, m.feedback, m.relieved = sys.addVarying, sys.feedback, sys.feedback.whole
	m.stationary = func() *sparse.Matrix {
		return m.assembled(sys.frozen(sys.meanWeights(), trackingBlock, controlBlock))
	}
	return m
}

func (sys *evolvingSystem) meanWeights() []float64 {
	weights := sys.trajectory.weights
	return floats.ScaleTo(make([]float64, len(weights)), 1/sys.Evolution.Duration, weights)
}

// addTracking adds A·y, with the final target's part.
func (m *linearModel) addTracking(dst, y sheet) {
	g := m.grid
	m.addProduct(dst, m.steady, trackingBlock, false, y, g.Weights)
	m.addVarying(dst, trackingBlock, y)
	if m.Evolution.TracksEnd() {
		last := newSheet(m.total, 1)
		m.addProduct(last, m.storing, trackingBlock, false, y.sampled(m.pool, g, g.Ends[g.Steps():]), nil)
		for node, v := range last.values {
			floats.AddScaled(g.On(dst.row(node), g.Steps()-1), v, g.End)
		}
	}
}

// control sets dst to C·q.
func (m *linearModel) control(dst, q sheet) {
	clear(dst.values)
	m.addProduct(dst, m.steady, controlBlock, false, q, m.grid.Weights)
	m.addVarying(dst, controlBlock, q)
	floats.Scale(-1, dst.values)
}

// uncontrolled replaces a residual by Newton's step for a control that is held.
func (m *linearModel) uncontrolled(r sheets) (d sheets) {
	d[state], d[adjoint] = r[adjoint], r[state]
	floats.Scale(-1, d[state].values)
	m.dynamics.sweep(d[state], false)
	m.addTracking(d[adjoint], d[state])
	if m.feedback.gains != nil {
		u, load := d[state].zeros(), d[state].zeros()
		m.feedback.add(u, -1, d[state])
		m.control(load, u)
		m.feedback.add(d[adjoint], -1, load)
	}
	floats.Scale(-1, d[adjoint].values)
	m.dynamics.sweep(d[adjoint], true)
	return d
}

// errConcave means that the objective curves downwards along some change of the control.
var errConcave = errors.New("the model is not convex")

// A goal says how well to solve for a step: to an accuracy beside the solution, or to a share of the step.
type goal struct {
	accuracy, share float64
	floor           float64               // an error that never matters
	q               sheet                 // the adjoint before the step
	spread          func(y sheet) float64 // of the state after a step
}

// met tells so from the squared norms of the adjoint, of its step, of the residual and of the error's energy.
func (g *goal) met(whole, step, left, energy float64, y sheet) bool {
	size, slack := math.Sqrt(max(whole, 0)), max(g.floor, g.share*math.Sqrt(max(step, 0)))
	enough := slack
	if g.accuracy > 0 {
		enough = max(slack, g.accuracy*min(size, g.spread(y)), 1e-14*size)
	}
	return left <= 0 || energy <= enough*enough && math.Sqrt(left) <= max(slack, g.accuracy*size)
}

// solve replaces a residual by Newton's step. Without the state, the system is (I + SC) q = b with S = L⁻ᵀA L⁻¹. That is the reduced
// Hessian's, and symmetric in the product that C gives, so conjugate gradients solve it with no control to discretise.
// The step's q is the one that drives its y. With the rest added it solves the adjoint equation, also where no control acts.
func (m *linearModel) solve(residual sheets, g goal) (d sheets, rest sheet, iterations int, err error) {
	most := 3000
	if m.reactive() { // whose model may be far from the problem
		most = 200
	}
	d = m.uncontrolled(residual)
	y, r := d[state], d[adjoint]
	q, p, u, load, moved, response := r.zeros(), r.zeros(), r.zeros(), r.zeros(), r.zeros(), r.zeros()
	m.feedback.add(q, -1, y)
	r.add(-1, q)
	m.control(load, g.q)
	whole, step, energy := load.dot(g.q)+2*load.dot(q), 0.0, 0.0
	if d[adjoint] = q; m.feedback.gains != nil {
		m.control(load, q)
		step = load.dot(q)
		whole += step
	}
	var past *residuals
	for ; ; iterations++ {
		past.orthogonalise(r)
		m.control(load, r)
		z, left, before := r, load.dot(r), energy
		if !m.relieved && left > 0 {
			m.relief, m.relieved = m.newRelief(r), true
		}
		if m.relief != nil {
			z = m.relief.times(load)
			floats.SubTo(z.values, r.values, z.values)
		}
		switch energy = load.dot(z); {
		case m.ctx.Err() != nil:
			return d, r, iterations, m.ctx.Err()
		case math.IsNaN(energy) || math.IsInf(energy, 0) || iterations == most && !m.reactive():
			return d, r, iterations, ErrNotSolved
		case iterations == most || g.met(whole, step, left, energy, y):
			return d, r, iterations, nil
		case iterations > 0:
			floats.Scale(energy/before, p.values)
		}
		if p.add(1, z); !m.feedback.whole {
			if past == nil {
				past = m.newResiduals(u, load)
			}
			m.control(load, z)
			past.add(r, load)
		}
		// The direction p drives the state by the control u.
		m.control(load, p)
		copy(moved.values, load.values)
		m.dynamics.sweep(moved, false)
		if copy(u.values, p.values); m.feedback.gains != nil {
			m.feedback.add(u, -1, moved)
			m.control(load, u)
		}
		clear(response.values)
		m.addTracking(response, moved)
		own := load.dot(u)
		curvature := own + response.dot(moved)
		if curvature <= 0 && m.ctx.Err() == nil {
			return d, r, iterations, errConcave
		}
		m.feedback.add(response, -1, load)
		m.dynamics.sweep(response, true)
		t, along := energy/curvature, load.dot(q)
		whole, step = whole+t*(2*(along+load.dot(g.q))+t*own), step+t*(2*along+t*own)
		q.add(t, u)
		y.add(t, moved)
		r.add(-t, u)
		r.add(-t, response)
	}
}
