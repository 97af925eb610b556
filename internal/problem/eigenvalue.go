package problem

import (
	"math"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Eigenvalue is about the least eigenvalue of −Δ that vanishes on the fixed walls, leaving out the constant if there are none.
func (l *Layout) Eigenvalue() float64 {
	if !l.HasFlux() {
		return l.domain.Eigenvalue()
	}
	return l.eigenvalue()
}

func (l *Layout) findEigenvalue() float64 {
	v, slope := l.slowest()
	if slope == 0 {
		return math.Pow(math.Pi/l.domain.Bounds().Side(), 2)
	}
	return 0.8 * l.domain.Area() / roughCells(l.domain, nil).sum(func(x1, x2 float64) float64 { return v(x1, x2) * v(x1, x2) })
}

// slowest returns v, the distance from the fixed walls or else 1, whose Rayleigh quotient is a little above the operator's least eigenvalue.
func (l *Layout) slowest() (v Func, slope float64) {
	fixed := l.Arcs(Condition.Fixed)
	if fixed == nil {
		return function(formula.Number(1)), 0
	}
	return func(x1, x2 float64) float64 {
		_, distance := geometry.NearestArc(fixed, geometry.Point{X1: x1, X2: x2})
		return distance
	}, 1
}

// Cooling is what the walls add to each eigenvalue of −Δ with insulated walls: about the least eigenvalue under their own conditions.
func (in *Instance) Cooling() (eigenvalue float64) {
	if in.HasFixed() {
		eigenvalue = in.Eigenvalue()
	}
	for _, s := range in.Stretches {
		if in.Conditions[s.Condition].Free() {
			biot := in.Biot(s, in.BaseState())
			eigenvalue += biot / (1 + biot) * in.Arc(s).Length() / (in.Domain.Inradius() * in.Domain.Area())
		}
	}
	return eigenvalue
}

// Biot is how much better a stretch with a flux passes heat than its material does over the inradius.
func (in *Instance) Biot(s Stretch, y float64) float64 {
	r, flux := roughArc(in.Arc(s)), in.Conditions[s.Condition].Flux.Formula.Bind(map[string]float64{Control: in.Lumped().Least()})
	return max(-r.of(flux.Derivative(State))(y), 0) * in.Domain.Inradius() / r.of(in.Materials[s.Material].Diffusion)(y)
}
