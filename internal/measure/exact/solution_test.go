package exact

import (
	"math"
	"slices"
	"testing"
)

func constant(v float64) func(float64) float64 { return func(float64) float64 { return v } }

func TestSquareGivesKnownObjectives(t *testing.T) {
	strip := func(x float64) float64 { return 250 * (math.Tanh((x-0.7)/1e-5) - math.Tanh((x-0.704)/1e-5)) }
	cusp := func(x float64) float64 { return 1 / math.Sqrt(math.Abs(x-0.37)+1e-9) }
	step := func(x float64) float64 { return 1.5 + math.Copysign(1.5, x-0.5) }
	for name, c := range map[string]struct {
		gamma        float64
		data         Profile
		want, within float64
	}{
		"strip": {1e-3, Profile{constant(1), strip, slices.Concat(Around(0.7, 1e-5), Around(0.704, 1e-5))}, 0.23227, 5e-6},
		"cusp":  {1e-3, Profile{constant(1), cusp, Around(0.37, 1e-9)}, 0.225295, 5e-7},
		// Halving the lengths divides γ by 16 and J by 4.
		"paper": {1e-2 / 16, Profile{step, constant(0), []float64{0.5}}, PaperObjective(1e-2) / 4, 1e-9},
	} {
		if got := Square(c.gamma, c.data).Objective(); !(math.Abs(got-c.want) < c.within) {
			t.Errorf("%s: J = %.11f, want %.11f", name, got, c.want)
		}
	}
}

// The state y = (1 − r²)⁴ + 1 − r² has the control u = 1 − r² for these data.
func TestDiscMatchesAManufacturedSolution(t *testing.T) {
	const gamma = 1e-3
	state := func(r float64) float64 { return math.Pow(1-r*r, 4) + 1 - r*r }
	s := Disc(gamma, 0, Profile{
		Target: func(r float64) float64 { return state(r) + 4*gamma },
		Source: func(r float64) float64 { return 16*square(1-r*r)*(1-4*r*r) + 4 - (1 - r*r) },
	})
	points := s.Rule(2)
	var y, u []float64
	for _, x := range points {
		r := math.Hypot(x.X1, x.X2)
		y, u = append(y, state(r)), append(u, 1.5*(1-r*r))
	}
	if e := s.Errors(points, y, u); !(e.State < 1e-10 && math.Abs(e.Control-0.5) < 1e-10 && 0.01 < e.Combined && e.Combined < 0.02) {
		t.Errorf("errors %+v, want 0 for the state and ½ for a control that is half too large", e)
	}
}

func TestSeriesSolveTheOptimalitySystem(t *testing.T) {
	const gamma, h, near = 2e-3, 2e-4, 1e-10
	data := Profile{
		Target: func(s float64) float64 { return 1 + math.Exp(-square((s-0.3)/0.1)) },
		Source: func(s float64) float64 { return 9 * math.Cos(5*s) },
	}
	type wallValue struct{ x1, x2, g float64 }
	for name, c := range map[string]struct {
		Solution
		source func(x1, x2 float64) float64
		walls  []wallValue
	}{
		"square": {
			Square(gamma, data, Patch{Left, 0, 1, 2}, Patch{Right, 0.1, 0.5, 3}, Patch{Bottom, 0.6, 0.9, 4}, Patch{Top, 0, 0.5, 5}),
			func(x1, _ float64) float64 { return data.Source(x1) },
			[]wallValue{{near, 0.3, 2}, {1 - near, 0.3, 3}, {1 - near, 0.7, 0}, {0.7, near, 4}, {0.3, near, 0}, {0.3, 1 - near, 5}},
		},
		"disc": {
			Disc(gamma, 0.45, data),
			func(x1, x2 float64) float64 { return data.Source(math.Hypot(x1-0.45, x2)) },
			[]wallValue{{1, 0, 0}, {0.6, 0.8, 0}, {-0.8, -0.6, 0}},
		},
		"annulus": {Annulus(gamma, 0.2, 1, 2, 3), func(_, _ float64) float64 { return 0 }, []wallValue{{0, 0.2, 2}, {0.6, 0.8, 3}}},
	} {
		for _, x := range [][2]float64{{0.31, 0.2}, {0.7, 0.55}, {0.12, 0.85}} {
			v := c.At(x[0], x[1])
			var laplaceY, laplaceP float64
			for _, d := range [][2]float64{{h, 0}, {-h, 0}, {0, h}, {0, -h}} {
				w := c.At(x[0]+d[0], x[1]+d[1])
				laplaceY, laplaceP = laplaceY+(w.State-v.State)/(h*h), laplaceP+(w.Adjoint-v.Adjoint)/(h*h)
			}
			r1, r2 := -laplaceY-v.Control-c.source(x[0], x[1]), -laplaceP+v.State-v.Target
			if !(math.Abs(r1) < 1e-3 && math.Abs(r2) < 1e-5 && math.Abs(v.Adjoint-gamma*v.Control) < 1e-14) {
				t.Errorf("%s at %v: residuals %.1e and %.1e of %+v", name, x, r1, r2, v)
			}
		}
		for _, w := range c.walls {
			if v := c.At(w.x1, w.x2); !(math.Abs(v.State-w.g) < 1e-7 && math.Abs(v.Adjoint) < 1e-7) {
				t.Errorf("%s at (%g, %g): %+v, want y = %g and p = 0", name, w.x1, w.x2, v, w.g)
			}
		}
	}
}
