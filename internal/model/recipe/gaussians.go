package recipe

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// bend is −½ times a function's second derivatives by x₁x₁, x₁x₂ and x₂x₂.
func bend(q *formula.Expr) [3]*formula.Expr {
	q = q.Times(-0.5)
	return [3]*formula.Expr{q.Derivative("x1").Derivative("x1"), q.Derivative("x1").Derivative("x2"), q.Derivative("x2").Derivative("x2")}
}

// likeGaussian is the exponent of the Gaussian that an ellipse diffuses into, if the condition is one that does not shrink to nothing.
func (rec *Recipe) likeGaussian(e *formula.Expr) *formula.Expr {
	if e.Op != formula.Less && e.Op != formula.LessEq {
		return nil
	}
	q := formula.Call(formula.Sub, e.Args[1], e.Args[0])
	a := bend(q)
	names := map[string]*formula.Expr{"q": q, "q1": q.Derivative("x1"), "q2": q.Derivative("x2"), "a": a[0], "b": a[1], "c": a[2]}
	names["peak"] = formula.Template("q + (c*q1^2 - 2*b*q1*q2 + a*q2^2)/(4*(a*c - b^2))", names).Bind(map[string]float64{"x1": 0, "x2": 0})
	if r := rec.problem.Range(formula.Call(formula.Abs, names["peak"])); !(r.Low > 1e-3*r.High) {
		return nil
	}
	return formula.Template("2*(q/peak - 1)", names)
}

// bell reports whether exp q is a Gaussian of about unit height, that falls off within the domain.
func (rec *Recipe) bell(q *formula.Expr) bool {
	a := bend(q)
	if slices.ContainsFunc(a[:], func(e *formula.Expr) bool { return e.Uses("x1") || e.Uses("x2") }) || !rec.smooth(q) {
		return false
	}
	names := map[string]*formula.Expr{"a": a[0], "b": a[1], "c": a[2]}
	r, trace := rec.problem.Range(q), rec.problem.Range(formula.Template("a + c", names))
	return r.High < 0.5 && r.Low < -2 && trace.Low > 0 && rec.problem.Range(formula.Template("(a*c - b^2)/(a + c)^2", names)).Low > -1e-9
}

// nearness says how near a Gaussian's centre is to each straight wall. The solution hardly changes as it moves, until it comes within a layer of one.
func (rec onGraph) nearness(q *formula.Expr) (inputs []*graph.Expr) {
	const mostWalls = 8
	a := bend(q)
	for _, w := range rec.domain.Walls() {
		if w.Radius > 0 || !rec.bounds(w) || len(inputs) == mostWalls {
			continue
		}
		n, x := w.Normal(0), w.At(0.5)
		names := map[string]*formula.Expr{"a": a[0], "b": a[1], "c": a[2], "m": formula.Number(n.X1), "n": formula.Number(n.X2), "w": formula.Number(0.3 * rec.middleWidth),
			"q1": q.Derivative("x1"), "q2": q.Derivative("x2")}
		near := formula.Template("exp(-(m*q1 + n*q2)/(2*(a*m^2 + 2*b*m*n + c*n^2))/w)", names).Bind(map[string]float64{"x1": x.X1, "x2": x.X2})
		if r := rec.problem.Range(near); r.High > 1.5*r.Low && r.High < 1e3 && r.High > 1e-3 {
			inputs = append(inputs, model.Centred(rec.Formula(near), r))
		}
	}
	return inputs
}

// A gaussian is exp(−(x − c)ᵀA(x − c)), times a constant.
type gaussian struct {
	value *graph.Expr
	slope [2]*graph.Expr // of its exponent
	bend  [3]*graph.Expr // A₁₁, A₁₂ and A₂₂
}

// diffusedGaussians are exp q itself, and what diffusion makes of it: over a width w, A becomes (I + w²A)⁻¹A.
func (rec onGraph) diffusedGaussians(q *formula.Expr) (all []gaussian) {
	bends := bend(q)
	a, b, c := rec.Formula(bends[0]), rec.Formula(bends[1]), rec.Formula(bends[2])
	q1, q2, det := rec.Formula(q.Derivative("x1")), rec.Formula(q.Derivative("x2")), a.Mul(c).Sub(b.Square())
	for _, w := range append([]*graph.Expr{rec.Constant(0)}, rec.spreads()[1:]...) {
		ww := w.Square()
		growth := ww.Mul(det).Add(a).Add(c).Mul(ww).Plus(1) // det(I + w²A)
		slope := [2]*graph.Expr{q1.Add(c.Mul(q1).Sub(b.Mul(q2)).Mul(ww)).Div(growth), q2.Add(a.Mul(q2).Sub(b.Mul(q1)).Mul(ww)).Div(growth)}
		exponent := rec.Formula(q).Add(q1.Mul(slope[0]).Add(q2.Mul(slope[1])).Mul(ww).Times(0.25))
		all = append(all, gaussian{exponent.Exp().Div(growth.Pow(0.25)), slope, // the root keeps the wide ones from fading
			[3]*graph.Expr{a.Add(ww.Mul(det)).Div(growth), b.Div(growth), c.Add(ww.Mul(det)).Div(growth)}})
	}
	return all
}

// mirroredGaussians are further Bₖ: each diffused Gaussian less its images in the fixed walls, all of which must bound the domain.
func (rec onGraph) mirroredGaussians() (functions []*graph.Expr) {
	for _, q := range rec.moving.gaussians {
		for _, g := range rec.diffusedGaussians(q) {
			for _, w := range rec.fixedWalls() {
				g.value = g.value.Mul(rec.lessImage(g, w))
			}
			functions = append(functions, g.value)
		}
	}
	return functions
}

// lessImage is 1 less the ratio of a Gaussian's image to itself. At a distance d from a straight wall with the normal n, that ratio
// is exp(−2d s), where s = ∂ₙq + 2d nᵀAn is the exponent's slope at the wall. A centre beyond the wall counts as its own image.
func (rec onGraph) lessImage(g gaussian, w geometry.Wall) *graph.Expr {
	d := rec.WallDistance(w)
	if w.Radius > 0 {
		return d.Div(rec.width).Tanh()
	}
	n := w.Normal(0)
	across := g.bend[0].Times(n.X1 * n.X1).Add(g.bend[1].Times(2 * n.X1 * n.X2)).Add(g.bend[2].Times(n.X2 * n.X2))
	slope := g.slope[0].Times(n.X1).Add(g.slope[1].Times(n.X2)).Add(d.Mul(across).Times(2))
	size := slope.Square().Add(rec.width.Square().Inverse().Times(1e-4)).Sqrt()
	return d.Mul(size).Times(-2).Exp().Neg().Plus(1)
}
