package baseline

import "errors"

// LocalMinimum reports whether the objective's second derivative is positive for all
// changes of the control off the active set. That makes the solution a strict local
// minimum, though not the global one.
//
// With C = BBᵀ the reduced Hessian is I + BᵀK⁻ᵀAK⁻¹B, and it is positive definite
// just if half the eigenvalues of the Jacobian [[A, Kᵀ], [K, −C]] are negative.
func (s *Solution) LocalMinimum() (bool, error) {
	const order, largest = 3, 60_000 // unstable directions are smooth, so a coarse space shows them
	if s.field.trajectory != nil {
		return false, errors.ErrUnsupported
	}
	m := s.field.Mesh
	if unknowns(float64(len(m.Triangles)), order) > largest {
		var err error
		if m, err = s.solver.startingMesh(DefaultTolerance); err != nil {
			return false, err
		}
	}
	return s.solver.isMinimum(s.solver.newField(m, order, s.field))
}

func (s *solver) isMinimum(f *field) (bool, error) {
	sys, err := s.newSystem(f)
	if err != nil {
		return false, err
	}
	defer sys.release()
	if s.zoned() {
		return sys.zonesAtMinimum()
	}
	if _, err := sys.factorised(); err != nil {
		return false, err
	}
	return sys.elimination.Negative() == f.Free, nil
}

// zonesAtMinimum has the reduced Hessian itself to look at.
func (sys *system) zonesAtMinimum() (bool, error) {
	j, err := sys.jacobian()
	if err != nil {
		return false, err
	}
	r := j.reduce()
	if err := r.measure(); err != nil {
		return false, err
	}
	_, _, definite := r.program().factorise(sys.zones)
	return definite, nil
}
