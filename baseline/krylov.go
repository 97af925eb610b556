package baseline

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/kernel"
)

// residuals are the past ones of conjugate gradients, where the control acts. Rounding lets each large eigenvalue of the Hessian come back again
// and again, unless new residuals are kept orthogonal to them. That matters where few controls reach a final target.
type residuals struct {
	rows       []int
	r, against [][]float64 // each residual, and the load of its preconditioned one over their product
}

// newResiduals finds the rows that C has, by its product with an irregular sheet. It overwrites both that it is given.
func (m *linearModel) newResiduals(probe, load sheet) *residuals {
	for i := range probe.values {
		_, probe.values[i] = math.Modf(float64(i+1) * math.Phi)
	}
	m.control(load, probe)
	past, least := &residuals{}, 1e-14*floats.Norm(load.values, math.Inf(1))
	for i := range load.rows() {
		if floats.Norm(load.row(i), math.Inf(1)) > least {
			past.rows = append(past.rows, i)
		}
	}
	return past
}

// orthogonalise takes their parts out of r.
func (past *residuals) orthogonalise(r sheet) {
	if past == nil {
		return
	}
	own := past.compressed(r)
	for k, against := range past.against {
		floats.AddScaled(own, -kernel.For[float64]().Dot(against, own), past.r[k])
	}
	for k, i := range past.rows {
		copy(r.row(i), own[k*r.columns:])
	}
}

// add keeps a residual for as long as that takes little memory, given the load of its preconditioned one.
func (past *residuals) add(r, load sheet) {
	const mostBytes = 150 << 20
	if 16*len(past.rows)*r.columns*(len(past.r)+1) <= mostBytes {
		own, against := past.compressed(r), past.compressed(load)
		floats.Scale(1/floats.Dot(own, against), against)
		past.r, past.against = append(past.r, own), append(past.against, against)
	}
}

func (past *residuals) compressed(x sheet) []float64 {
	values := make([]float64, 0, len(past.rows)*x.columns)
	for _, i := range past.rows {
		values = append(values, x.row(i)...)
	}
	return values
}
