package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
)

// gains predicts by what factor one bisection divides each triangle's squared error:
// the order decides that where the solution is smooth, and its regularity elsewhere.
func (a *adaptation) gains() []float64 {
	const rough = 6  // a jump in the second derivatives, which a jump in the data brings
	const sensed = 4 // between that of a logarithm, and of what is left when that is taken off
	points := slices.Concat(a.breaks, a.landings(a.high.Mesh))
	for _, c := range a.WallSwitches() {
		points = append(points, c.At)
	}
	for _, j := range a.Junctions() {
		points = append(points, j.At)
	}
	smooth := 0.7 * math.Exp2(float64(a.order+1))
	gains := slices.Repeat([]float64{smooth}, len(a.comparison.kinked))
	for t, kinked := range a.comparison.kinked {
		shape := a.high.Mesh.Shape(t)
		centre, diameter := shape.Centre(), shape.Diameter()
		touches := func(p point) bool { d := p.Sub(centre); return d.Dot(d) < diameter*diameter/2 }
		if kinked || slices.ContainsFunc(points, touches) {
			gains[t] = min(smooth, rough)
		}
		if a.high.probes[t] != nil {
			gains[t] = sensed
		}
		for _, c := range a.singular {
			if touches(c.at) {
				gains[t] = min(gains[t], math.Exp2(4*c.exponent))
			}
		}
	}
	return gains
}

// landings returns about where the data's jumps and kinks meet the walls.
func (s *solver) landings(m *mesh.Mesh) (points []point) {
	const parallel = 1e-9 // a level that changes less along a wall than away from it follows the wall
	for _, w := range element.BoundarySides(m) {
		corner := func(k int) point { return m.Vertices[m.Triangles[w.Triangle][k]] }
		from, to, inner := corner(w.Ends()[0]), corner(w.Ends()[1]), corner(w.Index)
		for _, in := range s.Interfaces {
			a, b := in.Level(from.X1, from.X2), in.Level(to.X1, to.X2)
			if a*b <= 0 && math.Abs(a-b) > parallel*math.Abs(in.Level(inner.X1, inner.X2)-a) {
				points = append(points, from.Add(to.Sub(from).Scale(a/(a-b))))
			}
		}
	}
	return points
}

// bisections says how often to bisect each triangle so that the error falls by that
// factor, with what is left spread as evenly as may be.
func bisections(origins, gains []float64, reduction float64) []int {
	const most = 4
	total := 0.0
	for _, origin := range origins {
		total += origin
	}
	times := make([]int, len(origins))
	for threshold := slices.Max(origins) / 2; threshold > 0; threshold /= 1.3 {
		left, improvable := 0.0, 0.0
		for t, origin := range origins {
			// A bisection doubles the triangles, each of which is to end up below the threshold.
			for times[t] = 0; origin > threshold*float64(int(1)<<times[t]) && times[t] < most; times[t]++ {
				origin /= gains[t]
			}
			if left += origin; times[t] < most {
				improvable += origin
			}
		}
		if left <= reduction*reduction*total || improvable < left/2 {
			break
		}
	}
	return times
}
