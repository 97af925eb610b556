package geometry

import (
	"math"
	"slices"
)

// Resolution is the distance below which two features of a problem's layout count as one.
func (d *Domain) Resolution() float64 { return minGap*d.bounds.Side()/10 + d.allowance }

// CurveOf returns the zero set of a level, if that is a circle or a straight line. A line reaches beyond the domain.
func (d *Domain) CurveOf(level func(Point) float64) (curve Wall, ok bool) {
	centre, reach := d.bounds.Centre(), d.bounds.Size().Norm()
	at := func(a, b float64) float64 { return level(centre.Add(Point{a, b}.Scale(reach))) }
	// The level is to be value + slope·z + bend |z|², in z = (x − centre)/reach.
	value, slope, bend := at(0, 0), Point{at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)}.Scale(0.5), (at(1, 0)+at(-1, 0))/2-at(0, 0)
	noise := (math.Abs(value) + slope.Norm() + math.Abs(bend)) * d.allowance / reach
	for k := range 16 {
		z := Heading(2.4 * float64(k)).Scale(float64(k+1) / 17)
		if !(math.Abs(at(z.X1, z.X2)-value-slope.Dot(z)-bend*z.Dot(z)) <= noise) {
			return Wall{}, false
		}
	}
	if math.Abs(bend) <= noise {
		foot, along := centre.Add(slope.Scale(-value*reach/slope.Dot(slope))), slope.unit().Left().Scale(reach)
		return Wall{From: foot.Sub(along), To: foot.Add(along)}, slope.Norm() > noise
	}
	middle := centre.Add(slope.Scale(-reach / (2 * bend)))
	square := -level(middle) / bend // taken there, it keeps its digits for a small circle
	return circle(middle, reach*math.Sqrt(square), false).Walls[0], square > 0
}

// SignedDistance is positive to the left of the wall's whole line or circle.
func (w Wall) SignedDistance(p Point) float64 {
	if w.Radius == 0 {
		return w.Normal(0).Dot(p.Sub(w.From))
	}
	return (w.Radius - p.Sub(w.Centre).Norm()) * -w.Normal(0).X1
}

// Follows reports whether v lies on w's line or circle.
func (d *Domain) Follows(v, w Wall) bool {
	off := func(t float64) bool { return math.Abs(w.SignedDistance(v.At(t))) > d.Resolution() }
	return !off(0) && !off(0.3) && !off(0.6) && !off(1)
}

// meetings returns the points at which w's whole line or circle meets v's. A tangent has one.
func meetings(v, w Wall, tolerance float64) []Point {
	if v.Radius > 0 && w.Radius == 0 {
		v, w = w, v
	}
	if w.Radius == 0 {
		from, to := w.SignedDistance(v.From), w.SignedDistance(v.To)
		if math.Abs(from-to) <= tolerance {
			return nil
		}
		return []Point{v.From.Add(v.To.Sub(v.From).Scale(from / (from - to)))}
	}
	// Both points lie on the line across `normal`, at `offset` from w's centre.
	normal, offset, gap := v.Normal(0), -v.SignedDistance(w.Centre), 0.0
	if apart := v.Centre.Sub(w.Centre).Norm(); v.Radius > 0 {
		normal, offset = v.Centre.Sub(w.Centre).unit(), (apart*apart+w.Radius*w.Radius-v.Radius*v.Radius)/(2*apart)
		gap = max(apart-v.Radius-w.Radius, math.Abs(v.Radius-w.Radius)-apart)
	} else {
		gap = math.Abs(offset) - w.Radius
	}
	foot, half := w.Centre.Add(normal.Scale(offset)), normal.Left().Scale(math.Sqrt(w.Radius*w.Radius-offset*offset))
	switch {
	case gap > tolerance || math.IsNaN(normal.X1):
		return nil
	case gap > -tolerance:
		return []Point{foot}
	}
	return []Point{foot.Add(half), foot.Sub(half)}
}

// A Piece is an arc inside the domain that no other curve or wall meets, but at its ends.
type Piece struct {
	Arc
	Clearance float64 // of its middle
}

// Beside returns a point to the left of the piece's middle, or for a negative share to its right. A share is of the clearance.
func (p Piece) Beside(share float64) Point {
	return p.At(0.5).Add(p.Normal(0.5).Scale(share * p.Clearance))
}

// Arrange cuts distinct curves where they meet each other and the walls, and returns the pieces that lie inside the domain.
func (d *Domain) Arrange(curves []Wall) (pieces []Piece) {
	tolerance := d.Resolution()
	for i, curve := range curves {
		others := slices.Concat(curves[:i], curves[i+1:], d.walls)
		var cuts []float64
		for _, other := range others {
			for _, x := range meetings(curve, other, tolerance) {
				if other.Distance(x) <= 2*tolerance {
					cuts = append(cuts, curve.Parameter(x))
				}
			}
		}
		slices.Sort(cuts)
		if curve.Radius > 0 && cuts == nil {
			cuts = []float64{0}
		}
		if curve.Radius > 0 {
			cuts = append(cuts, cuts[0]+1)
		}
		for from, to := 0, 1; to < len(cuts); to++ {
			piece := Piece{Arc: Arc{curve, cuts[from], cuts[to]}}
			if piece.Length() <= 2*tolerance {
				continue
			}
			from, piece.Clearance = to, min(d.Distance(piece.At(0.5)), curve.Length()/(2*math.Pi))
			if piece.Clearance > d.allowance {
				for _, other := range others {
					piece.Clearance = min(piece.Clearance, other.Distance(piece.At(0.5)))
				}
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

// Join makes one arc of those that continue each other, where neither a wall, a third arc nor an obstacle touches the joint.
// The arcs of one curve follow in order. It also returns, for each result, the index of one of its parts.
func (d *Domain) Join(arcs, obstacles []Arc) (joined []Arc, parts []int) {
	tolerance := 4 * d.Resolution()
	continues := func(a, b Arc) bool {
		joint := a.At(1)
		if a.Curve != b.Curve || b.At(0).Sub(joint).Norm() > tolerance || d.Distance(joint) <= tolerance {
			return false
		}
		touches := func(other Arc) bool { return other.Curve != a.Curve && other.Distance(joint) <= tolerance }
		return !slices.ContainsFunc(arcs, touches) && !slices.ContainsFunc(obstacles, touches)
	}
	first := 0 // of the results on this curve
	for i, a := range arcs {
		last := len(joined) - 1
		if last >= 0 && continues(joined[last], a) {
			joined[last].To = a.To
		} else if joined, parts, last = append(joined, a), append(parts, i), last+1; joined[first].Curve != a.Curve {
			first = last
		}
		if (i+1 == len(arcs) || arcs[i+1].Curve != a.Curve) && last > first && continues(joined[last], joined[first]) { // round a circle
			joined[first].From, joined[first].To = joined[last].From, joined[first].To+1
			joined, parts = joined[:last], parts[:last]
		}
	}
	return joined, parts
}
