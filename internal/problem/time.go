package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
)

// Time is its name in formulas.
const Time = "t"

// Evolves reports whether the problem has a duration.
func (p *Problem) Evolves() bool { return p.Duration > 0 }

// Snapshots returns the problem with time as its last parameter, so that each of its cases is one moment. Data are
// checked in that form, and a model is declared in it. For a stationary problem it is the problem itself.
func (p *Problem) Snapshots() *Problem {
	if !p.Evolves() || p.timeIsParam {
		return p
	}
	q := *p
	q.Params, q.timeIsParam = append(slices.Clip(p.Params), Param{Time, Range{0, p.Duration}}), true
	return &q
}

// Whole is the inverse of Snapshots.
func (p *Problem) Whole() *Problem {
	if !p.timeIsParam {
		return p
	}
	q := *p
	q.Params, q.timeIsParam = append([]Param(nil), p.Params[:len(p.Params)-1]...), false
	return &q
}

// At returns the case of the Snapshots that is this one at a time.
func (c Case) At(t float64) Case { return Case{c.Gamma, append(slices.Clip(c.Params), t)} }

// Split is the inverse of At.
func (c Case) Split() (whole Case, t float64) {
	last := len(c.Params) - 1
	return Case{c.Gamma, c.Params[:last:last]}, c.Params[last]
}

func (s Statement) hasDuration() bool { return strings.TrimSpace(s.Duration) != "" }

// readDuration also makes time a parameter, for the stages that follow.
func (p *Problem) readDuration() (err error) {
	s := p.Statement
	if !s.hasDuration() {
		for _, d := range Data() {
			if slices.Contains(overTime, d.Role) && *d.text(&s) != "" && *d.text(&s) != d.Default {
				return fmt.Errorf("it is not set, and %s has no meaning without it; set it to the length of time to control, or unset %[1]s", d.Setting)
			}
		}
		return nil
	}
	if p.Duration, err = p.defined.ParseNumber(s.Duration); err != nil {
		return fmt.Errorf("it must be one number, the same for a whole family: %w", err)
	}
	switch {
	case !(1/maxValue < p.Duration && p.Duration < maxValue):
		return fmt.Errorf("it is %g, and must be a positive length of time; unset it for a stationary problem", p.Duration)
	case slices.ContainsFunc(p.Params, func(v Param) bool { return v.Name == Time }):
		return errors.New("with it, t is the time, and PINN_PARAMS has a parameter of that name; rename the parameter")
	case s.Sensors != "" || s.SensorTable != nil:
		return errors.New("sensors cannot be read over time yet; track small discs round them instead, with PINN_TARGET and PINN_OBSERVE")
	}
	*p = *p.Snapshots()
	return nil
}

// explainTime replaces the error for a t that has no meaning.
func (p *Problem) explainTime(err error) error {
	if unknown, ok := errors.AsType[formula.UnknownName](err); ok && unknown.Name == Time && !p.Statement.hasDuration() {
		return errors.New("it uses the time t, and the problem is stationary; set PINN_DURATION and PINN_INITIAL")
	}
	return err
}

// steady makes a reader refuse time.
func steady(read func(*Problem, string) (*formula.Expr, error)) func(*Problem, string) (*formula.Expr, error) {
	return func(p *Problem, text string) (*formula.Expr, error) {
		if e, err := p.parse(text, p.scope().names()...); err == nil && p.Evolves() && e.Uses(Time) {
			return nil, errors.New("it cannot vary in time; targets, sources, reactions, velocities, bounds and the walls' values and fluxes can")
		}
		return read(p, text)
	}
}

// readAt reads a state at one time, which is what t stands for in it.
func (p *Problem) readAt(t float64, text string) (*formula.Expr, error) {
	e, err := p.parse(text, p.scope().names()...)
	if err != nil {
		return nil, err
	}
	return p.scope().accept(e.Bind(map[string]float64{Time: t}))
}

func (p *Problem) readInitial(text string) (*formula.Expr, error) {
	switch {
	case !p.Evolves():
		return nil, nil
	case strings.TrimSpace(text) == "":
		return nil, errors.New("it is not set, and a problem with PINN_DURATION needs the state at t = 0; give it, as in PINN_INITIAL=20")
	}
	return p.readAt(0, text)
}

func (p *Problem) readFinalTarget(text string) (*formula.Expr, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return p.readAt(p.Duration, text)
}

func (p *Problem) readFinalObserve(text string) (*formula.Expr, error) {
	w, err := p.readAt(p.Duration, text)
	switch {
	case err != nil:
		return nil, err
	case !p.TracksEnd() && w.String() != "1":
		return nil, errors.New("it weighs the misfit to PINN_FINAL_TARGET, which is not set; set that too, or unset it")
	}
	return w, p.requireWeight(w)
}

// TracksEnd reports whether there is a final target.
func (p *Problem) TracksEnd() bool { return p.FinalTarget != Field{} }

// TracksOnlyEnd reports whether nothing else is tracked.
func (p *Problem) TracksOnlyEnd() bool {
	return p.TracksEnd() && !p.TracksCells() && !slices.ContainsFunc(p.Conditions, Condition.Tracked)
}

// TracksCells reports whether the misfit in the cells has any weight.
func (p *Problem) TracksCells() bool {
	w, constant := p.Observe.Formula.Constant()
	return !constant || w != 0
}

func (p *Problem) durationUnderstood() string {
	if !p.Evolves() {
		return ""
	}
	return fmt.Sprint(p.Duration)
}

// checkDuration refuses one that is out of all proportion to the domain, and data that switch without end.
func (p *Problem) checkDuration() error {
	const most = 1e9
	if !p.Evolves() {
		return nil
	}
	in := p.At(p.Middle())
	diffusive := p.Value(p.MeanOperator().Capacity(), p.Middle()) / (in.Typical().Diffusion * p.Domain.EigenvalueBound())
	if math.Abs(math.Log(p.Duration/diffusive)) > math.Log(most) {
		return fmt.Errorf("it is %g, and heat takes about %.2g to cross the domain; the two may differ by a factor of %g, so check the units of PINN_CAPACITY and PINN_DIFFUSION",
			p.Duration, diffusive, most)
	}
	for _, c := range p.Whole().LandmarkCases() {
		if n := len(p.Whole().evolution(c).Breaks); n > MaxBreaks {
			return fmt.Errorf("the data switch over %d times within it; shorten it, or replace a fast switching by its mean", MaxBreaks)
		}
	}
	return nil
}
