package train

import (
	"math"
	"math/rand/v2"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A curve is a stretch of wall or a seam, with the materials to its left and right.
type curve struct {
	geometry.Arc
	left, right int
}

// curvesOf returns the stretches of each condition, and the seams.
func curvesOf(p *problem.Problem) (walls [][]curve, seams []curve) {
	walls = make([][]curve, len(p.Conditions))
	for _, s := range p.Stretches {
		walls[s.Condition] = append(walls[s.Condition], curve{p.Arc(s), s.Material, s.Material})
	}
	for _, s := range p.Seams {
		seams = append(seams, curve{s.Arc, s.Left, s.Right})
	}
	return walls, seams
}

func lengthOf(curves []curve) (length float64) {
	for _, c := range curves {
		length += c.Length()
	}
	return length
}

// add appends the point a fraction along the curve.
func (c *curve) add(points *graph.Points, fraction float64, in problem.Case, weight float64) {
	points.Append(c.At(fraction), model.OnCurve(in, c.Normal(fraction).Scale(-1), c.left, c.right), weight)
}

// uniformCurves draws independent points, uniformly by length, and gives every box of cases the same places.
func uniformCurves(curves []curve, count func(inCells int) int) sampler {
	length := lengthOf(curves)
	return func(n int, _ guide, rng *rand.Rand) func(caseBox) graph.Points {
		places := make([]float64, count(n))
		for i := range places {
			places[i] = rng.Float64() * length
		}
		return func(cases caseBox) (points graph.Points) {
			for _, s := range places {
				k := 0
				for ; k < len(curves)-1 && s > curves[k].Length(); k++ {
					s -= curves[k].Length()
				}
				curves[k].add(&points, math.Min(s/curves[k].Length(), 1), cases.draw(rng), 1/float64(len(places)))
			}
			return points
		}
	}
}

// gradedCurves are densest towards junctions and narrow features, and where the residuals are largest.
func gradedCurves(curves []curve, count func(inCells int) int) sampler {
	const leastOnEach = 6
	return func(n int, residuals guide, rng *rand.Rand) func(caseBox) graph.Points {
		return func(cases caseBox) graph.Points {
			return graded(cases, curves, max(count(n), leastOnEach*len(curves)), residuals, rng)
		}
	}
}
