package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

const mostInterfaces = 32

// A contour is a curve ψ = 0 through the domain at which the data jump or have a kink.
type contour struct {
	formula.Interface
	points []geometry.Point // some of the curve's
	slope  float64          // a typical |∇ψ| on the curve
	depth  float64          // how far ψ/slope gets from 0 on its shallower side
	// clearance is the |ψ| from which on ψ is not smooth itself; it may be infinite.
	clearance float64
}

// A levelSet is ψ and ∇ψ in one case.
type levelSet struct {
	level  func(geometry.Point) float64
	normal func(geometry.Point) geometry.Point
}

func (rec *Recipe) levelSet(level *formula.Expr, c problem.Case) levelSet {
	level = level.Bind(rec.problem.Values(c))
	f, f1, f2 := level.Func(), level.Derivative("x1").Func(), level.Derivative("x2").Func()
	return levelSet{
		func(x geometry.Point) float64 { return f(x.X1, x.X2, 0) },
		func(x geometry.Point) geometry.Point {
			return geometry.Point{X1: f1(x.X1, x.X2, 0), X2: f2(x.X1, x.X2, 0)}
		},
	}
}

func (rec *Recipe) findInterfaces() (all []contour) {
	kappa, b := rec.problem.Coefficients()
	differentiated := formula.Interfaces(kappa, b[0], b[1])
	provided := func(e *formula.Expr) bool { return rec.outlines != nil && e == rec.problem.Zoning.Formula }
	for _, i := range formula.Interfaces(slices.DeleteFunc(rec.problem.InnerFormulas(), provided)...) {
		// The equations hold ∇κ and ∇·b, which jump at a kink.
		i.Jump = i.Jump || slices.ContainsFunc(differentiated, func(k formula.Interface) bool { return k.Level.String() == i.Level.String() })
		if i.Level.Uses("y") || len(all) == mostInterfaces {
			continue
		}
		c, ok := rec.measure(i)
		if !ok || rec.winds(i.Level) {
			continue
		}
		if c.clearance = rec.clearance(i.Level); c.clearance > c.slope*min(rec.middleWidth, c.depth)/20 {
			all = append(all, c)
		}
	}
	return all
}

// measure finds the curve by bisection between sample points on its two sides.
func (rec *Recipe) measure(i formula.Interface) (contour, bool) {
	c := contour{Interface: i, clearance: math.Inf(1)}
	var slopes, depths []float64
	for _, p := range rec.cases {
		psi, at := rec.levelSet(i.Level, p.Case), slices.Clone(p.at)
		for _, s := range p.Spots() {
			at = append(at, s.Centre)
		}
		slices.SortStableFunc(at, func(a, b geometry.Point) int { return cmp.Compare(psi.level(a), psi.level(b)) })
		below := slices.IndexFunc(at, func(x geometry.Point) bool { return psi.level(x) >= 0 })
		if below <= 0 {
			continue
		}
		depths = append(depths, min(-psi.level(at[0]), psi.level(at[len(at)-1])))
		for k := range 16 {
			a, b := at[k*below/16], at[below+k*(len(at)-below)/16]
			for range 30 {
				if middle := a.Add(b).Scale(0.5); psi.level(middle) < 0 {
					a = middle
				} else {
					b = middle
				}
			}
			if slope := psi.normal(a).Norm(); slope > 0 && !math.IsInf(slope, 0) {
				slopes, c.points = append(slopes, slope), append(c.points, a)
			}
		}
	}
	if len(slopes) == 0 || !(median(depths) > 0) {
		return c, false
	}
	c.slope = median(slopes)
	c.depth = median(depths) / c.slope
	return c, true
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// side is t = tanh(ψ/w), which changes sign across the curve. It is exactly ±1 where ψ is not smooth.
func (rec onGraph) side(c contour, width *graph.Expr) *graph.Expr {
	psi := rec.Formula(c.Level)
	z := psi.Div(width.Min(rec.Constant(min(2*c.depth, c.clearance/c.slope/2))).Times(c.slope))
	if !math.IsInf(c.clearance, 1) {
		z = z.Div(psi.Times(1 / (0.9 * c.clearance)).Square().Neg().Plus(1).Max(rec.Constant(1e-6)))
	}
	return z.Tanh().Smooth()
}

// interfaceInputs let a smooth network follow a Laplacian that jumps, as that of t|t| does, or has a kink, as that of t²|t| has.
func (rec onGraph) interfaceInputs() (inputs []*graph.Expr) {
	for _, c := range rec.interfaces {
		t := rec.side(c, rec.width)
		switch {
		case rec.bordered(c):
			inputs = append(inputs, t)
		case c.Jump:
			inputs = append(inputs, t, t.Mul(t.Abs()))
		default:
			inputs = append(inputs, t, t.Square().Mul(t.Abs()))
		}
	}
	return inputs
}

// jumps reports whether any of the data have different limits at x from the
// directions plus and −plus or, if minus is not zero, from ±plus and ±minus together.
func (rec *Recipe) jumps(x, plus, minus geometry.Point) bool {
	return slices.ContainsFunc(rec.data(x), func(f problem.Func) bool {
		difference := func(distance float64) float64 {
			at := func(direction geometry.Point, sign float64) float64 {
				y := x.Add(direction.Scale(sign * distance * rec.middleWidth))
				return f(y.X1, y.X2)
			}
			if minus == (geometry.Point{}) {
				return math.Abs(at(plus, 1) - at(plus, -1))
			}
			return math.Abs(at(plus, 1) + at(plus, -1) - at(minus, 1) - at(minus, -1))
		}
		return difference(1e-6) > difference(1e-3)/2 && difference(1e-6) > 1e-12*math.Abs(f(x.X1, x.X2))
	})
}
