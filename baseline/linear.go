package baseline

import (
	"errors"
	"math"

	"pinnoc/baseline/sparse"
)

const (
	// maxFactorised is the most unknowns at which elements of order 3 and more are
	// solved directly. Their matrices are dense enough for that to be the quicker way.
	maxFactorised = 250_000
	// The sizes of multigrid's coarsest level. An active set needs one that resolves the layers.
	coarsestLinear, coarsestNonlinear = 400, 20_000
	maxIterations                     = 500
)

// jacobian is an assembled system, ready to solve.
type jacobian struct {
	*system
	scale          float64 // the root for which it was assembled
	right          []pair
	preconditioner sparse.Preconditioner
}

func (sys *system) jacobian() (*jacobian, error) {
	sys.last = nil // whose factors take much memory
	right, err := sys.linearise()
	if err != nil {
		return nil, err
	}
	j := &jacobian{system: sys, scale: sys.root, right: right}
	coarsest := coarsestNonlinear
	if sys.linear() {
		coarsest = coarsestLinear
	}
	coarsest = max(coarsest, int(min(maxFactorised, sys.nodesForConvection(sys.Mesh))))
	switch {
	case sys.Free <= coarsest || sys.Order >= 3 && sys.Free <= maxFactorised:
		j.preconditioner, err = sys.factorise()
	case sys.Order == 1:
		j.preconditioner, err = sparse.NewMultigrid(sys.ctx, sys.assembler.Matrix, nil, sys.stiffNodes(), coarsest)
	default:
		j.preconditioner, err = sparse.NewMultigrid(sys.ctx, sys.assembler.Matrix, sys.Embedding(), sys.stiffNodes(), coarsest)
	}
	sys.last = j
	return j, err
}

// polish takes out what the rounding of a stiff matrix has left in the solution.
func (j *jacobian) polish() error {
	const tolerance = 1e-4
	if !j.stiff {
		return nil
	}
	step, _, err := j.assembler.Matrix.Solve(j.ctx, j.preconditioner, j.residual(), tolerance, maxIterations)
	if errors.Is(err, sparse.ErrNotConverged) {
		return nil
	}
	advance(j.x, -1, step)
	return err
}

func (sys *system) factorise() (*sparse.Factors, error) {
	if sys.analysis == nil {
		sys.analysis = sparse.Analyse(sys.assembler.Matrix)
	}
	return sys.analysis.Factorise(sys.ctx, sys.assembler.Matrix)
}

// solve returns the step for that right side, at the free nodes.
func (j *jacobian) solve(right []pair, tolerance float64) ([]pair, error) {
	step, iterations, err := j.assembler.Matrix.Solve(j.ctx, j.preconditioner, right, tolerance, maxIterations)
	j.iterations += iterations
	if errors.Is(err, sparse.ErrNotConverged) {
		err = ErrNotSolved
	}
	return step, err
}

// exactly is solve, to far below what the elements can reach. Factors need no iteration for that.
func (j *jacobian) exactly(right []pair) ([]pair, error) {
	if _, direct := j.preconditioner.(*sparse.Factors); direct {
		return j.approximate(right), j.ctx.Err()
	}
	step, _, err := j.assembler.Matrix.Solve(j.ctx, j.preconditioner, right, j.linearTolerance(), maxIterations)
	if errors.Is(err, sparse.ErrNotConverged) {
		err = ErrNotSolved
	}
	return step, err
}

// linearTolerance is far below what elements of the system's order can reach.
func (sys *system) linearTolerance() float64 { return math.Pow10(-min(7+sys.Order, 11)) }

// approximate is solve by the preconditioner alone, which is enough to judge a step.
func (j *jacobian) approximate(right []pair) []pair {
	step := make([]pair, j.Free)
	j.preconditioner.Apply(step, right)
	return step
}
