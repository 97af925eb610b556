package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/sparse"
)

// A relief is the preconditioner I − WC, where W = (S⁻¹ + C)⁻¹. In a mode of rate σ, the derivative by time weighs about
// as much as a reaction σρ, so W is a stationary optimality system's. Modes of similar rates share its factors, and
// those that are too fast for the control to matter need none.
type relief struct {
	*skeleton
	modes   sheet // a row for each
	factors []*sparse.Factors
}

// newRelief tests how much the control matters on some adjoint. It returns nil if that is little.
func (m *linearModel) newRelief(probe sheet) *relief {
	const ratio, worthwhile, negligible, most = 2.0, 0.8, 0.4, 40
	r, matrix, base := &relief{skeleton: m.skeleton}, m.stationary(), m.slowestDecay()/m.capacity
	var factors []*sparse.Factors
	slowest := math.Pi / 2 / m.Evolution.Duration
	limit := func(bin int) float64 { return slowest + base*(math.Pow(ratio, float64(bin))-1) }
	for bin := range most {
		rate := slowest + base*(math.Pow(ratio, float64(bin)+0.5)-1)
		shifted := matrix.Shifted(rate, m.dynamics.mass)
		f, err := m.analysis.Factorise(m.ctx, shifted)
		if err != nil {
			return nil
		}
		if gain := m.gain(shifted, f, probe); !(gain > negligible) || bin == 0 && gain < worthwhile {
			break
		}
		factors = append(factors, f)
	}
	if factors == nil {
		return nil
	}
	r.modes.columns = len(m.grid.Times)
	for _, mode := range m.grid.Modes(limit(len(factors))) {
		bin := 0
		for bin+1 < len(factors) && mode.Rate >= limit(bin+1) {
			bin++
		}
		r.modes.values, r.factors = append(r.modes.values, mode.Values...), append(r.factors, factors[bin])
	}
	if r.factors == nil {
		return nil
	}
	return r
}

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

// times returns W·load.
func (r *relief) times(load sheet) sheet {
	amplitudes := load.times(r.pool, r.modes.transposed()).transposed()
	r.pool.For(len(r.factors), func(_, k int) {
		row, x := amplitudes.row(k), make([]pair, r.Free)
		for i := range x {
			x[i].Q = -row[i]
		}
		r.factors[k].Apply(x, x)
		clear(row)
		for i := range x {
			row[i] = x[i].Q
		}
	})
	return amplitudes.transposed().times(r.pool, r.modes)
}
