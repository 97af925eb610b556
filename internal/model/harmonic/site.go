package harmonic

import (
	"math"
	"math/cmplx"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// frame maps a domain into the unit disc, so that no fit depends on units.
type frame struct {
	domain *geometry.Domain
	centre geometry.Point
	scale  float64
	free   []geometry.Arc
}

func frameOf(d *geometry.Domain) frame {
	return frame{domain: d, centre: d.Bounds().Centre(), scale: d.Bounds().Size().Norm() / 2}
}

func (f frame) z(p geometry.Point) complex128 {
	return complex((p.X1-f.centre.X1)/f.scale, (p.X2-f.centre.X2)/f.scale)
}

func (f frame) point(z complex128) geometry.Point {
	return geometry.Point{X1: real(z), X2: imag(z)}.Scale(f.scale).Add(f.centre)
}

// clearance is how far outside the domain z lies.
func (f frame) clearance(z complex128) float64 { return -f.domain.Distance(f.point(z)) / f.scale }

// A site is a point of the boundary at which harmonic functions are singular.
type site struct {
	at      complex128
	outward complex128
	angle   float64 // interior
	reach   float64 // how far the outward ray stays clear of other walls
	broken  bool    // the boundary values may jump here
	mixed   bool    // a fixed wall meets a free one
	finest  float64 // how close to it samples must come
	poles   int
}

func (f frame) site(c geometry.Corner) site {
	s := site{at: f.z(c.At), outward: cmplx.Rect(1, c.Direction+c.Angle/2+math.Pi), angle: c.Angle, reach: 1e-7}
	opening := math.Sin(min(math.Pi-c.Angle/2, math.Pi/2))
	for next := s.reach; next <= 1 && f.clearance(s.out(next)) > 0.7*opening*next; next *= 1.1 {
		s.reach = next
	}
	return s
}

// sites are the corners, and the marked points on the walls.
func (f frame) sites(marks []Mark) []site {
	var sites []site
	for _, c := range f.domain.Corners() {
		sites = append(sites, f.site(c))
	}
	for _, a := range f.free {
		marks = slices.Concat(marks, []Mark{{At: a.At(0)}, {At: a.At(1)}})
		marks = slices.DeleteFunc(marks, func(m Mark) bool { return f.freeEnds(m.At) == 2 })
	}
	for _, mark := range marks {
		i := slices.IndexFunc(sites, func(s site) bool { return cmplx.Abs(s.at-f.z(mark.At)) < f.domain.Allowance()/f.scale })
		if i < 0 {
			wall, _ := f.domain.NearestWall(mark.At)
			w := f.domain.Walls()[wall]
			i, sites = len(sites), append(sites, f.site(w.CornerAt(w.Parameter(mark.At))))
		}
		sites[i].broken = sites[i].broken || mark.Broken
	}
	for i, s := range sites {
		sites[i].finest, sites[i].mixed = 1, f.freeEnds(f.point(s.at)) == 1
		if s.broken {
			sites[i].finest = 1e-5
		}
		for j, other := range sites {
			if j != i {
				sites[i].finest = min(sites[i].finest, cmplx.Abs(s.at-other.at)/16)
			}
		}
	}
	return sites
}

// freeEnds counts the ends of free walls at a point.
func (f frame) freeEnds(x geometry.Point) (count int) {
	for _, a := range f.free {
		for _, end := range [...]geometry.Point{a.At(0), a.At(1)} {
			if end.Sub(x).Norm() < 10*f.domain.Allowance() {
				count++
			}
		}
	}
	return count
}

func (f frame) touches(s site, wall int) bool {
	return f.domain.Walls()[wall].Distance(f.point(s.at)) < 10*f.domain.Allowance()
}

func (f frame) length(s geometry.Span) float64 {
	return (s.To - s.From) * f.domain.Walls()[s.Wall].Length() / f.scale
}

// out is a point on the outward ray.
func (s site) out(distance float64) complex128 { return s.at + complex(distance, 0)*s.outward }

// gap is the exterior angle over π. The narrower it is, the more poles a site needs.
func (s site) gap() float64 { return max(2-s.angle/math.Pi, 0.15) }

// distance is that of the j-th pole, for j up to s.poles, clustered with a taper.
func (s site) distance(j float64) float64 {
	sigma := math.Pi * math.Sqrt(s.gap()/1.5)
	return s.reach * math.Exp(-sigma*(math.Sqrt(float64(s.poles))-math.Sqrt(j)))
}

// branch holds the singular powers r^(kπ/ω + j), with k − ½ for k at a mixed site, that poles would be slow to approximate.
func (s site) branch(powerLimit float64) Branch {
	const same = 1e-6
	b := Branch{From: placeOf(s.at), To: placeOf(s.out(s.reach))}
	if s.broken {
		b.Exponents, b.Angle = append(b.Exponents, 0), s.angle
	}
	alpha := math.Pi / s.angle
	first := alpha
	if s.mixed {
		first /= 2
	}
	for lead := first; lead < powerLimit; lead += alpha {
		for e := lead; e < powerLimit; e++ {
			repeated := slices.ContainsFunc(b.Exponents, func(other float64) bool { return math.Abs(e-other) < same })
			if !repeated && math.Abs(e-math.Round(e)) > same {
				b.Exponents = append(b.Exponents, e)
			}
		}
	}
	return b
}
