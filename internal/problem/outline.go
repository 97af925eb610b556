package problem

import (
	"math"

	"pinnoc/internal/problem/geometry"
)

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
			shift, longest = shift.Add(direction.Scale(edges[i].reach/float64(axes))), max(longest, edges[i].reach)
		}
		if pass == 2 || longest > k.limit || !(k.value(k.centre.Add(shift)) > half) {
			break
		}
		k.centre = k.centre.Add(shift)
	}
	width, smooth := math.Inf(1), false
	for i, a := range edges[:axes] {
		if b := edges[i+axes]; a.reach+b.reach < width && !a.wall && !b.wall {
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
