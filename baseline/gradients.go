package baseline

import (
	"errors"
	"math"
	"slices"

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
	relief     *relief
}

func (sys *evolvingSystem) steadyModel() *linearModel {
	return &linearModel{skeleton: sys.skeleton, grid: sys.trajectory.grid, dynamics: sys.dynamics, steady: sys.steady, storing: sys.storing,
		addVarying: func(sheet, int, sheet) {}}
}

func (sys *evolvingSystem) linearModel() *linearModel {
	m := sys.steadyModel()
	m.addVarying = sys.addVarying
	m.stationary = func() *sparse.Matrix {
		return m.assembled(sys.frozen(sys.meanWeights(), trackingBlock, operatorBlock, controlBlock))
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

// respond sets q to L⁻ᵀA y, and returns yᵀA y.
func (m *linearModel) respond(q, y sheet) float64 {
	clear(q.values)
	m.addTracking(q, y)
	curvature := q.dot(y)
	m.dynamics.sweep(q, true)
	return curvature
}

// uncontrolled replaces a residual by Newton's step for a control that is held.
func (m *linearModel) uncontrolled(r sheets) (d sheets) {
	d[state], d[adjoint] = r[adjoint], r[state]
	floats.Scale(-1, d[state].values)
	m.dynamics.sweep(d[state], false)
	m.addTracking(d[adjoint], d[state])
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
	// definite is set if C is so, and then the preconditioner shows the adjoint's error. Otherwise only the residual does.
	definite bool
}

// controlled turns an uncontrolled step into Newton's. Without the state, the system is (I + SC) q = b with S = L⁻ᵀA L⁻¹. That is
// the reduced Hessian's, and symmetric in the product that C gives, so conjugate gradients solve it with no control to discretise.
func (m *linearModel) controlled(d *sheets, g goal) (iterations int, err error) {
	const most = 2000
	y, r := d[state], d[adjoint]
	q, p, z, load, response := r.zeros(), r.zeros(), r.zeros(), r.zeros(), r.zeros()
	m.control(load, g.q)
	whole, step, before, energy := load.dot(g.q), 0.0, 0.0, 0.0 // the squared norms of the adjoint and of its step
	for ; ; iterations++ {
		m.control(load, r)
		left := load.dot(r)
		if copy(z.values, r.values); iterations == 0 && left > 0 && m.relief == nil {
			m.relief = m.newRelief(r)
		}
		m.relief.subtract(z, load)
		before, energy = energy, load.dot(z)
		if err := m.ctx.Err(); err != nil {
			return iterations, err
		} else if iterations == most || math.IsNaN(energy) || math.IsInf(energy, 0) {
			return iterations, ErrNotSolved
		}
		size, slack := math.Sqrt(max(whole, 0)), max(g.floor, g.share*math.Sqrt(step))
		enough := slack
		if g.accuracy > 0 {
			enough = max(slack, g.accuracy*min(size, g.spread(y)), 1e-14*size)
		}
		if left <= 0 || math.Sqrt(max(energy, 0)) <= enough && (g.definite || math.Sqrt(left) <= max(slack, g.accuracy*size)) {
			break
		}
		if iterations > 0 {
			floats.Scale(energy/before, p.values)
		}
		p.add(1, z)
		m.control(load, p)
		own, along, beside := load.dot(p), load.dot(q), load.dot(g.q)
		m.dynamics.sweep(load, false)
		curvature := own + m.respond(response, load)
		if curvature <= 0 && m.ctx.Err() == nil {
			return iterations, errConcave
		}
		t := energy / curvature
		whole, step = whole+t*(2*(along+beside)+t*own), step+t*(2*along+t*own)
		q.add(t, p)
		y.add(t, load)
		r.add(-t, p)
		r.add(-t, response)
	}
	if d[adjoint] = q; g.definite {
		r = z
	}
	q.add(1, r)
	return iterations, nil
}

// A relief is the preconditioner I − WC, where W = (S⁻¹ + C)⁻¹. In a mode of rate σ, the derivative by time weighs about
// as much as a reaction σρ, so W is a stationary optimality system's. Modes of similar rates share its factors, and
// those that are too fast for the control to matter need none.
type relief struct {
	*skeleton
	modes   sheet // a row for each
	factors []*sparse.Factors
}

// newRelief tests how much the control matters on some adjoint.
func (m *linearModel) newRelief(probe sheet) *relief {
	const ratio, worthwhile, negligible, most = 2.0, 0.8, 0.4, 40
	r, matrix, base := &relief{skeleton: m.skeleton}, m.stationary(), m.slowestDecay()/m.capacity
	var factors []*sparse.Factors
	slowest := math.Pi / 2 / m.Evolution.Duration
	limit := func(bin int) float64 { return slowest + base*(math.Pow(ratio, float64(bin))-1) }
	for bin := range most {
		rate := slowest + base*(math.Pow(ratio, float64(bin)+0.5)-1)
		shifted := matrix.Shifted(rate*modeShare, m.dynamics.mass)
		f, err := m.analysis.Factorise(m.ctx, shifted)
		if err != nil {
			return r
		}
		if gain := m.gain(shifted, f, probe); !(gain > negligible) || bin == 0 && gain < worthwhile {
			break
		}
		factors = append(factors, f)
	}
	if factors == nil {
		return r
	}
	r.modes.columns = len(m.grid.Times)
	for _, mode := range m.grid.Modes(limit(len(factors))) {
		bin := 0
		for bin+1 < len(factors) && mode.Rate >= limit(bin+1) {
			bin++
		}
		r.modes.values, r.factors = append(r.modes.values, mode.Values...), append(r.factors, factors[bin])
	}
	return r
}

// modeShare is the reaction that stands for a rate of 1. Waves then fade with depth as they do under it.
const modeShare = 0.6

// gain is about the largest eigenvalue of WC, by the power method: near 1 where the control matters much.
func (m *linearModel) gain(matrix *sparse.Matrix, f *sparse.Factors, probe sheet) (gain float64) {
	const powers = 3
	x, load := make([]pair, m.Free), make([]pair, m.Free)
	for i := range x {
		x[i].Q = floats.Norm(probe.row(i), 1)
	}
	for range powers {
		before := slices.Clone(x)
		matrix.Multiply(load, x)
		for i := range load {
			load[i].Y = 0
		}
		f.Apply(x, load)
		var after, square float64
		for i := range x {
			x[i].Y, after, square = 0, after+load[i].Q*x[i].Q, square+load[i].Q*before[i].Q
		}
		gain = after / square
	}
	return gain
}

// subtract takes W·load from z.
func (r *relief) subtract(z, load sheet) {
	if r == nil || r.factors == nil {
		return
	}
	amplitudes := load.times(r.pool, r.modes.transposed()).transposed()
	r.pool.For(len(r.factors), func(_, k int) {
		row, x := amplitudes.row(k), make([]pair, r.Free)
		for i := range x {
			x[i].Q = row[i]
		}
		r.factors[k].Apply(x, x)
		clear(row)
		for i := range x {
			row[i] = x[i].Q
		}
	})
	z.add(1, amplitudes.transposed().times(r.pool, r.modes))
}
