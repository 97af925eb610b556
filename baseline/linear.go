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

// jacobian is a linearised system, ready to solve. It is valid until the system makes the next.
type jacobian struct {
	*system
	scale          float64 // the root for which it was made
	right          []pair  // minus the residual
	preconditioner sparse.Preconditioner
	matrix         *sparse.Matrix // nil if the preconditioner is its factors
}

func (sys *system) jacobian() (j *jacobian, err error) {
	sys.last = nil // whose multigrid takes much memory
	coarsest := coarsestNonlinear
	if sys.linear() {
		coarsest = coarsestLinear
	}
	if sys.Order >= 3 && sys.Free <= maxFactorised {
		coarsest = maxFactorised
	} else {
		coarsest = max(coarsest, int(min(maxFactorised, sys.nodesForConvection(sys.Mesh))))
	}
	if sys.Free <= coarsest {
		j, err = sys.factorised()
	} else {
		j, err = sys.withMultigrid(coarsest)
	}
	sys.last = j
	return j, err
}

func (sys *system) factorised() (*jacobian, error) {
	if sys.elimination == nil {
		sys.elimination = sparse.NewElimination(sys.pool, sys.Connectivity())
	}
	j := &jacobian{system: sys, scale: sys.root, right: sparse.Large[pair](sys.Free), preconditioner: sys.elimination}
	return j, sys.elimination.Factorise(sys.ctx, j.right, sys.linearisation())
}

// release gives up its memory, for the next system's sake.
func (sys *system) release() {
	if sys == nil {
		return
	}
	release(sys.assembling)
	if sys.assembling = nil; sys.elimination != nil {
		sys.elimination.Release()
	}
}

func (sys *system) withMultigrid(coarsest int) (j *jacobian, err error) {
	if sys.assembler == nil {
		sys.assembler = sparse.NewAssembler(sys.pool, sys.Connectivity())
	}
	j = &jacobian{system: sys, scale: sys.root, right: sparse.Large[pair](sys.Free), matrix: sys.assembler.Matrix}
	if err := sys.assembler.Assemble(sys.ctx, j.right, sys.linearisation()); err != nil {
		return nil, err
	}
	var toLinear *sparse.Prolongation
	if sys.Order > 1 {
		toLinear = sys.Embedding()
	}
	j.preconditioner, err = sparse.NewMultigrid(sys.ctx, j.matrix, toLinear, sys.stiffNodes(), coarsest)
	return j, err
}

// polish takes out what rounding has left in the solution, if that could come near the tolerance.
func (j *jacobian) polish() error {
	const tolerance, least, rounding = 1e-4, 30, 1.1e-10
	if stiffness := max(least, j.stiffness); stiffness*stiffness*rounding < j.tolerance {
		return nil
	}
	step, _, err := j.invert(j.residual(), tolerance)
	if errors.Is(err, ErrNotSolved) {
		return nil
	}
	advance(j.x, -1, step)
	return err
}

// solve is invert, and counts the iterations.
func (j *jacobian) solve(right []pair, tolerance float64) ([]pair, error) {
	step, iterations, err := j.invert(right, tolerance)
	j.iterations += iterations
	return step, err
}

// exactly is invert, to far below what the elements can reach.
func (j *jacobian) exactly(right []pair) ([]pair, error) {
	step, _, err := j.invert(right, j.linearTolerance())
	return step, err
}

// invert returns the step for that right side, at the free nodes. Factors need no iteration, and count as one.
func (j *jacobian) invert(right []pair, tolerance float64) (step []pair, iterations int, err error) {
	if j.matrix == nil {
		if step = j.approximate(right); !(norm(step) < math.Inf(1)) {
			return nil, 1, ErrNotSolved
		}
		return step, 1, j.ctx.Err()
	}
	step, iterations, err = j.matrix.Solve(j.ctx, j.preconditioner, right, tolerance, maxIterations)
	if errors.Is(err, sparse.ErrNotConverged) {
		err = ErrNotSolved
	}
	return step, iterations, err
}

// linearTolerance is far below what elements of the system's order can reach.
func (sys *system) linearTolerance() float64 { return math.Pow10(-min(7+sys.Order, 11)) }

// approximate is invert by the preconditioner alone, which is enough to judge a step.
func (j *jacobian) approximate(right []pair) []pair {
	step := make([]pair, j.Free)
	j.preconditioner.Apply(step, right)
	return step
}
