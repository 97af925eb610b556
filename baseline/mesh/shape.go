package mesh

import (
	"math"

	"pinnoc/internal/problem/geometry"
)

// Shape maps the reference triangle (0,0), (1,0), (0,1) onto a triangle of the
// mesh. It is affine, plus one blending term for each side that is an arc.
type Shape struct {
	origin, u, v point
	arcs         []arc
	part         *part // if not nil, it is the map
	core         core
}

// arcTerms sums the series of an arc of up to 45° to rounding.
const arcTerms = 7

// arc is Szabó and Babuška's blending term 4λₐλ_b φ(ξ), with ξ = λ_b − λₐ, where
// (1 − ξ²) φ(ξ) leads from the chord to the circle. Its k-th derivative is of
// order hᵏ, so curved elements converge at the full rate.
type arc struct {
	a, b int
	// φ(ξ) = even(ξ²) outward + ξ odd(ξ²) tangent
	even, odd        [arcTerms]float64
	outward, tangent point
	segment          float64 // area between chord and arc, negative at a hole
}

var barycentricGradients = [3]point{{X1: -1, X2: -1}, {X1: 1}, {X2: 1}}

// Barycentric returns the barycentric coordinates of a reference point.
func Barycentric(r point) [3]float64 { return [3]float64{1 - r.X1 - r.X2, r.X1, r.X2} }

// Shape returns the map of triangle t.
func (m *Mesh) Shape(t int) (s Shape) {
	s.Load(m, t)
	return s
}

// Load makes s the map of triangle t. Copying a Shape costs more than this does.
func (s *Shape) Load(m *Mesh, t int) {
	s.loadChords(m, t)
	if s.core = (core{}); m.cores != nil {
		s.core = m.coreOf(t)
	}
	if s.arcs, s.part = nil, m.partOf(t); s.part == nil && m.circles != nil {
		s.arcs = m.arcs()[t]
	}
}

// findArcs returns each triangle's.
func (m *Mesh) findArcs() [][]arc {
	arcs := make([][]arc, len(m.Triangles))
	for t := range arcs {
		for side := range 3 {
			if c, ok := m.circleOf(t, side); ok {
				from, to := m.ends(t, side)
				arcs[t] = append(arcs[t], newArc(side, m.Vertices[from], m.Vertices[to], c))
			}
		}
	}
	return arcs
}

// Enclosing returns the map of the unit square onto a box that holds the triangles from one up to another, and their area.
// It reports whether they are all straight.
func (m *Mesh) Enclosing(from, to int) (box Shape, area float64, ok bool) {
	var shape Shape
	around := geometry.BoxAround(m.Vertices[m.Triangles[from][0]])
	for t := from; t < to; t++ {
		if shape.Load(m, t); shape.Curved() {
			return box, 0, false
		}
		area += shape.Area()
		for _, v := range m.Triangles[t] {
			around = geometry.BoxAround(around.Min, around.Max, m.Vertices[v])
		}
	}
	return Shape{origin: around.Min, u: point{X1: around.Size().X1}, v: point{X2: around.Size().X2}}, area, true
}

// chords returns the affine part of a triangle's map.
func (m *Mesh) chords(t int) (s Shape) {
	s.loadChords(m, t)
	return s
}

func (s *Shape) loadChords(m *Mesh, t int) {
	corners := &m.Triangles[t]
	origin := m.Vertices[corners[0]]
	s.origin, s.u, s.v = origin, m.Vertices[corners[1]].Sub(origin), m.Vertices[corners[2]].Sub(origin)
}

func newArc(side int, from, to point, c circle) arc {
	chord, outward := to.Sub(from), c.midpoint(from, to).Sub(c.centre)
	half := c.bulge(chord.Norm())
	a := arc{a: (side + 1) % 3, b: (side + 2) % 3, outward: outward, tangent: chord.Scale(c.radius / chord.Norm())}
	a.segment = math.Copysign(c.radius*c.radius*(half-math.Sin(2*half)/2), outward.Cross(chord))
	// The arc is outward·cos αξ + tangent·sin αξ. Its term in ξⁿ, less the
	// chord's share, is −(1 − ξ²)(ξⁿ⁻² + ξⁿ⁻⁴ + …).
	term := half
	for n := 2; n < 2*arcTerms+2; n++ {
		term *= half / float64(n)
		series := &a.odd
		if n%2 == 0 {
			term, series = -term, &a.even
		}
		for k := range n / 2 {
			series[k] -= term
		}
	}
	return a
}

func (a *arc) at(xi float64) (phi, slope point) {
	var even, odd, evenSlope, oddSlope float64 // the slopes are by ξ²
	square := xi * xi
	for k := arcTerms - 1; k >= 0; k-- {
		evenSlope, oddSlope = evenSlope*square+even, oddSlope*square+odd
		even, odd = even*square+a.even[k], odd*square+a.odd[k]
	}
	return a.outward.Scale(even).Add(a.tangent.Scale(xi * odd)), a.outward.Scale(2 * xi * evenSlope).Add(a.tangent.Scale(odd + 2*square*oddSlope))
}

// Curved reports whether the Jacobian or the Frame varies.
func (s *Shape) Curved() bool { return len(s.arcs) > 0 || s.part != nil || s.core.power > 0 }

// Area is exact, arcs included.
func (s *Shape) Area() float64 {
	if s.part != nil {
		return s.part.area()
	}
	area := s.u.Cross(s.v) / 2
	for i := range s.arcs {
		area += s.arcs[i].segment
	}
	return area
}

// Diameter is the longest chord.
func (s *Shape) Diameter() float64 {
	w := s.u.Sub(s.v)
	return math.Sqrt(max(s.u.Dot(s.u), s.v.Dot(s.v), w.Dot(w)))
}

// Centre is the image of the reference triangle's centroid.
func (s *Shape) Centre() point { return s.At(point{X1: 1.0 / 3, X2: 1.0 / 3}) }

// At maps a reference point.
func (s *Shape) At(r point) point {
	if s.part == nil && s.arcs == nil {
		return s.origin.Add(s.u.Scale(r.X1).Add(s.v.Scale(r.X2)))
	}
	p, _, _ := s.linearised(r)
	return p
}

// Jacobian returns the derivatives of At along the two reference coordinates.
func (s *Shape) Jacobian(r point) (u, v point) {
	_, u, v = s.linearised(r)
	return u, v
}

// linearised is At and Jacobian together.
func (s *Shape) linearised(r point) (p, u, v point) {
	if s.part != nil {
		return s.part.linearised(r)
	}
	offset, u, v := s.u.Scale(r.X1).Add(s.v.Scale(r.X2)), s.u, s.v
	for i := range s.arcs {
		a, l := &s.arcs[i], Barycentric(r)
		phi, slope := a.at(l[a.b] - l[a.a])
		ga, gb := barycentricGradients[a.a], barycentricGradients[a.b]
		bubble := ga.Scale(4 * l[a.b]).Add(gb.Scale(4 * l[a.a]))
		along := gb.Sub(ga).Scale(4 * l[a.a] * l[a.b])
		offset = offset.Add(phi.Scale(4 * l[a.a] * l[a.b]))
		u = u.Add(phi.Scale(bubble.X1)).Add(slope.Scale(along.X1))
		v = v.Add(phi.Scale(bubble.X2)).Add(slope.Scale(along.X2))
	}
	return s.origin.Add(offset), u, v
}

// solve returns d's coordinates in the basis u, v.
func solve(u, v, d point) point { return point{X1: d.Cross(v), X2: u.Cross(d)}.Scale(1 / u.Cross(v)) }

// Reference inverts At, roughly for a point far outside a curved triangle.
func (s *Shape) Reference(p point) point {
	if r := s.reference(p); !math.IsNaN(r.X1 + r.X2) {
		return r
	}
	return solve(s.u, s.v, p.Sub(s.origin))
}

// Clamp returns a point of the reference triangle near r.
func Clamp(r point) point {
	r = point{X1: max(r.X1, 0), X2: max(r.X2, 0)}
	return r.Scale(1 / max(1, r.X1+r.X2))
}

// reference inverts At. It may be NaN outside a curved triangle.
func (s *Shape) reference(p point) point {
	if s.part != nil {
		return s.part.reference(p)
	}
	r := solve(s.u, s.v, p.Sub(s.origin))
	if s.Curved() {
		return s.newton(p, r)
	}
	return r
}

// newton inverts At from the guess r.
func (s *Shape) newton(p, r point) point {
	const steps = 12
	rounding := 0x1p-50 * (p.Norm() + s.Diameter())
	for range steps {
		at, u, v := s.linearised(r)
		miss := p.Sub(at)
		if miss.Norm() <= rounding {
			return r
		}
		r = r.Add(solve(u, v, miss))
	}
	return point{X1: math.NaN(), X2: math.NaN()}
}

// Place maps a quadrature rule from the reference triangle into points and weights.
func (s *Shape) Place(points []point, weights []float64, reference []point, referenceWeights []float64) {
	if !s.Curved() {
		for q, r := range reference {
			points[q] = s.origin.Add(s.u.Scale(r.X1).Add(s.v.Scale(r.X2)))
			weights[q] = referenceWeights[q] * s.u.Cross(s.v)
		}
		return
	}
	for q, r := range reference {
		p, u, v := s.linearised(r)
		points[q], weights[q] = p, referenceWeights[q]*u.Cross(v)
	}
}

// At maps reference point r of triangle t.
func (m *Mesh) At(t int, r point) point {
	shape := m.Shape(t)
	return shape.At(r)
}
