package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// findOutlines returns each zone's border within the domain, with the zone to its left, if all are made of segments and whole circles.
func (rec *Recipe) findOutlines() (outlines [][]geometry.Arc) {
	if rec.problem.WallControl() {
		return nil
	}
	for _, z := range rec.problem.Zones {
		outline, ok := rec.problem.Outline(z)
		if !ok {
			return nil
		}
		outlines = append(outlines, outline)
	}
	return outlines
}

// zoneSize is the expected size of a zone's control, or nil without zones.
func (rec onGraph) zoneSize(s scales) *graph.Expr {
	p, level := rec.problem, 0.0
	if p.Zones == nil {
		return nil
	}
	for _, c := range rec.cases {
		u := c.Lumped().Least()
		if !p.HasFixed() { // then the lumped problem knows what holds the state's level
			u = c.Lumped().Control(c.BaseState())
		}
		level += c.weight * math.Abs(u) / float64(len(rec.cases))
	}
	spread := p.Equivalent.Spread
	if !p.WallControl() {
		spread *= math.Sqrt(min(1, rec.cases[0].Lumped().Support/rec.domain.Area()))
	}
	return s.state.Mul(s.gain).Times(1 / spread).Plus(level + s.source)
}

// superposed are further Bₖ, each a zone's control times the first. They give y and p the kinks that those have over a family.
func (rec onGraph) superposed(first, size *graph.Expr, zones []model.ZoneControl) (functions []*graph.Expr) {
	if !rec.CouplesZones() {
		return nil
	}
	first = first.Div(size)
	for _, z := range zones {
		functions = append(functions, first.Mul(z.Relaxed))
	}
	return functions
}

// levelShifts are what the zones' multipliers add to the levels of y and p, by the lumped equations. They are nil if a wall holds the levels.
// Once all zones are at their limits the state falls short of its target, and the adjoint is far above its usual size.
func (rec onGraph) levelShifts(zones []model.ZoneControl) (state, adjoint *graph.Expr) {
	if !rec.CouplesZones() || !rec.Floats() {
		return nil, nil
	}
	l, y, sum := rec.cases[0].Lumped(), rec.cases[0].BaseState(), rec.Constant(0)
	for i, share := range rec.ZoneShares() {
		sum = sum.Add(zones[i].Multiplier.Times(share))
	}
	adjoint = sum.Times(l.Support / l.Gain(y))
	return adjoint.Times(-l.Conductance(y) / l.Weight), adjoint
}

// felt is a zone's control as the state may be made of it. That is continuous, so over time it is 0 where a bound jumps.
func (rec onGraph) felt(z model.ZoneControl) *graph.Expr {
	u := z.Relaxed
	if !rec.problem.Evolves() {
		return u
	}
	for _, at := range rec.Jumps(rec.problem.Lower.Formula, rec.problem.Upper.Formula) {
		u = u.Mul(rec.Time().Sub(at).Abs().Div(rec.Formula(rec.times.fastest)).Tanh())
	}
	return u.Smooth()
}

// zoneResponse is Σ uᵢ Pᵢ/κ, where −ΔPᵢ is 1 in the zone and smooth elsewhere. What is left for the network has no jump in its Laplacian.
func (rec onGraph) zoneResponse(pool *parallel.Pool, zones []model.ZoneControl) *graph.Expr {
	var potentials []*graph.Expr
	var marks []harmonic.Mark
	for _, outline := range rec.outlines {
		potentials = append(potentials, rec.newtonian(outline))
		for _, a := range outline {
			for _, end := range []geometry.Point{a.At(0), a.At(1)} {
				if mark := (harmonic.Mark{At: end}); !rec.inside(end) && !slices.Contains(marks, mark) {
					marks = append(marks, mark)
				}
			}
		}
	}
	potentials = rec.vanishingPotentials(pool, potentials, marks)
	for i := 0; i < len(potentials) && rec.problem.Evolves(); i++ { // at first the response is confined to the border
		young := rec.Constant(0)
		for _, a := range rec.outlines[i] {
			young = young.Add(rec.youngPotential(a, rec.Spread(rec.Start(), rec.problem.Zones[i].Inside)))
		}
		grown := rec.Rise(rec.Start(), rec.Formula(rec.times.fastest).Times(2))
		young = young.Mul(rec.Layers(rec.Start(), sourceProfile))
		potentials[i] = young.Add(potentials[i].Sub(young).Mul(grown))
	}
	return rec.ByMaterial(func(m int) *graph.Expr {
		sum, material := rec.Constant(0), rec.problem.Materials[m]
		for i, potential := range potentials {
			if slices.ContainsFunc(rec.problem.Zones[i].Rule().Points, func(x geometry.Point) bool { return rec.problem.MaterialAt(x) == m }) {
				sum = sum.Add(rec.felt(zones[i]).Mul(potential))
			}
		}
		if _, none := sum.Constant(); none {
			return sum
		} else if !rec.smooth(material.Diffusion) {
			material.Diffusion = material.Diffusion.Bind(map[string]float64{"x1": material.Inside.X1, "x2": material.Inside.X2})
		}
		return sum.Div(rec.Formula(material.Diffusion))
	})
}

// vanishingPotentials fits them to the walls, if the model meets the walls' values. In a family and over time it spares the network the fluxes too.
func (rec onGraph) vanishingPotentials(pool *parallel.Pool, potentials []*graph.Expr, marks []harmonic.Mark) []*graph.Expr {
	if potentials != nil && (rec.MeetsValues() || rec.problem.Family() && !rec.problem.HasFixed()) {
		return rec.Vanishing(pool, potentials, nil, marks)
	}
	return potentials
}

// zoneBumps are the zones, smoothed over a share of their size.
func (rec onGraph) zoneBumps() (bumps []*graph.Expr) {
	const share = 0.4
	for _, z := range rec.problem.Zones {
		if size := z.Box.Size(); len(rec.problem.Zones) <= model.MostCoupledZones && !rec.problem.WallControl() && model.Smoothable(problem.Field{Formula: z.Where}) {
			bumps = append(bumps, rec.Smoothed(z.Where, rec.Constant(share*min(size.X1, size.X2))))
		}
	}
	return bumps
}
