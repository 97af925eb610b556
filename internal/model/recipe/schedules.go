package recipe

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// scheduledFunctions are Bₖ whose coefficients depend on the time and the case alone: the level of a body with no fixed wall, the fields of
// the walls' fluxes, and those of the zones. They are linear in what is learnt, so Gauss–Newton steps fit them at once.
func (rec onGraph) scheduledFunctions(pool *parallel.Pool, stateScale *graph.Expr) (b basis) {
	const (
		levelShare = 0.05 // of the states' range, by which the level may stray from G
		mostHoles  = 4    // that have a flux of their own
		zoneFactor = 3    // a fast change of a zone's control needs large coefficients
	)
	if states := rec.problem.States(); !rec.problem.HasFixed() {
		level := stateScale.Inverse().Times(levelShare * (states.High - states.Low)).Plus(1)
		b = basis{[]*graph.Expr{level}, []*graph.Expr{rec.Constant(1)}}
	}
	inflows := rec.vanishingParts(pool, rec.inflows(mostHoles))
	return basis{slices.Concat(b.state, inflows, scaled(rec.diffusedZones(pool), rec.Constant(zoneFactor))), append(b.adjoint, inflows...)}
}

// diffusedZones are the zones' potentials after a few times of diffusion. The response to any schedule is a mix of such.
func (rec onGraph) diffusedZones(pool *parallel.Pool) (all []*graph.Expr) {
	if !rec.problem.Evolves() || len(rec.outlines) > model.MostCoupledZones {
		return nil
	}
	for i, outline := range rec.outlines {
		z := rec.problem.Zones[i]
		for _, share := range [...]float64{0.3, 0.6, 1.2} {
			spread := share * min(z.Box.Size().X1, z.Box.Size().X2)
			all = append(all, rec.diffused(outline, spread).Times(1/z.Rule().Size()))
		}
	}
	return rec.vanishingPotentials(pool, all, nil)
}

// followed moves a constant state along with the mean target, as far as γ lets the control. The level of a body with no fixed wall
// may change far more than the state varies within it, and the network is left with the deviation.
func (rec onGraph) followed(initial *graph.Expr) *graph.Expr {
	p := rec.problem
	target := p.Mean(p.Target)
	if !p.TracksCells() {
		target = p.Mean(p.Initial)
		if p.TracksEnd() {
			target = formula.Template("a + (b - a)*t", map[string]*formula.Expr{"a": target, "b": p.Mean(p.FinalTarget), "t": formula.Variable(problem.Time).Times(1 / p.Duration)})
		}
	}
	cost := rec.Formula(formula.Call(formula.Div, p.MeanOperator().Capacity(), rec.times.slowest)).Square().Mul(rec.Gamma()).Times(p.Equivalent.Gamma())
	return initial.Add(rec.rounded(target).Sub(initial).Div(cost.Plus(1)))
}

// rounded is a function of time with its jumps and kinks smoothed as the layers do.
func (rec onGraph) rounded(f *formula.Expr) *graph.Expr {
	gap, tau := model.Instant*rec.problem.Duration, rec.Formula(rec.times.fastest).Times(2)
	value, slope, t, sum := rec.Formula(f), rec.Formula(f.Derivative(problem.Time)), rec.Time().Max(rec.Constant(gap)), rec.Constant(0)
	for _, s := range rec.problem.Switches(f) {
		at := rec.Formula(s.At)
		change := func(e *graph.Expr) *graph.Expr { return e.When(at.Plus(gap)).Sub(e.When(at.Plus(-gap))) }
		side, distance := at.Less(rec.Time()).Times(2).Plus(-1), rec.Time().Sub(at).Abs()
		sum = sum.Add(change(slope).Mul(tau).Sub(change(value).Mul(side)).Mul(distance.Div(tau).Neg().Exp()).Times(0.5))
		t = distance.Less(rec.Constant(gap)).Select(at.Add(side.Times(gap)), t)
	}
	return value.When(t).Add(sum).Smooth()
}
