package baseline

import (
	"slices"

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

// contours returns those on an arc's left, or for a negative side on its right. There are none if the
// layer is wide, or if convection shapes it.
func (s *solver) contours(a geometry.Arc, side float64) (found []contour) {
	beside := a.At(0.5).Add(a.Normal(0.5).Scale(side * 2 * s.Domain.Resolution()))
	if !s.Domain.Contains(beside) {
		return nil
	}
	width, c := s.layerWidth(beside), s.CoefficientsAt(beside)
	if slices.Max(layerDepths)*width > s.Domain.Inradius()/4 || width*c.Velocity.Norm() > c.Diffusion/2 {
		return nil
	}
	for _, depth := range layerDepths {
		if w, ok := s.shifted(a.Curve, side*depth*width); ok {
			found = append(found, contour{w, a, depth * width, s.MaterialAt(beside)})
		}
	}
	return found
}

// layerArcs run beside the other arcs where the solution has thin layers along those, as it has for a small γ or in a poor
// conductor. Triangles between them are stretched along the layer. They end on the others and on each other.
func (s *solver) layerArcs(others []geometry.Arc) (arcs []geometry.Arc) {
	const mostCurves = 200
	var contours []contour
	for _, a := range others {
		contours = slices.Concat(contours, s.contours(a, 1), s.contours(a, -1))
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
