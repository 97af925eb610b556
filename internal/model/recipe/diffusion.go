package recipe

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// diffusionRange is about that of κ, over the domain and the family.
func (rec *Recipe) diffusionRange() (low, high float64) {
	low = math.Inf(1)
	for _, c := range rec.cases {
		for _, x := range c.at {
			kappa := c.CoefficientsAt(x).Diffusion
			low, high = min(low, kappa), max(high, kappa)
		}
	}
	return low, high
}

// diffusionVaries reports whether κ varies by enough to shape the solution, and is smooth enough for an input.
func (rec *Recipe) diffusionVaries() bool {
	kappa, _ := rec.problem.Coefficients()
	low, high := rec.diffusionRange()
	return high > 2*low && rec.smooth(kappa)
}

// diffusionInputs are log κ, mapped to [−1, 1].
func (rec onGraph) diffusionInputs() []*graph.Expr {
	kappa, _ := rec.problem.Coefficients()
	low, high := rec.diffusionRange()
	return []*graph.Expr{rec.Formula(kappa).Times(1 / low).Log().Times(2 / math.Log(high/low)).Plus(-1)}
}

// smooth reports whether a coefficient has no kink, and so may be part of the model.
func (rec *Recipe) smooth(e *formula.Expr) bool {
	for _, i := range e.Interfaces() {
		if i.Level.Uses("x1") || i.Level.Uses("x2") {
			return false
		}
	}
	return math.IsInf(rec.clearance(e), 1)
}

// drift is |b − ∇κ|. By that much the state operator differs from a multiple of the Laplacian.
func (rec *Recipe) drift(c problem.Case) problem.Func {
	kappa, b := rec.problem.Coefficients()
	component := func(axis int, x string) func(x1, x2, y float64) float64 {
		return formula.Call(formula.Sub, b[axis], kappa.Derivative(x)).Bind(rec.problem.Values(c)).Func()
	}
	d1, d2 := component(0, "x1"), component(1, "x2")
	return func(x1, x2 float64) float64 { return math.Hypot(d1(x1, x2, 0), d2(x1, x2, 0)) }
}
