package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
)

func TestWeightShiftsToTheFieldThatLags(t *testing.T) {
	b := balancer{ofState: []bool{true, false, true}, lowest: 1, highest: 16}
	weights, losses := []float64{2, 1, 2}, []float64{0.3, 5, 0.1}
	for lag, want := range map[float64]float64{1.2: 2, math.NaN(): 2, 2: 2 * math.Sqrt(8), 100: 16, 0.01: 1} {
		next := b.rebalanced(weights, losses, lag)
		if ratio := next[0] / next[1]; math.Abs(ratio-want) > 1e-12 || next[2] != next[0] {
			t.Errorf("a lag of %g gives the weights %v, want a ratio of %g", lag, next, want)
		}
		if loss := floats.Dot(next, losses); math.Abs(loss-5.8) > 1e-12 {
			t.Errorf("a lag of %g changes the loss to %g", lag, loss)
		}
	}
}

// The models have y = a x₁ and u = b x₂, whatever their networks give.
func TestTheLagComparesRelativeChanges(t *testing.T) {
	job := jobFor(t, defaults())
	model := func(a, b float64) graph.Model {
		g := graph.New()
		silent := g.Network([]*graph.Expr{g.X1()}, 1)[0]
		ansatz, err := graph.Solution{State: g.X1().Times(a).Add(silent), Control: g.X2().Times(b), Adjoint: silent}.Ansatz()
		if err != nil {
			t.Fatal(err)
		}
		m := graph.Model{Ansatz: ansatz, Hidden: []int{2}}
		m.Theta = make([]float64, m.Shape().Size())
		return m
	}
	b := (&system{cases: caseBox{problem: job.Problem}, pool: job.Pool}).newBalancer()
	if lag, err := b.lag(model(1.3, 990), model(1, 1000)); err != nil || math.Abs(lag-30) > 1e-9 {
		t.Errorf("changes of 30%% and 1%% give a lag of %g (%v)", lag, err)
	}
}
