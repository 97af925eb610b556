package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

const (
	maxLeads  = 1024     // followed up for one function
	outlook   = 1.0 / 24 // how far round a lead to look, as a share of the domain
	diameters = len(compass) / 2
)

// A peak is a function, turned so that a lead points upwards, round a centre.
type peak struct {
	value  func(geometry.Point) float64 // NaN outside the domain
	domain *geometry.Domain
	centre geometry.Point
	limit  float64
}

// measure follows up a survey's leads, and returns those that are narrow features of f.
func (r scope) measure(f Func, s survey) []feature {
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
	for i, direction := range compass[:diameters] {
		outer := math.NaN()
		for radius := k.limit; radius >= min(size, k.limit/8); radius /= 2 {
			a, b := top-k.value(k.centre.Add(direction.Scale(radius))), top-k.value(k.centre.Add(compass[i+diameters].Scale(radius)))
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

// An edge is where a ray from the centre falls to half the height.
type edge struct {
	reach      float64 // +Inf if it does not within the limit
	wall, jump bool    // it left the domain first; it fell all at once
}

func (k *peak) edge(direction geometry.Point, half, height float64) edge {
	at := func(reach float64) float64 { return k.value(k.centre.Add(direction.Scale(reach))) }
	near, far := 0.0, k.limit/(1<<24)
	for ; at(far) > half; near, far = far, 2*far {
		if far >= k.limit {
			return edge{reach: math.Inf(1)}
		}
	}
	for range 10 {
		if middle := (near + far) / 2; at(middle) > half {
			near = middle
		} else {
			far = middle
		}
	}
	return edge{far, math.IsNaN(at(far)), at(near)-at(far) > height/4}
}

// shape traces the outline at half the height, and returns a spot if that
// closes, a ridge if it is narrow with a smooth side, and otherwise false.
func (k *peak) shape(height float64) (feature, bool) {
	half := k.value(k.centre) - height/2
	var edges [len(compass)]edge
	longest := 0.0
	for pass := range 3 { // each pass moves the centre towards that of the outline
		var shift geometry.Point
		longest = 0
		for i, direction := range compass {
			edges[i] = k.edge(direction, half, height)
			shift, longest = shift.Add(direction.Scale(edges[i].reach/float64(diameters))), max(longest, edges[i].reach)
		}
		if pass == 2 || longest > k.limit || !(k.value(k.centre.Add(shift)) > half) {
			break
		}
		k.centre = k.centre.Add(shift)
	}
	width, smooth := math.Inf(1), false
	for i, a := range edges[:diameters] {
		if b := edges[i+diameters]; a.reach+b.reach < width && !a.wall && !b.wall {
			width, smooth = a.reach+b.reach, !a.jump || !b.jump
		}
	}
	for _, ring := range []float64{1.25, 2, 3} {
		if longest <= min(k.limit, 16*width) && k.below(half, ring*longest, min(width, longest)/2) {
			return feature{Spot{k.centre, longest}, height, false}, true
		}
	}
	return feature{Spot{k.centre, width / 2}, height, true}, smooth
}

// below reports whether the function stays below a level all round a circle.
// Where that meets a wall it looks at the wall too, for a thin layer along it.
func (k *peak) below(level, radius, spacing float64) bool {
	last := k.centre.Add(geometry.Point{X1: radius})
	for angle := 0.0; angle < 2*math.Pi+spacing/radius; angle += spacing / radius {
		p := k.centre.Add(geometry.Heading(angle).Scale(radius))
		if k.value(p) > level || k.domain.Contains(p) != k.domain.Contains(last) && k.value(k.domain.Nearest(p)) > level {
			return false
		}
		last = p
	}
	return true
}
