package losses

import (
	"fmt"
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// If the residual is one eigenfunction, the error is known: E² = ‖r‖²/(1 + γ(κλ + c_y)²).
func TestBoundOnEigenfunctions(t *testing.T) {
	const n = 64
	for _, c := range []struct{ m, n, gamma, kappa, reaction, slack float64 }{
		{1, 1, 1e-3, 1, 0, 1}, {1, 1, 1, 1, 0, 1}, {5, 3, 1, 1, 0, 13}, {2, 2, 1e-6, 1, 0, 1.01}, {12, 1, 1, 1, 0, 40},
		{1, 1, 1, 0.1, 0, 1}, {5, 3, 1e-2, 10, 0, 13}, {1, 1, 1, 2, 7, 1}, {1, 1, 1, 2, -20, 1},
	} {
		d, _ := dataOf(t, problem.Statement{Domain: "rect(1,3,0,1)", Gamma: "1", Diffusion: fmt.Sprint(c.kappa), Reaction: fmt.Sprintf("(1+%v)*y - y", c.reaction)})
		var at graph.Points
		var r []float64
		for i := range n * n {
			a, b := (float64(i/n)+0.5)/n, (float64(i%n)+0.5)/n
			at.Append(geometry.Point{X1: 1 + 2*a, X2: b}, problem.Case{}, 1.0/(n*n))
			r = append(r, math.Sin(c.m*math.Pi*a)*math.Sin(c.n*math.Pi*b))
		}
		gain := c.kappa*math.Pi*math.Pi*(c.m*c.m/4+c.n*c.n) + c.reaction
		truth := 0.25 / (1 + c.gamma*gain*gain)
		bound := ErrorBound(d.Problem.At(problem.Case{Gamma: c.gamma}), at, r, make([]float64, n*n))
		if ratio := bound / truth; ratio < 1-1e-9 || ratio > c.slack+1e-9 {
			t.Errorf("%+v: the bound is %v times E²", c, ratio)
		}
	}
}
