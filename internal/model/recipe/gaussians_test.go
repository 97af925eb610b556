package recipe

import (
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A slanted Gaussian near the one fixed wall: its diffusion by quadrature, and that less its mirror image.
func TestGaussiansDiffuseAndMirror(t *testing.T) {
	const a, step = -0.8, 0.005
	d, _, evaluate := untrained(t, problem.Statement{Source: "exp(-30*(x1-a)^2-50*(x1-a+x2)^2)", Params: "a=-0.9..0", Walls: "right, top, bottom: flux=0"})
	rec, c := For(d.Problem).on(d), problem.Case{Gamma: 1e-3, Params: []float64{a}}
	source := func(x1, x2 float64) float64 { return math.Exp(-30*(x1-a)*(x1-a) - 50*(x1-a+x2)*(x1-a+x2)) }
	at := []geometry.Point{{X1: a}, {X1: -0.95, X2: 0.1}, {X1: -0.6, X2: -0.3}}
	values := evaluate(graph.PointsAt(at, c), rec.spreads()[2], rec.diffusedGaussians(rec.moving.gaussians[0])[2].value, rec.mirroredGaussians()[0])
	w, diffused := values[0][0], make([]float64, len(at))
	for i, x := range at {
		for x1 := -2.0; x1 < 0; x1 += step {
			for x2 := -1.0; x2 < 1; x2 += step {
				diffused[i] += source(x1, x2) * math.Exp(-((x1-x.X1)*(x1-x.X1)+(x2-x.X2)*(x2-x.X2))/(w*w))
			}
		}
		if got, want := values[1][i]/values[1][0], diffused[i]/diffused[0]; math.Abs(got-want) > 1e-6 {
			t.Errorf("diffused at %v: %v of the peak, want %v", x, got, want)
		}
		if got, want := values[2][i], source(x.X1, x.X2)-source(-2-x.X1, x.X2); i == 0 && math.Abs(got-want) > 1e-4 {
			t.Errorf("mirrored at %v: %v, want %v", x, got, want)
		}
	}
}

func TestScalesFollowEachCasesSize(t *testing.T) {
	d, _, evaluate := untrained(t, problem.Statement{Target: "exp(2*a)*(x1>b)", Params: "a=0..1,b=-0.1..0.1"})
	size := func(a float64) float64 {
		return evaluate(graph.PointsAt([]geometry.Point{{}}, problem.Case{Gamma: 1e-3, Params: []float64{a, 0}}), For(d.Problem).on(d).scales().state)[0][0]
	}
	if ratio := size(1) / size(0); math.Abs(ratio/math.Exp(2)-1) > 0.02 {
		t.Errorf("the scale grows %v times, and the target e² times", ratio)
	}
}
