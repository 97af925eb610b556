package train

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Each use of randomness has its own stream, so that none depends on how much another drew.
const (
	weightStream = iota
	pointStream
	heldOutStream
	balanceStream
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
	run    int // if not 0, each residual is a sum over so many blocks of points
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

// A sampler begins a round of about n points on a measure. It returns what draws them for a box of cases, once for each
// value of γ that has terms of its own.
type sampler func(n int, residuals guide, rng *rand.Rand) func(caseBox) graph.Points

// gradedCells are densest where the solution varies fastest, and where the residuals are largest.
func gradedCells(rec *recipe.Recipe) sampler {
	return func(n int, residuals guide, rng *rand.Rand) func(caseBox) graph.Points {
		return func(cases caseBox) graph.Points {
			points := graded(cases, nil, n, residuals, rng)
			rec.Crowd(points, rng)
			return points
		}
	}
}

// atTime takes a share of a sampler's points, all at one time.
func atTime(t float64, cells sampler) sampler {
	return func(n int, residuals guide, rng *rand.Rand) func(caseBox) graph.Points {
		draw := cells(1+n/cellPointsPerCurvePoint, residuals, rng)
		return func(cases caseBox) graph.Points { return draw(cases.when(t)) }
	}
}

func uniformCells(d *geometry.Domain) sampler {
	return func(n int, _ guide, rng *rand.Rand) func(caseBox) graph.Points {
		return samePlaces(recipe.Uniform(d, n, rng), rng)
	}
}

// samePlaces gives every box of cases the same places, with equal weights.
func samePlaces(at []geometry.Point, rng *rand.Rand) func(caseBox) graph.Points {
	return func(cases caseBox) (points graph.Points) {
		for _, x := range at {
			points.Append(x, cases.draw(rng), 1/float64(len(at)))
		}
		return points
	}
}

// collocate draws the points of the state's round.
func (s *system) collocate(state *State, stream int) (groups []group) {
	rng := random(s.plan.Seed, stream, state.Round.Draw)
	for i, part := range s.parts {
		run := 0
		if part.measure == problem.Zones {
			run = tilesOfZone(s.cases.problem, state.Points)
		}
		draw := part.sample(state.Points, part.guide(s.pool, state.Hidden, state.Round.Start, run), rng)
		if s.plan.GammaSamples == 0 {
			groups = append(groups, group{i, draw(s.cases), part.names, run})
		}
		for _, gamma := range gammaSamples(s.cases.problem, s.plan.GammaSamples) {
			g := group{part: i, points: draw(s.cases.at(gamma)), run: run}
			for _, name := range part.names {
				g.terms = append(g.terms, fmt.Sprintf("%s γ=%.4g", name, gamma))
			}
			groups = append(groups, g)
		}
	}
	return groups
}

// guide is the part's squared residuals at θ, one for each point or each run of blocks. The first round has no θ, and so no guide.
func (p part) guide(pool *parallel.Pool, hidden []int, theta []float64, run int) guide {
	if theta == nil {
		return nil
	}
	return func(at graph.Points) []float64 {
		sizes := make([]float64, at.Len()/max(run*graph.Block, 1))
		for _, residual := range p.program.Evaluate(pool, at, hidden, theta) {
			for i := range sizes {
				if n := run * graph.Block; n > 0 {
					sizes[i] += math.Pow(floats.Sum(residual[i*n:][:n]), 2)
				} else {
					sizes[i] += residual[i] * residual[i] / at.Weight[i]
				}
			}
		}
		return sizes
	}
}
