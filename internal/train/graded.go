package train

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/problem/geometry"
)

const mostStrata = 16

// A guide gives the sum of a model's squared residuals at some points.
type guide func(graph.Points) []float64

// graded draws n points, one in each of n cells, and weights them by their
// cells' areas, which sum to 1. Cells are smaller where the solution varies faster
// and, given a guide, where the residuals are larger. In a family, each stratum
// of cases has its own cells, and each point its own case. Hard cases have strata besides, and so weigh more.
// The cells cover the curves if there are any, and else the domain. Over time they cover the duration too.
func graded(cases caseBox, curves []curve, n int, residuals guide, rng *rand.Rand) graph.Points {
	c := cover{domain: cases.problem.Domain, rng: rng}
	strata := cases.strata(min(mostStrata, n/128/max(1, len(curves)/8)))
	strata = append(strata, slices.Concat(cases.cornerStrata(len(strata), rng), cases.hardStrata(min(mostHardStrata, len(strata)/2)))...)
	for _, box := range strata {
		s := &stratum{box, cases.density(box.middle())}
		for i := range curves {
			c.add(cell{stratum: s, curve: &curves[i], centre: geometry.Point{X1: 0.5}, size: geometry.Point{X1: 1}, period: 1})
		}
		if curves == nil {
			c.start(s)
		}
	}
	if residuals != nil {
		for _, fraction := range [...]float64{0.4, 0.65} {
			c.refine(int(fraction * float64(n)))
			c.heat(residuals(c.points()))
		}
	}
	c.refine(n)
	return c.points()
}

// heat adds to each cell's density in proportion to its squared residual, as much again in all.
func (c *cover) heat(residuals []float64) {
	density, total := 0.0, 0.0
	for i, cell := range c.cells {
		density, total = density+cell.area*cell.crowding, total+cell.area*residuals[i]
	}
	if !(total > 0) || math.IsInf(total, 0) {
		return
	}
	for i := range c.cells {
		c.cells[i].heat = c.cells[i].heat/2 + residuals[i]*density/total
	}
	heap.Init(&c.cells)
}

// points are drawn anew each time: those that decided which cells to halve would be biased.
func (c *cover) points() (points graph.Points) {
	for _, cell := range c.cells {
		cases, weight := cell.cases, cell.area
		if cell.timed() {
			t, slope := cell.clock.Time(cell.begins + c.rng.Float64()*cell.period)
			cases, weight = cases.when(t), weight*slope
		}
		if cell.curve != nil {
			cell.curve.add(&points, cell.centre.X1+(c.rng.Float64()-0.5)*cell.size.X1, cases.draw(c.rng), weight)
			continue
		}
		if x, hits := c.throw(cell, 1); hits > 0 {
			cell.point = x
		}
		points.Append(cell.point, cases.draw(c.rng), weight)
	}
	floats.Scale(1/floats.Sum(points.Weight), points.Weight)
	return points
}

// A cover is a set of boxes that tile the domain, once for each stratum.
type cover struct {
	domain *geometry.Domain
	rng    *rand.Rand
	cells  cells
}

type stratum struct {
	cases caseBox
	density
}

// timed reports whether the cells divide the duration too.
func (s *stratum) timed() bool { return s.clock != nil && s.cases.moment == nil }

// A cell is a box that overlaps the domain, with a random point and the area of the overlap.
// On a curve, its first coordinate is the fraction along that, and its area a length.
type cell struct {
	*stratum
	curve               *curve
	centre, size, point geometry.Point
	area                float64
	begins, period      float64 // by the clock; the area includes the period
	crowding, heat      float64
}

func (c *cover) start(s *stratum) {
	box := c.domain.Bounds()
	for before := len(c.cells); len(c.cells) == before; {
		c.add(cell{stratum: s, centre: box.Centre(), size: box.Size(), period: 1})
	}
}

// refine halves the cell with the largest share of the density until there are n.
func (c *cover) refine(n int) {
	for len(c.cells) < n {
		whole := heap.Pop(&c.cells).(cell)
		for before := len(c.cells); len(c.cells) == before; {
			for _, half := range c.halves(whole) {
				c.add(half)
			}
		}
	}
}

// halves cuts a cell across its longest side.
func (c *cover) halves(whole cell) [2]cell {
	first, second, longest := whole, whole, max(whole.size.X1, whole.size.X2)
	if whole.curve != nil {
		longest *= whole.curve.Length()
	}
	if whole.timed() && whole.period*math.Sqrt(c.domain.Area()) > longest {
		first.period, second.period, second.begins = whole.period/2, whole.period/2, whole.begins+whole.period/2
		return [2]cell{first, second}
	}
	shift := geometry.Point{X1: whole.size.X1 / 4}
	if whole.size.X2 > whole.size.X1 {
		shift = geometry.Point{X2: whole.size.X2 / 4}
	}
	first.centre, second.centre = whole.centre.Sub(shift), whole.centre.Add(shift)
	first.size, second.size = whole.size.Sub(shift.Scale(2)), whole.size.Sub(shift.Scale(2))
	return [2]cell{first, second}
}

// add estimates the cell's area within the domain, and keeps the cell if there is any.
func (c *cover) add(box cell) {
	spread := math.Inf(1)
	if box.timed() {
		spread = box.clock.Spread(box.begins + box.period/2)
	} else if box.clock != nil {
		spread = 0
	}
	if box.curve != nil {
		box.area = box.size.X1 * box.curve.Length() * box.period
		box.crowding = math.Sqrt(box.inSpace(box.curve.At(box.centre.X1), box.area/box.period/2, spread)) * (1 + 1e-3*c.rng.Float64())
		box.area *= box.cases.weight
		heap.Push(&c.cells, box)
		return
	}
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
		box.area = area * float64(hits) / float64(tries) * box.period * box.cases.weight
		// The jitter breaks ties, which would refine one side first.
		box.crowding = box.inSpace(box.centre, max(box.size.X1, box.size.X2)/2, spread) * (1 + 1e-3*c.rng.Float64())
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

func (q cells) share(i int) float64 { return q[i].area * (q[i].crowding + q[i].heat) }

func (q cells) Len() int           { return len(q) }
func (q cells) Less(i, j int) bool { return q.share(i) > q.share(j) }
func (q cells) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cells) Push(c any)        { *q = append(*q, c.(cell)) }
func (q *cells) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
