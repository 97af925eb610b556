package problem

import (
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// The formulas in this file tell where a point lies beside a wall or a seam.

// offsets are the components of x − centre.
func offsets(centre geometry.Point) (x1, x2 *formula.Expr) {
	offset := func(name string, from float64) *formula.Expr {
		return formula.Call(formula.Sub, formula.Variable(name), formula.Number(from))
	}
	return offset("x1", centre.X1), offset("x2", centre.X2)
}

// distanceTo is the distance to a round wall, and for a straight one the larger of those to its line and past its ends.
func distanceTo(w geometry.Wall) *formula.Expr {
	call, number := formula.Call, formula.Number
	centre := w.Centre
	if w.Radius == 0 {
		centre = w.At(0.5)
	}
	x1, x2 := offsets(centre)
	dot := func(a, b *formula.Expr) *formula.Expr {
		return call(formula.Add, call(formula.Mul, a, x1), call(formula.Mul, b, x2))
	}
	if w.Radius > 0 {
		return call(formula.Abs, call(formula.Sub, call(formula.Sqrt, dot(x1, x2)), number(w.Radius)))
	}
	reach := func(v geometry.Point) *formula.Expr { return call(formula.Abs, dot(number(v.X1), number(v.X2))) }
	return call(formula.Max, reach(w.Normal(0)), call(formula.Sub, reach(w.Normal(0).Left()), number(w.Length()/2)))
}

// near is 1 within about a distance of an arc.
func near(a geometry.Arc, distance float64) *formula.Expr {
	within := func(w geometry.Wall) *formula.Expr {
		return formula.Call(formula.LessEq, distanceTo(w), formula.Number(distance))
	}
	switch {
	case a.Curve.Radius == 0:
		return within(geometry.Wall{From: a.At(0), To: a.At(1)})
	case a.Closed():
		return within(a.Curve)
	}
	round := geometry.Wall{Centre: a.At(0.5), Radius: a.At(0.5).Sub(a.At(0)).Norm() + distance}
	return formula.Call(formula.And, within(a.Curve), leftOf(round))
}

// leftOf is 1 to the left of a line, or inside a circle.
func leftOf(curve geometry.Wall) *formula.Expr {
	meanings := map[string]*formula.Expr{"r": formula.Number(curve.Radius)}
	if curve.Radius > 0 {
		meanings["a"], meanings["b"] = offsets(curve.Centre)
		return formula.Template("a^2 + b^2 < r^2", meanings)
	}
	meanings["a"], meanings["b"] = offsets(curve.At(0.5))
	meanings["n1"], meanings["n2"] = formula.Number(curve.Normal(0).X1), formula.Number(curve.Normal(0).X2)
	return formula.Template("n1*a + n2*b > 0", meanings)
}
