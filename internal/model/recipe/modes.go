package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	// Within this distance of a whole number, a mode is taken less the polynomial that it resembles.
	resonant = 0.1
	// mostModeFunctions limits the functions that get outputs of their own. Further modes share them.
	mostModeFunctions = 16
	mostModes = 64 // the strongest
)

// A mode is a singular term of the solution at a junction, which fades out within a radius.
type mode struct {
	problem.Junction
	problem.Mode
	radius float64
}

// findModes lists the singular terms at the junctions, the strongest first. Where κ varies over a family, so do their exponents.
func (rec *Recipe) findModes() (modes []mode) {
	in := rec.cases[0]
	junctions := in.Junctions()
	for _, c := range in.WallSwitches() {
		if s := in.Stretches[in.StretchAt(c.At)]; !in.Conditions[s.Condition].Fixed() {
			junctions = append(junctions, problem.Junction{At: c.At, Direction: c.Direction, Walls: []problem.Stretch{s, s},
				Sectors: []problem.Sector{{Angle: c.Angle, Diffusion: 1, Material: s.Material}}})
		}
	}
	if rec.problem.Seams != nil && rec.moves(rec.problem.Diffusion.Formula) {
		for _, c := range rec.cases[1:] {
			junctions = append(junctions, c.Junctions()...)
		}
	}
	for _, j := range junctions {
		if rec.fitted(j) {
			continue
		}
		radius, earlier := rec.radiusAt(j), modes
		for _, m := range j.Modes() {
			alike := func(other mode) bool { return other.At == j.At && math.Abs(other.Exponent-m.Exponent) < 0.03 }
			if radius > 0 && !slices.ContainsFunc(earlier, alike) {
				modes = append(modes, mode{j, m, radius})
			}
		}
	}
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(math.Round(1e3*a.Exponent), math.Round(1e3*b.Exponent)) })
	return modes[:min(len(modes), mostModes)]
}

// fitted reports whether a junction is a corner between fixed walls, whose singular terms come with the fitted boundary functions.
func (rec *Recipe) fitted(j problem.Junction) bool {
	return j.Fixed[0] && j.Fixed[1] && len(j.Sectors) == 1 && (rec.problem.Seams == nil || math.Abs(j.Sectors[0].Angle-math.Pi) < 1e-9)
}

// uncut is a radius of a few layers, within which the cut behind each sector stays out of that sector's material.
func (rec *Recipe) uncut(j problem.Junction) float64 {
	radius, start := min(3*rec.middleWidth, rec.domain.Bounds().Side()), j.Direction
	for _, s := range j.Sectors {
		const steps = 200
		behind := geometry.Heading(start + s.Angle/2 + math.Pi)
		for k := 1.0; k <= steps && !twice(j, s.Material); k++ {
			if x := j.At.Add(behind.Scale(radius * k / steps)); rec.domain.Contains(x) && rec.problem.MaterialAt(x) == s.Material {
				radius *= (k - 1) / steps
				break
			}
		}
		start += s.Angle
	}
	return radius
}

// radiusAt also keeps a mode off the fixed walls that it does not vanish on.
func (rec *Recipe) radiusAt(j problem.Junction) float64 {
	p, radius, rays := rec.problem, rec.uncut(j), [2]float64{j.Direction, j.Direction}
	for _, s := range j.Sectors {
		rays[1] += s.Angle
	}
	for _, s := range p.Stretches {
		if !p.Conditions[s.Condition].Fixed() || !slices.ContainsFunc(j.Sectors, func(o problem.Sector) bool { return o.Material == s.Material }) {
			continue
		}
		arc := p.Arc(s)
		for _, end := range []geometry.Point{arc.At(0), arc.At(1)} {
			along := func(k int) bool { return j.Fixed[k] && j.Walls[k].Wall == s.Wall && j.Walls[k].Material == s.Material }
			ahead := func(k int) bool {
				return along(k) && end.Sub(j.At).Dot(geometry.Heading(rays[k])) > -8*rec.domain.Resolution()
			}
			if !along(0) && !along(1) {
				radius = min(radius, arc.Distance(j.At))
			} else if !ahead(0) && !ahead(1) {
				radius = min(radius, end.Sub(j.At).Norm())
			}
		}
	}
	if w, round := rec.roundWall(j); round {
		radius = min(radius, 1.8*w.Radius)
	}
	return radius
}

// twice reports whether a material fills more than one sector.
func twice(j problem.Junction, material int) bool {
	return len(slices.DeleteFunc(slices.Clone(j.Sectors), func(s problem.Sector) bool { return s.Material != material })) > 1
}

// roundWall returns the fixed wall at a junction, if that is round.
func (rec *Recipe) roundWall(j problem.Junction) (w geometry.Wall, ok bool) {
	if j.Fixed[0] || j.Fixed[1] {
		w = rec.domain.Walls()[j.Walls[0].Wall]
	}
	return w, w.Radius > 0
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

// modeFunctions returns sums of modes. One output must tell apart those of a sum, so only mild ones
// share it as long as outputs are left, and then the farthest do.
func (rec onGraph) modeFunctions() (functions []*graph.Expr) {
	var sums [][]mode
	for _, m := range rec.modes {
		best, farthest := 0, 0.0
		for k, sum := range sums {
			distance := math.Inf(1)
			for _, other := range sum {
				if apart := other.At.Sub(m.At).Norm(); apart == 0 || !m.mild() || !other.mild() {
					distance = min(distance, apart)
				}
			}
			if distance > farthest {
				best, farthest = k, distance
			}
		}
		if farthest == 0 || !math.IsInf(farthest, 1) && len(sums) < mostModeFunctions {
			best, sums, functions = len(sums), append(sums, nil), append(functions, rec.Constant(0))
		}
		sums[best], functions[best] = append(sums[best], m), functions[best].Add(rec.modeFunction(m))
	}
	return functions
}

func (m mode) mild() bool { return m.Exponent > 2-resonant }

// cutoff falls from 1 at the junction to 0 at the radius. Being even, it adds no term of the order r^(α+1).
func (rec onGraph) cutoff(m mode) *graph.Expr {
	return rec.SquaredDistance(m.At).Times(-1 / (m.radius * m.radius)).Plus(1).Max(rec.Constant(0)).Pow(5).Smooth()
}

func (rec onGraph) modeFunction(m mode) *graph.Expr {
	x1, x2 := rec.local(m)
	logR := x1.Square().Add(x2.Square()).Plus(1e-60).Log().Times(0.5)
	exponent, whole := m.Exponent, math.Round(m.Exponent)
	// The sum of terms with these exponents and weights: near a whole number a divided difference, which tends to the logarithm.
	terms := [][2]float64{{exponent, 1}}
	if whole > 0 && math.Abs(exponent-whole) < resonant {
		exponent = whole + math.Copysign(max(math.Abs(exponent-whole), 1e-4), exponent-whole)
		terms = [][2]float64{{exponent, 1 / (exponent - whole)}, {whole, -1 / (exponent - whole)}}
	}
	sectors, direction, turn, waves := slices.Clone(m.Sectors), m.Direction, 1.0, []problem.Wave{m.Start, m.Start}
	if !m.Fixed[0] && m.Fixed[1] { // beginning at the fixed wall, the function vanishes there whatever the exponent
		for _, s := range sectors {
			direction += s.Angle
		}
		slices.Reverse(sectors)
		turn, waves[0], waves[1] = -1, problem.Wave{Flux: sectors[0].Diffusion}, problem.Wave{Flux: sectors[0].Diffusion}
	}
	sum, size := rec.Constant(0), 0.0
	worst := slices.MinFunc(sectors, func(a, b problem.Sector) int { return cmp.Compare(a.Diffusion, b.Diffusion) }).Diffusion
	for i, s := range sectors {
		bisector := geometry.Heading(direction + turn*s.Angle/2)
		along, across := x1.Times(bisector.X1).Add(x2.Times(bisector.X2)), x2.Times(turn*bisector.X1).Sub(x1.Times(turn*bisector.X2))
		angle, piece := across.Atan2(along).Plus(s.Angle/2), rec.Constant(0)
		size = max(size, math.Hypot(waves[0].Value, waves[0].Flux/s.Diffusion)*s.Diffusion/worst)
		for k, t := range terms {
			amplitude, phase := math.Hypot(waves[k].Value, waves[k].Flux/s.Diffusion), math.Atan2(waves[k].Value, waves[k].Flux/s.Diffusion)
			wave := angle.Times(t[0]).Plus(phase).Sin().Times(amplitude)
			if waves[k] = s.Carry(waves[k], t[0]); i == len(sectors)-1 && m.Fixed[0] && m.Fixed[1] && len(terms) > 1 {
				if math.Abs(math.Sin(s.Angle)) < resonant {
					return rec.Constant(0)
				}
				// What is left on the second wall goes with a polynomial, which the smooth part makes up for.
				wave = wave.Sub(angle.Sin().Times(1 / math.Sin(s.Angle)).Pow(whole).Times(waves[k].Value))
			}
			piece = piece.Add(logR.Times(t[0]).Exp().Mul(wave).Times(t[1]))
		}
		if twice(m.Junction, s.Material) {
			narrowest := slices.MinFunc(sectors, func(a, b problem.Sector) int { return cmp.Compare(a.Angle, b.Angle) }).Angle
			piece = angle.Plus(-s.Angle/2).Abs().Less(rec.Constant((s.Angle+narrowest)/2+1e-6)).Select(piece, rec.Constant(0)).Smooth()
		}
		sum, direction = sum.Add(rec.In(s.Material, piece)), direction+turn*s.Angle
	}
	return sum.Mul(rec.cutoff(m)).Times(4 / size)
}

// modeInputs let the network undo the cutoffs.
func (rec onGraph) modeInputs() (inputs []*graph.Expr) {
	var seen []geometry.Point
	for _, m := range rec.modes {
		if !m.mild() && !slices.Contains(seen, m.At) && len(seen) < mostModeFunctions {
			seen, inputs = append(seen, m.At), append(inputs, rec.cutoff(m))
		}
	}
	return inputs
}

// fittedCorners are those between fixed walls.
func (rec *Recipe) fittedCorners() (corners []geometry.Corner) {
	junctions := rec.cases[0].Junctions()
	for _, c := range rec.domain.Corners() {
		if slices.ContainsFunc(junctions, func(j problem.Junction) bool { return j.At == c.At && j.Fixed[0] && j.Fixed[1] }) {
			corners = append(corners, c)
		}
	}
	return corners
}
