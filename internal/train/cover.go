package train

import (
	"container/heap"
	"math/rand/v2"

	"pinnoc/internal/problem/geometry"
)

// A cover is a set of boxes that tile the domain, once for each stratum.
type cover struct {
	domain *geometry.Domain
	rng    *rand.Rand
	cells  cells
}

type stratum struct {
	cases     caseBox
	densityAt func(x geometry.Point, radius float64) float64
}

// A cell is a box that overlaps the domain, with a random point and the area of the overlap.
type cell struct {
	*stratum
	centre, size, point geometry.Point
	area                float64
	density, heat       float64
}

func (c *cover) start(s *stratum) {
	box := c.domain.Bounds()
	for before := len(c.cells); len(c.cells) == before; {
		c.add(cell{stratum: s, centre: box.Centre(), size: box.Size()})
	}
}

// refine halves the cell with the largest share of the density until there are n.
func (c *cover) refine(n int) {
	for len(c.cells) < n {
		whole := heap.Pop(&c.cells).(cell)
		shift := geometry.Point{X1: whole.size.X1 / 4}
		if whole.size.X2 > whole.size.X1 {
			shift = geometry.Point{X2: whole.size.X2 / 4}
		}
		for before := len(c.cells); len(c.cells) == before; {
			for _, centre := range [...]geometry.Point{whole.centre.Sub(shift), whole.centre.Add(shift)} {
				c.add(cell{stratum: whole.stratum, centre: centre, size: whole.size.Sub(shift.Scale(2)), heat: whole.heat})
			}
		}
	}
}

// add estimates the cell's area within the domain, and keeps the cell if there is any.
func (c *cover) add(box cell) {
	depth, reach, area := c.domain.Distance(box.centre), box.size.Norm()/2, box.size.X1*box.size.X2
	if depth < -reach {
		return
	}
	tries, hits := 1, 0
	if depth < reach {
		// Large cells get more tries, lest a thin arm of the domain be lost with them.
		tries = 8 + int(min(4096*area/c.domain.Area(), 1<<16))
	}
	if box.point, hits = c.throw(box, tries); hits > 0 {
		box.area = area * float64(hits) / float64(tries)
		// The jitter breaks ties, which would refine one side first.
		box.density = box.densityAt(box.centre, max(box.size.X1, box.size.X2)/2) * (1 + 1e-3*c.rng.Float64())
		heap.Push(&c.cells, box)
	}
}

// throw draws points of the cell, and returns how many fell in the domain, and one of those.
func (c *cover) throw(box cell, tries int) (inside geometry.Point, hits int) {
	for range tries {
		x := box.centre.Add(geometry.Point{X1: (c.rng.Float64() - 0.5) * box.size.X1, X2: (c.rng.Float64() - 0.5) * box.size.X2})
		if c.domain.Contains(x) {
			inside, hits = x, hits+1
		}
	}
	return inside, hits
}

// cells are a heap, with the largest share first.
type cells []cell

func (q cells) share(i int) float64 { return q[i].area * (q[i].density + q[i].heat) }

func (q cells) Len() int           { return len(q) }
func (q cells) Less(i, j int) bool { return q.share(i) > q.share(j) }
func (q cells) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cells) Push(c any)        { *q = append(*q, c.(cell)) }
func (q *cells) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
