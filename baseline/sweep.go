package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/sparse"
	"pinnoc/baseline/steps"
)

// A stride is some steps that share their factors.
type stride struct {
	length  float64
	steps   []int
	factors []*sparse.Shifted // for each pole
}

// dynamics solves the linearised state equation, L = M ⊗ D + K, and its transpose, a step at a time.
type dynamics struct {
	*skeleton
	grid    *steps.Grid
	mass    *sparse.Matrix
	strides []*stride
	of      []*stride // each step
	exact   bool      // whether no step shares factors that are not its own
}

// newDynamics factorises. If K varies, each step gets its own mean of it. Where memory is short, neighbours
// share that and similar lengths share one, which slows Newton's method and changes no solution.
func (k *skeleton) newDynamics(g *steps.Grid, mass *sparse.Matrix, varies bool, mean func(weights []float64) *sparse.Matrix) *dynamics {
	d := &dynamics{skeleton: k, grid: g, mass: mass}
	const loosest = 0.3
	reach, similar := g.Steps(), 1e-9
	if varies {
		reach = 1
	}
	for d.group(reach, similar); d.bytes(len(d.strides)) > d.budget() && (reach < g.Steps() || similar < loosest); d.group(reach, similar) {
		if similar < loosest/10 || reach >= g.Steps() {
			similar = max(2*similar, 0.02)
		} else {
			reach *= 2
		}
	}
	d.exact = d.exact && (!varies || reach == 1)
	// A few matrices are assembled at a time, so that all cores have some to factorise.
	var pencils []*sparse.Pencil
	pencil := func(s *stride) *sparse.Pencil {
		return k.analysis.NewPencil(mean(d.shares(s.steps)), mass, k.symmetric)
	}
	for batch := range slices.Chunk(d.strides, 2*k.pool.Workers()) {
		for i, s := range batch {
			if s.factors = make([]*sparse.Shifted, len(g.Poles)); varies {
				pencils = append(pencils[:i], pencil(s))
			} else if pencils == nil {
				pencils = slices.Repeat([]*sparse.Pencil{pencil(s)}, len(batch))
			}
		}
		k.pool.For(len(batch)*len(g.Poles), func(_, job int) {
			i, pole := job/len(g.Poles), job%len(g.Poles)
			batch[i].factors[pole] = pencils[i].Factorise(k.ctx, scaled(g.Poles[pole].Rate, 1/batch[i].length))
		})
	}
	return d
}

// bytes is the memory of that many strides' factors, and budget what they may take.
func (d *dynamics) bytes(strides int) int {
	size := 16 * d.analysis.Entries() * len(d.grid.Poles) * strides
	if !d.symmetric {
		size *= 2
	}
	return size
}

func (d *dynamics) budget() int {
	return maxBytes - int(d.sheetBytes(float64(d.total), len(d.grid.Times)))
}

// group gives one stride to the steps of similar length within each reach.
func (d *dynamics) group(reach int, similar float64) {
	d.strides, d.of, d.exact = nil, nil, true
	for n := range d.grid.Steps() {
		off := func(s *stride) float64 { return math.Abs(math.Log(d.grid.Length(n) / s.length)) }
		rounding := 1e-15 * d.grid.Ends[n+1] / d.grid.Length(n)
		i := slices.IndexFunc(d.strides, func(s *stride) bool { return s.steps[0]/reach == n/reach && off(s) <= similar+rounding })
		if i < 0 {
			i, d.strides = len(d.strides), append(d.strides, &stride{length: d.grid.Length(n)})
		}
		s := d.strides[i]
		s.steps, d.of, d.exact = append(s.steps, n), append(d.of, s), d.exact && off(s) <= 1e-9+rounding
	}
}

// shares are the weights of a mean over some steps.
func (d *dynamics) shares(members []int) []float64 {
	weights := make([]float64, len(d.grid.Times))
	for _, n := range members {
		for i, w := range d.grid.Basis.Weights {
			d.grid.On(weights, n)[i] = w / float64(len(members))
		}
	}
	return weights
}

// sweep replaces b by L⁻¹b, or backwards by L⁻ᵀb. That is 0 at the fixed nodes.
func (d *dynamics) sweep(b sheet, backwards bool) {
	g, enter, leave := d.grid, d.grid.Start, d.grid.End
	if backwards {
		enter, leave = leave, enter
	}
	sides := func(p steps.Pole) (in, out []complex128) {
		if backwards {
			return p.Out, p.In
		}
		return p.In, p.Out
	}
	parts, last, carried := make([][]complex128, len(g.Poles)), make([]float64, d.Free), make([]float64, d.Free)
	for n := range g.Steps() {
		if d.ctx.Err() != nil {
			return
		}
		if backwards {
			n = g.Steps() - 1 - n
		}
		inverse, stride := 1/g.Length(n), d.of[n]
		d.pool.For(len(parts), func(_, m int) {
			in, _ := sides(g.Poles[m])
			var entering complex128
			for i, c := range in {
				entering += scaled(c, enter[i]/stride.length)
			}
			part := resized(parts[m], d.Free)
			for node := range part {
				var sum complex128
				for i, v := range g.On(b.row(node), n) {
					sum += scaled(in[i], v)
				}
				part[node] = scaled(sum, inverse) + scaled(entering, carried[node])
			}
			stride.factors[m].Solve(part, backwards)
			parts[m] = part
		})
		inBands(d.pool, d.Free, func(from, to int) {
			for node := from; node < to; node++ {
				values, end := g.On(b.row(node), n), 0.0
				clear(values)
				for m, part := range parts {
					_, out := sides(g.Poles[m])
					for i, c := range out {
						values[i] += real(c)*real(part[node]) - imag(c)*imag(part[node])
					}
				}
				for i, v := range values {
					end += leave[i] * v
				}
				last[node] = end
			}
		})
		d.mass.MultiplyK(carried, last)
	}
	clear(b.values[d.Free*b.columns:])
}

func scaled(c complex128, v float64) complex128 { return complex(v*real(c), v*imag(c)) }
