package train

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The step's pieces, with weights and moments, against an explicit Jacobian from finite differences.
func TestStepMatchesTheExplicitNormalEquations(t *testing.T) {
	s := defaults()
	s.Problem.Gamma, s.Problem.Upper, s.Method.Hidden, s.Method.Points = "1e-3..1e-2", "10", []int{3}, 150
	job := jobFor(t, s)
	r := newTrainer(t.Context(), job, nil)
	if err := r.begin(); err != nil {
		t.Fatal(err)
	}
	r.state.Round.Moments, r.state.Weights.Weights = true, []float64{4, 0.25}
	m, theta := r.newMarquardt(), r.state.Theta
	residuals := func(theta []float64) (all []float64) {
		var plain [][]float64
		for _, b := range m.blocks {
			values := slices.Clone(m.machines[0][0].Values(theta, b.hoisted))
			plain = append(plain, values)
			for i, v := range values {
				all = append(all, v*math.Sqrt(m.lambda[2*i/len(values)]))
			}
		}
		return append(all, m.moments(plain)...)
	}
	here := residuals(theta)
	jacobian := mat.NewDense(len(here), len(theta), nil)
	fd.Jacobian(jacobian, func(dst, theta []float64) { copy(dst, residuals(theta)) }, theta, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-7})
	const damping = 0.1
	var normal mat.Dense
	var gradient, want mat.VecDense
	normal.Mul(jacobian.T(), jacobian)
	normal.Add(&normal, mat.NewDiagDense(len(theta), slices.Repeat([]float64{damping}, len(theta))))
	gradient.MulVec(jacobian.T(), mat.NewVecDense(len(here), here))
	if err := want.SolveVec(&normal, &gradient); err != nil {
		t.Fatal(err)
	}

	m.linearise(theta, false)
	start, g := m.try(theta, make([]float64, len(theta)))
	if m.testCount() != 3*64 || !m.normal.Factor(slices.Repeat([]float64{damping}, len(theta))) {
		t.Fatalf("%d moments, or no factor", m.testCount())
	}
	if gap := floats.Norm(plus(m.descent(g), 1, want.RawVector().Data), 2) / want.Norm(2); !(gap < 1e-5) || math.Abs(2*start.loss/floats.Dot(here, here)-1) > 1e-12 {
		t.Errorf("the step is off by %.1e, and the loss is %v for %v", gap, start.loss, floats.Dot(here, here)/2)
	}
}
