package exact

import (
	"math"
	"testing"
)

func TestObjectiveMatchesTheDoubleSeries(t *testing.T) {
	for gamma, want := range map[float64]float64{
		1: 8.86251857, 1e-1: 7.94161779, 1e-2: 5.31207129, 1e-3: 2.83887198,
		1e-4: 1.59080046, 1e-5: 0.89467734, 1e-6: 0.50311529,
	} {
		if got := PaperObjective(gamma); math.Abs(got-want) > 1e-8 {
			t.Errorf("γ = %g: J = %.10f, want %.8f", gamma, got, want)
		}
	}
}

// doubleSeries sums the expansion in the Laplacian's eigenfunctions.
func doubleSeries(gamma, x1, x2 float64) (state, control float64) {
	const modes = 2000
	var k, a, b [modes]float64
	for m := range k {
		k[m] = float64(m+1) * math.Pi / 2
		a[m] = (math.Cos(k[m]) - math.Cos(2*k[m])) / k[m] * math.Sin(k[m]*(x1+1))
		b[m] = (1 - math.Cos(2*k[m])) / k[m] * math.Sin(k[m]*(x2+1))
	}
	for m := range k {
		for n := range k {
			lambda := k[m]*k[m] + k[n]*k[n]
			term := 3 * a[m] * b[n] / (1 + gamma*lambda*lambda)
			state, control = state+term, control+lambda*term
		}
	}
	return state, control
}

func TestFieldsMatchTheDoubleSeries(t *testing.T) {
	x1, x2 := []float64{-1, -0.4, 0, 0.03, 0.9, 1}, []float64{-0.7, 0.2, 1}
	for _, gamma := range []float64{1, 1e-3} {
		state, control := Paper(gamma, x1, x2)
		for i := range state {
			y, u := doubleSeries(gamma, x1[i/len(x2)], x2[i%len(x2)])
			if math.Abs(state[i]-y) > 1e-9 || math.Abs(control[i]-u) > 5e-9/gamma {
				t.Errorf("γ = %g, point %d: got %g, %g, want %g, %g", gamma, i, state[i], control[i], y, u)
			}
		}
	}
}
