package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/model/harmonic"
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
		level += math.Abs(u) / float64(len(rec.cases))
	}
	spread := p.Equivalent.Spread
	if !p.WallControl() {
		spread *= math.Sqrt(min(1, rec.cases[0].Lumped().Support/rec.domain.Area()))
	}
	return s.state.Mul(s.gain).Times(1 / spread).Plus(level + s.source)
}

// superposed are further Bₖ, each a zone's control times the first. They give y and p the kinks that those have over a family.
func (rec onGraph) superposed(first, size *graph.Expr, zones []model.ZoneControl) (functions []*graph.Expr) {
	if p := rec.problem; zones == nil || len(zones) > model.MostCoupledZones || !p.Family() || !p.Kinked() && !p.Evolves() || 1 == 0 {
		return nil
	}
	first = first.Div(size)
	for _, z := range zones {
		functions = append(functions, first.Mul(rec.felt(z)))
	}
	return functions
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
	if potentials != nil && rec.MeetsValues() {
		potentials = rec.Vanishing(pool, potentials, marks)
	}
	return rec.ByMaterial(func(m int) *graph.Expr {
		sum, material := rec.Constant(0), rec.problem.Materials[m]
		for i, potential := range potentials {
			if slices.ContainsFunc(rec.problem.Zones[i].Rule().Points, func(x geometry.Point) bool { return rec.problem.MaterialAt(x) == m }) {
				sum = sum.Add(rec.felt(zones[i]).Mul(potential))
			}
		}
		if rec.problem.Evolves() {
			sum = sum.Mul(rec.Rise(rec.Start(), rec.Formula(rec.times.fastest).Times(0.3)))
		}
		if _, none := sum.Constant(); none {
			return sum
		} else if !rec.smooth(material.Diffusion) {
			material.Diffusion = material.Diffusion.Bind(map[string]float64{"x1": material.Inside.X1, "x2": material.Inside.X2})
		}
		return sum.Div(rec.Formula(material.Diffusion))
	})
}

// newtonian is the potential of a zone: ∫ −log r/2π over it, which Gauss's theorem takes to its border.
func (rec onGraph) newtonian(outline []geometry.Arc) *graph.Expr {
	unit, sum := rec.domain.Bounds().Side()/2, rec.Constant(0)
	for _, a := range outline {
		if r := a.Curve.Radius; r > 0 {
			square := rec.SquaredDistance(a.Curve.Centre).Times(1 / (r * r))
			disc := square.Less(rec.Constant(1)).Select(square.Plus(-1), square.Log()).Plus(2 * math.Log(r/unit)).Smooth()
			sum = sum.Add(disc.Times(-math.Copysign(r*r/4, a.Normal(0).Dot(a.Curve.Centre.Sub(a.At(0))))))
			continue
		}
		along := a.Normal(0).Left().Scale(-1)
		from := func(x, direction geometry.Point) *graph.Expr {
			return rec.X1().Plus(-x.X1).Times(direction.X1 / unit).Add(rec.X2().Plus(-x.X2).Times(direction.X2 / unit))
		}
		across, length := from(a.At(0), a.Normal(0)), 0.0
		edge := rec.Constant(0)
		for _, end := range [...]float64{0, 1} {
			outwards := along.Scale(2*end - 1)
			x := rec.prolonged(a.At(end), outwards)
			edge, length = edge.Add(linePotential(across, from(x, outwards.Scale(-1)))), length+x.Dot(outwards)/unit
		}
		sum = sum.Add(edge.Sub(across.Times(1.5 * length)).Times(-unit * unit / (4 * math.Pi)))
	}
	return sum
}

// prolonged moves a border's end on a wall far out of the domain, if there is room: the state has no corner term of that end's.
func (rec *Recipe) prolonged(end, outwards geometry.Point) geometry.Point {
	const steps = 64
	step := outwards.Scale(rec.domain.Bounds().Side() / steps)
	for k := 1.0; k <= steps; k++ {
		if rec.inside(end) || rec.domain.Distance(end.Add(step.Scale(k))) > -step.Norm()*min(k, 4)/4 {
			return end
		}
	}
	return end.Add(step.Scale(steps / 2))
}
