package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/graph"
	"pinnoc/internal/problem/geometry"
)

// A channel is the unit square with constant κ, b = (speed, 0) and the target sin πx₂. Its solution
// is y = Y(x₁) sin πx₂, where γA*AY + Y = 1, and Y and AY vanish at both ends.
type channel struct{ kappa, speed, gamma float64 }

// solution returns the state and the control. The speed must be so large that the four rates are real.
func (c channel) solution(t *testing.T) func(x geometry.Point) (y, u float64) {
	sink := c.kappa * math.Pi * math.Pi
	// exp(mx₁) solves the homogeneous equation if (sink − κm²)² − b²m² + 1/γ = 0.
	half := c.kappa*sink + c.speed*c.speed/2
	root := math.Sqrt(half*half - c.kappa*c.kappa*(sink*sink+1/c.gamma))
	fast, slow := math.Sqrt(half+root)/c.kappa, math.Sqrt(half-root)/c.kappa
	rates := []float64{fast, -fast, slow, -slow}
	wave := func(m, x float64) (y, u float64) {
		y = math.Exp(m*x - max(m, 0))
		return y, (sink + c.speed*m - c.kappa*m*m) * y
	}
	level, ends := 1/(1+c.gamma*sink*sink), mat.NewDense(4, 4, nil)
	for k, m := range rates {
		y0, u0 := wave(m, 0)
		y1, u1 := wave(m, 1)
		ends.SetCol(k, []float64{y0, y1, u0, u1})
	}
	var shares mat.VecDense
	if err := shares.SolveVec(ends, mat.NewVecDense(4, []float64{-level, -level, -sink * level, -sink * level})); err != nil {
		t.Fatal(err)
	}
	return func(x geometry.Point) (y, u float64) {
		y, u = level, sink*level
		for k, m := range rates {
			dy, du := wave(m, x.X1)
			y, u = y+shares.AtVec(k)*dy, u+shares.AtVec(k)*du
		}
		return y * math.Sin(math.Pi*x.X2), u * math.Sin(math.Pi*x.X2)
	}
}

func TestOutflowLayerMeetsItsClosedFormAndItsBound(t *testing.T) {
	const n, tolerance = 80, 1e-4
	s := defaults()
	s.Problem.Domain, s.Problem.Gamma, s.Problem.Target = "rect(0,1,0,1)", "0.1", "sin(pi*x2)"
	s.Problem.Diffusion, s.Problem.Velocity, s.Method.NewtonSteps = "0.02", "2, 0", 40
	job, exact := jobFor(t, s), channel{0.02, 2, 0.1}.solution(t)

	var at []geometry.Point
	var weights, state, control []float64
	for i := range n * n { // the midpoint rule in an angle, which crowds the points into the layers
		angle := math.Pi * (float64(i/n) + 0.5) / n
		x := geometry.Point{X1: (1 - math.Cos(angle)) / 2, X2: (float64(i%n) + 0.5) / n}
		y, u := exact(x)
		at, weights, state, control = append(at, x), append(weights, math.Sin(angle)), append(state, y), append(control, u)
	}
	distance := func(a, b []float64) (sum float64) {
		for i, w := range weights {
			sum += w * (a[i] - b[i]) * (a[i] - b[i])
		}
		return math.Sqrt(sum / floats.Sum(weights))
	}
	zero, combined := make([]float64, len(at)), 0.0
	job.Tolerance, job.Judge = tolerance, func(m graph.Model) (v Verdict, err error) {
		f, err := m.Evaluate(job.Pool, graph.PointsAt(at, job.Problem.Middle()))
		ey, eu, y, u := distance(f.State, state), distance(f.Control, control), distance(state, zero), distance(control, zero)
		combined = math.Sqrt((ey*ey + 0.1*eu*eu) / (y*y + 0.1*u*u))
		return Verdict{State: ey / y, Control: eu / u, Met: max(ey/y, eu/u) < tolerance}, err
	}
	end := mustRun(t, job, nil)
	if end.Status != Converged {
		t.Fatalf("%s at %.1e", end.Status, end.BestError)
	}
	bound, ok, err := NewBounder(job.Problem, Balanced, end.Best).Bound(job.Pool, job.Problem.Middle(), at, weights)
	t.Logf("%d steps, error %.1e, bound %.1e", end.NewtonSteps, combined, bound)
	if err != nil || !ok || bound < combined || bound > 1000*combined {
		t.Errorf("bound %.1e (%t, %v) for an error of %.1e", bound, ok, err, combined)
	}
}
