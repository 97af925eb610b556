package recipe

import (
	"gonum.org/v1/gonum/mat"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
)

// smoothParts are the first Bₖ, one in each material. A good conductor is nearly level, so it is 1 in those that touch no fixed wall.
func (rec onGraph) smoothParts(distance *graph.Expr) (parts []*graph.Expr) {
	for m := range rec.problem.Materials {
		part := distance
		if !rec.Held(m) {
			part = rec.Constant(1)
		}
		parts = append(parts, rec.In(m, part))
	}
	return parts
}

// base is G, which likewise is level in those materials.
func (rec onGraph) base(pool *parallel.Pool) *graph.Expr {
	if !rec.problem.HasFixed() && !rec.problem.Evolves() {
		return rec.level()
	}
	extension := rec.Extension(pool)
	return rec.ByMaterial(func(m int) *graph.Expr {
		if rec.Held(m) || rec.problem.ConstantValue() != nil || rec.problem.Evolves() {
			return extension
		}
		return rec.level()
	})
}

// level follows the base state over a family, by a parabola in each input that varies.
func (rec onGraph) level() *graph.Expr {
	n, middle := rec.problem.NumVarying(), rec.cases[0].BaseState()
	sum := rec.Constant(middle)
	if n == 0 {
		return sum
	}
	powers, rises := mat.NewDense(len(rec.cases), 2*n, nil), mat.NewVecDense(len(rec.cases), nil)
	for i, c := range rec.cases {
		for k, t := range rec.problem.Unit(c.Case) {
			powers.Set(i, 2*k, 2*t-1)
			powers.Set(i, 2*k+1, (2*t-1)*(2*t-1))
		}
		rises.SetVec(i, c.BaseState()-middle)
	}
	var fit mat.VecDense
	_ = fit.SolveVec(powers, rises) // a Latin hypercube has full rank
	for k, t := range rec.PlainInputs()[2:] {
		sum = sum.Add(t.Times(fit.AtVec(2*k + 1)).Plus(fit.AtVec(2 * k)).Mul(t))
	}
	return sum
}
