package baseline

import (
	"errors"
	"math"

	"pinnoc/baseline/mesh"
)

// ErrNotSolved means that Newton's method or the linear solver did not converge.
var ErrNotSolved = errors.New("the finite element solver found no solution: the problem may have none, or be too stiff")

// solve solves on one mesh, from a guess. A nonlinear problem needs a good one.
func (s *solver) solve(m *mesh.Mesh, order int, guess *field) (*field, error) {
	if s.evolves() {
		return s.solveOverTime(m, order, guess)
	}
	if s.linear() && guess != nil {
		guess = guess.hints()
	}
	sys, err := s.newSystem(s.newField(m, order, guess))
	if err != nil {
		return nil, err
	}
	err = sys.settleEnriched(1e-3 * s.tolerance)
	sys.flushNoise(s.offset)
	sys.release()
	return sys.field, err
}

// settle solves the system from its present field.
func (sys *system) settle(accuracy float64) error {
	if sys.zoned() {
		return sys.solveZones(accuracy)
	}
	return sys.solveField(accuracy)
}

func (sys *system) solveField(accuracy float64) error {
	if sys.linear() {
		return sys.solveLinear()
	}
	return sys.solveNonlinear(accuracy)
}

func (sys *system) solveLinear() error {
	if j := sys.last; j != nil && j.scale == sys.root { // only the data have changed
		step, err := j.exactly(sys.residual())
		advance(sys.x, -1, step)
		return err
	}
	j, err := sys.jacobian()
	if err != nil {
		return err
	}
	step, err := j.solve(j.right, sys.linearTolerance())
	if err != nil {
		return err
	}
	advance(sys.x, 1, step)
	return j.polish()
}

// solveNonlinear cuts the quadrature anew until the active set has settled.
func (sys *system) solveNonlinear(accuracy float64) error {
	const maxCuts = 3
	for cuts := 1; ; cuts++ {
		moved, err := sys.newton(accuracy)
		// The cuts' error is of second order in the distance that the field has moved since.
		if err != nil || !sys.kinked() || sys.unsettled > 0 || moved*moved < sys.tolerance/10 || cuts == maxCuts {
			return err
		}
		sys.cutAlongActiveSet()
	}
}

// approach finds a guess for a nonlinear problem by continuation from a γ at which
// the control hardly matters. It returns nil for a linear problem. Over time it may start from a first one.
func (s *solver) approach(first *field) (*field, error) {
	const order, ratio, accuracy = 2, 10, 1e-2
	if s.linear() {
		return nil, nil
	}
	m, err := s.startingMesh(accuracy)
	if err != nil {
		return nil, err
	}
	stages := max(0, math.Ceil(-math.Log(s.root*s.slowestDecay())/math.Log(math.Sqrt(ratio))))
	if s.evolves() {
		return s.approachOverTime(m, order, stages, ratio, first)
	}
	stage := *s
	stage.tolerance = accuracy
	sys, err := stage.newSystem(s.newField(m, order, nil))
	if err != nil {
		return nil, err
	}
	defer sys.release()
	if s.zoned() {
		return sys.field, sys.solveZones(accuracy / 10)
	}
	for k := stages; k >= 0 && err == nil; k-- {
		if k > 0 {
			stage.setGamma(s.Gamma * math.Pow(ratio, k))
		} else {
			stage.Instance, stage.root, stage.cells, stage.walls = s.Instance, s.root, s.cells, s.walls
		}
		sys.cutAlongActiveSet()
		_, err = sys.newton(accuracy / 10)
	}
	return sys.field, err
}

// newton is the damped semismooth Newton method. It returns how far the field has moved, relatively.
func (sys *system) newton(accuracy float64) (moved float64, err error) {
	const maxSteps, contraction = 100, 0.1
	var progress stall
	sys.unsettled = 0
	for range maxSteps {
		j, d, err := sys.direction()
		if err != nil {
			return 0, err
		}
		length, size := norm(d), norm(sys.x)
		goal := accuracy*size + 1e-14*math.Abs(sys.offset)*math.Sqrt(float64(sys.Total))
		if length <= goal {
			advance(sys.x, 1, d)
			return moved, j.polish()
		}
		if sys.reactive() && progress.stalled(length/size) {
			sys.unsettled = length / size
			return moved, nil
		}
		// The same Jacobian gives the step after this one, which is worth taking if it is small.
		next := j.approximate(sys.missed(func(e *equations) linearForm { return sys.model(e).remainder }, d))
		t, nextLength := 1.0, norm(next)
		contracts := nextLength <= contraction*length
		if contracts {
			advance(d, 1, next)
		} else {
			t = j.trustReaction(min(j.searchLine(d), progress.share()), d)
		}
		advance(sys.x, t, d)
		moved += t * length / norm(sys.x)
		sys.cautious = t < 1
		if contracts && nextLength*math.Sqrt(nextLength/length) <= goal {
			return moved, j.polish()
		}
	}
	return 0, ErrNotSolved
}

// direction returns Newton's step at all nodes, from a convex model if the true one curves downwards.
func (sys *system) direction() (*jacobian, []pair, error) {
	const tolerance = 1e-6
	j, err := sys.jacobian()
	if err != nil {
		return nil, nil, err
	}
	step, err := j.solve(j.right, tolerance)
	if err != nil {
		return nil, nil, err
	}
	if sys.reactive() && !sys.cautious && j.curvature(step) < 0 {
		sys.cautious = true
		return sys.direction()
	}
	return j, append(step, make([]pair, sys.Total-sys.Free)...), nil
}
