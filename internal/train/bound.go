package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
	"pinnoc/losses"
)

const boundPoints = 16384

// Bound is an upper bound, found without a mesh, on the model's error in the
// norm (‖y‖² + γ‖u‖²)^½, relative to its own size in that norm, with y less the
// mean of g. Its integrals are taken on points that training never saw. There is
// no such theorem, and ok is false, with a reaction or with inexact boundary values.
func Bound(pool *parallel.Pool, p *problem.Problem, system config.System, m graph.Model, c problem.Case) (bound float64, ok bool, err error) {
	if !p.Linear() || system == config.Full {
		return 0, false, nil
	}
	d, in := graph.For(p), p.At(c)
	excess, size := losses.ErrorBound(d, m.Ansatz.Declare(d.Graph), p.Domain.EigenvalueBound(), in.BoundaryMean())
	program, err := graph.Compile(excess, size)
	if err != nil {
		return 0, false, err
	}
	at := graded(caseBox{problem: p, only: &c}, boundPoints, func(at graph.Points) []float64 {
		density := program.Evaluate(pool, at, m.Hidden, m.Theta)[0]
		for i, v := range density {
			density[i] = math.Sqrt(v)
		}
		return density
	}, random(0, boundStream, 0))
	values := program.Evaluate(pool, at, m.Hidden, m.Theta)
	bound = math.Sqrt(floats.Dot(values[0], at.Weight) / floats.Dot(values[1], at.Weight))
	return bound, !notFinite(bound), nil
}
