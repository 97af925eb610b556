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
	mostModes         = 64 // the strongest
)

// A mode is a singular term of the solution at a junction, which fades out within a radius.
type mode struct {
	problem.Junction
	problem.Mode
	radius float64
	// logarithmic is the derivative by the exponent, which data excite where they have the power of a mode.
	logarithmic bool
}

// findModes lists the singular terms at the junctions that are not sharp, the strongest first. Where κ varies over a family, so do their exponents.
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
		if sharp(j) {
			continue
		}
		radius, earlier := rec.radiusAt(j), modes
		for _, m := range rec.modesAt(j) {
			alike := func(other mode) bool { return other.At == j.At && math.Abs(other.Exponent-m.Exponent) < 0.03 }
			if m.radius = radius; radius > 0 && !slices.ContainsFunc(earlier, alike) {
				modes = append(modes, m)
			}
		}
	}
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(math.Round(1e3*a.Exponent), math.Round(1e3*b.Exponent)) })
	return modes[:min(len(modes), mostModes)]
}

// modesAt adds to a junction's own modes the responses to a flux beside a fixed wall.
func (rec *Recipe) modesAt(j problem.Junction) (modes []mode) {
	own := j.Modes()
	for _, m := range own {
		if !rec.fitted(j, m) {
			modes = append(modes, mode{Junction: j, Mode: m, logarithmic: math.Round(m.Exponent) > 0 && math.Abs(m.Exponent-math.Round(m.Exponent)) < resonant})
		}
	}
	if j.Fixed[0] == j.Fixed[1] || len(own) == 0 || own[0].Exponent > 1-resonant {
		return modes
	}
	free := rec.problem.Conditions[j.Walls[slices.Index(j.Fixed[:], false)].Condition].Flux.Formula
	powers := []float64{1} // of the response to a constant,
	if free.Uses(problem.State) || free.Uses(problem.Control) {
		powers = append(powers, 1+own[0].Exponent) // and to the first mode itself
	}
	for _, power := range powers {
		resonates := slices.ContainsFunc(own, func(m problem.Mode) bool { return math.Abs(m.Exponent-power) < 0.01 })
		modes = append(modes, mode{Junction: j, Mode: problem.Mode{Exponent: power, Start: own[0].Start}, logarithmic: resonates})
	}
	return modes
}

// fitted reports whether a mode is the logarithmic term of a corner between fixed walls. The fitted boundary functions have that.
func (rec *Recipe) fitted(j problem.Junction, m problem.Mode) bool {
	return betweenFixedWalls(j) && m.Exponent > 1-resonant && math.Abs(m.Exponent-math.Round(m.Exponent)) < resonant &&
		(rec.problem.Seams == nil || m.Exponent < 1+resonant)
}

func betweenFixedWalls(j problem.Junction) bool {
	return j.Fixed[0] && j.Fixed[1] && len(j.Sectors) == 1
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
	p, radius, rays := rec.problem, rec.uncut(j), [2]float64{j.Direction, j.Direction + j.Angle()}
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

// modeFunctions returns sums of modes. One output must tell apart those of a sum, so only mild ones
// share it as long as outputs are left, and then the farthest do.
func (rec onGraph) modeFunctions() (functions []*graph.Expr) {
	var sums [][]mode
	for _, m := range rec.modes {
		f := rec.modeFunction(m)
		if _, none := f.Constant(); none {
			continue
		}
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
		sums[best], functions[best] = append(sums[best], m), functions[best].Add(f)
	}
	return functions
}

// mild reports whether a mode needs little of the network. The distance function already has an obtuse corner's.
func (m mode) mild() bool {
	return m.Exponent > 2-resonant || m.Exponent > 1 && betweenFixedWalls(m.Junction)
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
