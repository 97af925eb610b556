package train

import (
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

// The model is the exact solution for the target A sin πx₁ sin πx₂ with A = 1, so its relative error is |A − 1|.
func TestEstimatorFindsTheErrorOfEachCase(t *testing.T) {
	s := defaults()
	s.Problem.Domain, s.Problem.Params = "rect(0,1,0,1)", "a=0..1,b=0..1"
	s.Problem.Target = "(1+0.2*exp(-((a-0.63)^2+(b-0.21)^2)/0.05))*sin(pi*x1)*sin(pi*x2)"
	job := jobFor(t, s)
	p, lambda := job.Problem, 2*math.Pi*math.Pi
	d := model.For(p)
	y := d.Formula(p.Target.Formula.Bind(map[string]float64{"a": 100, "b": 100})).Times(1 / (1 + 1e-3*lambda*lambda))
	y = y.Add(d.Network(d.PlainInputs(), 1)[0])
	ansatz, err := graph.Solution{State: y, Control: y.Times(lambda), Adjoint: y.Times(1e-3 * lambda)}.Ansatz()
	if err != nil {
		t.Fatal(err)
	}
	model := graph.Model{Ansatz: ansatz, Hidden: []int{2}}
	model.Theta = make([]float64, model.Shape().Size())
	e, err := NewEstimator(job.Pool, p, model, func(float64) (_, _ float64) { return 0, 0 })
	if err != nil {
		t.Fatal(err)
	}
	errors, err := e.Errors(t.Context(), []problem.Case{p.CaseAt([]float64{0.63, 0.21}), p.CaseAt([]float64{0, 1})})
	if err != nil || math.Abs(errors[0]-0.2) > 0.02 || errors[1] > 1e-3 {
		t.Errorf("got %v, %v; want errors of 0.2 and 0", errors, err)
	}
}

func TestPointsCrowdRoundHardCases(t *testing.T) {
	s := defaults()
	s.Problem.Gamma, s.Problem.Params, s.Problem.Target = "1e-4..1", "mu=2..4", "mu"
	cases := allCases(jobFor(t, s).Problem)
	near := func() (n int) {
		points := graded(cases, nil, 4096, nil, random(1, 0, 0))
		for i, gamma := range points.Gamma {
			if math.Abs(math.Log10(gamma/2e-3)) < 0.3 && math.Abs(points.Params[0][i]-2.4) < 0.2 {
				n++
			}
		}
		return n
	}
	plain := near()
	cases.hard = []problem.Case{{Gamma: 2e-3, Params: []float64{2.4}}}
	if crowded := near(); crowded < 2*plain {
		t.Errorf("%d points are near the hard case, and %d without it", crowded, plain)
	}
}
