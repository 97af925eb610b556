package mesh

import (
	"cmp"
	"math"
	"slices"
)

// Refine bisects each triangle t times[t] times, and its neighbours as far as
// conformity needs. Newest-vertex bisection keeps the angles bounded.
func (m *Mesh) Refine(times []int) *Mesh {
	for most := slices.Max(times); most > 0; most = slices.Max(times) {
		m, times = m.bisect(times, (most-1)&^1) // what can wait does, which keeps the meshes between small
	}
	return m
}

// RefineTo bisects until no triangle's diameter exceeds what size allows it, or until there are
// at least limit triangles. As that comes near it takes the most oversized first, so as to end close to it.
func (m *Mesh) RefineTo(size func(centre point, diameter float64) float64, limit int) *Mesh {
	const tie, slack = 1 + 1e-6, 2048
	for len(m.Triangles) < limit {
		oversized, excess := make([]int32, 0, len(m.Triangles)), make([]float32, len(m.Triangles))
		var shape Shape
		for t := range excess {
			shape.loadChords(m, t)
			diameter := shape.Diameter()
			if allowed := size(shape.Centre(), diameter); diameter > tie*allowed {
				oversized, excess[t] = append(oversized, int32(t)), float32(diameter/allowed)
			}
		}
		if len(oversized) == 0 {
			break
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
	const finest = 1e-13
	var shape Shape
	shape.loadChords(m, t)
	return shape.Diameter() > finest*shape.origin.Norm()
}

// RefineToAbout bisects the largest triangles until there are about that many. It is far quicker than RefineTo.
func (m *Mesh) RefineToAbout(count int) *Mesh {
	const step = 0.25
	levels, times := make([]float64, len(m.Triangles)), make([]int, len(m.Triangles))
	for t := range levels {
		shape := m.chords(t)
		levels[t] = 2 * math.Log2(shape.Diameter()) // which a bisection lowers by about 1
	}
	for level, total := slices.Max(levels)-step/2, len(levels); total < count; level -= step {
		total = 0
		for t := range times {
			times[t] = max(0, int(math.Ceil(levels[t]-level)))
			total += 1 << times[t]
		}
	}
	return m.Refine(times)
}

// edgesToSplit marks the sides that each triangle's one or two bisections beyond the later ones halve, and side 0 of each that has another side marked.
func (m *Mesh) edgesToSplit(times []int, later int) []bool {
	split := make([]bool, len(m.Boundary))
	for t, n := range times {
		if n -= later; n > 0 && m.divisible(t) {
			for _, edge := range m.Sides[t][:min(2*n-1, 3)] {
				split[edge] = true
			}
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
func (m *Mesh) bisect(times []int, later int) (*Mesh, []int) {
	split := m.edgesToSplit(times, later)
	added := 0 // vertices, each of which brings at most two triangles
	for _, halved := range split {
		if halved {
			added++
		}
	}
	vertices, midpoints := slices.Grow(slices.Clip(m.Vertices), added), make([]int32, len(split))
	midpoint := func(t, side int) int32 {
		edge := m.Sides[t][side]
		if midpoints[edge] == 0 {
			midpoints[edge], vertices = int32(len(vertices)), append(vertices, m.midpoint(t, side))
		}
		return midpoints[edge]
	}
	halves := func(t [3]int32, middle int32) [2][3]int32 {
		return [2][3]int32{{middle, t[0], t[1]}, {middle, t[2], t[0]}}
	}
	triangles, left := make([][3]int32, 0, len(times)+2*added), make([]int, 0, len(times)+2*added)
	var parts []*part
	add := func(t [3]int32, p *part, times int) {
		if triangles, left = append(triangles, t), append(left, times); m.parts != nil {
			parts = append(parts, p)
		}
	}
	for t, triangle := range m.Triangles {
		if !split[m.Sides[t][0]] {
			add(triangle, m.partOf(t), min(times[t], later))
			continue
		}
		for i, half := range halves(triangle, midpoint(t, 0)) {
			side, p := 2-i, m.partOf(t).halves()[i]
			if !split[m.Sides[t][side]] {
				add(half, p, times[t]-1)
				continue
			}
			for k, quarter := range halves(half, midpoint(t, side)) {
				add(quarter, p.halves()[k], times[t]-2)
			}
		}
	}
	finer := connect(vertices, triangles, m.arcsAfter(midpoints))
	finer.parts, finer.cores = parts, m.cores
	return finer, left
}

// midpoint halves a triangle's side.
func (m *Mesh) midpoint(t, side int) point {
	from, to := m.ends(t, side)
	if c, ok := m.circleOf(t, side); ok {
		return c.midpoint(m.Vertices[from], m.Vertices[to])
	}
	if p := m.partOf(t); p != nil {
		return p.whole.At(p.corners[(side+1)%3].Add(p.corners[(side+2)%3]).Scale(0.5))
	}
	return m.Vertices[from].Add(m.Vertices[to]).Scale(0.5)
}

// arcsAfter returns the arcs, once the edges are split at their midpoints that are not 0.
func (m *Mesh) arcsAfter(midpoints []int32) map[edge]*circle {
	arcs := map[edge]*circle{}
	for t := 0; m.circles != nil && t < len(m.Sides); t++ {
		for side, e := range &m.Sides[t] {
			if m.circles[e] == nil {
				continue
			}
			if from, to := m.ends(t, side); midpoints[e] == 0 {
				arcs[edge{from, to}] = m.circles[e]
			} else {
				arcs[edge{from, midpoints[e]}], arcs[edge{midpoints[e], to}] = m.circles[e], m.circles[e]
			}
		}
	}
	return arcs
}
