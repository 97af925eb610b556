package recipe

import (
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A sampledCase is one case of the problem and some points spread over the domain.
type sampledCase struct {
	problem.Case
	*problem.Instance
	at      []geometry.Point
	weight  float64 // in a mean over the cases
	forcing func(x1, x2, y float64) float64
}

func sampled(c problem.Case, in *problem.Instance, at []geometry.Point, weight float64) sampledCase {
	return sampledCase{c, in, at, weight, in.Forcing()}
}

// sampleCases depends on no seed, so neither does the model's form. The first is the middle case.
// The next form a Latin hypercube, and the last lie where data may live that vanish in all of those.
func sampleCases(p *problem.Problem, transitions []problem.Transition) []sampledCase {
	rng, n := rand.New(rand.NewPCG(0, 0)), 8*p.NumVarying()
	cells := make([][]int, p.NumVarying())
	for k := range cells {
		cells[k] = rand.New(rand.NewPCG(1, uint64(k))).Perm(n)
	}
	cases := make([]sampledCase, 1+n)
	for i := range cases {
		c := p.Middle()
		if i > 0 {
			unit := make([]float64, p.NumVarying())
			for k := range unit {
				unit[k] = (float64(cells[k][i-1]) + rng.Float64()) / float64(n)
			}
			c = p.CaseAt(unit)
		}
		cases[i] = sampled(c, p.At(c), Uniform(p.Domain, 1024/min(len(cases), 4), rng), 1)
	}
	if p.Evolves() { // which knows the borders and spots of all times
		cases[0].Instance = p.Whole().At(p.Whole().Middle())
		cases = append(cases, pulses(p, cases, rng)...)
	}
	for _, t := range transitions[:min(len(transitions), 2)] {
		axis := slices.Index(p.Varying(), t.Input)
		for _, shift := range [...]float64{-1, 0, 1} {
			c := p.Whole().Shifted(t.Cases[2], axis, shift)
			if p.Evolves() {
				c = c.At(p.Duration / 2)
			}
			cases = append(cases, sampled(c, p.At(c), Uniform(p.Domain, 256, rng), 1))
		}
	}
	return cases
}

// pulses are a few cases between knots that have none of the others between them, each weighted by its short time.
func pulses(p *problem.Problem, others []sampledCase, rng *rand.Rand) (cases []sampledCase) {
	const most = 12
	knots := others[0].Evolution.Knots()
	for k, stride := 1, 1+len(knots)/most|1; k < len(knots); k += stride { // an odd one, for data that switch on and off
		from, to := knots[k-1], knots[k]
		if !slices.ContainsFunc(others, func(c sampledCase) bool { _, t := c.Split(); return from < t && t < to }) {
			c := p.Whole().Middle().At((from + to) / 2)
			cases = append(cases, sampled(c, p.At(c), Uniform(p.Domain, 256, rng), min(1, float64(len(others)*stride)*(to-from)/p.Duration)))
		}
	}
	return cases
}

// fixedSpots are the narrow features of the data that stay in place over a family.
func fixedSpots(p *problem.Problem) (fixed []problem.Spot) {
	const mostSpots = 8
	elsewhere := p.At(p.CaseAt(make([]float64, p.NumVarying()))).Spots()
	for _, s := range p.At(p.Middle()).Spots() {
		for _, other := range elsewhere {
			if len(fixed) < mostSpots && s.Centre.Sub(other.Centre).Norm() < s.Radius {
				fixed = append(fixed, s)
				break
			}
		}
	}
	return fixed
}
