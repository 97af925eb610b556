package baseline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
)

// zoneLoads returns a row for each zone: what a control of 1 adds to the state equation. Where a flux's
// factor of u varies, that is the load at its strongest, and the gains scale it at each time.
func (sys *evolvingSystem) zoneLoads() (loads, gains sheet) {
	loads, gains = newSheet(len(sys.Zones), sys.Total), sys.zoneIntegrals(false)
	times := make([]float64, len(sys.Zones))
	for z := range times {
		row := gains.row(z)
		strongest := slices.MaxFunc(row, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
		times[z] = sys.trajectory.times[max(0, slices.Index(row, strongest))]
		for j := range row {
			if row[j] /= strongest; strongest == 0 {
				row[j] = 1
			}
		}
	}
	sys.sizes = make([]float64, len(sys.Zones))
	for _, t := range slices.Compact(slices.Sorted(slices.Values(times))) {
		for _, part := range sys.shares(sys.snapshot(sys.field, t)) {
			if times[part.zone] != t {
				continue
			}
			sys.sizes[part.zone] += part.size
			for i, node := range part.nodes {
				if int(node) < sys.Free {
					loads.row(part.zone)[node] -= part.slope[i].Q
				}
			}
		}
	}
	return loads, gains
}

// zoneIntegrals returns, for each zone and time, that of the state equation's slope by the control, with the adjoint as a factor or without.
func (sys *evolvingSystem) zoneIntegrals(tested bool) sheet {
	columns := len(sys.trajectory.times)
	parts, integrals := make([]map[int][]float64, len(sys.pieces)), newSheet(len(sys.Zones), columns)
	sys.eachPiece(nil, func(c *prism, p *piece) {
		if p.zoning == nil || slices.Max(c.zonesAt(p.zoning)) < 0 {
			return
		}
		if parts[c.Triangle] == nil {
			parts[c.Triangle] = map[int][]float64{}
		}
		slopes, sums := c.evaluate(p.byControl.pointwise)[adjoint], parts[c.Triangle]
		if tested {
			c.local = c.combine(c.local, element.Value, c.nodal[0][adjoint])
			floats.Mul(slopes, c.local)
		}
		for q, z := range c.zonesAt(p.zoning) {
			if z >= 0 && sums[z] == nil {
				sums[z] = make([]float64, columns)
			}
			if z >= 0 {
				floats.AddScaled(sums[z][c.from:][:c.width], c.Weights[q], slopes[q*c.width:][:c.width])
			}
		}
	})
	for _, sums := range parts {
		for z, sum := range sums {
			floats.Add(integrals.row(z), sum)
		}
	}
	return integrals
}

// called returns the free controls that the field's adjoint calls for.
func (sys *evolvingSystem) called() sheet {
	free := sys.zoneIntegrals(true)
	for z, size := range sys.sizes {
		floats.Scale(-sys.weight/(sys.Gamma*size), free.row(z))
	}
	return free
}

// solveField solves the state and the adjoint equation for the zones' present controls.
func (sys *evolvingSystem) solveField(accuracy float64, stale *float64) error {
	const maxSteps = 100
	var progress stall
	for step := range maxSteps {
		if err := sys.hopeless(step); err != nil {
			return err
		}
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
			sys.unsettled = length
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
	const maxSteps = 100
	on, law, stale, before, t := sys.trajectory, sys.newSchedules(sys.trajectory.grid), 0.0, math.Inf(1), 1.0
	var model *reduction
	var modelled *dynamics
	var last sheet
	for range maxSteps {
		if err := sys.solveField(min(max(accuracy, before/100), 1e-2), &stale); err != nil {
			return err
		}
		if modelled != sys.dynamics {
			model, modelled = sys.reduce(law), sys.dynamics
		}
		free, iterations, err := model.minimise(on.free, sys.called(), on.controls, sys.sizes, accuracy/3)
		if err != nil && model.bends != nil { // the true Hessian need not be definite
			model.bends = nil
			free, iterations, err = model.minimise(on.free, sys.called(), on.controls, sys.sizes, accuracy/3)
		}
		if sys.iterations += iterations; err != nil {
			return cmp.Or(sys.ctx.Err(), ErrNotSolved)
		}
		u, _ := law.law(free)
		change := law.projected(u)
		change.add(-1, on.controls)
		present, _ := law.law(on.free)
		present.add(-1, u)
		moved := math.Sqrt(max(law.integral(law.atPoints(change), sys.sizes, square), law.integral(present, sys.sizes, square)))
		length := moved / cmp.Or(math.Sqrt(law.integral(u, sys.sizes, square)), 1e-100)
		// Values that vanish by symmetry are all rounding.
		lost := sys.controlUnit()*moved <= 1e-12*math.Hypot(sys.norm(on.x[state]), sys.norm(on.x[adjoint]))
		if (length <= accuracy || lost) && t == 1 { // the present schedules will do
			if sys.linear() && sys.dynamics.exact {
				return nil
			}
			return sys.solveField(accuracy, &stale)
		}
		if t = relaxation(t, last, change); length <= accuracy || lost {
			t = 1
		}
		on.free, before, last = free, length, change
		on.controls.add(t, change)
	}
	return ErrNotSolved
}

// relaxation is Aitken's: the share to take of a step, given that taken of the last one. It is under 1 if the steps swing back and forth.
func relaxation(share float64, last, step sheet) float64 {
	const least = 0.05
	if last.values == nil {
		return 1
	}
	difference := last.clone()
	difference.add(-1, step)
	if secant := share * last.dot(difference) / difference.dot(difference); secant > 0 {
		return min(max(secant, least), 1)
	}
	return 1
}
