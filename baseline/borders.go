package baseline

import (
	"bytes"
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A border is a comparison that switches only on lines and circles, which the mesh may follow. Interval arithmetic cannot
// show that such a curve only touches a triangle, but geometry can, and then the comparison is a constant there.
type border struct {
	*formula.Expr
	holds  *formula.Program
	curves []geometry.Wall
}

// findBorders returns those of the formulas.
func findBorders(d *geometry.Domain, formulas []*formula.Expr) (found []border) {
	rewrite(formulas, func(e *formula.Expr) *formula.Expr {
		if e.Op != formula.Less && e.Op != formula.LessEq {
			return nil
		}
		b := border{Expr: e, holds: e.Compile("x1", "x2")}
		for _, in := range e.Interfaces() {
			level := in.Level.Compile("x1", "x2")
			curve, ok := d.CurveOf(func(p point) float64 { return level.At(p.X1, p.X2) })
			if !ok || !polynomialIn(in.Level, 2, "x1", "x2") {
				return nil
			}
			b.curves = append(b.curves, curve)
		}
		found = append(found, b)
		return nil
	})
	return found
}

// settled reports whether no curve crosses a triangle, though intervals might suspect one. Leaving the rest to those keeps the cases few.
func (b border) settled(shape *mesh.Shape, rounding float64) (suspect bool) {
	for _, curve := range b.curves {
		gap := clearance(curve, shape, rounding)
		if gap < -rounding {
			return false
		}
		suspect = suspect || curve.Radius > 0 || gap <= rounding
	}
	return suspect
}

// clearance is at most a triangle's distance from a whole line or circle, and negative if that may cross it.
func clearance(curve geometry.Wall, shape *mesh.Shape, rounding float64) float64 {
	low, high, encloses := math.Inf(1), math.Inf(-1), curve.Radius > 0
	for k := range 3 {
		edge := element.Side{Index: k}
		from, middle, to := shape.At(edge.At(0)), shape.At(edge.At(0.5)), shape.At(edge.At(1))
		first, second, bulge := curve.SignedDistance(from), curve.SignedDistance(to), 0.0
		least, most := min(first, second), max(first, second)
		if most-least > rounding || math.Abs(curve.SignedDistance(middle)-first) > rounding { // it is not parallel to the curve
			if bulge = middle.Sub(from.Add(to).Scale(0.5)).Norm(); curve.Radius > 0 {
				most = curve.Radius - geometry.Wall{From: from, To: to}.Distance(curve.Centre)
			}
		}
		low, high = min(low, least-bulge), max(high, most+bulge)
		encloses = encloses && to.Sub(from).Cross(curve.Centre.Sub(from)) >= 0
	}
	if encloses {
		return low
	}
	return max(low, -high)
}

// undecided marks a border in a variant's key, which holds the others' values.
const undecided = 2

// on returns the data with the borders decided that do not cross a triangle.
func (d *data) on(shape *mesh.Shape) *data {
	key, decided, centre := bytes.Repeat([]byte{undecided}, len(d.borders)), false, shape.Centre()
	const manyBorders = 32
	diameter := shape.Diameter()
	for i, b := range d.borders {
		// Of many borders most are far away, and deciding those leaves a short formula.
		far := len(d.borders) > manyBorders && !slices.ContainsFunc(b.curves, func(w geometry.Wall) bool { return math.Abs(w.SignedDistance(centre)) <= diameter })
		if far || b.settled(shape, 16*d.domain.Rounding()) {
			key[i], decided = byte(b.holds.At(centre.X1, centre.X2)), true
		}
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
	values := map[*formula.Expr]*formula.Expr{}
	for i, b := range d.borders {
		if key[i] != undecided {
			values[b.Expr] = formula.Number(float64(key[i]))
		}
	}
	variant.examine(rewrite(d.expressions, func(e *formula.Expr) *formula.Expr { return values[e] }))
	return &variant
}
