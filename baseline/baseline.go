// Package baseline solves the optimal control problem by finite elements, and
// estimates its own error. It is the ground truth by which models are judged.
//
// It makes the problem's Lagrangian stationary among Lagrange elements for y and for
// q = p/√γ, which has the unit of y. The control is not discretised itself: it is
// what the control law gives for q, wherever it is needed.
package baseline

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"

	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

type (
	point = geometry.Point
	pair  = sparse.Pair
)

// solver is one call of Solve.
type solver struct {
	*problem.Instance
	*equations
	ctx     context.Context
	pool    *parallel.Pool
	options Options

	root      float64 // √γ
	offset    float64 // the mean of g, which is taken off y so that it costs no digits
	tolerance float64 // what meshes, quadrature and Newton's method must be good for
	breaks    []point // of g

	allData, termData *data   // all of them, and the bounds and coefficients
	sourceWeight      float64 // brings f to the unit of y_d
	quadratureShare   float64 // of the data's integrals, that quadrature may miss
	roughness         roughness
}

// Solve solves the instance. If the tolerance is out of reach it returns the best
// that it can afford, or had by the context's deadline, whose Estimate says so.
func Solve(ctx context.Context, in *problem.Instance, o Options) (*Solution, error) {
	if err := o.Check(in.Domain); err != nil {
		return nil, err
	}
	s := newSolver(ctx, in, o)
	defer s.pool.Close()
	solve := s.onGivenMesh
	if o.Cells == 0 {
		solve = s.onAdaptedMesh
	}
	r, err := solve()
	if err != nil {
		return nil, err
	}
	solution := s.report(r)
	if err := ctx.Err(); errors.Is(err, context.DeadlineExceeded) { // which may have cut the report's integrals short
		s.ctx = context.WithoutCancel(ctx)
		return s.report(r), nil
	} else if err != nil {
		return nil, err
	}
	return solution, nil
}

func newSolver(ctx context.Context, in *problem.Instance, o Options) *solver {
	const loosest, tightest = 1e-2, 1e-10
	s := &solver{
		Instance: in, ctx: ctx, options: o,
		pool:      parallel.NewPool(cmp.Or(o.Workers, runtime.GOMAXPROCS(0))),
		breaks:    in.BoundaryBreaks(),
		offset:    in.BaseState(),
		tolerance: min(loosest, max(tightest, cmp.Or(o.Tolerance, DefaultTolerance))),
	}
	s.setGamma(in.Gamma)
	s.sourceWeight = min(s.root, 1/s.slowestDecay())
	response, _ := s.pointResponse()
	s.quadratureShare = quadratureBudget / 2 * s.tolerance / max(1, response*math.Sqrt(s.Domain.Area()))
	s.allData = s.newData(problem.AsTarget, problem.AsSource, problem.AsBound, problem.AsCoefficient)
	s.termData = s.newData(problem.AsBound, problem.AsCoefficient)
	s.roughness = s.measureRoughness()
	return s
}

func (s *solver) bounded() bool { return s.Lower != nil || s.Upper != nil }
func (s *solver) linear() bool  { return !s.bounded() && !s.reactive }

// varies reports whether the Jacobian has coefficients that are not constant.
func (s *solver) varies() bool { return !s.linear() || s.variable.positions != nil }

// control returns √γ u at p.
func (s *solver) control(p point, q float64) float64 { return s.root * s.Control(p.X1, p.X2, s.root*q) }
