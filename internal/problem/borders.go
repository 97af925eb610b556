package problem

import (
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Borders returns the straight and round arcs, other than seams, along which data jump. If they are very many it returns none.
func (in *Instance) Borders() []geometry.Arc {
	const mostCurves = 4*MaxZones + 32
	var curves []geometry.Wall
	var arcs []geometry.Arc
	for _, s := range in.Seams {
		curves = withCurve(in.Domain, curves, s.Curve)
	}
	for _, i := range in.Interfaces {
		if curve, ok := in.Domain.CurveOf(i.Level.at); ok && i.Jump {
			curves = withCurve(in.Domain, curves, curve)
		}
	}
	if len(curves) > mostCurves {
		return nil
	}
	data := in.bound.InnerFormulas()
	for _, piece := range in.Domain.Arrange(curves) {
		left, right := piece.Beside(1e-3), piece.Beside(-1e-3)
		differs := func(e *formula.Expr) bool {
			return e.Jumps() && branchAt(e, left).String() != branchAt(e, right).String()
		}
		if in.MaterialAt(left) == in.MaterialAt(right) && slices.ContainsFunc(data, differs) {
			arcs = append(arcs, piece.Arc)
		}
	}
	arcs, _ = in.Domain.Join(arcs, in.SeamArcs())
	return arcs
}
