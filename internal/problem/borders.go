package problem

import (
	"cmp"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Borders returns the straight and round arcs, other than seams, along which data jump. If they are very many it returns none.
func (in *Instance) Borders() []geometry.Arc { return slices.Clone(in.borders()) }

func (in *Instance) findBorders() []geometry.Arc {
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
	zoning := function(cmp.Or(in.Zoning(), formula.Number(0))) // whose values tell its branches apart, and far sooner
	data := in.bound.InnerFormulas()
	if in.Evolution != nil {
		data = in.Evolution.InnerFormulas()
	}
	data = slices.DeleteFunc(data, func(e *formula.Expr) bool { return e == in.Zoning() || !e.Jumps() })
	for _, piece := range in.Domain.Arrange(curves) {
		left, right := piece.Beside(1e-3), piece.Beside(-1e-3)
		differs := func(e *formula.Expr) bool {
			return branchAt(e, left).String() != branchAt(e, right).String()
		}
		if in.MaterialAt(left) == in.MaterialAt(right) && (zoning.at(left) != zoning.at(right) || slices.ContainsFunc(data, differs)) {
			arcs = append(arcs, piece.Arc)
		}
	}
	arcs, _ = in.Domain.Join(arcs, in.SeamArcs())
	return arcs
}

// Outline returns a zone's border within the domain, with the zone to its left. It reports whether that is made of segments,
// and of circles that are a border wherever they run in the domain.
func (p *Problem) Outline(z Zone) (outline []geometry.Arc, ok bool) {
	var curves []geometry.Wall
	for _, level := range plane(p.Domain).crossingJumps(z.Where) {
		curve, ok := p.Domain.CurveOf(function(level).at)
		if !ok {
			return nil, false
		}
		curves = withCurve(p.Domain, curves, curve)
	}
	where, sides := function(z.Where), map[geometry.Wall]float64{}
	for _, piece := range p.Domain.Arrange(curves) {
		a, side := piece.Arc, where.at(piece.Beside(1e-3))-where.at(piece.Beside(-1e-3))
		known, seen := sides[a.Curve]
		if sides[a.Curve] = side; a.Curve.Radius > 0 && seen && known != side {
			return nil, false
		} else if side == 0 || a.Curve.Radius > 0 && seen {
			continue
		}
		if a.Curve.Radius > 0 {
			a.From, a.To = 0, 1
			a.Curve.Hole = side < 0
		} else if a = (geometry.Arc{Curve: geometry.Wall{From: a.At(0), To: a.At(1)}, To: 1}); side < 0 {
			a.Curve.From, a.Curve.To = a.Curve.To, a.Curve.From
		}
		outline = append(outline, a)
	}
	return outline, true
}
