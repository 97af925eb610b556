package geometry

import "pinnoc/internal/compute/listing"

// ExportProjection lists the steps of Project.
func (d *Domain) ExportProjection(x1, x2 listing.Value) (listing.Value, listing.Value) {
	x := listed{x1, x2}
	// The domain is where an odd number of loops enclose x.
	var parity []listing.Value
	var nearest listed
	var least listing.Value
	for i, w := range d.walls {
		foot, counts := w.export(x)
		gap := listed{foot.x1.Sub(x1), foot.x2.Sub(x2)}.square()
		if parity = append(parity, counts); i > 0 {
			nearer := gap.Less(least)
			foot, gap = foot.where(nearer, nearest), nearer.Select(gap, least)
		}
		nearest, least = foot, gap
	}
	half := listing.Sum(parity).Times(0.5)
	x = x.where(listing.Apply(listing.Floor, half).Less(half), nearest)
	return x.x1, x.x2
}

// export returns the wall's nearest point, and 1 if it is a circle round x or crosses the ray from x along the first axis.
func (w Wall) export(x listed) (nearest listed, counts listing.Value) {
	number := x.x1.Number
	if w.Radius > 0 {
		offset := x.plus(w.Centre.Scale(-1))
		square := offset.square()
		share := number(w.Radius).Div(listing.Apply(listing.Sqrt, square))
		return listed{offset.x1.Mul(share), offset.x2.Mul(share)}.plus(w.Centre), square.Less(number(w.Radius * w.Radius))
	}
	along, offset := w.To.Sub(w.From), x.plus(w.From.Scale(-1))
	t := offset.dot(along).Div(number(along.Dot(along))).Max(number(0))
	nearest = listed{t.Times(along.X1), t.Times(along.X2)}.plus(w.From).where(t.Less(number(1)), listed{number(w.To.X1), number(w.To.X2)})
	up, left := x.x2.Less(number(w.To.X2)), number(0).Less(offset.dot(along.Left()))
	level := listing.Apply(listing.Equal, up, x.x2.Less(number(w.From.X2)))
	return nearest, level.Select(number(0), listing.Apply(listing.Equal, up, left))
}

// listed is a point in a listing.
type listed struct{ x1, x2 listing.Value }

func (x listed) plus(p Point) listed       { return listed{x.x1.Plus(p.X1), x.x2.Plus(p.X2)} }
func (x listed) dot(p Point) listing.Value { return x.x1.Times(p.X1).Add(x.x2.Times(p.X2)) }
func (x listed) square() listing.Value     { return x.x1.Square().Add(x.x2.Square()) }

func (x listed) where(condition listing.Value, other listed) listed {
	return listed{condition.Select(x.x1, other.x1), condition.Select(x.x2, other.x2)}
}
