package mesh

import (
	"cmp"
	"maps"
	"slices"
)

// Refine bisects each triangle t times[t] times, and its neighbours as far as
// conformity needs. Newest-vertex bisection keeps the angles bounded.
func (m *Mesh) Refine(times []int) *Mesh {
	for slices.Max(times) > 0 {
		m, times = m.bisect(times)
	}
	return m
}

// RefineTo bisects until no triangle's diameter exceeds what size allows it, or until there are
// at least limit triangles. As that comes near it takes the most oversized first, so as to end close to it.
func (m *Mesh) RefineTo(size func(centre point, diameter float64) float64, limit int) *Mesh {
	const tie, slack = 1 + 1e-6, 2048
	for len(m.Triangles) < limit {
		var oversized []int32
		excess := make([]float32, len(m.Triangles))
		for t := range excess {
			shape := m.chords(t)
			diameter := shape.Diameter()
			if allowed := size(shape.Centre(), diameter); diameter > tie*allowed {
				oversized, excess[t] = append(oversized, int32(t)), float32(diameter/allowed)
			}
		}
		// Each bisection may bring its neighbour's with it.
		if most := (limit-len(m.Triangles))/2 + slack; len(oversized) > most {
			slices.SortStableFunc(oversized, func(a, b int32) int { return cmp.Compare(excess[b], excess[a]) })
			oversized = oversized[:most]
		}
		times := make([]int, len(m.Triangles))
		for _, t := range oversized {
			times[t] = 1
		}
		finer := m.Refine(times)
		if len(finer.Triangles) == len(m.Triangles) {
			break
		}
		m = finer
	}
	return m
}

// divisible reports whether the coordinates have digits to spare for halves of t.
func (m *Mesh) divisible(t int) bool {
	const finest = 1e-11
	shape := m.chords(t)
	return shape.Diameter() > finest*shape.origin.Norm()
}

// edgesToSplit marks side 0 of the wanted triangles, and of each that has another side marked.
func (m *Mesh) edgesToSplit(times []int) []bool {
	split := make([]bool, len(m.Boundary))
	for t, n := range times {
		if n > 0 && m.divisible(t) {
			split[m.Sides[t][0]] = true
		}
	}
	for changed := true; changed; {
		changed = false
		for _, sides := range m.Sides {
			if !split[sides[0]] && (split[sides[1]] || split[sides[2]]) {
				split[sides[0]], changed = true, true
			}
		}
	}
	return split
}

// bisect does one round of Refine, and returns what is left to do. Children take
// their parent's place in the list, so neighbours stay close in memory.
func (m *Mesh) bisect(times []int) (*Mesh, []int) {
	split := m.edgesToSplit(times)
	vertices, circles := slices.Clone(m.Vertices), maps.Clone(m.circles)
	midpoints := make([]int32, len(split))
	midpoint := func(t, side int) int32 {
		edge := m.Sides[t][side]
		if midpoints[edge] == 0 {
			midpoints[edge] = int32(len(vertices))
			from, to := m.ends(t, side)
			p := vertices[from].Add(vertices[to]).Scale(0.5)
			if c, ok := m.circleOf(t, side); ok {
				p, circles[midpoints[edge]] = c.midpoint(vertices[from], vertices[to]), c
			}
			vertices = append(vertices, p)
		}
		return midpoints[edge]
	}
	halves := func(t [3]int32, middle int32) [2][3]int32 {
		return [2][3]int32{{middle, t[0], t[1]}, {middle, t[2], t[0]}}
	}
	triangles, left := make([][3]int32, 0, 2*len(times)), make([]int, 0, 2*len(times))
	for t, triangle := range m.Triangles {
		if !split[m.Sides[t][0]] {
			triangles, left = append(triangles, triangle), append(left, 0)
			continue
		}
		for i, half := range halves(triangle, midpoint(t, 0)) {
			if side := 2 - i; split[m.Sides[t][side]] {
				quarters := halves(half, midpoint(t, side))
				triangles, left = append(triangles, quarters[:]...), append(left, times[t]-2, times[t]-2)
			} else {
				triangles, left = append(triangles, half), append(left, times[t]-1)
			}
		}
	}
	return connect(vertices, triangles, circles), left
}
