package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/formula"
	"pinnoc/internal/geometry"
)

const mostInterfaces = 32

// A crossing is a curve ψ = 0 through the domain at which the data jump or have a kink.
type crossing struct {
	formula.Interface
	slope float64 // a typical |∇ψ| on the curve
	depth float64 // how far ψ/slope gets from 0 on its shallower side
}

func (o outline) crossings() (all []crossing) {
	p := o.Problem
	seen := map[string]bool{}
	for _, f := range []*formula.Expr{p.Target.Formula, p.Source.Formula, p.Lower, p.Upper, p.Reaction} {
		if f == nil {
			continue
		}
		for _, i := range f.Interfaces() {
			if name := i.Level.String(); !seen[name] && !i.Level.Uses("y") && len(all) < mostInterfaces {
				seen[name] = true
				if c, ok := o.measure(i); ok {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// measure finds the curve by bisection between probe points on its two sides.
func (o outline) measure(i formula.Interface) (crossing, bool) {
	var slopes, depths []float64
	for _, p := range o.probes {
		bound := i.Level.Bind(o.Problem.Values(p.Case))
		level, along1, along2 := atPoints(bound), atPoints(bound.Derivative("x1")), atPoints(bound.Derivative("x2"))
		at := slices.Clone(p.at)
		for _, s := range p.Spots() {
			at = append(at, s.Centre)
		}
		slices.SortStableFunc(at, func(a, b geometry.Point) int { return int(math.Copysign(1, level(a)-level(b))) })
		below := slices.IndexFunc(at, func(x geometry.Point) bool { return level(x) >= 0 })
		if below <= 0 {
			continue
		}
		depths = append(depths, min(-level(at[0]), level(at[len(at)-1])))
		for k := range 16 {
			a, b := at[k*below/16], at[below+k*(len(at)-below)/16]
			for range 30 {
				if middle := a.Add(b).Scale(0.5); level(middle) < 0 {
					a = middle
				} else {
					b = middle
				}
			}
			if slope := math.Hypot(along1(a), along2(a)); slope > 0 && !math.IsInf(slope, 0) {
				slopes = append(slopes, slope)
			}
		}
	}
	if len(slopes) == 0 || !(median(depths) > 0) {
		return crossing{}, false
	}
	return crossing{i, median(slopes), median(depths) / median(slopes)}, true
}

func atPoints(e *formula.Expr) func(geometry.Point) float64 {
	f := e.Func()
	return func(p geometry.Point) float64 { return f(p.X1, p.X2, 0) }
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// side is t = tanh(ψ/w), which changes sign across the curve.
func (o outline) side(c crossing, width *graph.Expr) *graph.Expr {
	return o.Formula(c.Level).Div(width.Min(o.Constant(2 * c.depth)).Times(c.slope)).Tanh()
}

// interfaceInputs let a smooth network follow a Laplacian that jumps, as that of t|t| does, or has a kink, as that of t²|t| has.
func (o outline) interfaceInputs() (inputs []*graph.Expr) {
	for _, c := range o.interfaces {
		t := o.side(c, o.width)
		if c.Jump {
			inputs = append(inputs, t, t.Mul(t.Abs()))
		} else {
			inputs = append(inputs, t, t.Square().Mul(t.Abs()))
		}
	}
	return inputs
}

// smoothBounds are the control bounds without jumps or kinks of their own.
func (o outline) smoothBounds() (bounds []*graph.Expr) {
	if Knob("FREE", 1) == 0 {
		return nil
	}
	for _, f := range []*formula.Expr{o.Problem.Lower, o.Problem.Upper} {
		if f != nil && len(f.Interfaces()) == 0 {
			bounds = append(bounds, o.Formula(f))
		}
	}
	return bounds
}

// freeBoundary has a kink in its Laplacian where p/γ crosses the bound, as the
// state has. It is made of the model's own p, so it moves with the active set.
func (o outline) freeBoundary(p, bound *graph.Expr, s scales) *graph.Expr {
	size := s.adjoint.Div(o.Gamma().Sqrt()).Times(Knob("FREE", 1))
	t := p.Div(o.Gamma()).Sub(bound).Div(size).Tanh()
	return t.Square().Mul(t.Abs())
}
