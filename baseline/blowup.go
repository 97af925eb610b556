package baseline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/steps"
)

// A BlowUpError says that the state grows without bound: under every control if that is certain, and else under all that were tried.
type BlowUpError struct {
	Time    float64
	Certain bool
}

func (e *BlowUpError) Error() string {
	what := "the state blows up at about t = %.3g"
	if !e.Certain {
		what = "the uncontrolled state blows up at about t = %.3g, and no control was found that holds it"
	}
	return fmt.Sprintf(what+"; shorten PINN_DURATION, weaken the reaction or the flux that feeds it, or give the control more room", e.Time)
}

// warily looks for the cause if an attempt over time fails. Unless the state must blow up, it tries again on shorter steps, from the forecast.
func (s *solver) warily(attempt func(guess *field) (result, error)) (result, error) {
	const unresolved = 0.1 // long steps can pass over a blow-up
	r, err := attempt(nil)
	if !s.evolves() || !errors.Is(err, ErrNotSolved) && (err != nil || !(r.estimate > unresolved) || s.options.Cells > 0) {
		return r, err
	}
	f := s.forecast()
	if !f.certain() && err != nil {
		s.caution, s.runaway = 2, f.runaway
		r, err = attempt(f.guess)
	}
	if f.blown != nil && (f.certain() || errors.Is(err, ErrNotSolved) || err == nil && r.estimate > unresolved && s.ctx.Err() == nil) {
		return r, f.blown
	}
	return r, err
}

// hopeless looks, once Newton's method has taken some steps towards a first guess, whether the state blows up under every control.
func (s *solver) hopeless(step int) error {
	const patience = 4
	if step == patience && s.guessing && s.reactive() && (s.Lower != nil || s.Upper != nil) {
		if f := s.forecast(); f.certain() {
			return f.blown
		}
	}
	return nil
}

// A forecast is what becomes of the state if the control does not follow the adjoint.
type forecast struct {
	blown   *BlowUpError // nil if it stays finite
	runaway bool         // whether it blows up under the least control
	guess   *field       // the state, if it does stay finite
}

// certain reports whether a bound kept the control from doing more against a blow-up.
func (f forecast) certain() bool { return f.blown != nil && f.blown.Certain }

// findBlowUp follows the state under the least control and, if it blows up, under the bound that works against that.
func (s *solver) findBlowUp() forecast {
	const order = 2
	rough := *s
	rough.guessing = true
	m, err := rough.startingMesh(surveyAccuracy)
	if err != nil {
		return forecast{}
	}
	f := s.newField(m, order, nil)
	t, sign := rough.simulate(f, 0)
	runaway := sign != 0
	certain := !s.WallControl() && (sign > 0 && s.Lower != nil || sign < 0 && s.Upper != nil)
	if certain {
		t, sign = rough.simulate(f, -sign)
	}
	switch {
	case sign != 0 && s.ctx.Err() == nil:
		return forecast{blown: &BlowUpError{t, certain}, runaway: true}
	case f.trajectory != nil:
		return forecast{guess: f, runaway: runaway}
	}
	return forecast{}
}

// simulate steps the state equation alone, with the control pushed to one side or to neither. It shortens the steps so that the state
// grows little in each, and returns the time at which that never ends, and the state's sign then. The sign is 0 if there is no such time, and
// then the field gets the states.
func (s *solver) simulate(on *field, push float64) (t, sign float64) {
	const growth, shortest, longest, boundless, far = 1.3, 1e-8, 0.02, 1e8, 1e100
	duration, size := s.Evolution.Duration, max(s.states.High-s.offset, s.offset-s.states.Low)
	last, largest := s.transfer(nil, on.Space, steps.NewGrid([]float64{0, duration}, 0)).x[state], size
	var ends []float64
	var states sheet // a row for each step
	for length, tries := 1e-5*duration, 0; t < duration*(1-shortest) && tries < 2000 && s.ctx.Err() == nil; tries++ {
		f, g := *on, steps.NewGrid([]float64{t, min(t+length, duration)}, 1)
		f.trajectory = s.transfer(nil, f.Space, g)
		for node, y := range last.values {
			copy(f.trajectory.x[state].row(node), []float64{y, y})
		}
		floats.AddConst(push*far, f.trajectory.x[adjoint].values)
		floats.AddConst(push*far, f.trajectory.free.values)
		f.trajectory.controls = s.newSchedules(g).controls(f.trajectory.free)
		sys := s.newEvolvingSystem(&f)
		on.all, on.terms = f.all, f.terms
		if s.ctx.Err() == nil && sys.step(last, t > 0, 1e-4*largest) {
			next := f.trajectory.x[state].sampled(s.pool, g, g.Ends[1:])
			if now := max(size, floats.Norm(next.values, math.Inf(1))); now <= growth*largest || t == 0 || length < 100*shortest*duration {
				ends, states = append(ends, t), sheet{on.Total, append(states.values, next.values...)}
				if t, last = g.Ends[1], next; now < (1+growth)/2*largest {
					length = min(1.5*length, longest*duration)
				}
				if largest = now; largest < boundless*size {
					continue
				}
				length = 0
			}
		}
		if length /= 2; length < shortest*duration {
			return t, math.Copysign(1, slices.Max(last.values)+slices.Min(last.values))
		}
	}
	if ends != nil {
		g := steps.NewGrid(append(ends, t), 0)
		on.trajectory = s.transfer(nil, on.Space, g)
		on.trajectory.x[state] = states.transposed()
	}
	return t, 0
}

// step solves the state equation on a system of one step, which goes on from a state if it is not the first.
func (sys *evolvingSystem) step(last sheet, continues bool, accuracy float64) (solved bool) {
	const maxSteps = 8
	if stored := last.zeros(); continues {
		sys.skeleton.addProduct(stored, sys.storing, operatorBlock, true, last, nil)
		for node, heat := range stored.values {
			floats.AddScaled(sys.loads[adjoint].row(node), -heat/sys.root, sys.trajectory.grid.Start)
		}
	}
	for range maxSteps {
		sys.linearise()
		sys.factorise()
		d := sys.residual()[adjoint]
		sys.dynamics.sweep(d, false)
		if sys.trajectory.x[state].add(-1, d); !floats.HasNaN(d.values) && floats.Norm(d.values, math.Inf(1)) <= accuracy {
			return true
		}
	}
	return false
}
