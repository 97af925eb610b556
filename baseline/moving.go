package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/steps"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// movingLoads integrates the part of the cells' load that is no product. One rule serves all times, unless
// it is seen to miss a jump or a narrow feature at one of a few. Then each time gets its own.
func (sys *evolvingSystem) movingLoads() sheets {
	on, form := sys.trajectory, sys.cells.timedLoad().moving
	loads := newSheets(sys.Total, len(on.times))
	sys.eachPrism(func(c *prism) {
		for _, p := range sys.piecesOf(c.cell, sys.dataRule(c.cell, nil)) {
			c.use(&p)
			c.slide(len(on.times), func() { c.addForm(loads, form) })
		}
	})
	if sys.guessing || sys.oneRuleServes() {
		return loads
	}
	for j := 0; j < len(on.times) && sys.ctx.Err() == nil; j++ {
		for node, load := range sys.loadAt(on.times[j], sys.partitionAt(sys.Mesh, on.times[j])) {
			loads[state].row(node)[j], loads[adjoint].row(node)[j] = on.weights[j]*load.Y, on.weights[j]*load.Q
		}
	}
	return loads
}

// oneRuleServes reports whether it misses so little that the rules of two orders differ by about their error.
func (sys *evolvingSystem) oneRuleServes() bool {
	missed, size := 0.0, 0.0
	magnitude := func(v pair) float64 { return sys.weigh(pair{Y: math.Abs(v.Y), Q: math.Abs(v.Q)}) }
	for _, t := range sys.sampleTimes(sys.trajectory.grid.Ends) {
		rough := sys.loadAt(t, sys.all)
		for node, load := range sys.loadAt(t, sys.sampledPartition(sys.field, t)) {
			missed, size = missed+magnitude(load.Plus(-1, rough[node])), size+magnitude(load)
		}
	}
	return missed <= min(1e-2, 100*sys.tolerance)*size
}

// sampledPartition is partitionAt, kept for both orders.
func (s *solver) sampledPartition(f *field, t float64) *partition {
	if f.all.moments == nil {
		f.all.moments = map[float64]*partition{}
	}
	if f.all.moments[t] == nil {
		f.all.moments[t] = s.partitionAt(f.Mesh, t)
	}
	return f.all.moments[t]
}

// loadAt integrates the moving load of one time.
func (sys *evolvingSystem) loadAt(t float64, p *partition) []pair {
	f, n := *sys.field, sys.Size()
	f.time, f.all = t, p
	parts, load := make([]pair, n*len(f.Mesh.Triangles)), make([]pair, f.Total)
	sys.eachTriangle(&f, func(c *cell) {
		c.Use(sys.dataRule(c, nil))
		sys.cells.timedLoad().moving.addTo(parts[c.Triangle*n:][:n], c, nil)
	})
	for i, node := range f.Connectivity().Nodes {
		load[node] = load[node].Plus(1, parts[i])
	}
	return load
}

// partitionAt follows the moving load of one time, and what stays in place.
func (s *solver) partitionAt(m *mesh.Mesh, t float64) *partition {
	const loosest = 0.1 // the rules miss far less than the patches' bounds allow
	now := *s
	now.quadratureShare, now.guessing = min(loosest, 30*s.tolerance), true
	now.integrands = slices.DeleteFunc(slices.Clone(s.integrands), func(d problem.Integrand) bool { return d.Samples != nil })
	for equation, e := range s.cells.timedLoad().moving.formulas {
		if e = e.Bind(map[string]float64{problem.Time: t}); nonzero(e) && !usesSamples(e) {
			role, shift := problem.AsSource, 0.0
			if equation == state {
				role, shift = problem.AsTarget, s.offset
			}
			now.integrands = append(now.integrands, problem.Integrand{Field: problem.Field{Formula: e.Minus(-shift)}, Role: role})
		}
	}
	return now.partition(m, now.newData(problem.AsTarget, problem.AsSource, problem.AsCoefficient, problem.AsWeight, problem.AsRegion), 0)
}

// snapshotsOf returns those that show the shapes of some data: when each product is largest, and at a few times if a part moves.
func (s *solver) snapshotsOf(data ...problem.Field) (moments []*problem.Instance) {
	const most = 12
	var times []float64
	for _, f := range data {
		if !timed(f.Formula) || !uses(f.Formula, "x1", "x2") {
			continue
		}
		products, rest := separate(f.Formula)
		for _, p := range products {
			if t, _ := s.peakOf(p.time); uses(p.place, "x1", "x2") && !slices.Contains(times, t) {
				times = append(times, t)
			}
		}
		if nonzero(rest) {
			times = append(times, s.sampleTimes(s.steps)...)
		}
	}
	for _, t := range times[:min(len(times), most)] {
		moments = append(moments, s.Evolution.Snapshot(t))
	}
	return moments
}

// peakOf returns about when a formula in time is largest, and its magnitude then.
func (s *solver) peakOf(e *formula.Expr) (time, largest float64) {
	profile := e.Compile(problem.Time)
	for _, t := range steps.NewGrid(s.steps, 2).Times {
		if v := math.Abs(profile.At(t)); v >= largest {
			time, largest = t, v
		}
	}
	return time, largest
}

func usesSamples(e *formula.Expr) bool { return !onlyUses(e, "x1", "x2", problem.Time) }
