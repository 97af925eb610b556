package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A Zone is the control of one zone.
type Zone struct {
	Value    float64 `json:"value"`
	Integral float64 `json:"integral"`
	Limit    Limit   `json:"at_limit,omitempty"`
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
		lower, upper := ZoneBounds(z)
		zones[z.Name] = Zone{value(i), value(i) * r.solution.Zones[i].Size, LimitOf(value(i), lower, upper)}
	}
	return zones
}

// zoneDoubts rests on the baseline's estimate, which also bounds each zone's error over the largest value.
func (r *Reference) zoneDoubts() map[string]Zone {
	doubts := r.zones(func(int) float64 { return r.Estimate * r.size.Control.Max })
	for name, doubt := range doubts {
		doubts[name] = Zone{Value: doubt.Value, Integral: doubt.Integral}
	}
	return doubts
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
