package exact

import (
	"math"
	"testing"

	"pinnoc/internal/problem"
)

// clashing has all that a Heating may have.
var clashing = Heating{Width: 2, Height: 1.5, Gamma: 4e-3, Duration: 0.7, Diffusion: 0.8, Capacity: 3, Initial: 1,
	Target: &Block{0.4, 1.3, 0.5, 1.5, 2}, FinalTarget: &Block{0, 0.9, 0.3, 1.1, -1}}

func evolutions() map[string]Evolution {
	final := clashing
	final.Target = nil
	return map[string]Evolution{"step": StepInTime().Solve(), "clash": clashing.Solve(), "final alone": final.Solve(), "decay": Decay()}
}

func TestStepInTimeHasItsKnownObjective(t *testing.T) {
	if got := StepInTime().Solve().Objective(); !(math.Abs(got-0.05210637) < 5e-9) {
		t.Errorf("J = %.10f", got)
	}
}

// The data are read from the statement, so that is tested too.
func TestEvolutionsSolveTheirStatements(t *testing.T) {
	const h = 1e-4
	for name, e := range evolutions() {
		p, err := problem.New(e.Statement)
		if err != nil {
			t.Fatal(name, err)
		}
		data := func(f problem.Field, x1, x2, time, otherwise float64) float64 {
			if f.Formula == nil {
				return otherwise
			}
			return f.Formula.Bind(map[string]float64{problem.Time: time}).Compile("x1", "x2").At(x1, x2)
		}
		check := func(what string, got, want, within float64) {
			if !(math.Abs(got-want) <= within) {
				t.Errorf("%s, %s: %.9g, want %.9g", name, what, got, want)
			}
		}
		kappa, rho := data(p.Diffusion, 0, 0, 0, 0), data(p.Capacity, 0, 0, 0, 0)
		start, end := e.At(0), e.At(p.Duration)
		for _, x := range [][3]float64{{0.31, 0.2, 0.03}, {0.7, 0.55, 0.5}, {0.53, 0.85, 0.96}} {
			x1, x2, time := x[0], x[1], x[2]*p.Duration
			at := e.At(time)
			v, before, after := at(x1, x2), e.At(time-h/100)(x1, x2), e.At(time+h/100)(x1, x2)
			heating, cooling := rho*(after.State-before.State)*50/h, rho*(before.Adjoint-after.Adjoint)*50/h
			for _, w := range []Values{at(x1+h, x2), at(x1-h, x2), at(x1, x2+h), at(x1, x2-h)} {
				heating, cooling = heating-kappa*(w.State-v.State)/(h*h), cooling-kappa*(w.Adjoint-v.Adjoint)/(h*h)
			}
			check("state equation", heating, v.Control+data(p.Source, x1, x2, time, 0), 1e-4)
			if e.Statement.Target != "" {
				cooling -= data(p.Target, x1, x2, time, 0) - v.State
			}
			check("adjoint equation", cooling, 0, 1e-4)
			check("control law", v.Control, min(max(v.Adjoint/p.Gamma.Low, data(p.Lower, x1, x2, time, -1e9)), data(p.Upper, x1, x2, time, 1e9)), 1e-10)
			check("initial state", start(x1, x2).State, data(p.Initial, x1, x2, 0, 0), 1e-7)
			last := end(x1, x2)
			check("final adjoint", rho*last.Adjoint, data(p.FinalTarget, x1, x2, 0, last.State)-last.State, 1e-7)
			for _, w := range []Values{at(0, x2), at(x1, 0), at(p.Domain.Bounds().Max.X1, x2), at(x1, p.Domain.Bounds().Max.X2)} {
				check("wall", math.Hypot(w.State, w.Adjoint), 0, 1e-7)
			}
		}
	}
}

func TestEvolutionsHaveTheObjectivesOfTheirFields(t *testing.T) {
	final := clashing.shape(clashing.FinalTarget)
	for name, e := range map[string]Evolution{"clash": clashing.Solve(), "decay": Decay()} {
		var sum float64
		points := e.Rule(2)
		for _, time := range e.Times(2) {
			at := e.At(time.At)
			for _, x := range points {
				v := at(x.X1, x.X2)
				sum += time.Weight * x.Weight * (square(v.State-v.Target) + e.Gamma*square(v.Control)) / 2
			}
		}
		if name == "clash" {
			end := e.At(clashing.Duration)
			for _, x := range points {
				sum += x.Weight * square(end(x.X1, x.X2).State-final.value*final.along1.at(x.X1)*final.along2.at(x.X2)) / 2
			}
		}
		if want := e.Objective(); !(math.Abs(sum/want-1) < 1e-4) {
			t.Errorf("%s: J = %.10g by quadrature, and %.10g in closed form", name, sum, want)
		}
	}
}

func TestErrorsOverTimeAreRelativeToTheSpreadOfTheState(t *testing.T) {
	e := Evolution{Gamma: 1, At: func(t float64) Snapshot {
		return func(x1, _ float64) Values { return Values{State: 293 + x1 + t, Control: t} }
	}}
	points, times := Rows(nil, 0, nil)(2), During(2, nil)(2)
	var state, control []float64
	for _, x := range points {
		for _, time := range times {
			state, control = append(state, 294+x.X1+time.At), append(control, 1.5*time.At)
		}
	}
	if got := e.Errors(points, times, state, control); !(math.Abs(got.State-math.Sqrt(12.0/5)) < 1e-9 && math.Abs(got.Control-0.5) < 1e-9) {
		t.Errorf("%+v, want √(12/5) and ½", got)
	}
}
