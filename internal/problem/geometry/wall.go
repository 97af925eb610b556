package geometry

import "math"

// Wall is a smooth piece of the boundary: the segment From→To or, if Radius is
// positive, a whole circle that starts and ends at From. The domain lies to its
// left, so the walls of a hole run clockwise.
type Wall struct {
	From, To Point
	Centre   Point
	Radius   float64
	Hole     bool
}

// Length returns the arc length.
func (w Wall) Length() float64 {
	if w.Radius > 0 {
		return 2 * math.Pi * w.Radius
	}
	return w.To.Sub(w.From).Norm()
}

// At returns the point a fraction t along the wall.
func (w Wall) At(t float64) Point {
	switch {
	case t == 1:
		return w.To
	case w.Radius > 0:
		return w.Centre.Add(w.spoke(t).Scale(w.Radius))
	}
	return w.From.Add(w.To.Sub(w.From).Scale(t))
}

// spoke is the unit vector from a circle's centre to At(t).
func (w Wall) spoke(t float64) Point {
	if w.Hole {
		t = -t
	}
	return Heading(2 * math.Pi * t)
}

// Normal returns the unit normal at At(t) that points into the domain.
func (w Wall) Normal(t float64) Point {
	switch {
	case w.Radius == 0:
		return w.To.Sub(w.From).Left().unit()
	case w.Hole:
		return w.spoke(t)
	}
	return w.spoke(t).Scale(-1)
}

// Nearest returns the point of the wall that is nearest to p.
func (w Wall) Nearest(p Point) Point {
	switch {
	case w.Radius == 0:
		return w.At(w.Parameter(p))
	case p == w.Centre:
		return w.From
	}
	return w.Centre.Add(p.Sub(w.Centre).unit().Scale(w.Radius))
}

// Parameter returns the t in [0, 1] for which At(t) is nearest to p.
func (w Wall) Parameter(p Point) float64 {
	if w.Radius == 0 {
		along := w.To.Sub(w.From)
		return max(0, min(1, p.Sub(w.From).Dot(along)/along.Dot(along)))
	}
	t := p.Sub(w.Centre).angle() / (2 * math.Pi)
	if w.Hole {
		t = -t
	}
	return t - math.Floor(t)
}

// CornerAt returns the straight angle that the wall makes at At(t).
func (w Wall) CornerAt(t float64) Corner {
	return Corner{At: w.At(t), Angle: math.Pi, Direction: w.Normal(t).Left().Scale(-1).angle()}
}

// Distance returns the distance from p to the wall, on whichever side p lies.
func (w Wall) Distance(p Point) float64 { return math.Sqrt(w.squaredDistance(p)) }

func (w *Wall) squaredDistance(p Point) float64 {
	if w.Radius > 0 {
		d := p.Sub(w.Centre).Norm() - w.Radius
		return d * d
	}
	along, offset := w.To.Sub(w.From), p.Sub(w.From)
	switch reach, full := offset.Dot(along), along.Dot(along); {
	case reach >= full:
		offset = p.Sub(w.To)
	case reach > 0:
		across := along.Cross(offset)
		return across * across / full
	}
	return offset.Dot(offset)
}

// hit returns how far the ray from p along the unit vector runs before it meets
// the wall, or +Inf.
func (w Wall) hit(p, direction Point) float64 {
	if w.Radius > 0 {
		centre := w.Centre.Sub(p)
		ahead, aside := direction.Dot(centre), direction.Cross(centre)
		chord := math.Sqrt(w.Radius*w.Radius - aside*aside) // NaN if the line misses
		for _, reach := range []float64{ahead - chord, ahead + chord} {
			if reach >= 0 {
				return reach
			}
		}
		return math.Inf(1)
	}
	from, to := w.From.Sub(p), w.To.Sub(p)
	a, b := direction.Cross(from), direction.Cross(to)
	if reach := from.Cross(to) / (b - a); a != b && min(a, b) <= 0 && max(a, b) >= 0 && reach >= 0 {
		return reach
	}
	return math.Inf(1)
}

// gap returns the least distance between two walls, and a point at or near which it is attained.
func gap(v, w Wall) (float64, Point) {
	if w.Radius > 0 {
		v, w = w, v
	}
	if v.Radius > 0 {
		// The distances from v's centre to the points of w fill the range from near to far.
		at := w.Nearest(v.Centre)
		near := at.Sub(v.Centre).Norm()
		far := max(w.From.Sub(v.Centre).Norm(), w.To.Sub(v.Centre).Norm())
		if w.Radius > 0 {
			far = w.Centre.Sub(v.Centre).Norm() + w.Radius
		}
		return max(0, near-v.Radius, v.Radius-far), at
	}
	direction := v.To.Sub(v.From).unit()
	if reach := w.hit(v.From, direction); reach <= v.Length() {
		// Rounding can place the meeting of collinear segments anywhere, so it is confirmed.
		if at := v.From.Add(direction.Scale(reach)); w.Distance(at) <= BoxAround(v.From, v.To).allowance() {
			return 0, at
		}
	}
	least, at := math.Inf(1), Point{}
	for _, pair := range [][2]Wall{{v, w}, {w, v}} {
		for _, end := range []Point{pair[0].From, pair[0].To} {
			if d := pair[1].Distance(end); d < least {
				least, at = d, end
			}
		}
	}
	return least, at
}

// Mirror reflects a point in the wall's line or circle. A circle's centre has no image.
func (w Wall) Mirror(p Point) (image Point, ok bool) {
	if offset := p.Sub(w.Centre); w.Radius > 0 {
		return w.Centre.Add(offset.Scale(w.Radius * w.Radius / offset.Dot(offset))), offset.Norm() > 1e-9*w.Radius
	}
	return p.Sub(w.Normal(0).Scale(2 * p.Sub(w.From).Dot(w.Normal(0)))), true
}
