package train

import (
	"fmt"
	"math"
	"math/rand/v2"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Each use of randomness has its own stream, so that none depends on how much another drew.
const (
	weightStream = iota
	pointStream
	heldOutStream
	boundStream
	estimateStream
)

func random(seed uint64, stream, round int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(stream)<<32|uint64(round)))
}

// A group is a set of points over which each of a part's residuals makes one loss term.
type group struct {
	part   int
	points graph.Points // their weights sum to 1
	terms  []string
}

// gammaSamples are n values evenly spaced in log γ, ends included.
func gammaSamples(p *problem.Problem, n int) []float64 {
	gammas, unit := make([]float64, n), make([]float64, p.NumVarying())
	for j := range gammas {
		unit[0] = 0.5
		if n > 1 {
			unit[0] = float64(j) / float64(n-1)
		}
		gammas[j] = p.CaseAt(unit).Gamma
	}
	return gammas
}

// collocate draws n interior points, and the boundary points, for each value of γ that has terms of its own.
func collocate(p *problem.Problem, plan plan, parts []part, n int, residuals guide, rng *rand.Rand, hard ...problem.Case) (groups []group) {
	all := allCases(p)
	all.hard = hard
	for i, part := range parts {
		var at []geometry.Point
		switch {
		case part.boundary:
			at = onBoundary(p.Domain, plan.BoundaryPoints, rng)
		case plan.System != config.Balanced || plan.Without.Layers:
			at = recipe.Uniform(p.Domain, n, rng)
		}
		draw := func(cases caseBox) graph.Points {
			if at == nil {
				points := graded(cases, n, residuals, rng)
				recipe.Crowd(p, points, rng)
				return points
			}
			var points graph.Points
			for _, x := range at {
				points.Append(x, cases.draw(rng), 1/float64(len(at)))
			}
			return points
		}
		if plan.GammaSamples == 0 {
			groups = append(groups, group{i, draw(all), part.names})
		}
		for _, gamma := range gammaSamples(p, plan.GammaSamples) {
			g := group{part: i, points: draw(all.at(gamma))}
			for _, name := range part.names {
				g.terms = append(g.terms, fmt.Sprintf("%s γ=%.4g", name, gamma))
			}
			groups = append(groups, g)
		}
	}
	return groups
}

// onBoundary draws n independent points, uniformly by length.
func onBoundary(d *geometry.Domain, n int, rng *rand.Rand) []geometry.Point {
	walls, perimeter := d.Walls(), d.Perimeter()
	at := make([]geometry.Point, n)
	for i := range at {
		s, w := rng.Float64()*perimeter, 0
		for ; w < len(walls)-1 && s > walls[w].Length(); w++ {
			s -= walls[w].Length()
		}
		at[i] = walls[w].At(math.Min(s/walls[w].Length(), 1))
	}
	return at
}

// groups are this round's points.
func (r *run) groups(stream int) []group {
	return collocate(r.Problem, r.plan, r.parts, r.state.Points, r.guide(), random(r.plan.Seed, stream, r.state.Round.Draw), r.Hard...)
}

// guide is the squared residuals when this round began. The first round has none.
func (r *run) guide() guide {
	theta := r.state.Round.Start
	if theta == nil {
		return nil
	}
	return func(at graph.Points) []float64 {
		sizes := make([]float64, at.Len())
		for _, residual := range r.parts[0].program.Evaluate(r.Pool, at, r.state.Hidden, theta) {
			for i, v := range residual {
				sizes[i] += v * v / at.Weight[i]
			}
		}
		return sizes
	}
}
