package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	bins       = 16   // along each side of the domain's box
	mostClimbs = 6    // from the highest bins that no neighbour tops,
	contenders = 0.05 // if they come within this share of the function's range
)

// A maximiser finds the maximum of a function on the closed domain: it keeps the highest sample in each bin of a grid, and climbs from those.
type maximiser struct {
	in     *problem.Instance
	origin geometry.Point
	width  float64 // of a bin
	best   [bins * bins]candidate
	lowest float64
}

type candidate struct {
	at     geometry.Point
	height float64
}

func newMaximiser(in *problem.Instance) *maximiser {
	box := in.Domain.Bounds()
	s := &maximiser{in: in, origin: box.Min, width: box.Side() / bins, lowest: math.Inf(1)}
	for k := range s.best {
		s.best[k].height = math.Inf(-1)
	}
	return s
}

func (s *maximiser) offer(x geometry.Point, height float64) {
	bin := func(offset float64) int { return min(max(int(offset/s.width), 0), bins-1) }
	if best := &s.best[bins*bin(x.X1-s.origin.X1)+bin(x.X2-s.origin.X2)]; height > best.height {
		*best = candidate{x, height}
	}
	if height < s.lowest && !math.IsInf(height, 0) {
		s.lowest = height
	}
}

// top is the highest sample.
func (s *maximiser) top() candidate {
	return slices.MaxFunc(s.best[:], func(a, b candidate) int { return cmp.Compare(a.height, b.height) })
}

// climb returns the maximum and its place. It is −∞ if no sample was higher.
func (s *maximiser) climb(height func(geometry.Point) float64) candidate {
	samples := slices.DeleteFunc(slices.Clone(s.best[:]), func(t candidate) bool { return math.IsInf(t.height, -1) })
	slices.SortStableFunc(samples, func(a, b candidate) int { return cmp.Compare(b.height, a.height) })
	top, climbs := candidate{s.in.Domain.Incentre(), math.Inf(-1)}, 0
	for k, start := range samples {
		if climbs == mostClimbs || samples[0].height-start.height > contenders*(samples[0].height-s.lowest) {
			break
		}
		if !slices.ContainsFunc(samples[:k], func(t candidate) bool { return t.at.Sub(start.at).Norm() < 1.5*s.width }) {
			if reached := s.ascend(candidate{start.at, height(start.at)}, height); reached.height > top.height {
				top = reached
			}
			climbs++
		}
	}
	return top
}

// ascend is a pattern search. It also tries each step on the walls and the data's jumps nearby, along which a ridge may rise.
func (s *maximiser) ascend(best candidate, height func(geometry.Point) float64) candidate {
	const directions, shortest, mostRounds = 5, 1e-5, 100
	d := s.in.Domain
	try := func(x geometry.Point) {
		x = d.Project(x)
		if h := height(x); h > best.height {
			best = candidate{x, h}
		}
	}
	for round, step := 0, s.width/2; step > shortest*s.width && round < mostRounds; round++ {
		from := best
		_, depth := d.NearestWall(from.at)
		ridges := slices.DeleteFunc(slices.Clone(s.in.Interfaces), func(c problem.Interface) bool {
			on, _ := towards(c.Level, from.at, d.Allowance())
			return !(on.Sub(from.at).Norm() < step)
		})
		for k := range directions {
			x := from.at.Add(geometry.Heading(2*math.Pi*float64(k)/directions + float64(round)).Scale(step))
			if try(x); depth < step {
				try(d.Nearest(x))
			}
			for _, c := range ridges {
				on, across := x, geometry.Point{}
				for range 3 {
					on, across = towards(c.Level, on, d.Allowance())
				}
				if on.Sub(x).Norm() < 2*step {
					try(on.Add(across.Scale(d.Allowance())))
					try(on.Sub(across.Scale(d.Allowance())))
				}
			}
		}
		if best.at.Sub(from.at).Norm() < step/2 {
			step /= 3
		}
	}
	return best
}

// towards is a Newton step from x to the level's zero set, and the unit normal of that. They are NaN where the level is flat.
func towards(level problem.Func, x geometry.Point, hair float64) (on, across geometry.Point) {
	h, v := 100*hair, level(x.X1, x.X2)
	slope := geometry.Point{X1: level(x.X1+h, x.X2) - v, X2: level(x.X1, x.X2+h) - v}.Scale(1 / h)
	across = slope.Scale(1 / slope.Norm())
	return x.Sub(across.Scale(v / slope.Norm())), across
}
