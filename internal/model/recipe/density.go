package recipe

import (
	"math"
	"slices"

	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Density says how closely to place collocation points, in a cell of some
// radius around x: more closely in the layers, and more still towards corners and narrow features of the data.
// Soon after an onset, the layers have only spread so far.
func Density(in *problem.Instance) func(x geometry.Point, radius, spread float64) float64 {
	d := in.Domain
	w, inradius, area := in.LayerWidth(), d.Inradius(), d.Area()
	spots := append(in.Spots(), in.ShortStretches()...)
	for _, wall := range d.Walls() {
		if wall.Hole && wall.Radius > 0 && wall.Radius < w/2 {
			spots = append(spots[:len(spots):len(spots)], problem.Spot{Centre: wall.Centre, Radius: wall.Radius})
		}
	}
	corners := d.Corners()
	for _, j := range in.Junctions() {
		if len(j.Sectors) > 1 || !j.Fixed[0] || !j.Fixed[1] { // counted as the corner that is as singular
			corners = slices.DeleteFunc(corners, func(c geometry.Corner) bool { return c.At == j.At })
			corners = append(corners, geometry.Corner{At: j.At, Angle: math.Pi / (append(j.Exponents(), 2)[0] + 0.01)})
		}
	}
	// The sources leave something to learn at a sensor only beside a wall, or where the control law has a kink.
	rough := in.Projected() && in.Zones == nil && !in.WallControl()
	peaks := slices.DeleteFunc(slices.Clone(in.Sensors), func(s problem.Sensor) bool { return !rough && d.Distance(s.At) > model.SensorSpacing(in)/8 })
	spacing := model.SensorSpacing(in)
	return func(x geometry.Point, radius, spread float64) float64 {
		gap := math.Abs(d.Distance(x))
		for _, i := range in.Interfaces {
			gap = min(gap, distanceTo(i.Level, x, radius))
		}
		density := 1 + 4*math.Sqrt(inradius/w)*math.Exp(-1.5*max(gap-radius, 0)/w)
		if spread = max(spread, w/32); spread < w {
			density += 2 * math.Sqrt(inradius/spread) * math.Exp(-max(gap-radius, 0)/spread)
		}
		if a := in.CoefficientsAt(d.Project(x)); a.Velocity != (geometry.Point{}) {
			across := x.Sub(d.Nearest(x))
			if rate := math.Abs(a.Velocity.Dot(unit(across))) / a.Diffusion; rate > 0 {
				density += inradius * rate * math.Exp(-max(across.Norm()-radius, 0)*rate/2)
			}
		}
		for _, c := range corners {
			r := (x.Sub(c.At).Norm() + radius/2) / w
			if reentrant(c) {
				density += 2 * math.Pow(r, -1.5) / (1 + r*r)
			} else {
				density += 4 / r / (1 + r*r)
			}
		}
		for _, s := range spots {
			r := max(x.Sub(s.Centre).Norm()-radius, 0)
			density += area / float64(10+len(spots)) / (r*r + s.Radius*s.Radius)
		}
		nearest := math.Inf(1)
		for _, s := range peaks {
			nearest = min(nearest, x.Sub(s.At).Dot(x.Sub(s.At)))
		}
		return density + spacing*spacing/(nearest+radius*radius/2+spacing*spacing/4096)
	}
}

// Detail is the number of squares of one layer width that fit in the domain, at the lower ends of a family's ranges.
func Detail(p *problem.Problem) float64 {
	w := p.At(p.CaseAt(make([]float64, p.NumVarying()))).LayerWidth()
	return p.Domain.Area() / (w * w)
}

// distanceTo estimates the distance from x to the level's zero set.
func distanceTo(level problem.Func, x geometry.Point, radius float64) float64 {
	h, v := radius/1000, level(x.X1, x.X2)
	distance := math.Abs(v) * h / math.Hypot(level(x.X1+h, x.X2)-v, level(x.X1, x.X2+h)-v)
	if math.IsNaN(distance) {
		return math.Inf(1)
	}
	return distance
}
