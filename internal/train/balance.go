package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/graph"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
)

// A balancer shifts weight to the equations of the field that is less accurate. The residuals' units come from rough sizes of the
// solution, and can be ten times off. A round changes each field by about the error that it had, which tells so without any reference.
type balancer struct {
	probe   *graph.Probe
	inCells int       // the points of each case that lie in the cells; those on the controlled walls follow
	bases   []float64 // the base state of each case
	spread  bool      // whether the state's error is relative to its spread, and else to its distance from the base
	ofState []bool

	// The ratio of the state's weights to the adjoint's stays between these. Beyond them the other equation's residual spoils the field.
	lowest, highest float64
}

func (s *system) newBalancer() *balancer {
	const points, casesOfFamily = 1024, 4
	p, rng := s.cases.problem, random(s.plan.Seed, balanceStream, 0)
	b, cases := &balancer{spread: p.HasFlux() || p.Evolves(), ofState: s.ofState, highest: 16}, 1
	if p.Evolves() { // where the storage term loosens the coupling
		b.highest = 100
	}
	if b.lowest = 1 / b.highest; p.Zones != nil { // their errors come as much from the state equation
		b.lowest = 1
	}
	if p.Family() {
		cases = casesOfFamily
	}
	b.inCells = points / cases
	var at graph.Points
	for range cases {
		one := caseBox{problem: p, only: new(s.cases.caseAt(rng.Float64))}
		places := recipe.Uniform(p.Domain, b.inCells, rng)
		for _, arc := range p.Arcs(problem.Condition.Controlled) {
			for range graph.Block {
				places = append(places, arc.At(rng.Float64()))
			}
		}
		for _, x := range places {
			at.Append(x, one.draw(rng), 1)
		}
		b.bases = append(b.bases, p.At(*one.only).BaseState())
	}
	b.probe = graph.NewProbe(s.pool, at)
	return b
}

// lag is the state's relative change between two models, over the control's.
func (b *balancer) lag(earlier, later graph.Model) (float64, error) {
	from, err := b.probe.Fields(earlier)
	if err != nil {
		return 0, err
	}
	to, err := b.probe.Fields(later)
	if err != nil {
		return 0, err
	}
	var state, control float64
	for k, base := range b.bases {
		n := len(to.State) / len(b.bases)
		y, u := to.State[k*n:][:b.inCells], to.Control[k*n:][:n]
		change, shift := floats.SubTo(make([]float64, len(y)), y, from.State[k*n:][:len(y)]), 0.0
		if b.spread { // the level owes as much to the adjoint equation
			base, shift = stat.Mean(y, nil), stat.Mean(change, nil)
		}
		state = math.Hypot(state, math.Sqrt(stat.MomentAbout(2, change, shift, nil)/stat.MomentAbout(2, y, base, nil)))
		if size := floats.Norm(u, 2); size > 0 {
			control = math.Hypot(control, floats.Distance(u, from.Control[k*n:][:n], 2)/size)
		}
	}
	return state / control, nil
}

// rebalanced returns the terms' weights after a round in which the state has lagged by that factor. The loss keeps its value.
func (b *balancer) rebalanced(weights, losses []float64, lag float64) []float64 {
	const tolerated, boldest, power = 1.5, 6.0, 1.5
	if math.IsNaN(lag) || 1/tolerated < lag && lag < tolerated {
		return weights
	}
	now := weights[slices.Index(b.ofState, true)] / weights[slices.Index(b.ofState, false)]
	wanted := min(max(now*math.Pow(min(max(lag, 1/boldest), boldest), power), b.lowest), b.highest)
	next := slices.Clone(weights)
	for k := range next {
		if b.ofState[k] {
			next[k] *= wanted / now
		}
	}
	floats.Scale(floats.Dot(weights, losses)/floats.Dot(next, losses), next)
	return next
}
