package train

import (
	"container/heap"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/model/recipe"
)

const mostStrata = 16

// A guide gives the sum of a model's squared residuals at some points.
type guide func(graph.Points) []float64

// graded draws n points, one in each of n cells, and weights them by their
// cells' areas, which sum to 1. Cells are smaller where the solution varies faster
// and, given a guide, where the residuals are larger. In a family, each stratum
// of cases has its own cells, and each point its own case. Hard cases have strata besides, and so weigh more.
func graded(cases caseBox, n int, residuals guide, rng *rand.Rand) graph.Points {
	c := cover{domain: cases.problem.Domain, rng: rng}
	strata := cases.strata(min(mostStrata, n/128))
	for _, box := range append(strata, cases.hardStrata(min(mostHardStrata, len(strata)/2))...) {
		c.start(&stratum{box, recipe.Density(box.problem.At(box.middle()))})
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
		density, total = density+cell.area*cell.density, total+cell.area*residuals[i]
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
		if x, hits := c.throw(cell, 1); hits > 0 {
			cell.point = x
		}
		points.Append(cell.point, cell.cases.draw(c.rng), cell.area)
	}
	floats.Scale(1/floats.Sum(points.Weight), points.Weight)
	return points
}
