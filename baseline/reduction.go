package baseline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/kernel"
)

// zoneLoads returns a row for each zone: what a control of 1 adds to the state equation, at the field's snapshot.
func (sys *evolvingSystem) zoneLoads(t float64) sheet {
	loads := newSheet(len(sys.Zones), sys.Total)
	sys.sizes = make([]float64, len(sys.Zones))
	for _, part := range sys.shares(sys.snapshot(sys.field, t)) {
		sys.sizes[part.zone] += part.size
		for i, node := range part.nodes {
			if int(node) < sys.Free {
				loads.row(part.zone)[node] -= part.slope[i].Q
			}
		}
	}
	return loads
}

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
	schedules *schedules
	loads     sheet // of each zone
	means     sheet // a column for each zone, which takes an adjoint to its free control
	slopes    sheet // of the law, at the schedules' points
}

func (sys *evolvingSystem) reduce(r *schedules) *reduction {
	loads := sys.zoneLoads(sys.Evolution.Duration / 2)
	rows := sys.responses(loads)
	basis, n := rows.transposed(), rows.rows()
	project := func(element func(worker, t int) *sparse.Local, blocks ...int) *sparse.Local {
		matrices, l := make(elements, len(sys.steady)), sparse.NewLocal(n)
		sys.pool.For(len(matrices), func(worker, t int) {
			matrices[t] = &sparse.Local{}
			for whole, k := element(worker, t), 0; k < len(blocks); k++ {
				matrices[t].Blocks[blocks[k]] = slices.Clone(whole.Blocks[blocks[k]])
			}
		})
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
		steady:  elements{project(sys.frozen(sys.meanWeights(), trackingBlock, operatorBlock), trackingBlock, operatorBlock)},
		storing: elements{project(sys.storing.at, trackingBlock, operatorBlock)}}
	m.dynamics = m.newDynamics(r.grid, m.assembled(m.storing.at), sys.varies(operatorBlock), func(weights []float64) *sparse.Matrix {
		if !sys.varies(operatorBlock) {
			return m.assembled(m.steady.at)
		}
		return m.assembled(elements{project(sys.frozen(weights, operatorBlock), operatorBlock)}.at)
	})
	red := &reduction{linearModel: m, schedules: r, loads: loads.times(sys.pool, basis)}
	red.means = red.loads.clone()
	for z, size := range sys.sizes {
		floats.Scale(sys.weight/(sys.Gamma*size), red.means.row(z))
	}
	m.addVarying = func(dst sheet, block int, q sheet) {
		if block == controlBlock {
			dst.add(-1, red.load(red.linearised(red.means.times(m.pool, q))))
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

// linearised is the change of the controls for one of the free controls.
func (r *reduction) linearised(change sheet) sheet {
	values := r.schedules.atPoints(change)
	floats.Mul(values.values, r.slopes.values)
	return r.schedules.projected(values)
}

// load is what some controls add to the state equation.
func (r *reduction) load(controls sheet) sheet {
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
		d := r.uncontrolled(sheets{load.zeros(), load})
		count, err := r.controlled(&d, goal{share: forcing, floor: accuracy / 10 * math.Sqrt(r.Gamma/r.weight*law.integral(u, sizes, square)), q: load.zeros()})
		if iterations += count; err != nil {
			return free, iterations, err
		}
		move := r.means.times(r.pool, d[adjoint])
		change.add(1, r.linearised(move))
		move.add(1, gap)
		clear(gap.values)
		t := 1.0
		if step > 0 {
			t = r.searchLine(free, move, applied, change, sizes)
		}
		free.add(t, move)
		applied.add(t, change)
		// What is left is how far the law's controls are from those that the state has had.
		next, _ := law.law(free)
		left := law.projected(next)
		left.add(-1, applied)
		size := accuracy * accuracy * law.integral(next, sizes, square)
		if next.add(-1, u); t == 1 && law.integral(next, sizes, square) <= size || !(law.integral(law.atPoints(left), sizes, square) > 1e-12*size) && count == 0 {
			return free, iterations, nil
		}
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

// called returns the free controls that the field's adjoint calls for.
func (sys *evolvingSystem) called() sheet {
	columns := len(sys.trajectory.times)
	parts, free := make([]map[int][]float64, len(sys.pieces)), newSheet(len(sys.Zones), columns)
	sys.eachPiece(nil, func(c *prism, p *piece) {
		zones := slices.Clone(c.zonesAt(sys.zoning))
		if p.zoning == nil || slices.Max(zones) < 0 {
			return
		}
		if parts[c.Triangle] == nil {
			parts[c.Triangle] = map[int][]float64{}
		}
		slopes, sums := c.evaluate(p.byControl.pointwise)[adjoint], parts[c.Triangle]
		c.local = c.combine(c.local, 0, c.nodal[0][adjoint])
		for q, z := range zones {
			if z >= 0 && sums[z] == nil {
				sums[z] = make([]float64, columns)
			}
			for j := 0; j < c.width && z >= 0; j++ {
				sums[z][c.from+j] += c.Weights[q] * slopes[q*c.width+j] * c.local[q*c.width+j]
			}
		}
	})
	for _, sums := range parts {
		for z, sum := range sums {
			floats.AddScaled(free.row(z), -sys.weight/(sys.Gamma*sys.sizes[z]), sum)
		}
	}
	return free
}

// solveField solves the state and the adjoint equation for the zones' present controls.
func (sys *evolvingSystem) solveField(accuracy float64, stale *float64) error {
	const maxSteps = 100
	var progress stall
	for range maxSteps {
		sys.refresh(stale)
		d := sys.linearModel().uncontrolled(sys.residual())
		if sys.passes++; sys.linear() && sys.dynamics.exact {
			sys.trajectory.x.add(1, d)
			return sys.ctx.Err()
		}
		length := sys.length(d)
		if err := sys.ctx.Err(); err != nil || math.IsNaN(length) {
			return cmp.Or(err, ErrNotSolved)
		}
		if length <= accuracy || progress.stalled(length) {
			sys.trajectory.x.add(1, d)
			return nil
		}
		t := sys.trustReaction(progress.share(), d)
		sys.trajectory.x.add(t, d)
		*stale += t * length
	}
	return ErrNotSolved
}

// solveZones is Newton's method on the schedules, with the true gradient and the reduction's Hessian.
func (sys *evolvingSystem) solveZones(accuracy float64) error {
	const maxSteps = 60
	on, law, stale, before, t := sys.trajectory, sys.newSchedules(sys.trajectory.grid), 0.0, math.Inf(1), 1.0
	var model *reduction
	var modelled *dynamics
	for range maxSteps {
		if err := sys.solveField(max(accuracy, min(before, 1)/100), &stale); err != nil {
			return err
		}
		if modelled != sys.dynamics {
			model, modelled = sys.reduce(law), sys.dynamics
		}
		free, iterations, err := model.minimise(on.free, sys.called(), on.controls, sys.sizes, accuracy/3)
		if sys.iterations += iterations; err != nil {
			return cmp.Or(sys.ctx.Err(), ErrNotSolved)
		}
		u, _ := law.law(free)
		change := law.projected(u)
		change.add(-1, on.controls)
		length := math.Sqrt(law.integral(law.atPoints(change), sys.sizes, square) / cmp.Or(law.integral(u, sys.sizes, square), 1e-300))
		// Values that vanish by symmetry are all rounding.
		lost := sys.controlUnit()*math.Sqrt(law.integral(law.atPoints(change), sys.sizes, square)) <= 1e-12*math.Hypot(sys.norm(on.x[state]), sys.norm(on.x[adjoint]))
		if length > 0.9*before && before < 1 {
			t /= 2
		} else {
			t = min(1, 2*t)
		}
		if on.free, before = free, length; length <= accuracy || lost {
			on.controls.add(1, change)
			return sys.solveField(accuracy, &stale)
		}
		on.controls.add(t, change)
	}
	return ErrNotSolved
}
