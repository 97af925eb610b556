package recipe

import (
	"pinnoc/graph"
	"pinnoc/internal/problem/formula"
)

// freeBoundaries returns the shapes that the state takes where the control
// reaches a bound: there Δy has a kink, as the Laplacian of |p/γ − bound|³ has.
// They are made of the model's own p, so they move with the active set, and they
// vanish on the boundary with it. A bound that is not smooth itself has none.
// size is that of p/γ.
func (rec onGraph) freeBoundaries(size *graph.Expr) (shapes []func(p *graph.Expr) *graph.Expr) {
	var bounds []*graph.Expr
	for _, f := range []*formula.Expr{rec.problem.Lower.Formula, rec.problem.Upper.Formula} {
		if f == nil || rec.problem.WallControl() || len(f.Interfaces()) > 0 {
			continue
		}
		bound := rec.Formula(f).Div(size)
		kink := func(u *graph.Expr) *graph.Expr {
			t := u.Sub(bound).Tanh()
			return t.Square().Mul(t.Abs())
		}
		bounds = append(bounds, bound)
		shapes = append(shapes, func(p *graph.Expr) *graph.Expr {
			return kink(p.Div(rec.Gamma().Mul(size))).Sub(kink(rec.Constant(0)))
		})
	}
	if len(shapes) == 2 {
		// As the control nears bang-bang the two shapes become alike, and it is their difference that the state needs.
		lower, upper := shapes[0], shapes[1]
		gain := bounds[1].Sub(bounds[0]).Square().Plus(1e-12).Inverse().Plus(1).Sqrt()
		shapes[1] = func(p *graph.Expr) *graph.Expr { return upper(p).Sub(lower(p)).Mul(gain) }
	}
	return shapes
}
