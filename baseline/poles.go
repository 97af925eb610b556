package baseline

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A pole is a sensor, or its mirror image in a wall or a seam. With d the way from the sensor and r the distance from the pole, a unit
// source gives the adjoint −height (1 + tilt·d) log r. A control that follows the adjoint gives the state bend r² log r.
type pole struct {
	sensor           int
	origin, at, tilt point // origin is the sensor's place
	height, bend     float64
	materials        uint64  // in which it holds, as bits
	core             float64 // 1/r² for the radius within which an interpolant takes the logarithm as flat
	image            bool
}

// A mirror is a wall's stretch or a seam.
type mirror struct {
	geometry.Arc
	condition *problem.Condition // nil for a seam
	sides     [2]int             // its materials
}

func (s *solver) mirrors() (all []mirror) {
	for i, stretch := range s.Stretches {
		all = append(all, mirror{s.Arc(stretch), new(s.condition(i)), [2]int{stretch.Material, stretch.Material}})
	}
	for _, seam := range s.Seams {
		all = append(all, mirror{seam.Arc, nil, [2]int{seam.Left, seam.Right}})
	}
	return all
}

// image reflects p, which on a circle is to invert it. A circle that is small beside its distance from p is no mirror.
func (m mirror) image(p point) (image point, ok bool) {
	if radius, d := m.Curve.Radius, p.Sub(m.Curve.Centre); radius > 0 {
		return m.Curve.Centre.Add(d.Scale(radius * radius / d.Dot(d))), math.Abs(d.Norm()-radius) < radius/2
	}
	return p.Sub(m.Curve.Normal(0).Scale(2 * m.Curve.SignedDistance(p))), true
}

// findPoles lists them by x1, and the foci that keep a mesh's triangles from seeing a second mirror.
func (s *solver) findPoles() {
	if len(s.Sensors) == 0 {
		return
	}
	var poles []pole
	mirrors, junctions, touching := s.mirrors(), s.Junctions(), 8*s.Domain.Resolution()
	for i, sensor := range s.Sensors {
		if s.Pinned(sensor) {
			continue
		}
		x := sensor.At
		slices.SortStableFunc(mirrors, func(a, b mirror) int { return cmp.Compare(a.Distance(x), b.Distance(x)) })
		if k := slices.IndexFunc(mirrors[1:], func(m mirror) bool { return m.Distance(x) > touching }); k >= 0 && mirrors[k+1].Distance(x) < s.Domain.Inradius()/4 {
			s.cornered = append(s.cornered, focus{x, 1.5 * mirrors[k+1].Distance(x)})
		}
		if k := slices.IndexFunc(junctions, func(j problem.Junction) bool { return j.At.Sub(x).Norm() <= touching }); k < 0 {
			own := s.mirrored(i, mirrors[0])
			// An image that all but cancels the logarithm leaves a dipole, whose 1/r the rules follow only on triangles near its size.
			if gap, near := mirrors[0].Distance(x), s.Domain.Inradius()/20; len(own) > 1 && gap < near && gap > max(touching, 2*near*(1+own[1].height/own[0].height)) {
				s.cornered = append(s.cornered, focus{x, 3 * gap})
			}
			poles = append(poles, own...)
		} else if !slices.ContainsFunc(s.singular, func(c singularity) bool { return c.at == junctions[k].At && c.strong() }) {
			angle, conductance := junctions[k].Angle(), 0.0
			for _, sector := range junctions[k].Sectors {
				conductance += sector.Angle * sector.Diffusion
			}
			poles = append(poles, pole{sensor: i, origin: x, at: x, height: 1 / conductance, bend: angle / (4 * conductance * conductance), materials: math.MaxUint64})
		}
	}
	slices.SortStableFunc(poles, func(a, b pole) int { return cmp.Compare(a.at.X1, b.at.X1) })
	s.poles, s.heights = poles, make([]pair, len(s.Sensors))
	for _, p := range poles {
		if !p.image && (p.materials&bit(s.MaterialAt(p.at)) != 0) {
			s.heights[p.sensor] = pair{Y: p.bend, Q: p.height}
		}
	}
}

// mirrored returns a sensor's poles beside a mirror. Their sum is continuous, and keeps the mirror's condition.
func (s *solver) mirrored(sensor int, m mirror) []pole {
	x := s.Sensors[sensor].At
	material := s.MaterialAt(x)
	diffusion := s.Materials[material].Diffusion
	kappa := diffusion.Func()(x.X1, x.X2, 0)
	drift := s.CoefficientsAt(x).Velocity.Add(point{X1: diffusion.Derivative("x1").Func()(x.X1, x.X2, 0), X2: diffusion.Derivative("x2").Func()(x.X1, x.X2, 0)})
	own := pole{sensor, x, x, drift.Scale(-0.5 / kappa), 1 / (2 * math.Pi * kappa), 1 / (8 * math.Pi * kappa * kappa), math.MaxUint64, 0, false}
	if !(own.tilt.Norm() < math.Inf(1)) {
		own.tilt = point{}
	}
	image, ok := own, false
	image.image = true
	if image.at, ok = m.image(x); !ok || !slices.Contains(m.sides[:], material) {
		return []pole{own}
	}
	inside := m.Distance(x) > s.WallReach() && s.Domain.Contains(image.at) && (m.condition != nil || s.MaterialAt(image.at) == material)
	switch {
	case inside:
		return []pole{own}
	case m.condition == nil:
		mean := (kappa + s.Materials[m.sides[0]+m.sides[1]-material].Diffusion.Func()(m.Nearest(x).X1, m.Nearest(x).X2, 0)) / 2
		beyond := pole{sensor, x, x, own.tilt, 1 / (2 * math.Pi * mean), 1 / (8 * math.Pi * mean * mean), ^bit(material), 0, false}
		own.materials, image.materials, image.height, image.bend = bit(material), bit(material), beyond.height-own.height, beyond.bend-own.bend
		return []pole{own, image, beyond}
	case m.condition.Fixed():
		image.height, image.bend = -own.height, -own.bend
	}
	return []pole{own, image}
}

func bit(material int) uint64 { return 1 << (material % 64) }

// polesNear lists those whose terms a triangle's polynomials cannot follow.
func (s *solver) polesNear(poles []pole, shape *mesh.Shape) (near []*pole) {
	const reach = 2 // diameters, from its centre
	centre, radius := shape.Centre(), reach*shape.Diameter()
	first, material := sort.Search(len(poles), func(i int) bool { return poles[i].at.X1 >= centre.X1-radius }), bit(s.MaterialAt(centre))
	for i := first; i < len(poles) && poles[i].at.X1 <= centre.X1+radius; i++ {
		p := &poles[i]
		if d, e := p.at.Sub(centre), p.origin.Sub(centre); p.materials&material != 0 && max(d.Dot(d), e.Dot(e)) < radius*radius {
			near = append(near, p)
		}
	}
	return near
}

// spreadSensors bisects triangles that hold several sensors, and those so large that what polynomials miss would sway a sensor's strength. That
// is held by the nearest other sensor, or below some distance by the control's cost.
func (s *solver) spreadSensors(m *mesh.Mesh) *mesh.Mesh {
	const most, gaps, finest = 11_000, 1.5, 1.0 / 200
	sizes := make([]float64, len(s.Sensors))
	for i, sensor := range s.Sensors {
		gap := math.Inf(1)
		for k := 0; k < len(s.Sensors) && !s.zoned() && !s.WallControl(); k++ {
			if d := s.Sensors[k].At.Sub(sensor.At); k != i {
				gap = min(gap, d.Dot(d))
			}
		}
		sizes[i] = gaps * max(math.Sqrt(gap), s.CoefficientsAt(sensor.At).Diffusion*math.Sqrt(s.Gamma/sensor.Weight))
	}
	for len(sizes) > 0 {
		times := make([]int, len(m.Triangles))
		for t, probes := range s.findProbes(m) {
			shape := m.Shape(t)
			size := math.Sqrt(2 * shape.Area())
			if len(probes) > 1 && size > finest*longerSide(s.Domain) || slices.ContainsFunc(probes, func(p probe) bool { return size > sizes[p.sensor] }) {
				times[t] = 1
			}
		}
		finer := m.Refine(times)
		if len(finer.Triangles) == len(m.Triangles) || len(finer.Triangles) > most {
			break
		}
		m = finer
	}
	return m
}
