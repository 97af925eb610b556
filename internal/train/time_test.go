package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/model"
	"pinnoc/internal/problem/geometry"
)

// meets trains until the model has a solution over time, on the unit square.
func meets(t *testing.T, s settings, tolerance float64, at func(t float64) exact.Snapshot) {
	const times, places = 24, 100
	s.Method.NewtonSteps = 40
	job, rng := jobFor(t, s), rand.New(rand.NewPCG(1, 2))
	var points graph.Points
	var want []exact.Values
	for k := range times {
		time := (float64(k) + 0.5) / times * job.Problem.Duration
		snapshot := at(time)
		for range places {
			x := geometry.Point{X1: rng.Float64(), X2: rng.Float64()}
			points.Append(x, job.Problem.Middle().At(time), 1)
			want = append(want, snapshot(x.X1, x.X2))
		}
	}
	requireConverges(t, job, tolerance, points, want)
}

func TestAnInitialStateThatClashesMeetsItsSeries(t *testing.T) {
	h := exact.StepInTime()
	h.Initial = 1
	e := h.Solve()
	meets(t, settings{e.Statement, DefaultMethod()}, 3e-3, e.At)
}

func TestBoundsOverTimeMeetAClosedForm(t *testing.T) {
	e := exact.Decay()
	meets(t, settings{e.Statement, DefaultMethod()}, 1e-3, e.At)
}

// An insulated body that one zone covers stays uniform: y′ = u, so y″ = (y − 1)/γ with y(0) = 0 and y′(T) = 0.
func TestAZonesScheduleMeetsAClosedForm(t *testing.T) {
	s := defaults()
	p := &s.Problem
	p.Domain, p.Walls, p.Zones, p.Target, p.Gamma, p.Duration, p.Initial = "rect(0,1,0,1)", "all: flux=0", "all: x1>-1", "1", "0.04", "1", "0"
	meets(t, s, 1e-3, func(t float64) exact.Snapshot {
		return func(_, _ float64) exact.Values {
			return exact.Values{State: 1 - math.Cosh(5*(1-t))/math.Cosh(5), Control: 5 * math.Sinh(5*(1-t)) / math.Cosh(5)}
		}
	})
}

// A control this dear leaves an insulated body to a pulse, which no time of an even sample hits.
func TestAShortPulseSetsTheScales(t *testing.T) {
	s := defaults()
	p := &s.Problem
	p.Domain, p.Walls, p.Source, p.Target, p.Gamma, p.Duration, p.Initial = "rect(0,1,0,1)", "all: flux=0", "100*(0.3<t<0.31)", "0", "1e4", "1", "0"
	meets(t, s, 2e-2, func(t float64) exact.Snapshot {
		return func(_, _ float64) exact.Values {
			return exact.Values{State: min(max(100*(t-0.3), 0), 1), Control: -(1 - max(t, 0.305)) / 1e4}
		}
	})
}

// Before a jump of its data, a wall's layer must not be there to take up the flux.
func TestAWallsLayerBeginsAtItsOnset(t *testing.T) {
	s := defaults()
	p := &s.Problem
	p.Domain, p.Walls, p.Target, p.Duration, p.Initial = "rect(0,1,0,1)", "all: flux=0; left: flux=t>0.5", "0", "1", "0"
	s.Method.Epochs, s.Method.NewtonSteps = 1, 0 // which leaves random outputs
	job := jobFor(t, s)
	y := mustRun(t, job, nil).Best
	d := model.For(job.Problem)
	program, err := graph.Compile(graph.Grad(y.Ansatz.Declare(d.Graph).State, d.X1()))
	if err != nil {
		t.Fatal(err)
	}
	slopes := program.Evaluate(job.Pool, graph.PointsAt([]geometry.Point{{X2: 0.4}, {X1: 1e-7, X2: 0.4}}, job.Problem.Middle().At(0.3)), y.Hidden, y.Theta)[0]
	if math.Abs(slopes[0]-slopes[1]) > 1e-4 {
		t.Errorf("the slope is %g on the wall, and %g just beside it", slopes[0], slopes[1])
	}
}
