package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A power is weight · r^exponent φ(θ), with its wave on the ray at hand.
type power struct {
	exponent, weight float64
	wave             problem.Wave
}

// powersOf is the mode itself or, for a logarithm, a divided difference: with the polynomial, if the exponent is nearly whole.
func powersOf(m mode, start problem.Wave) []power {
	if !m.logarithmic {
		return []power{{m.Exponent, 1, start}}
	}
	other := math.Round(m.Exponent)
	if math.Abs(m.Exponent-other) >= resonant {
		other = m.Exponent
	}
	gap := math.Copysign(max(math.Abs(m.Exponent-other), 1e-4), m.Exponent-other)
	return []power{{other + gap, 1 / gap, start}, {other, -1 / gap, start}}
}

// modeFunction declares r^α φ(θ) in each sector's material, cut off, and with fluxes of about one size whatever the contrast.
func (rec onGraph) modeFunction(m mode) *graph.Expr {
	sectors, direction, turn, start := slices.Clone(m.Sectors), m.Direction, 1.0, m.Start
	if !m.Fixed[0] && m.Fixed[1] { // beginning at the fixed wall, each power vanishes there
		direction, turn = direction+m.Angle(), -1
		slices.Reverse(sectors)
		start = problem.Wave{Flux: sectors[0].Diffusion}
	}
	worst := slices.MinFunc(sectors, func(a, b problem.Sector) int { return cmp.Compare(a.Diffusion, b.Diffusion) }).Diffusion
	narrowest := slices.MinFunc(sectors, func(a, b problem.Sector) int { return cmp.Compare(a.Angle, b.Angle) }).Angle
	x1, x2 := rec.local(m)
	logR := x1.Square().Add(x2.Square()).Plus(1e-60).Log().Times(0.5)
	sum, size, powers := rec.Constant(0), 0.0, powersOf(m, start)
	for i, s := range sectors {
		bisector := geometry.Heading(direction + turn*s.Angle/2)
		along, across := x1.Times(bisector.X1).Add(x2.Times(bisector.X2)), x2.Times(turn*bisector.X1).Sub(x1.Times(turn*bisector.X2))
		theta, piece := across.Atan2(along).Plus(s.Angle/2), rec.Constant(0)
		size = max(size, math.Hypot(powers[0].wave.Value*s.Diffusion, powers[0].wave.Flux)/worst)
		for k, t := range powers {
			cosine, sine := t.wave.Value, t.wave.Flux/s.Diffusion
			phi := theta.Times(t.exponent).Plus(math.Atan2(cosine, sine)).Sin().Times(math.Hypot(cosine, sine))
			if powers[k].wave = s.Carry(t.wave, t.exponent); i == len(sectors)-1 && m.Fixed[0] && m.Fixed[1] && len(powers) > 1 {
				if math.Abs(math.Sin(s.Angle)) < resonant {
					return rec.Constant(0)
				}
				// What is left on the second wall goes with a polynomial, which the smooth part makes up for.
				phi = phi.Sub(theta.Sin().Times(1 / math.Sin(s.Angle)).Pow(math.Round(t.exponent)).Times(powers[k].wave.Value))
			}
			piece = piece.Add(logR.Times(t.exponent).Exp().Mul(phi).Times(t.weight))
		}
		if twice(m.Junction, s.Material) { // the choice is made in another material
			piece = theta.Plus(-s.Angle/2).Abs().Less(rec.Constant((s.Angle+narrowest)/2+1e-6)).Select(piece, rec.Constant(0)).Smooth()
		}
		sum, direction = sum.Add(rec.In(s.Material, piece)), direction+turn*s.Angle
	}
	return sum.Mul(rec.cutoff(m)).Times(4 / size)
}

// cutoff falls from 1 at the junction to 0 at the radius. Being even, it adds no term of the order r^(α+1).
func (rec onGraph) cutoff(m mode) *graph.Expr {
	return rec.SquaredDistance(m.At).Times(-1 / (m.radius * m.radius)).Plus(1).Max(rec.Constant(0)).Pow(5).Smooth()
}

// local is the place relative to the junction, in units of the layers' width. A conformal map makes a round fixed wall straight.
func (rec onGraph) local(m mode) (x1, x2 *graph.Expr) {
	unit := min(rec.middleWidth, m.radius/2)
	x1, x2 = rec.X1().Plus(-m.At.X1).Times(1/unit), rec.X2().Plus(-m.At.X2).Times(1/unit)
	if w, round := rec.roundWall(m.Junction); round { // z/(1 − z/a), where a is the opposite point
		a := w.Centre.Sub(m.At).Scale(2 / unit)
		square, gap := x1.Square().Add(x2.Square()), x1.Plus(-a.X1).Square().Add(x2.Plus(-a.X2).Square()).Plus(1e-30)
		return x1.Times(a.Dot(a)).Sub(square.Times(a.X1)).Div(gap), x2.Times(a.Dot(a)).Sub(square.Times(a.X2)).Div(gap)
	}
	return x1, x2
}
