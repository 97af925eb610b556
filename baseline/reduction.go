package baseline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/kernel"
)

// responses returns an orthonormal basis, by rows, of the responses to the loads at the poles of the steps. Those of a few
// lengths span all that the loads can do to the state, to some digits.
func (sys *evolvingSystem) responses(loads sheet) sheet {
	const most, apart, least = 320, 3.9, 1e-7
	strides := slices.SortedStableFunc(slices.Values(sys.dynamics.strides), func(a, b *stride) int { return cmp.Compare(b.length, a.length) })
	factors, last := slices.Clone(strides[0].factors), strides[0].length
	for _, s := range strides {
		if s.length < last/apart {
			factors, last = append(factors, s.factors[0]), s.length
		}
	}
	for len(factors) > 2 && 2*len(factors)*loads.rows() > most { // the shortest steps matter least
		factors = factors[:len(factors)-1]
	}
	vectors := newSheet(2*len(factors)*loads.rows(), sys.Total)
	sys.pool.For(vectors.rows()/2, func(_, k int) {
		x := make([]complex128, sys.Free)
		for i := range x {
			x[i] = complex(loads.row(k % loads.rows())[i], 0)
		}
		factors[k/loads.rows()].Solve(x, false)
		for i, v := range x {
			vectors.row(2 * k)[i], vectors.row(2*k + 1)[i] = real(v), imag(v)
		}
	})
	dot, kept := kernel.For[float64]().Dot, 0
	for k := range vectors.rows() {
		v := vectors.row(k)
		before := math.Sqrt(dot(v, v))
		for i := range kept {
			floats.AddScaled(v, -dot(v, vectors.row(i)), vectors.row(i))
		}
		if after := math.Sqrt(dot(v, v)); after > least*before {
			floats.ScaleTo(vectors.row(kept), 1/after, v)
			kept++
		}
	}
	return sheet{vectors.columns, vectors.values[:max(kept, 1)*vectors.columns]}
}

// A reduction is the zones' problem in a few functions of place, as one element. Its Hessian is close enough to steer
// by, and costs so little that the bounds can be kept exactly in each step.
type reduction struct {
	*linearModel
	schedules    *schedules
	loads, gains sheet   // of each zone
	means        sheet   // a row for each zone, which takes an adjoint to its free control
	bends        []sheet // what A has at each time beyond its convex mean
	slopes       sheet   // of the law, at the schedules' points
}

func (sys *evolvingSystem) reduce(r *schedules) *reduction {
	loads, gains := sys.zoneLoads()
	rows := sys.responses(loads)
	basis, n := rows.transposed(), rows.rows()
	project := func(element func(worker, t int) *sparse.Local, blocks ...int) *sparse.Local {
		matrices, l := sys.skeleton.collect(element, blocks...), sparse.NewLocal(n)
		for _, block := range blocks {
			product := basis.zeros()
			sys.skeleton.addProduct(product, matrices, block, false, basis, nil)
			l.Blocks[block] = rows.times(sys.pool, product).values
		}
		return l
	}
	nodes := make([]int32, n)
	for i := range nodes {
		nodes[i] = int32(i)
	}
	m := &linearModel{skeleton: sys.newSkeleton(sparse.Connectivity{Nodes: nodes, Size: n, Free: n}, n), grid: r.grid,
		steady:  elements{project(sys.frozen(sys.meanWeights(), trackingBlock), trackingBlock, operatorBlock)},
		storing: elements{project(sys.storing.at, trackingBlock, operatorBlock)}}
	red := &reduction{linearModel: m, schedules: r, gains: gains, loads: loads.times(sys.pool, basis)}
	m.dynamics = m.newDynamics(r.grid, m.assembled(m.storing.at), sys.varies(operatorBlock), func(weights []float64) *sparse.Matrix {
		if !sys.varies(operatorBlock) {
			return m.assembled(m.steady.at)
		}
		l := project(sys.frozen(weights, signedTracking), trackingBlock, operatorBlock)
		red.bends = resized(red.bends, len(weights))
		bend := sheet{n, floats.SubTo(make([]float64, n*n), l.Blocks[trackingBlock], m.steady[0].Blocks[trackingBlock])}
		for j, w := range weights {
			if w > 0 {
				red.bends[j] = bend
			}
		}
		return m.assembled(elements{l}.at)
	})
	red.means = red.loads.clone()
	for z, size := range sys.sizes {
		floats.Scale(sys.weight/(sys.Gamma*size), red.means.row(z))
	}
	m.addVarying = func(dst sheet, block int, q sheet) {
		if block == controlBlock {
			dst.add(-1, red.load(red.linearised(red.free(q))))
			return
		}
		x := q.transposed()
		for j, bend := range red.bends {
			for i := range n {
				dst.row(i)[j] += r.grid.Weights[j] * floats.Dot(bend.row(i), x.row(j))
			}
		}
	}
	m.stationary = func() *sparse.Matrix {
		l := *m.steady[0]
		l.Blocks[controlBlock] = red.loads.transposed().times(m.pool, red.means).values
		floats.Scale(-1, l.Blocks[controlBlock])
		return m.assembled(elements{&l}.at)
	}
	return red
}

// free is the free controls of an adjoint.
func (r *reduction) free(q sheet) sheet {
	free := r.means.times(r.pool, q)
	floats.Mul(free.values, r.gains.values)
	return free
}

// linearised is the change of the controls for one of the free controls.
func (r *reduction) linearised(change sheet) sheet {
	values := r.schedules.atPoints(change)
	floats.Mul(values.values, r.slopes.values)
	return r.schedules.projected(values)
}

// load is what some controls add to the state equation.
func (r *reduction) load(controls sheet) sheet {
	controls = controls.clone()
	floats.Mul(controls.values, r.gains.values)
	load := r.loads.transposed().times(r.pool, controls)
	for i := range load.rows() {
		floats.Mul(load.row(i), r.grid.Weights)
	}
	return load
}

// minimise returns the free controls that are optimal in the model, given those that the adjoint of some controls calls for. It is
// the semismooth Newton method from a guess, with an exact line search on the dual problem.
func (r *reduction) minimise(guess, called, controls sheet, sizes []float64, accuracy float64) (free sheet, iterations int, err error) {
	const maxSteps, forcing = 200, 1e-3
	law := r.schedules
	// The model's adjoint under the applied controls calls for the free ones, but in the first step.
	free, applied, gap := guess.clone(), controls.clone(), called.clone()
	gap.add(-1, guess)
	for step := range maxSteps {
		var u sheet
		u, r.slopes = law.law(free)
		change := law.projected(u)
		change.add(-1, applied)
		change.add(1, r.linearised(gap))
		load := r.load(change)
		floats.Scale(-1, load.values)
		d, rest, count, err := r.solve(sheets{load.zeros(), load}, goal{share: forcing, floor: accuracy / 10 * math.Sqrt(r.Gamma/r.weight*law.integral(u, sizes, square)), q: load.zeros()})
		if iterations += count; err != nil {
			return free, iterations, err
		}
		move := r.free(d[adjoint])
		change.add(1, r.linearised(move))
		move.add(1, r.free(rest))
		move.add(1, gap)
		clear(gap.values)
		whole := free.clone()
		whole.add(1, move)
		next, _ := law.law(whole)
		size, t := law.integral(next, sizes, square), 1.0
		next.add(-1, u)
		moved := max(law.integral(next, sizes, square), law.integral(law.atPoints(change), sizes, square))
		if moved <= accuracy*accuracy*size {
			return whole, iterations, nil
		}
		if step > 0 {
			t = r.searchLine(free, move, applied, change, sizes)
		}
		free.add(t, move)
		applied.add(t, change)
	}
	return free, iterations, ErrNotSolved
}

// searchLine finds where the dual objective stops rising, along a move of the free controls and the change of the applied ones that causes it.
func (r *reduction) searchLine(free, move, applied, change sheet, sizes []float64) float64 {
	law := r.schedules
	from, along, before, changed := law.atPoints(free), law.atPoints(move), law.atPoints(applied), law.atPoints(change)
	return firstOvershoot(func(t float64) bool {
		component := 0.0
		for i, v := range along.values {
			u := min(max(shrink(from.values[i]+t*v, law.threshold), law.lower.values[i]), law.upper.values[i])
			component += sizes[i/along.columns] * law.weights[i%along.columns] * v * (u - before.values[i] - t*changed.values[i])
		}
		return component > 0
	})
}
