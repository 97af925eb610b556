package recipe

import (
	"math"
	"math/rand/v2"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

// Balanced is that of a new recipe.
func Balanced(pool *parallel.Pool, d model.Data, without Cures) graph.Solution {
	return For(d.Problem).Balanced(pool, d, without)
}

// Units are those of a new recipe.
func Units(d model.Data) []*graph.Expr { return For(d.Problem).Units(d) }

// Crowd is that of a new recipe.
func Crowd(p *problem.Problem, at graph.Points, rng *rand.Rand) {
	if candidates(p) != nil {
		For(p).Crowd(at, rng)
	}
}

// LayerWidth is the side of the squares that Detail counts.
func LayerWidth(in *problem.Instance) float64 { return math.Sqrt(in.Domain.Area() / detail(in)) }
