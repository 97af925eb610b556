package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

const (
	maxLeads = 1024     // followed up for one function
	outlook  = 1.0 / 24 // how far round a lead to look, as a share of the domain
	axes     = len(compass) / 2
)

// A peak is a function, turned so that a lead points upwards, round a centre.
type peak struct {
	value  func(geometry.Point) float64 // NaN outside the domain
	domain *geometry.Domain
	centre geometry.Point
	limit  float64
}

// measure follows up a survey's leads, and returns those that are narrow features of f.
func (r region) measure(f Func, s survey) []feature {
	slices.SortStableFunc(s.leads, func(a, b lead) int { return cmp.Compare(b.bump, a.bump) })
	var found []feature
	for _, l := range s.leads[:min(len(s.leads), maxLeads)] {
		known := func(p geometry.Point) bool {
			return slices.ContainsFunc(found, func(g feature) bool { return g.Centre.Sub(p).Norm() <= g.Radius })
		}
		k := peak{domain: r.domain, centre: l.at, limit: outlook * r.domain.Bounds().Side(), value: func(p geometry.Point) float64 {
			if r.onBoundary { // extended along the normals, a peak on a wall is a ridge
				p = r.project(p)
			} else if !r.domain.Contains(p) {
				return math.NaN()
			}
			return l.sign * f.at(p)
		}}
		if k.climb(l.size / 4); known(k.centre) {
			continue
		}
		height := k.height(l.size)
		if height <= s.threshold() {
			continue
		}
		g, ok := k.shape(height)
		ripple := g.ridge && height < s.values.width()/4 // as interpolation leaves beside a step
		void := g.Radius < 10*r.domain.Allowance()       // as x1==0 is, having no area
		if ok && !ripple && !void {
			g.Centre, g.ridge = r.project(g.Centre), g.ridge && !r.onBoundary
			found = append(found, g)
		}
	}
	return r.distinct(found)
}

// climb moves the centre uphill by compass search, but not far.
func (k *peak) climb(step float64) {
	top, start, finest := k.value(k.centre), k.centre, step/200
	for moves := 0; step > finest && moves < 32; moves++ {
		from := k.centre
		for i := 0; i < len(compass); i += 2 {
			p := from.Add(compass[i].Scale(step))
			if v := k.value(p); v > top && p.Sub(start).Norm() < k.limit {
				k.centre, top = p, v
			}
		}
		if k.centre == from {
			step /= 3
		}
	}
}

// height returns the largest drop from the centre that occurs on both sides of
// some axis and levels off within the limit, as that of a smooth summit does not.
func (k *peak) height(size float64) float64 {
	top, height := k.value(k.centre), 0.0
	for i, direction := range compass[:axes] {
		outer := math.NaN()
		for radius := k.limit; radius >= min(size, k.limit/8); radius /= 2 {
			a, b := top-k.value(k.centre.Add(direction.Scale(radius))), top-k.value(k.centre.Add(compass[i+axes].Scale(radius)))
			drop := min(a, b)
			if math.IsNaN(drop) { // at a wall, the side in the domain speaks for both
				drop = slices.MaxFunc([]float64{a, b}, cmp.Compare)
			}
			if outer > height && drop >= 0.75*outer {
				height = outer
			}
			outer = drop
		}
	}
	return height
}
