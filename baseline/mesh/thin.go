package mesh

import (
	"math"
	"slices"
)

// A thin layer beside a seam, or the cusp where a seam touches another curve, is meshed as a ladder: the
// vertices of its two curves lie opposite each other, and its triangles are slender but have no wide angle.
const (
	parallel = 0.35 // the sine of the angle under which two curves bound a layer
	widest   = -0.5 // the cosine of the widest angle in a layer
)

// facing returns the curve through v that runs beside a segment, if there is one and either is a seam.
func (o *constrained) facing(e edge, v int32) *curve {
	own, p := o.curveAt(e), o.points[v]
	for _, i := range o.lying[v] {
		if c := &o.curves[i]; c != own && (c.seam || own.seam) && math.Abs(c.normal(p).Cross(own.normal(p))) < parallel {
			return c
		}
	}
	return nil
}

// opposite returns the point of a segment that is nearest to a point p of curve c, unless that is an end.
// Where the two meet it is as far from there as p, so that it does not encroach in its turn.
func (o *constrained) opposite(e edge, p point, c *curve) point {
	own := o.curveAt(e).Curve
	foot := own.Nearest(p)
	if i := slices.IndexFunc(c.ends[:], func(v int32) bool { return v == e.from || v == e.to }); i >= 0 {
		corner := o.points[c.ends[i]]
		foot = own.Nearest(corner.Add(foot.Sub(corner).Scale(p.Sub(corner).Norm() / foot.Sub(corner).Norm())))
	}
	if o.cosine(e, foot) < widest && o.encroaches(p, e) {
		return foot
	}
	return o.splitPoint(e)
}

// inLayer reports whether t has a side on one curve of a thin layer, and a vertex on the other.
func (o *constrained) inLayer(t [3]int32) bool {
	for k, e := range sidesOf(t) {
		if o.curveAt(e) == nil {
			continue
		}
		if c := o.facing(e, t[k]); c != nil && max(c.Distance(o.points[e.from]), c.Distance(o.points[e.to])) < 2*parallel*o.length(e) {
			sides := sidesOf(t)
			return !slices.ContainsFunc([]int{0, 1, 2}, func(i int) bool { return o.cosine(sides[i], o.points[t[i]]) < 1.5*widest })
		}
	}
	return false
}

// bulge returns the angle between a segment's chord and its curve: positive if that lies to the left.
func (o *constrained) bulge(e edge) float64 {
	c := o.curveAt(e)
	if c == nil || !c.round() {
		return 0
	}
	return math.Copysign(c.circle().bulge(o.length(e)), -o.sine(e, c.Curve.Centre))
}

// pinched reports whether side k of t is an arc that leaves too little of the angle at one of its ends.
// The angle between two segments is the problem's own, and may be 0.
func (o *constrained) pinched(t [3]int32, k int) bool {
	const most = 0.7
	sides := sidesOf(t)
	bulge := o.bulge(sides[k])
	return bulge > 0 && slices.ContainsFunc([]int{1, 2}, func(step int) bool {
		corner, other := (k+step)%3, sides[(k+3-step)%3]
		return o.curveAt(other) == nil && bulge > most*o.angle(sides[corner], o.points[t[corner]])
	})
}

// endsInCusp reports whether a segment is a side of a curved triangle that is all but flat between
// two segments. Each split there makes the layer thinner beside its length, and calls for the next.
func (o *constrained) endsInCusp(e edge) bool {
	const sharpest = 0.03
	return slices.ContainsFunc([]edge{e, e.reversed()}, func(e edge) bool {
		t, ok := o.leftOf(e)
		sides := sidesOf(t)
		return ok && slices.ContainsFunc([]int{1, 2}, func(corner int) bool {
			other := sides[3-corner]
			return o.curveAt(other) != nil && o.bulge(e) != -o.bulge(other) && o.angle(sides[corner], o.points[t[corner]]) < sharpest
		})
	})
}
