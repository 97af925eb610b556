package baseline

import (
	"math"

	"pinnoc/internal/problem"
)

// boundaryRule is the instance's, for g less the offset.
func (s *solver) boundaryRule(from, middle, to point) (nodes, weights, values []float64) {
	nodes, weights, values = s.BoundaryRule(from, middle, to)
	for q := range values {
		values[q] -= s.offset
	}
	return nodes, weights, values
}

// setBoundary gives f its boundary values. Linear elements have no nodes to keep g's moments with, and interpolate.
func (s *solver) setBoundary(f *field) {
	if f.Order > 1 && !s.BoundaryConstant() {
		f.ProjectBoundary(f.x, s.boundaryRule)
		return
	}
	f.EachNode(f.Free, func(node int32, t int, r point) {
		p := f.Mesh.At(t, r)
		f.x[node] = pair{Y: s.Boundary(p.X1, p.X2) - s.offset}
	})
}

// boundaryErrors returns for each triangle the squared L² error that its share of g − g_h causes in y.
// The error that it causes in √γ u is no larger.
func (s *solver) boundaryErrors(f *field) []float64 {
	if s.BoundaryConstant() {
		return make([]float64, len(f.Mesh.Triangles))
	}
	return f.BoundaryErrors(f.x, s.boundaryRule, s.Domain.Inradius())
}

// boundaryDoubt is the squared L² error in y that g may cause by features too many to count. No mesh lowers it.
func (s *solver) boundaryDoubt() float64 { return math.Pow(s.BoundaryDoubt(), 2) * s.Domain.Area() }

// boundaryFoci are the panels that hold a fair share of the variation of g, or of the other walls' data. A starting mesh should resolve them.
func (s *solver) boundaryFoci() (found []focus) {
	const share = 0.01
	walls := s.Domain.Walls()
	length := func(p problem.Panel) float64 { return (p.To - p.From) * walls[p.Wall].Length() }
	for _, panels := range [][]problem.Panel{s.BoundaryPanels(), s.WallPanels()} {
		total := 0.0
		for _, p := range panels {
			total += p.Bend * length(p)
		}
		for _, p := range panels {
			if p.Bend*length(p) > share*total && p.To-p.From < 1 {
				found = append(found, focus{walls[p.Wall].At(p.At(0.5)), length(p)})
			}
		}
	}
	return found
}

// valueAt mends v, the value of f at p, where no polynomial can follow y. On a fixed wall y is g, and at a jump of g it is
// the mean of both sides. Beside a jump it is linear in the angle, but for a rest that falls as the corner's first mode does.
func (s *solver) valueAt(f *field, p point, v pair) pair {
	if s.BoundaryConstant() {
		return v
	}
	_, depth := s.Domain.NearestWall(p)
	if depth <= s.Domain.Rounding() && s.condition(s.StretchAt(p)).Fixed() {
		v = pair{Y: s.Boundary(p.X1, p.X2) - s.offset}
	}
	for _, b := range s.Breaks() {
		switch r := p.Sub(b.At).Norm(); {
		case !b.Jump:
		case r <= 4*s.Domain.Rounding():
			v.Y = (b.Ahead+b.Behind)/2 - s.offset
		case depth > s.Domain.Rounding() && r < s.layerWidth(b.At)/10:
			if reach := s.unresolved(f, b.At); r < reach {
				wedge, rim := b.Ahead+(b.Behind-b.Ahead)*b.Share(p)-s.offset, f.at(b.At.Add(p.Sub(b.At).Scale(reach/r)))
				v.Y = wedge + (rim.Y-wedge)*math.Pow(r/reach, min(1, math.Pi/b.Angle))
			}
		}
	}
	return v
}

// unresolved is the radius within which f does not follow a jump of g, and nothing else is near.
func (s *solver) unresolved(f *field, jump point) float64 {
	const triangles = 3
	t, _, _ := f.Mesh.Locate(jump)
	shape := f.Mesh.Shape(t)
	reach := min(triangles*shape.Diameter(), s.layerWidth(jump)/10)
	for _, b := range s.Breaks() {
		if b.At != jump {
			reach = min(reach, b.At.Sub(jump).Norm()/2)
		}
	}
	for _, w := range s.Domain.Walls() {
		if d := w.Distance(jump); d > s.Domain.Allowance() {
			reach = min(reach, d/2)
		} else if w.Radius > 0 {
			reach = min(reach, w.Radius/10) // so that the wall is nearly straight within it
		}
	}
	return reach
}
