package baseline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/geometry"
)

// layerDepths are the distances of a layer's arcs from its wall or seam, in its widths.
var layerDepths = []float64{1.5, 3.5, 6.5, 11, 17}

// A contour is a whole line or circle at some depth beside an arc, of which the part in one material is wanted.
type contour struct {
	geometry.Wall
	beside   geometry.Arc
	depth    float64
	material int
}

// contours returns those on an arc's left, or for a negative side on its right.
func (s *solver) contours(a geometry.Arc, side, tolerance float64) (found []contour) {
	beside := s.besideArc(a, 0.5, side)
	if !s.Domain.Contains(beside) {
		return nil
	}
	for _, depth := range s.depths(beside, tolerance) {
		if w, ok := s.shifted(a.Curve, side*depth); ok {
			found = append(found, contour{w, a, depth, s.MaterialAt(beside)})
		}
	}
	return found
}

// depths are theirs. There are none if the layer is wide, or if convection shapes it.
func (s *solver) depths(beside point, tolerance float64) []float64 {
	if s.evolves() {
		return s.depthsOverTime(beside, tolerance)
	}
	width, c := s.layerWidth(beside), s.CoefficientsAt(beside)
	if slices.Max(layerDepths)*width > s.Domain.Inradius()/4 || width*c.Velocity.Norm() > c.Diffusion/2 {
		return nil
	}
	return floats.ScaleTo(make([]float64, len(layerDepths)), width, layerDepths)
}

// layerArcs run beside the other arcs where the solution has thin layers along those, as it has for a small γ or in a poor
// conductor. Triangles between them are stretched along the layer. They end on the others and on each other.
func (s *solver) layerArcs(others []geometry.Arc, tolerance float64) (arcs []geometry.Arc) {
	const mostCurves = 200
	var contours []contour
	for _, a := range others {
		contours = slices.Concat(contours, s.contours(a, 1, tolerance), s.contours(a, -1, tolerance))
	}
	if len(contours) == 0 || len(contours)+len(others) > mostCurves {
		return nil
	}
	var curves []geometry.Wall
	include := func(w geometry.Wall) {
		if !slices.ContainsFunc(curves, func(c geometry.Wall) bool { return s.Domain.Follows(w, c) }) {
			curves = append(curves, w)
		}
	}
	for _, a := range others {
		w, _ := s.shifted(a.Curve, 0)
		include(w)
	}
	given := len(curves)
	for _, p := range contours {
		include(p.Wall)
	}
	for _, piece := range s.Domain.Arrange(curves) {
		wanted := func(p contour) bool {
			return s.Domain.Follows(piece.Curve, p.Wall) && p.beside.Distance(piece.At(0.5)) < 1.5*p.depth && s.MaterialAt(piece.At(0.5)) == p.material
		}
		if slices.Index(curves, piece.Curve) >= given && slices.ContainsFunc(contours, wanted) {
			arcs = append(arcs, piece.Arc)
		}
	}
	arcs, _ = s.Domain.Join(arcs, others)
	return arcs
}

// shifted returns the whole circle or line that runs that far to the left of w, if there is one.
func (s *solver) shifted(w geometry.Wall, left float64) (geometry.Wall, bool) {
	return s.Domain.CurveOf(func(p point) float64 {
		if w.Radius == 0 {
			return w.SignedDistance(p) - left
		}
		radius, offset := max(0, w.Radius+left*w.Normal(0).X1), p.Sub(w.Centre)
		return offset.Dot(offset) - radius*radius
	})
}

// tensorMesh follows some arcs and their layers by whole lines, if the domain is a rectangle and the arcs are parallel to its sides. Otherwise
// it is nil. Where layers meet, it has far fewer triangles than a Delaunay mesh.
func (s *solver) tensorMesh(along []geometry.Arc, size, tolerance float64) *mesh.Mesh {
	box, ok := s.Domain.Rectangle()
	if !ok || len(s.singular) > 0 { // slender triangles would not close in on a junction
		return nil
	}
	lines, rounding := [2][]float64{{box.Min.X1, box.Max.X1}, {box.Min.X2, box.Max.X2}}, s.Domain.Allowance()
	add := func(axis int, at, clearance float64) {
		if own := lines[axis]; own[0] < at && at < own[1] && !slices.ContainsFunc(own, func(x float64) bool { return math.Abs(x-at) <= clearance }) {
			lines[axis] = append(own, at)
		}
	}
	var contours []contour
	for _, a := range along {
		if slanted(a) {
			return nil
		}
		for _, end := range []point{a.At(0), a.At(1)} {
			add(0, end.X1, rounding)
			add(1, end.X2, rounding)
		}
		contours = slices.Concat(contours, s.contours(a, 1, tolerance), s.contours(a, -1, tolerance))
	}
	slices.SortStableFunc(contours, func(a, b contour) int { return cmp.Compare(a.depth, b.depth) })
	for _, c := range contours {
		if d := c.To.Sub(c.From); math.Abs(d.X1) < math.Abs(d.X2) {
			add(0, c.From.X1, c.depth/4)
		} else {
			add(1, c.From.X2, c.depth/4)
		}
	}
	for axis, own := range lines {
		slices.Sort(own)
		for i, to := range own[1:] {
			parts := math.Ceil((to - own[i]) / size * (1 - 1e-9))
			for k := 1.0; k < parts; k++ {
				lines[axis] = append(slices.Clip(lines[axis]), own[i]+(to-own[i])*k/parts)
			}
		}
		slices.Sort(lines[axis])
	}
	return mesh.Tensor(lines[0], lines[1])
}
