package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// timeScales are those of the fastest and of the slowest change that the solution makes by itself, and one between them for its layers.
type timeScales struct{ fastest, layer, slowest *formula.Expr }

func timeScalesOf(p *problem.Problem) timeScales {
	in, operator := p.At(p.Middle()), p.MeanOperator()
	least := in.Eigenvalue()
	if p.HasFlux() {
		least = in.Cooling()
	}
	names := map[string]*formula.Expr{"ρ": operator.Capacity(), "least": operator.Gain(least), "gain": operator.Gain(max(in.Eigenvalue(), least)),
		"cost": formula.Variable("gamma").Times(p.Equivalent.Gamma()), "floor": formula.Number(p.Equivalent.Floor)}
	return timeScales{formula.Template("ρ/sqrt(gain^2 + 1/cost)", names), formula.Template("ρ/sqrt(gain^2 + 1/(cost + floor))", names), formula.Template("ρ/least", names)}
}

// tau is the time within which the layers at both ends fade.
func (rec onGraph) tau() *graph.Expr {
	if !rec.problem.Evolves() {
		return nil
	}
	return rec.Formula(rec.times.layer).Mul(rec.Formula(rec.times.fastest)).Sqrt().Times(2)
}

// ladder is a few times from the fastest to the slowest.
func (rec onGraph) ladder() (rungs []*graph.Expr) {
	const most = 4
	fastest, ratio := rec.times.fastest, formula.Call(formula.Div, rec.times.slowest, rec.times.fastest)
	steps := min(math.Floor(math.Log(rec.problem.Value(ratio, rec.problem.Middle()))/math.Log(5)), most-1)
	for k := 0.0; k <= max(steps, 0); k++ {
		rungs = append(rungs, rec.Formula(fastest).Mul(rec.Formula(ratio).Pow(k/(steps+0.5))))
	}
	return rungs
}

// timeInputs follow the layers at both ends and at the data's switches, and the data's own course.
func (rec onGraph) timeInputs() (inputs []*graph.Expr) {
	const mostParts = 6
	for _, tau := range rec.ladder() {
		inputs = append(inputs, rec.Rise(rec.Start(), tau).Neg().Plus(1), rec.Rise(rec.End(), tau).Neg().Plus(1))
	}
	parts := rec.problem.TimeParts()
	for _, part := range parts[:min(len(parts), mostParts)] {
		for _, input := range rec.course(part) {
			if _, none := input.Constant(); !none && !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

// course is what a linear system makes of a function of time: the function without its jumps, its slope if it
// swings, and the transients that its jumps and kinks set off in both directions.
func (rec onGraph) course(part *formula.Expr) (inputs []*graph.Expr) {
	switches := rec.problem.Switches(part)
	for _, tau := range rec.ladder() {
		after, before, kinks := rec.Constant(0), rec.Constant(0), rec.Constant(0)
		for _, s := range switches {
			forward, backward := rec.Rise(model.Onset{At: rec.Formula(s.At)}, tau).Times(s.Size), rec.Rise(model.Onset{At: rec.Formula(s.At), Backward: true}, tau).Times(s.Size)
			if s.Jump {
				after, before = after.Add(forward), before.Add(backward)
			} else {
				kinks = kinks.Add(forward.Sub(backward))
			}
		}
		inputs = append(inputs, after, before, kinks)
	}
	if slices.ContainsFunc(switches, func(s problem.Switch) bool { return s.Jump }) {
		return inputs
	}
	slope := part.Derivative(problem.Time)
	values, slopes := rec.problem.Range(part), rec.problem.Range(slope)
	if !slopes.Fixed() && !values.Fixed() {
		inputs = append(inputs, model.Centred(rec.Formula(part).Smooth(), values))
	}
	if switches == nil && slopes.Low < 0 && slopes.High > 0 && slopes.High-slopes.Low < 1e4*(values.High-values.Low)/rec.problem.Duration {
		inputs = append(inputs, model.Centred(rec.Formula(slope).Smooth(), slopes))
	}
	return inputs
}

// memory is about how much the adjoint keeps of its final size. It is 1 unless only the end is tracked.
func (rec onGraph) memory() *graph.Expr {
	const rate, least = 0.7, 0.01 // of the slowest wave's; and for a state that its reaction makes unstable
	if !rec.problem.TracksOnlyEnd() {
		return rec.Constant(1)
	}
	return rec.Age(rec.End()).Div(rec.Formula(rec.times.slowest)).Times(-rate).Exp().Plus(least)
}
