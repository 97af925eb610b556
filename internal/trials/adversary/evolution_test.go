package adversary

import (
	"flag"
	"math"
	"testing"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

var drawnOverTime = flag.Int("evolutions", KindsOverTime, "how many problems over time to check")

// Each truth must solve the optimality system, by finite differences, with the data as the program reads them.
func TestEvolutionsSolveTheWrittenProblems(t *testing.T) {
	const seed = 1
	for number := range *drawnOverTime {
		e := DrawOverTime(seed, number)
		p, err := problem.New(e.Statement)
		if err != nil {
			t.Errorf("%d, %s: %v", number, e.Kind, err)
			continue
		}
		for name, b := range (checker{p, e.Evolution, newDice(^uint64(seed), number).frame}).balances() {
			if !(math.Abs(b.sum) <= 1e-4*b.size) {
				t.Errorf("%d, %s: the %s is off by %.1e", number, e.Kind, name, b.sum/b.size)
			}
		}
	}
}

type checker struct {
	*problem.Problem
	truth exact.Evolution
	frame frame
}

// An event is a place, a time and the state there.
type event struct{ x1, x2, t, y float64 }

func (v event) read(f problem.Field, otherwise float64) float64 {
	if f.Formula == nil {
		return otherwise
	}
	return f.Formula.Compile("x1", "x2", "t", "y").At(v.x1, v.x2, v.t, v.y)
}

func slope(f problem.Field, name string) problem.Field {
	return problem.Field{Formula: f.Formula.Derivative(name)}
}

// balances gathers the absolute residual of each equation at a few events. Terms that cancel in pairs set a scale.
func (c checker) balances() map[string]balance {
	all := map[string]balance{}
	check := func(name string, terms ...float64) {
		var b balance
		b.add(1, terms...)
		all[name] = balance{all[name].sum + math.Abs(b.sum), all[name].size + b.size}
	}
	start, end := c.truth.At(0), c.truth.At(c.Duration)
	for _, x := range [][3]float64{{0.23, 0.1, 0.113}, {0.873, 0.55, 0.517}, {0.13, 0.85, 0.961}} {
		x1, x2 := c.frame.outward(x[0], x[1])
		c.inside(event{x1: x1, x2: x2, t: x[2] * c.Duration}, check)
		c.onWall(x[0], x[2]*c.Duration, check)
		first, last, v := start(x1, x2), end(x1, x2), event{x1: x1, x2: x2}
		check("initial state", first.State, -v.read(c.Initial, 0), 1, -1)
		pull := v.read(c.FinalObserve, 1) * (v.read(c.FinalTarget, last.State) - last.State) / v.read(c.Capacity, 1)
		check("final adjoint", last.Adjoint, -pull, first.Adjoint, -first.Adjoint)
	}
	return all
}

func (c checker) inside(v event, check func(string, ...float64)) {
	h, dt, at := 1e-4*c.frame.scale, 1e-7*c.Duration, c.truth.At(v.t)
	here, before, after := at(v.x1, v.x2), c.truth.At(v.t-dt)(v.x1, v.x2), c.truth.At(v.t+dt)(v.x1, v.x2)
	v.y = here.State
	rho, kappa := v.read(c.Capacity, 1), v.read(c.Diffusion, 1)
	state := []float64{rho * (after.State - before.State) / (2 * dt), v.read(c.Reaction, 0), -here.Control, -v.read(c.Source, 0)}
	adjoint := []float64{rho * (before.Adjoint - after.Adjoint) / (2 * dt), v.read(slope(c.Reaction, "y"), 0) * here.Adjoint}
	if c.Statement.Target != "" {
		adjoint = append(adjoint, here.State-v.read(c.Target, 0))
	}
	for k, d := range [][2]float64{{h, 0}, {0, h}} { // the flows have no divergence
		ahead, behind, b := at(v.x1+d[0], v.x2+d[1]), at(v.x1-d[0], v.x2-d[1]), v.read(c.Velocity[k], 0)
		state = append(state, kappa*(2*here.State-ahead.State-behind.State)/(h*h), b*(ahead.State-behind.State)/(2*h))
		adjoint = append(adjoint, kappa*(2*here.Adjoint-ahead.Adjoint-behind.Adjoint)/(h*h), -b*(ahead.Adjoint-behind.Adjoint)/(2*h))
	}
	check("state equation", append(state, kappa/square(c.frame.scale), -kappa/square(c.frame.scale))...)
	check("adjoint equation", adjoint...)
	if c.Zones == nil {
		shrunk := math.Copysign(max(0, math.Abs(here.Adjoint)-v.read(c.Sparsity, 0)), here.Adjoint) / c.Gamma.Low
		check("control law", here.Control, -min(max(shrunk, v.read(c.Lower, math.Inf(-1))), v.read(c.Upper, math.Inf(1))))
	}
}

// onWall checks a point of the bottom.
func (c checker) onWall(x, t float64, check func(string, ...float64)) {
	const h = 1e-6
	at := c.truth.At(t)
	on, inner := at(c.frame.outward(x, 0)), at(c.frame.outward(x, h))
	v := event{t: t, y: on.State}
	v.x1, v.x2 = c.frame.outward(x, 0)
	condition := c.Conditions[c.Stretches[c.StretchAt(geometry.Point{X1: v.x1, X2: v.x2})].Condition]
	size := at(c.frame.outward(0.4, 0.4)).Adjoint
	if condition.Fixed() {
		check("wall's value", on.State, -v.read(condition.Value, 0), 1, -1)
		check("wall's adjoint", on.Adjoint, size, -size)
		return
	}
	conductance := v.read(c.Diffusion, 1) / c.frame.scale
	check("wall's flux", (on.State-inner.State)/h, -v.read(condition.Flux, 0)/conductance, 1, -1)
	check("wall's adjoint", (on.Adjoint-inner.Adjoint)/h, -v.read(slope(condition.Flux, "y"), 0)*on.Adjoint/conductance, size, -size)
}

func TestRulesOverTimeAreFineEnoughForTheSlack(t *testing.T) {
	for _, number := range []int{4, 9} {
		e := DrawOverTime(1, number)
		finer := e.Evolution
		finer.Rule = func(order int) []exact.Point { return e.Rule(order + 1) }
		finer.Times = func(order int) []exact.Node { return e.Times(order + 1) }
		if got, want := integrated(e.Evolution, 0), integrated(finer, 0); !(math.Abs(got/want-1) < e.Slack/2) {
			t.Errorf("%d, %s: J = %.12g, but %.12g on finer rules", number, e.Kind, got, want)
		}
	}
}
