package train

import (
	"container/heap"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/geometry"
	"pinnoc/internal/problem"
	"pinnoc/internal/recipe"
)

// graded draws n points, one in each of n cells that are smaller where the
// solution varies faster, and weights them by their cells' areas. In a family,
// each stratum of cases has its own cells, and each point its own case.
func graded(cases caseBox, n int, rng *rand.Rand) (points graph.Points) {
	strata := cases.strata(min(16, n/128))
	for i, stratum := range strata {
		in := cases.problem.At(stratum.middle())
		for _, c := range cover(in, (n+i)/len(strata), rng) {
			points.Append(c.point, stratum.draw(rng), c.area)
		}
	}
	floats.Scale(1/floats.Sum(points.Weight), points.Weight)
	return points
}

// A cell is a box that overlaps the domain, and a random point of the overlap.
type cell struct {
	centre, size, point geometry.Point
	area, share         float64
}

// cover halves the cell with the largest share of the density until there are n.
func cover(in *problem.Instance, n int, rng *rand.Rand) []cell {
	d, density := in.Domain, recipe.Density(in)
	var queue cells
	add := func(centre, size geometry.Point) {
		c := cell{centre: centre, size: size}
		if c.sample(d, rng) {
			// The jitter breaks ties, which would refine one side first.
			c.share = c.area * density(centre, math.Max(size.X1, size.X2)/2) * (1 + 1e-3*rng.Float64())
			heap.Push(&queue, c)
		}
	}
	for len(queue) == 0 {
		add(d.Bounds().Centre(), d.Bounds().Size())
	}
	for len(queue) < n {
		c := heap.Pop(&queue).(cell)
		shift := geometry.Point{X1: c.size.X1 / 4}
		if c.size.X2 > c.size.X1 {
			shift = geometry.Point{X2: c.size.X2 / 4}
		}
		add(c.centre.Sub(shift), c.size.Sub(shift.Scale(2)))
		add(c.centre.Add(shift), c.size.Sub(shift.Scale(2)))
		if len(queue) == 0 {
			heap.Push(&queue, c)
		}
	}
	return queue
}

// sample finds the cell's point, and estimates its area within the domain. It reports whether there is any.
func (c *cell) sample(d *geometry.Domain, rng *rand.Rand) bool {
	depth, tries, hits := d.Distance(c.centre), 1, 0
	if depth < -c.size.Norm()/2 {
		return false
	}
	if depth < c.size.Norm()/2 {
		// Large cells get more tries, lest a thin arm of the domain be lost with them.
		tries = 8 + int(min(4096*c.size.X1*c.size.X2/d.Area(), 1<<16))
	}
	for range tries {
		x := c.centre.Add(geometry.Point{X1: (rng.Float64() - 0.5) * c.size.X1, X2: (rng.Float64() - 0.5) * c.size.X2})
		if tries == 1 || d.Contains(x) {
			c.point = x
			hits++
		}
	}
	c.area = c.size.X1 * c.size.X2 * float64(hits) / float64(tries)
	return hits > 0
}

type cells []cell

func (q cells) Len() int           { return len(q) }
func (q cells) Less(i, j int) bool { return q[i].share > q[j].share }
func (q cells) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cells) Push(c any)        { *q = append(*q, c.(cell)) }
func (q *cells) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
