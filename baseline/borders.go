package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A border is a comparison that switches on a line or a circle, which the mesh may follow. Interval arithmetic cannot
// show that such a curve only touches a triangle, but geometry can, and then the comparison is a constant there.
type border struct {
	*formula.Expr
	curve geometry.Wall
}

// findBorders returns those of the formulas.
func findBorders(d *geometry.Domain, formulas []*formula.Expr) (found []border) {
	rewrite(formulas, func(e *formula.Expr) *formula.Expr {
		if e.Op == formula.Less || e.Op == formula.LessEq {
			if level := minus(e.Args[0], e.Args[1]); polynomialIn(level, 2, "x1", "x2") {
				program := level.Compile("x1", "x2")
				if curve, ok := d.CurveOf(func(p point) float64 { return program.At(p.X1, p.X2) }); ok {
					found = append(found, border{e, curve})
				}
			}
		}
		return nil
	})
	return found
}

// side is +1 if the triangle lies to the curve's left, −1 if it lies to its right, and 0 if that is not certain.
// A line counts only where it touches, which keeps the cases few.
func (b border) side(shape *mesh.Shape, rounding float64) float64 {
	low, high, encloses := math.Inf(1), math.Inf(-1), b.curve.Radius > 0
	for k := range 3 {
		edge := element.Side{Index: k}
		from, middle, to := shape.At(edge.At(0)), shape.At(edge.At(0.5)), shape.At(edge.At(1))
		first, second, bulge := b.curve.SignedDistance(from), b.curve.SignedDistance(to), 0.0
		least, most := min(first, second), max(first, second)
		if most-least > rounding || math.Abs(b.curve.SignedDistance(middle)-first) > rounding { // it is not parallel to the curve
			if bulge = middle.Sub(from.Add(to).Scale(0.5)).Norm(); b.curve.Radius > 0 {
				most = b.curve.Radius - geometry.Wall{From: from, To: to}.Distance(b.curve.Centre)
			}
		}
		low, high = min(low, least-bulge), max(high, most+bulge)
		encloses = encloses && to.Sub(from).Cross(b.curve.Centre.Sub(from)) >= 0
	}
	switch {
	case b.curve.Radius == 0 && min(math.Abs(low), math.Abs(high)) > rounding:
	case low >= -rounding:
		return 1
	case high <= rounding && !encloses:
		return -1
	}
	return 0
}

// on returns the data with the borders decided that do not cross a triangle.
func (d *data) on(shape *mesh.Shape) *data {
	key, decided := make([]byte, len(d.borders)), false
	for i, b := range d.borders {
		side := b.side(shape, 16*d.domain.Rounding())
		key[i], decided = byte(side+1), decided || side != 0
	}
	if !decided {
		return d
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.variants[string(key)] == nil {
		d.variants[string(key)] = d.decided(key)
	}
	return d.variants[string(key)]
}

func (d *data) decided(key []byte) *data {
	variant := *d
	variant.examine(rewrite(d.expressions, func(e *formula.Expr) *formula.Expr {
		i := slices.IndexFunc(d.borders, func(b border) bool { return b.Expr == e })
		if i < 0 || key[i] == 1 {
			return nil
		}
		curve := d.borders[i].curve
		p := curve.At(0).Add(curve.Normal(0).Scale((float64(key[i]) - 1) * curve.Length() / 8))
		return e.Bind(map[string]float64{"x1": p.X1, "x2": p.X2})
	}))
	return &variant
}
