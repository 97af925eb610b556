package baseline

import (
	"bytes"
	"math"
	"slices"
	"sync"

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

// gap is at most a triangle's distance from the curves, and negative if one may cross it.
func (b border) gap(sides *[3]chord, rounding float64) float64 {
	gap := math.Inf(1)
	for i := range b.curves {
		gap = min(gap, clearance(&b.curves[i], sides, rounding))
	}
	return gap
}

func (b border) round() bool {
	return slices.ContainsFunc(b.curves, func(w geometry.Wall) bool { return w.Radius > 0 })
}

// A chord is a side of a triangle, by three of its points.
type chord struct{ from, middle, to point }

func chordsOf(shape *mesh.Shape) (sides [3]chord) {
	for k := range sides {
		edge := element.Side{Index: k}
		sides[k] = chord{shape.At(edge.At(0)), shape.At(edge.At(0.5)), shape.At(edge.At(1))}
	}
	return sides
}

// clearance is the gap to a whole line or circle.
func clearance(curve *geometry.Wall, sides *[3]chord, rounding float64) float64 {
	low, high, encloses := math.Inf(1), math.Inf(-1), curve.Radius > 0
	for _, side := range sides {
		from, middle, to := side.from, side.middle, side.to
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

// on returns the data with the borders decided that do not cross a triangle. If they are few, and intervals would suspect
// none of those, it leaves all to them, which keeps the variants few.
func (d *data) on(shape *mesh.Shape) *data {
	const manyBorders = 32
	key, needed := bytes.Repeat([]byte{undecided}, len(d.borders)), len(d.borders) > manyBorders
	centre, diameter, sides, rounding := shape.Centre(), shape.Diameter(), chordsOf(shape), 16*d.domain.Rounding()
	for i, b := range d.borders {
		gap := math.Inf(1)
		if slices.ContainsFunc(b.curves, func(w geometry.Wall) bool { return math.Abs(w.SignedDistance(centre)) <= diameter }) {
			gap = b.gap(&sides, rounding)
		}
		if gap >= -rounding {
			key[i], needed = byte(b.holds.At(centre.X1, centre.X2)), needed || gap <= rounding || b.round()
		}
	}
	if !needed {
		return d
	}
	d.lock.Lock()
	variant := d.variants[string(key)]
	if variant == nil {
		variant = sync.OnceValue(func() *data { return d.decided(key) })
		d.variants[string(key)] = variant
	}
	d.lock.Unlock()
	return variant()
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
