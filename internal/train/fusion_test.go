package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/weights"
)

// outcome trains for a few epochs and steps, and returns all that the graph had a part in.
func outcome(t *testing.T, s settings, fusion bool) map[string][]float64 {
	graph.SetFusion(fusion)
	defer graph.SetFusion(true)
	job := jobFor(t, s)
	job.Pool, job.Diagnose = parallel.NewPool(2), true
	defer job.Pool.Close()
	state := mustRun(t, job, nil)
	if state.Epochs != s.Method.Epochs || state.NewtonSteps != s.Method.NewtonSteps {
		t.Fatalf("%s after %d epochs and %d steps", state.Status, state.Epochs, state.NewtonSteps)
	}
	at := graph.PointsAt([]geometry.Point{{X1: 0.3, X2: -0.2}, {X1: -0.7, X2: 0.1}, {X1: 0.1, X2: 0.5}, {X2: 1}}, job.Problem.Snapshots().Middle())
	fields, err := state.Best.Evaluate(job.Pool, at)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]float64{
		"first losses": state.History[0].Losses, "last losses": state.History[len(state.History)-1].Losses,
		"weights": state.Weights.Weights, "θ": state.Best.Theta,
		"state": fields.State, "control": fields.Control, "adjoint": fields.Adjoint,
	}
	for k, term := range state.Terms {
		all["gradient of "+term] = state.Gradients[k]
	}
	return all
}

func TestUnfusedRunAgreesToRounding(t *testing.T) {
	for name, choose := range map[string]func(*settings){
		"full, with NTK weights": func(s *settings) {
			s.Method.System, s.Method.BoundaryPoints, s.Method.Weights = Full, 40, weights.Defaults(weights.NTK)
		},
		"reduced, over γ": func(s *settings) {
			s.Method.System, s.Method.GammaSamples, s.Problem.Gamma = Reduced, 2, "1e-2..1"
			s.Method.Weights = weights.Defaults(weights.InverseDirichlet)
		},
		"full, with materials and a control on a wall": func(s *settings) {
			s.Method.System, s.Method.BoundaryPoints, s.Problem.Diffusion, s.Problem.Walls = Full, 40, "x1>0.2 ? 3 : 1", "top: flux=u-y"
		},
		"balanced": func(*settings) {},
		"balanced, with bounded zones over γ": func(s *settings) {
			s.Problem.Zones, s.Problem.Upper, s.Problem.Gamma = "a: x1>0.2; b: disc(-0.5,0,0.3)", "10", "1e-2..1"
		},
		"reduced, with sensors and NTK weights": func(s *settings) {
			s.Method.System, s.Method.BoundaryPoints, s.Method.Weights = Reduced, 40, weights.Defaults(weights.NTK)
			s.Problem.Sensors, s.Problem.SensorTable = "two.csv", &problem.SensorTable{X1: []float64{0.1, -0.6}, X2: []float64{0.3, 0.8}, Readings: []float64{1, 2}}
		},
		"full, over time, with NTK weights": func(s *settings) {
			s.Method.System, s.Method.BoundaryPoints, s.Method.Weights = Full, 40, weights.Defaults(weights.NTK)
			s.Problem.Duration, s.Problem.Initial = "0.5", "x1"
		},
		"balanced, over time, with bounded zones and a final target": func(s *settings) {
			p := &s.Problem
			p.Duration, p.Initial, p.FinalTarget, p.Zones, p.Upper = "0.5", "1", "x2", "a: x1>0.2", "10"
		},
		"balanced, with a bound and a reaction on a disc": func(s *settings) {
			p := &s.Problem
			p.Domain, p.Target, p.Boundary, p.Upper, p.Reaction = "disc(0,0,1)", "2+sin(x1)", "x1*x2", "10", "y^3"
		},
	} {
		for precision, tolerance := range map[Precision]float64{Float64: 1e-9, Float32: 1e-4} {
			t.Run(name+" in "+string(precision), func(t *testing.T) {
				s := defaults()
				choose(&s)
				m := &s.Method
				m.Hidden, m.Points, m.Epochs, m.NewtonSteps, m.Precision, m.Weights.Interval = []int{5, 4}, 100, 6, 2, precision, 3
				if precision == Float32 {
					m.NewtonSteps = 0 // they are in float64 either way
				}
				fused, unfused := outcome(t, s, true), outcome(t, s, false)
				for what, want := range fused {
					e := floats.Distance(unfused[what], want, math.Inf(1)) / floats.Norm(want, math.Inf(1))
					t.Logf("%s: %.1e", what, e)
					if !(e <= tolerance) {
						t.Errorf("%s: relative difference %.1e", what, e)
					}
				}
			})
		}
	}
}
