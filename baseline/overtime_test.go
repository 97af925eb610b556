package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/steps"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem/formula"
)

// errorsOverTime compares with an exact solution, by its own rules.
func errorsOverTime(s *Solution, truth exact.Evolution, order int) exact.Errors {
	points, nodes := truth.Rule(order), truth.Times(order)
	var times, states, controls []float64
	for _, node := range nodes {
		times = append(times, node.At)
	}
	for _, p := range points {
		y, u, _ := s.History(point{X1: p.X1, X2: p.X2}, times)
		states, controls = append(states, y...), append(controls, u...)
	}
	return truth.Errors(points, nodes, states, controls)
}

var warmUp = statement{Domain: "rect(0,0.3,0,0.2) - disc(0.02,0.02,0.004) - disc(0.28,0.02,0.004) - disc(0.02,0.18,0.004) - disc(0.28,0.18,0.004)",
	Diffusion: "167*0.005", Reaction: "20*(y - 20)", Walls: "outer: flux=-0.05*(y - 20); holes: flux=-2.5*(y - 20)",
	Zones:    "west: rect(0.04,0.1,0.03,0.17); middle: rect(0.12,0.18,0.03,0.17); southeast: rect(0.2,0.26,0.03,0.09); northeast: rect(0.2,0.26,0.11,0.17)",
	Capacity: "2700*900*0.005", Duration: "1800", Initial: "20", Observe: "rect(0.05,0.25,0.04,0.16)", Target: "min(80, 20 + t/15)", Lower: "0", Upper: "6000", Gamma: "1e-7"}

// stepInTime is the heating of the unit square's right half, with some changes.
func stepInTime(change func(h *exact.Heating)) exact.Evolution {
	h := exact.StepInTime()
	change(&h)
	return h.Solve()
}

func TestOverTimeAgainstSeries(t *testing.T) {
	for name, c := range map[string]struct {
		truth     exact.Evolution
		tolerance float64
	}{
		"step":         {exact.StepInTime().Solve(), 1e-4},
		"decay":        {exact.Decay(), 1e-5},
		"clash":        {stepInTime(func(h *exact.Heating) { h.Initial = 1 }), 2e-3},
		"final target": {stepInTime(func(h *exact.Heating) { h.Target, h.FinalTarget = nil, h.Target }), 3e-2},
		"brief":        {stepInTime(func(h *exact.Heating) { h.Duration, h.Gamma, h.Capacity, h.Diffusion = 0.004, 1e-5, 4, 2 }), 1e-2},
	} {
		s := solve(t, c.truth.Statement, Options{Tolerance: c.tolerance})
		e := errorsOverTime(s, c.truth, 2)
		if !(max(e.State, e.Control) <= s.Estimate && s.Estimate <= c.tolerance) {
			t.Errorf("%s: errors %.2g and %.2g, estimate %.2g, tolerance %g", name, e.State, e.Control, s.Estimate, c.tolerance)
		}
		if miss := math.Abs(s.Objective - c.truth.Objective()); !(miss <= s.ObjectiveEstimate) {
			t.Errorf("%s: J is off by %.2g, estimate %.2g", name, miss, s.ObjectiveEstimate)
		}
	}
}

// A made solution is a state and an adjoint on the unit square, with the terms of both equations written out by hand.
type made struct {
	statement
	y, p string
	// state is ρ y_t − ∇·(κ∇y) + b·∇y + c, and adjoint is −ρ p_t − ∇·(κ∇p) − ∇·(bp) + c_y p.
	state, adjoint string
	u              string // in the cells
}

// Fields that vanish on the walls, and their Laplacians. The adjoint ends at 0, at T = 1.
const (
	madeY, madeRate, madeLaplacian = "(exp(t)*" + sines + ")", madeY, "(-2*pi^2*" + madeY + ")"
	madeP, madePRate               = "(0.1*sin(1-t)*" + sines + ")", "(-0.1*cos(1-t)*" + sines + ")"
	heatOfY, heatOfP               = madeRate + " - " + madeLaplacian, "-" + madePRate + " + 2*pi^2*" + madeP
)

func (m made) complete() made {
	m.y, m.p, m.state, m.adjoint = cmp.Or(m.y, madeY), cmp.Or(m.p, madeP), cmp.Or(m.state, heatOfY), cmp.Or(m.adjoint, heatOfP)
	m.u = cmp.Or(m.u, "100*"+m.p)
	m.Domain, m.Duration, m.Gamma, m.Initial = "rect(0,1,0,1)", "1", "0.01", m.y
	m.Source, m.Target = fmt.Sprintf("%s - (%s)", m.state, m.u), fmt.Sprintf("%s + (%s)/(%s)", m.y, m.adjoint, cmp.Or(m.Observe, "1"))
	return m
}

// errors are those of the state and the adjoint, and of the control in the cells.
func (m made) errors(t *testing.T, s *Solution) (state, control float64) {
	t.Helper()
	var truths []*formula.Program
	for _, text := range []string{m.y, m.u, m.p} {
		e, err := formula.Parse(text, "x1", "x2", "t")
		if err != nil {
			t.Fatal(err)
		}
		truths = append(truths, e.Compile("x1", "x2", "t"))
	}
	var sum misses
	line, grid := steps.NewGrid([]float64{0, 0.3, 0.5, 0.8, 1}, 6), steps.NewGrid(s.Steps, s.TimeOrder+1)
	for i, x1 := range line.Times {
		for k, x2 := range line.Times {
			y, u, p := s.History(point{X1: x1, X2: x2}, grid.Times)
			for j, time := range grid.Times {
				own, truth := u[j], truths[1].At(x1, x2, time)
				if s.solver.WallControl() {
					own, truth = p[j], truths[2].At(x1, x2, time)
				}
				sum.add(line.Weights[i]*line.Weights[k]*grid.Weights[j], y[j]-s.Offset, own, truths[0].At(x1, x2, time)-s.Offset, truth)
			}
		}
	}
	return sum.relative()
}

func TestOverTimeEachTerm(t *testing.T) {
	const (
		y1, p1 = "(pi*exp(t)*cos(pi*x1)*sin(pi*x2))", "(0.1*pi*sin(1-t)*cos(pi*x1)*sin(pi*x2))"
		// Fields with no flux through the top and the bottom.
		y, p   = "(sin(2*t)*(1 + x1^2) + cos(pi*x2))", "(0.1*sin(1-t)*(2 - x1^2))"
		heatY  = "2*cos(2*t)*(1 + x1^2) - 2*sin(2*t) + pi^2*cos(pi*x2)"
		heatP  = "0.1*cos(1-t)*(2 - x1^2) + 0.2*sin(1-t)"
		kinked = "((x1 < 0.5 ? 4*x1 : 1.5 + x1 - 10*(x1 - 0.5)^2)*sin(pi*x2))"
		bend   = "(x1 < 0.5 ? pi^2*" + kinked + " : 4*(pi^2*" + kinked + " + 20*sin(pi*x2)))"
		mean   = "(0.1*sin(1-t)*4/pi^2)" // of the adjoint, over either half
	)
	for name, m := range map[string]made{
		"flow": {statement: statement{Velocity: "5*cos(3*t), 0"}, state: heatOfY + " + 5*cos(3*t)*" + y1, adjoint: heatOfP + " - 5*cos(3*t)*" + p1},
		"reaction and weight": {statement: statement{Reaction: "(1 + t)*y^3", Observe: "1 + x1"},
			state: heatOfY + " + (1 + t)*" + madeY + "^3", adjoint: heatOfP + " + 3*(1 + t)*" + madeY + "^2*" + madeP},
		"bounds and sparsity": {statement: statement{Lower: "-1", Upper: "2 + 3*t*x1", Sparsity: "0.01"}, u: "min(2 + 3*t*x1, max(100*" + madeP + " - 1, 0))"},
		"region":              {statement: statement{Control: "x1 < 0.5"}, u: "(x1 < 0.5)*100*" + madeP},
		"zones":               {statement: statement{Zones: "a: x1 < 0.5; b: x1 > 0.5", Upper: "2 + t"}, u: "min(2 + t, 100*" + mean + ")"},
		"zones and a reaction": {statement: statement{Zones: "a: x1 < 0.5; b: x1 > 0.5", Reaction: "5*y^3"}, u: "100*" + mean,
			state: heatOfY + " + 5*" + madeY + "^3", adjoint: heatOfP + " + 15*" + madeY + "^2*" + madeP},
		"an unstable state": {statement: statement{Reaction: "-100*y"}, state: heatOfY + " - 100*" + madeY, adjoint: heatOfP + " - 100*" + madeP},
		"final target": {statement: statement{FinalTarget: madeY + " + 0.05*" + sines, FinalObserve: "2"},
			p: "(0.1*t*" + sines + ")", adjoint: "0.1*(2*pi^2*t - 1)*" + sines},
		"materials": {statement: statement{Diffusion: "x1 < 0.5 ? 1 : 4", Capacity: "x1 < 0.5 ? 3 : 1"}, y: "(exp(t)*" + kinked + ")", p: "(0.1*(1-t)*" + kinked + ")",
			state: "exp(t)*((x1 < 0.5 ? 3 : 1)*" + kinked + " + " + bend + ")", adjoint: "0.1*((x1 < 0.5 ? 3 : 1)*" + kinked + " + (1-t)*" + bend + ")"},
		"values": {statement: statement{Boundary: madeY + " + sin(3*t)*x1"}, y: "(" + madeY + " + sin(3*t)*x1)", state: heatOfY + " + 3*cos(3*t)*x1"},
		// On the right, ∂y/∂n = 2 sin 2t and ∂p/∂n = −2p.
		"wall control": {statement: statement{Walls: "all: flux=0; right: flux=u - 10*sin(1-t) + 2*sin(2*t) - 2*(y - " + y + ")"}, y: y, p: p, state: heatY, adjoint: heatP, u: "0"},
		"radiation and a wall's target": {statement: statement{Walls: "all: flux=0; right: flux=2*sin(2*t) - (y^3 - " + y + "^3); right: target=" + y + " + (3*" + y + "^2 - 2)*" + p},
			y: y, p: p, state: heatY, adjoint: heatP},
	} {
		const tolerance = 1e-3
		m = m.complete()
		s := solve(t, m.statement, Options{Tolerance: tolerance})
		if state, control := m.errors(t, s); !(max(state, control) <= s.Estimate && s.Estimate <= tolerance) {
			t.Errorf("%s: errors %.2g and %.2g, estimate %.2g", name, state, control, s.Estimate)
		}
	}
}

// onGrid solves on a regular mesh.
func onGrid(t *testing.T, st statement, cells, order, degree int, ends func(*solver) []float64) *Solution {
	t.Helper()
	s := newSolver(t.Context(), instance(t, st), Options{Cells: cells, Order: order, Tolerance: 1e-7})
	defer s.pool.Close()
	s.planSteps(1e-2)
	s.steps, s.lowOrder, s.lowDegree = ends(s), order, degree
	f, err := s.solve(mesh.Rectangle(s.Domain.Bounds(), cells), order, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s.report(result{field: f})
}

func evenly(count int) func(*solver) []float64 {
	return func(s *solver) []float64 { return floats.Span(make([]float64, count+1), 0, s.Evolution.Duration) }
}

func TestOverTimeRates(t *testing.T) {
	m := made{}.complete()
	check := func(name string, want int, coarse, fine *Solution) {
		y, u := m.errors(t, coarse)
		fineY, fineU := m.errors(t, fine)
		if a, b := math.Log2(y/fineY), math.Log2(u/fineU); !(max(math.Abs(a-float64(want)), math.Abs(b-float64(want))) < 0.35) {
			t.Errorf("%s %d: rates %.2f and %.2f", name, want-1, a, b)
		}
	}
	for order := 1; order <= 3; order++ {
		check("order", order+1, onGrid(t, m.statement, 6, order, 5, evenly(2)), onGrid(t, m.statement, 12, order, 5, evenly(2)))
	}
	for degree := range 4 {
		check("degree", degree+1, onGrid(t, m.statement, 4, 8, degree, evenly(4)), onGrid(t, m.statement, 4, 8, degree, evenly(8)))
	}
}

func TestOverTimeIterations(t *testing.T) {
	for name, c := range map[string]struct {
		statement
		most int
	}{
		"cells":  {statement{}, 15},
		"final":  {statement{FinalTarget: "x1 > 0.5"}, 30},
		"region": {statement{Control: "x1 < 0.75"}, 30},
		"wall":   {statement{Walls: "all: flux=0; right: flux=u"}, 30},
	} {
		c.Domain, c.Duration, c.Initial, c.Target = "rect(0,1,0,1)", "0.3", "0", "x1 > 0.5"
		for _, size := range []struct {
			gamma           string
			cells, halvings int
		}{{"1e-2", 6, 0}, {"1e-5", 6, 0}, {"1e-8", 6, 0}, {"1e-5", 18, 0}, {"1e-5", 6, 3}} {
			c.Gamma = size.gamma
			n := onGrid(t, c.statement, size.cells, 2, 1, func(s *solver) []float64 {
				ends := s.steps
				for range size.halvings {
					ends = s.halved(ends, func(int) int { return 1 })
				}
				return ends
			}).Iterations
			if t.Logf("%s %v: %d", name, size, n); n > c.most {
				t.Errorf("%s %v: %d iterations", name, size, n)
			}
		}
	}
}

func TestOverTimeTurnpike(t *testing.T) {
	st := statement{Domain: "rect(0,1,0,1)", Target: "x1 > 0.5", Walls: "top: flux=1 - y"}
	steady := solve(t, st, Options{Tolerance: 1e-4})
	st.Duration, st.Initial = "5", "0"
	s := solve(t, st, Options{Tolerance: 1e-3})
	middle := s.AtTime(2.5)
	if state, control := errorsAgainst(middle, steady.truth); !(max(state, control) < 1e-3) {
		t.Errorf("the middle is %.2g and %.2g from the stationary solution", state, control)
	}
	if !floats.EqualApprox(middle.Heat, steady.Heat, 1e-3) {
		t.Errorf("heats %v, stationary %v", middle.Heat, steady.Heat)
	}
}

// Neither order's nodes see these data: a wave in the initial state that is gone in a moment, and a flash of heat.
func TestOverTimeHiddenData(t *testing.T) {
	quiet := statement{Domain: "rect(0,1,0,1)", Duration: "0.01", Initial: "0", Target: "0", Gamma: "1e6", Walls: "all: flux=0"}
	wave := quiet
	wave.Initial = "x1 + cos(100*pi*x1)"
	share := math.Sqrt(1/(4*square(100*math.Pi))/0.01) * math.Sqrt(12) // of the state, which the wave is
	a := &adaptation{solver: newSolver(t.Context(), instance(t, wave), Options{Tolerance: 0.05, Workers: 1})}
	if err := a.start(a.tolerance); err != nil || !(a.best().estimate > share) {
		t.Errorf("the first estimate is %.2g, and the wave %.2g; %v", a.best().estimate, share, err)
	}
	flash := quiet
	flash.Domain = "rect(0,1,0,0.125)" // nothing varies with x2
	flash.Source = "exp(-x1^2 - ((t - 0.003)/1e-6)^2)/1e-6"
	if s, heat := solve(t, flash, Options{Tolerance: 1e-2}), math.Pi/2*math.Erf(1); math.Abs(s.Offset/(0.7*heat)-1) > 1e-2 {
		t.Errorf("the mean state is %v, want %v", s.Offset, 0.7*heat)
	}
	// Its start and end depend on the place. The paraboloid's volume is 3π/2.
	flash.Source = "1e6*max(0, 1 - ((t - 0.0037)/1e-5)^2 - ((x1 - 0.5)/0.3)^2)"
	if s, heat := solve(t, flash, Options{Tolerance: 3e-2}), 1.5*math.Pi; math.Abs(s.Offset/(0.63*heat)-1) > 3e-2 {
		t.Errorf("the mean state is %v, want %v", s.Offset, 0.63*heat)
	}
}

// The objective and the schedules are from FEniCSx, with elements of order 4 and 3600 steps.
func TestOverTimeWarmUp(t *testing.T) {
	s := solve(t, warmUp, Options{Tolerance: 1e-2})
	if miss := math.Abs(s.Objective - 37.64873); !(miss <= min(s.ObjectiveEstimate, 1e-2)) {
		t.Errorf("J = %v ± %.2g", s.Objective, s.ObjectiveEstimate)
	}
	for i, mean := range []float64{3936.56, 2412.44, 4634.02, 4634.02} {
		if !(math.Abs(s.Zones[i].Value-mean) < s.Estimate*mean) {
			t.Errorf("zone %d has the mean %v, want %v", i, s.Zones[i].Value, mean)
		}
	}
	if _, u, _ := s.History(point{X1: 0.23, X2: 0.06}, []float64{450, 800}); math.Abs(u[0]-4687.03) > 10 || u[1] != 6000 {
		t.Errorf("the schedule has %v", u)
	}
}

// The control is a small part of what p would give without its price. That price can only raise J.
func TestOverTimeASparseControlOnAWall(t *testing.T) {
	st := statement{Domain: "rect(-1,1.2,-0.74,1)", Duration: "0.5", Initial: "0", Gamma: "1.6e-5", Target: "0.949 + 1.86*sin(1.16*x1 + 0.968)*cos(3.28*x2)", Walls: "left: flux=u - 0.2*y"}
	free := onGrid(t, st, 4, 3, 2, evenly(6))
	st.Sparsity = "0.04"
	if priced := onGrid(t, st, 4, 3, 2, evenly(6)); !(priced.Objective > free.Objective) {
		t.Errorf("J = %v, and %v without sparsity", priced.Objective, free.Objective)
	}
}

// With no control, y = t x1 takes in the heats −∫t and ∫t through the sides.
func TestOverTimeHeat(t *testing.T) {
	s := solve(t, statement{Domain: "rect(0,1,0,1)", Duration: "2", Initial: "0", Capacity: "3", Source: "3*x1", Target: "t*x1 + x1*(1-x1)", Gamma: "1e9",
		Walls: "all: flux=0; left: y=0; right: flux=t"}, Options{Tolerance: 1e-4})
	for i, stretch := range s.solver.Stretches {
		want := map[string]float64{"left": -1, "right": 1}[stretch.Name]
		if total, now := s.Heat[i], s.AtTime(0.7).Heat[i]; math.Abs(total-2*want) > 1e-6 || math.Abs(now-0.7*want) > 1e-6 {
			t.Errorf("%s: %v in all, and %v at one time", stretch.Name, total, now)
		}
	}
}

func TestOverTimeBlowUp(t *testing.T) {
	// y′ = y² − 1 from y = 2 ends at t = ½ log 3.
	_, err := Solve(t.Context(), instance(t, statement{Duration: "1", Initial: "2", Reaction: "-y^2", Lower: "-1", Walls: "all: flux=0"}), Options{Tolerance: 1e-3})
	if blown, ok := errors.AsType[*BlowUpError](err); !ok || math.Abs(blown.Time-math.Log(3)/2) > 0.01 {
		t.Errorf("got %v", err)
	}
}

// The state y′ = y² + u would blow up at t = ½. Over a long duration the best control is −y² − y √(y² + 1/γ).
func TestOverTimeARunawayIsHeld(t *testing.T) {
	for _, lower := range []string{"", "-100"} {
		s := solve(t, statement{Domain: "rect(0,1,0,1)", Duration: "1", Initial: "2", Reaction: "-y^2", Target: "0", Lower: lower, Gamma: "1e-3", Walls: "all: flux=0"}, Options{Tolerance: 1e-2})
		y, u, _ := s.History(point{X1: 0.3, X2: 0.6}, []float64{0.01})
		if want := -y[0]*y[0] - y[0]*math.Sqrt(y[0]*y[0]+1000); !(y[0] > 1 && math.Abs(u[0]/want-1) < 1e-2) {
			t.Errorf("y = %v and u = %v, want %v", y, u, want)
		}
	}
}

func TestOverTimeFit(t *testing.T) {
	st := exact.StepInTime().Solve().Statement
	want := solve(t, st, Options{Tolerance: 1e-3}).RMSMisfit
	st.Gamma = "1"
	found, err := Fit(t.Context(), instance(t, st), want, Options{Tolerance: 1e-3})
	if err != nil || math.Abs(found.Gamma/exact.StepInTime().Gamma-1) > 2e-3 {
		t.Errorf("got %+v, %v", found.Curve, err)
	}
}

func TestOverTimeOnAGivenMesh(t *testing.T) {
	truth := exact.StepInTime().Solve()
	s := solve(t, truth.Statement, Options{Cells: 8, Order: 2, Tolerance: 1e-4})
	if e := errorsOverTime(s, truth, 2); !(e.Control <= s.Estimate && s.Estimate < 2*e.Control) || s.Unknowns != 15*15 {
		t.Errorf("errors %+v, estimate %.2g, %d unknowns", e, s.Estimate, s.Unknowns)
	}
	_, err := Solve(t.Context(), instance(t, truth.Statement), Options{Cells: 400, Order: 2})
	if _, ok := errors.AsType[*SizeError](err); !ok {
		t.Errorf("a mesh beyond the memory gives %v", err)
	}
}

func TestOverTimeWorkersAndStopping(t *testing.T) {
	st := statement{Duration: "0.3", Initial: "0", Upper: "20", Velocity: "t, 1", Source: "disc(t, 0, 0.4)"}
	one, three := solve(t, st, Options{Tolerance: 1e-2, Workers: 1}), solve(t, st, Options{Tolerance: 1e-2, Workers: 3})
	if one.Objective != three.Objective || one.Estimate != three.Estimate || !slices.Equal(one.field.trajectory.x[adjoint].values, three.field.trajectory.x[adjoint].values) {
		t.Errorf("J is %v on one worker and %v on three", one.Objective, three.Objective)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, instance(t, st), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled solve gives %v", err)
	}
}
