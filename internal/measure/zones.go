package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A Zone is the control of one zone.
type Zone struct {
	Value    float64 `json:"value"`
	Integral float64 `json:"integral"`
	Limit    Limit   `json:"at_limit,omitempty"`
	// Over time, Value is the mean, Range has the least and the greatest value, and there is no Limit.
	Range *[2]float64 `json:"range,omitempty"`
}

// A Limit names the bound that a control lies on. It is "" for none.
type Limit string

// The limits.
const (
	Lower Limit = "lower"
	Upper Limit = "upper"
	Both  Limit = "both"
)

// ZoneBounds returns a zone's bounds, each NaN if there is none.
func ZoneBounds(z problem.Zone) (lower, upper float64) {
	lower, upper = math.NaN(), math.NaN()
	if z.Lower != nil {
		lower = z.Lower.Func()(0, 0, 0)
	}
	if z.Upper != nil {
		upper = z.Upper.Func()(0, 0, 0)
	}
	return lower, upper
}

// LimitOf allows for rounding. A bound may be NaN.
func LimitOf(u, lower, upper float64) Limit {
	const slack = 1e-12
	switch low, high := u <= lower+slack*math.Abs(lower), u >= upper-slack*math.Abs(upper); {
	case low && high:
		return Both
	case low:
		return Lower
	case high:
		return Upper
	}
	return ""
}

// zones describes the zones, by name, for the control that value gives each.
func (r *Reference) zones(value func(zone int) float64) map[string]Zone {
	if r.instance.Zones == nil {
		return nil
	}
	zones := map[string]Zone{}
	for i, z := range r.instance.Zones {
		zone := Zone{Value: value(i), Integral: value(i) * r.solution.Zones[i].Size * duration(r.instance)}
		if lower, upper := ZoneBounds(z); !r.evolves() {
			zone.Limit = LimitOf(value(i), lower, upper)
		}
		zones[z.Name] = zone
	}
	return zones
}

// addRanges takes each zone's values at many times.
func (r *Reference) addRanges(zones map[string]Zone, schedules [][]float64) {
	for i, z := range r.instance.Zones {
		zone := zones[z.Name]
		zone.Range = &[2]float64{slices.Min(schedules[i]), slices.Max(schedules[i])}
		zones[z.Name] = zone
	}
}

// BaselineZones returns each zone's values at the times.
func BaselineZones(s *baseline.Solution, zones []problem.Zone, times []float64) (schedules [][]float64) {
	for _, z := range zones {
		_, u, _ := s.History(z.Inside, times)
		schedules = append(schedules, u)
	}
	return schedules
}

// compareZones describes a model's zones, and returns the largest error of one. It takes a stationary model's values.
func (r *Reference) compareZones(evaluate evaluator, values []float64) (zones map[string]Zone, worst float64, err error) {
	if !r.evolves() || r.instance.Zones == nil {
		zones = r.zones(func(i int) float64 { return values[i] })
		for name, z := range zones {
			worst = max(worst, math.Abs(z.Value-r.Readings.Zones[name].Value)/r.size.Control.Max)
		}
		return zones, worst, nil
	}
	const stations = 1 << 12 // in all
	lines := r.linesInTime(ZonePoints(r.instance.Zones), max(stations/len(r.instance.Zones), 1024))
	if err := r.follow(evaluate, lines); err != nil {
		return nil, 0, err
	}
	var means []float64
	var schedules [][]float64
	largest := r.size.Control.L2
	for i, l := range lines {
		u, v, weights := l.columns()
		worst, largest = max(worst, distance(u, v, weights).L2), max(largest, size(v, weights, 0).L2)
		means, schedules = append(means, r.solution.Zones[i].Value+(floats.Dot(weights, u)-floats.Dot(weights, v))/l.length), append(schedules, u)
	}
	zones = r.zones(func(i int) float64 { return means[i] })
	r.addRanges(zones, schedules)
	return zones, worst / largest, nil
}

// ZonePoints returns a point in each zone.
func ZonePoints(zones []problem.Zone) (points []geometry.Point) {
	for _, z := range zones {
		points = append(points, z.Inside)
	}
	return points
}

// Zoning returns the number of the zone at a point, from 1, or 0 where the control does not act. Without zones it is 1 where it does.
// Under wall control, the point must lie on a controlled wall.
func Zoning(in *problem.Instance) func(geometry.Point) float64 {
	switch {
	case in.Zones == nil && in.WallControl():
		return func(geometry.Point) float64 { return 1 }
	case in.Zones == nil:
		return func(x geometry.Point) float64 { return in.Acts(x.X1, x.X2) }
	case !in.WallControl():
		zoning := in.Zoning().Func()
		return func(x geometry.Point) float64 { return zoning(x.X1, x.X2, 0) }
	}
	zoning := in.Conditions[slices.IndexFunc(in.Conditions, problem.Condition.Controlled)].Zoning.Formula.Func()
	return func(x geometry.Point) float64 { // a zone's edge may run along the wall
		inside := justInside(in.Domain, x)
		return cmp.Or(zoning(inside.X1, inside.X2, 0), zoning(x.X1, x.X2, 0))
	}
}

// justInside moves a point of a wall a hair into the domain.
func justInside(d *geometry.Domain, x geometry.Point) geometry.Point {
	k, _ := d.NearestWall(x)
	w := d.Walls()[k]
	return x.Add(w.Normal(w.Parameter(x)).Scale(3 * d.Allowance()))
}
