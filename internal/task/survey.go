package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

const (
	mostTransitions    = 24 // are solved across; any further ones are left to the search for the worst case
	typicalTransitions = 3  // count towards the typical size, as the solution may vanish everywhere else
)

// A survey is what is known of a family before any model is trained.
type survey struct {
	floor       measure.Floor
	transitions []problem.Transition
	hard        []problem.Case // the middles of those that show in the solution
}

// explore solves the stopping cases, and across the data's transitions. It refuses a family that one model cannot follow.
func (r *run) explore(ctx context.Context) error {
	p, tolerance := r.problem, r.settings.Tolerance
	found, err := r.transitions(ctx)
	if err != nil {
		return err
	}
	cases, crossed := measure.StoppingCases(p), found[:min(len(found), mostTransitions)]
	if tolerance == 0 { // nothing is stopped, and the judge only fills the history
		cases, crossed = append(measure.Ends(p), p.Middle()), nil
	}
	for _, t := range found[:min(len(found), typicalTransitions)] {
		cases = append(cases, t.Cases[2])
	}
	spread, err := r.referencesFor(ctx, measure.Distinct(append(cases, r.fem.shownCase)))
	if err != nil {
		return err
	}
	r.survey = &survey{floor: measure.NewFloor(p, spread), transitions: found}
	for _, reference := range spread {
		r.survey.floor.Apply(reference)
	}
	r.stopOn(spread...)
	for _, t := range crossed {
		tries := []problem.Transition{t}
		if p.NumVarying() > 1 && !train.CanLearn(t) && t.Bend > tolerance { // it may show at one end of the other inputs only
			for _, end := range measure.Ends(p) {
				tries = append(tries, p.Moved(t, end))
			}
		}
		for _, try := range tries {
			if err := r.cross(ctx, try); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) transitions(ctx context.Context) ([]problem.Transition, error) {
	if !r.problem.Family() {
		return nil, nil
	}
	r.fem.bar.Phase("searching the data for jumps along γ and the parameters")
	return r.problem.Transitions(ctx)
}

// cross finds out whether a transition of the data shows in the solution: a bound that is never active may jump freely.
func (r *run) cross(ctx context.Context, t problem.Transition) error {
	across, err := r.referencesFor(ctx, t.Cases[:])
	if err != nil {
		return err
	}
	switch bend := measure.Bend([5]*measure.Reference(across)); {
	case bend > r.settings.Tolerance && !train.CanLearn(t):
		return r.tooAbrupt(ctx, t)
	case bend > r.settings.Tolerance:
		r.survey.hard = append(r.survey.hard, t.Cases[2])
	case t.Jump() && bend < baselineShare*r.settings.Tolerance: // a kink: the five are as one
		across = across[2:3]
	}
	r.stopOn(across...)
	return nil
}

// tooAbrupt refuses a family, with the ranges into which to split it.
func (r *run) tooAbrupt(ctx context.Context, t problem.Transition) error {
	name, setting, prefix := t.Input.Name, "PINN_PARAMS", t.Input.Name+"="
	if name == "gamma" {
		setting, prefix = "PINN_GAMMA", "PINN_GAMMA="
	}
	what := fmt.Sprintf("jump at %s = %v", name, t.Place())
	if !t.Jump() {
		what = fmt.Sprintf("change within %.1g of %s = %v", t.High-t.Low, name, t.Place())
	}
	pieces, err := r.problem.Split(ctx, t.Input, func(u problem.Transition) bool {
		return !train.CanLearn(u) && (u.Bend > r.settings.Tolerance || u.Jump() == t.Jump() && u.Low <= t.High && t.Low <= u.High)
	})
	if err != nil {
		return err
	}
	var remedy string
	switch {
	case t.Oblique:
		what += fmt.Sprintf(" (in the case %s; the place moves with another parameter)", describeCase(t.Cases[2].Gamma, paramValues(r.problem, t.Cases[2])))
		remedy = "split the ranges so that none crosses it, if need be after making the combination that marks it a parameter of its own"
	case pieces == nil:
		remedy = fmt.Sprintf("split the range of %s into pieces that hold few such places, which takes more than %d", name, problem.MostPieces)
	default:
		var ranges []string
		for _, piece := range pieces {
			ranges = append(ranges, fmt.Sprintf("%s%v..%v", prefix, piece.Low, piece.High))
		}
		remedy = "split the range, and solve for each of " + strings.Join(ranges, " and ")
		if t.Jump() {
			remedy += fmt.Sprintf(" (and %s%v for that very value)", prefix, t.Place())
		}
	}
	return refuse("%s: %s makes the solution %s, which one model cannot follow: %s; or use PINN_TASK=baseline, which solves each case of PINN_AT by itself",
		setting, t.Setting, what, remedy)
}

// referencesFor returns the baseline's solutions of the cases. It solves those that are not among the stopping cases.
func (r *run) referencesFor(ctx context.Context, cases []problem.Case) ([]*measure.Reference, error) {
	missing := slices.DeleteFunc(measure.Distinct(cases), func(c problem.Case) bool { return find(r.references, c) != nil })
	fresh := make([]*measure.Reference, len(missing))
	err := r.fem.each(ctx, missing, func(i int, s solved) error {
		fresh[i] = r.newReference(s)
		return nil
	})
	if err != nil {
		return nil, err
	}
	known := slices.Concat(r.references, fresh)
	references := make([]*measure.Reference, len(cases))
	for i, c := range cases {
		references[i] = find(known, c)
	}
	return references, nil
}

func (r *run) newReference(s solved) *measure.Reference {
	reference := measure.NewReference(s.instance, s.Case, s.solution)
	if r.survey != nil {
		r.survey.floor.Apply(reference)
	}
	return reference
}

// stopOn makes these stopping cases.
func (r *run) stopOn(references ...*measure.Reference) {
	for _, reference := range references {
		if find(r.references, reference.Case) == nil {
			r.references = append(r.references, reference)
		}
	}
}

func find(references []*measure.Reference, c problem.Case) *measure.Reference {
	for _, reference := range references {
		if measure.CompareCases(reference.Case, c) == 0 {
			return reference
		}
	}
	return nil
}
