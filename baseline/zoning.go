package baseline

import (
	"cmp"
	"math"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

const tiles = 24

// zoning finds the zone at a point, and knows the zones' bounds.
type zoning struct {
	where        []*formula.Program
	lower, upper []float64
	overTime     [][2]*formula.Program // the same, in time
	box          geometry.Box
	near         [tiles][tiles][]int // the zones whose boxes meet each tile of the domain's
}

func newZoning(in *problem.Instance) *zoning {
	z := &zoning{box: in.Domain.Bounds()}
	bound := func(e *formula.Expr, sign int) float64 {
		if e == nil {
			return math.Inf(sign)
		}
		return e.Func()(0, 0, 0)
	}
	margin := point{X1: in.WallReach(), X2: in.WallReach()}
	for k, zone := range in.Zones {
		left, bottom := z.tile(zone.Box.Min.Sub(margin))
		right, top := z.tile(zone.Box.Max.Add(margin))
		for i := left; i <= right; i++ {
			for j := bottom; j <= top; j++ {
				z.near[i][j] = append(z.near[i][j], k)
			}
		}
		z.where = append(z.where, in.OnWalls(zone.Where).Compile("x1", "x2"))
		z.lower, z.upper = append(z.lower, bound(zone.Lower, -1)), append(z.upper, bound(zone.Upper, 1))
		if in.Evolution != nil {
			zone = in.Evolution.Zones[k]
			lower, upper := cmp.Or(zone.Lower, formula.Number(math.Inf(-1))), cmp.Or(zone.Upper, formula.Number(math.Inf(1)))
			z.overTime = append(z.overTime, [2]*formula.Program{lower.Compile(problem.Time), upper.Compile(problem.Time)})
		}
	}
	return z
}

func (z *zoning) boundsAt(zone int, t float64) (lower, upper float64) {
	if z.overTime == nil {
		return z.lower[zone], z.upper[zone]
	}
	return z.overTime[zone][0].At(t), z.overTime[zone][1].At(t)
}

// at is −1 outside them all.
func (z *zoning) at(p point) int {
	i, j := z.tile(p)
	for _, k := range z.near[i][j] {
		if z.where[k].At(p.X1, p.X2) != 0 {
			return k
		}
	}
	return -1
}

func (z *zoning) tile(p point) (i, j int) {
	d, size := p.Sub(z.box.Min), z.box.Size()
	return min(max(int(tiles*d.X1/size.X1), 0), tiles-1), min(max(int(tiles*d.X2/size.X2), 0), tiles-1)
}

// zonesAt returns the zone of each of c's points, until the next call.
func (c *cell) zonesAt(z *zoning) []int {
	c.zones = resized(c.zones, len(c.Points))
	patches := c.field.terms.patches
	whole := !c.OnSide() && (patches == nil || patches[c.Triangle] == nil)
	for q, p := range c.Points {
		if c.zones[q] = c.zones[0]; q == 0 || !whole {
			c.zones[q] = z.at(p)
		}
	}
	return c.zones
}

// zoneValue is 0 outside the zones.
func (f *field) zoneValue(zone int) float64 {
	if zone < 0 {
		return 0
	}
	return f.zones[zone]
}

func (s *solver) zoned() bool { return len(s.Zones) > 0 }

// firstZones are the values to start from. Where no wall is fixed they balance the heat at the offset, since without them there may be no state.
func (s *solver) firstZones() (values []float64) {
	for i := range s.Zones {
		u := 0.0
		if gain := s.Lumped().Gain(s.offset); !s.HasFixed() && gain != 0 {
			u = s.Lumped().Loss(s.offset) / gain
		}
		values = append(values, min(max(u, s.zoning.lower[i]), s.zoning.upper[i]))
	}
	return values
}
