package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// A Junction is a point at which walls or seams meet, or a wall's condition changes. Round it the solution
// has terms r^α φ(θ), where φ is a wave in each sector, and φ and κφ′ are continuous.
type Junction struct {
	At        geometry.Point
	Direction float64  // in which the first sector begins
	Sectors   []Sector // anticlockwise
	// Walls are the stretches at which the sectors begin and end, and nil inside the domain. Fixed says which have a value.
	Walls []Stretch
	Fixed [2]bool
}

// A Sector is the angle that one material fills at a junction.
type Sector struct {
	Angle, Diffusion float64
	Material         int
}

// A Wave is φ and κφ′/α on a ray from the junction.
type Wave struct{ Value, Flux float64 }

// A Mode is a term r^α φ(θ), with its wave on the first ray.
type Mode struct {
	Exponent float64
	Start    Wave
}

// Carry takes a wave across the sector.
func (s Sector) Carry(w Wave, exponent float64) Wave {
	sin, cos := math.Sincos(exponent * s.Angle)
	return Wave{cos*w.Value + sin*w.Flux/s.Diffusion, cos*w.Flux - sin*w.Value*s.Diffusion}
}

func (j Junction) carry(w Wave, exponent float64) Wave {
	for _, s := range j.Sectors {
		w = s.Carry(w, exponent)
	}
	return w
}

// Modes returns those with exponents up to about 2, in ascending order. Where an exponent is a whole
// number the mode is a polynomial in each sector, and data excite it with a logarithm.
func (j Junction) Modes() (modes []Mode) {
	const least, most, steps = 1e-3, 2.1, 1000
	kappa := j.Sectors[0].Diffusion
	even, odd := Wave{Value: 1}, Wave{Flux: kappa}
	start := even
	if j.Fixed[0] {
		start = odd
	}
	mismatch := func(exponent float64) float64 {
		switch end := j.carry(start, exponent); {
		case j.Walls == nil: // the transfer matrix has determinant 1, and so an eigenvalue 1 if its trace is 2
			return end.Value + j.carry(odd, exponent).Flux/kappa - 2
		case j.Fixed[1]:
			return end.Value
		default:
			return end.Flux
		}
	}
	for _, exponent := range roots(mismatch, least, most, steps) {
		if a, b := j.carry(even, exponent), j.carry(odd, exponent); j.Walls != nil {
			modes = append(modes, Mode{exponent, start})
		} else if math.Hypot(a.Value-1, b.Value) > math.Hypot(a.Flux, b.Flux-kappa)/kappa {
			modes = append(modes, Mode{exponent, Wave{b.Value, (1 - a.Value) * kappa}})
		} else {
			modes = append(modes, Mode{exponent, Wave{1 - b.Flux/kappa, a.Flux}})
		}
	}
	// Between right angles every wave of exponent 2 is periodic: a double root, where no sign changes.
	if a := j.carry(even, 2); j.Walls == nil && math.Abs(mismatch(2)) < 1e-6 && math.Abs(a.Flux) < 1e-6*kappa {
		modes = append(slices.DeleteFunc(modes, func(m Mode) bool { return m.Exponent > 2-1e-3 }), Mode{2, even}, Mode{2, odd})
	}
	return modes
}

// Angle is that of all the sectors.
func (j Junction) Angle() (angle float64) {
	for _, s := range j.Sectors {
		angle += s.Angle
	}
	return angle
}

// Exponents are those of the modes.
func (j Junction) Exponents() (exponents []float64) {
	for _, m := range j.Modes() {
		exponents = append(exponents, m.Exponent)
	}
	return exponents
}

// A ray leaves a point along a stretch or a seam, with a material to its left.
type ray struct {
	from           geometry.Point
	tangent, chord geometry.Point // the chord orders rays that have one tangent
	material       int
	stretch        *Stretch
	ends           bool // the domain lies to its right
}

func raysOf(arc geometry.Arc, left, right int, stretch *Stretch) []ray {
	return []ray{
		{arc.At(0), arc.Normal(0).Left().Scale(-1), arc.At(1e-3).Sub(arc.At(0)), left, stretch, false},
		{arc.At(1), arc.Normal(1).Left(), arc.At(1 - 1e-3).Sub(arc.At(1)), right, stretch, stretch != nil},
	}
}

// Junctions returns them all: first those on the walls, in order.
func (in *Instance) Junctions() (junctions []Junction) {
	var rays []ray
	for i, s := range in.Stretches {
		rays = append(rays, raysOf(in.Arc(s), s.Material, s.Material, &in.Stretches[i])...)
	}
	for _, s := range in.Seams {
		rays = append(rays, raysOf(s.Arc, s.Left, s.Right, nil)...)
	}
	for len(rays) > 0 {
		first := rays[max(0, slices.IndexFunc(rays, func(r ray) bool { return r.stretch != nil && !r.ends }))]
		var meeting []ray
		rays = slices.DeleteFunc(rays, func(r ray) bool {
			here := r.from.Sub(first.from).Norm() <= 8*in.Domain.Resolution()
			if here {
				meeting = append(meeting, r)
			}
			return here
		})
		if j, smooth := in.junctionOf(first, meeting); !smooth {
			junctions = append(junctions, j)
		}
	}
	return junctions
}

// turn is the angle from a anticlockwise to b.
func turn(a, b geometry.Point) float64 {
	return math.Mod(math.Atan2(a.Cross(b), a.Dot(b))+2*math.Pi+1e-9, 2*math.Pi) - 1e-9
}

func (in *Instance) junctionOf(first ray, rays []ray) (j Junction, smooth bool) {
	slices.SortStableFunc(rays, func(a, b ray) int { return cmp.Compare(turn(first.chord, a.chord), turn(first.chord, b.chord)) })
	j = Junction{At: first.from, Direction: math.Atan2(first.tangent.X2, first.tangent.X1)}
	if last := slices.IndexFunc(rays, func(r ray) bool { return r.ends }); first.stretch != nil && last >= 0 {
		rays, j.Walls = rays[:last+1], []Stretch{*first.stretch, *rays[last].stretch}
		j.Fixed = [2]bool{in.Conditions[j.Walls[0].Condition].Fixed(), in.Conditions[j.Walls[1].Condition].Fixed()}
	} else {
		rays = append(rays, first)
	}
	straight := true
	for i, r := range rays[:len(rays)-1] {
		angle := max(turn(r.tangent, rays[i+1].tangent), 0)
		j.Sectors = append(j.Sectors, Sector{angle, function(in.Materials[r.material].Diffusion).at(j.At), r.material})
		straight = straight && math.Abs(angle-math.Pi) < 1e-9
	}
	return j, len(j.Sectors) == 0 || straight && (j.Walls == nil || j.Walls[0].Condition == j.Walls[1].Condition)
}
