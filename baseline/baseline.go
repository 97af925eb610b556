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
	"slices"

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
	scales
	ctx     context.Context
	pool    *parallel.Pool
	options Options

	cells *equations
	walls []*equations // of each condition; nil for a fixed one

	zoning     *zoning
	controlled []int // stretches

	overTime

	root      float64 // √γ, for the γ of the plain problem that has the same scales
	offset    float64 // the base state, which is taken off y so that it costs no digits
	tolerance float64 // what meshes, quadrature and Newton's method must be good for
	generated *generatedMeshes
	breaks    []point // of g
	singular  []singularity
	poles     []pole
	heights   []pair  // for each sensor, the bend and height of its own pole
	cornered  []focus // sensors near two walls or seams, or very near one

	integrands        []problem.Integrand
	allData, termData *data   // all of them, and those that the Jacobian has
	sourceWeight      float64 // brings f to the unit of y_d
	quadratureShare   float64 // of the data's integrals, that quadrature may miss
	guessing          bool    // whether a rough answer will do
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
	r, err := s.warily(func(first *field) (result, error) {
		guess, err := s.approach(first)
		if err != nil {
			return result{}, err
		}
		return s.solveFrom(&adaptation{solver: s, order: o.Order, guess: guess})
	})
	if err != nil {
		return nil, err
	}
	return s.finish(r)
}

// solveFrom goes on with an adaptation, which only judges if the mesh is given.
func (s *solver) solveFrom(a *adaptation) (result, error) {
	if s.options.Cells == 0 {
		return a.onAdaptedMesh()
	}
	return s.onGivenMesh(a.guess)
}

func (s *solver) finish(r result) (*Solution, error) {
	solution := s.report(r)
	if err := s.ctx.Err(); errors.Is(err, context.DeadlineExceeded) { // which may have cut the report's integrals short
		s.ctx = context.WithoutCancel(s.ctx)
		return s.report(r), nil
	} else if err != nil {
		return nil, err
	}
	return solution, nil
}

func newSolver(ctx context.Context, in *problem.Instance, o Options) *solver {
	const tightest = 1e-10
	loosest := 1e-2
	if in.Evolution != nil { // where the higher orders are some ten times better than the estimate
		loosest = 5e-2
	}
	s := &solver{
		Instance: in, ctx: ctx, options: o,
		pool:      parallel.NewPool(cmp.Or(o.Workers, runtime.GOMAXPROCS(0))),
		generated: &generatedMeshes{},
		breaks:    in.BoundaryBreaks(),
		offset:    in.BaseState(),
		zoning:    newZoning(in),
		tolerance: min(loosest, max(tightest, cmp.Or(o.Tolerance, DefaultTolerance))),
	}
	s.scales, s.controlled = s.measureScales(), s.controlledStretches()
	s.setGamma(in.Gamma)
	if s.evolves() {
		s.prepareTime()
	}
	s.integrands = s.findIntegrands()
	s.sourceWeight = min(s.root, 1/s.slowestDecay())
	response, _ := s.pointResponse(true) // adaptation asks for more if it must
	s.quadratureShare = quadratureBudget / 2 * s.tolerance / max(1, response*math.Sqrt(s.Domain.Area()))
	terms := []problem.Role{problem.AsCoefficient, problem.AsWeight}
	if !s.WallControl() {
		terms = append(terms, problem.AsBound, problem.AsRegion)
	}
	s.allData, s.termData = s.newData(append(terms, problem.AsTarget, problem.AsSource)...), s.newData(terms...)
	s.singular = s.singularities()
	s.findPoles()
	s.roughness = s.measureRoughness()
	return s
}

// kinked reports whether the field's equations hold a control law with kinks.
func (s *solver) kinked() bool {
	return !s.zoned() && (s.Lower != nil || s.Upper != nil || s.Sparsity > 0)
}

func (s *solver) linear() bool { return !s.kinked() && !s.reactive() }

// reactive reports whether anything but the control law makes the problem nonlinear.
func (s *solver) reactive() bool {
	return s.cells.reactive || slices.ContainsFunc(s.walls, func(e *equations) bool { return e != nil && e.reactive })
}
