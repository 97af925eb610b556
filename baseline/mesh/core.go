package mesh

import (
	"maps"
	"math"
	"slices"
)

// WithCore returns the mesh with the triangles round the vertex at p drawn towards it: a point a share s of the way
// out lies at s^power. Polynomials then hold r^α where α is so small that no halving would resolve it.
//
// The triangles must be under that size, or m is returned. Then nothing but the integrals of two
// gradients matters on them, and as those do not depend on scale, only Shape.Frame knows of the map.
func (m *Mesh) WithCore(p point, power, size float64) *Mesh {
	t, r, _ := m.Locate(p)
	l, shape := Barycentric(r), m.chords(t)
	if shape.Diameter() > size {
		return m
	}
	cored := *m
	cored.cores = map[int32]float64{m.Triangles[t][slices.Index(l[:], slices.Max(l[:]))]: power}
	maps.Copy(cored.cores, m.cores)
	return &cored
}

// HasCore reports whether WithCore took effect within that distance of p.
func (m *Mesh) HasCore(p point, distance float64) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.cores)), func(v int32) bool { return m.Vertices[v].Sub(p).Norm() <= distance })
}

// A core is the corner of a triangle that it is drawn towards. Its power is 0 if there is none.
type core struct {
	corner int
	power  float64
}

func (m *Mesh) coreOf(t int) core {
	for corner, v := range m.Triangles[t] {
		if power, ok := m.cores[v]; ok {
			return core{corner, power}
		}
	}
	return core{}
}

// Frame is the Jacobian by which gradients are mapped. In a core it is scaled to keep the determinant.
func (s *Shape) Frame(r point) (u, v point) {
	u, v = s.Jacobian(r)
	if s.core.power == 0 {
		return u, v
	}
	ray, inward := r.Sub(referenceCorners[s.core.corner]), barycentricGradients[s.core.corner]
	stretch := u.Scale(ray.X1).Add(v.Scale(ray.X2)).Scale((s.core.power - 1) / ray.Dot(inward))
	scale := 1 / math.Sqrt(s.core.power)
	return u.Add(stretch.Scale(inward.X1)).Scale(scale), v.Add(stretch.Scale(inward.X2)).Scale(scale)
}
