package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

const (
	mostTransitions    = 24 // are solved across; any further ones are left to the search for the worst case
	typicalTransitions = 3  // count towards the typical size, as the solution may vanish everywhere else
)

// stoppingCases are the cases on which a model must meet the tolerance before training may stop.
type stoppingCases struct {
	problem    *problem.Problem
	tolerance  float64
	fem        *elements
	references []*measure.Reference
	spare      []*measure.Reference // of cases that were in doubt, and may be again in the next round

	// These are known once the first cases are chosen.
	floor       *measure.Floor
	transitions []problem.Transition
	hard        []problem.Case // the middles of the transitions that show in the solution
}

// choose solves the stopping cases, and across the data's transitions. It refuses a family that one model cannot follow.
func (s *stoppingCases) choose(ctx context.Context) error {
	p, tolerance := s.problem, s.tolerance
	found, err := s.findTransitions(ctx)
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
	spread, err := s.referencesFor(ctx, measure.Distinct(append(cases, s.fem.shownCase)))
	if err != nil {
		return err
	}
	s.floor, s.transitions = new(measure.NewFloor(p, spread)), found
	for _, reference := range spread {
		s.floor.Apply(reference)
	}
	s.add(spread...)
	for _, t := range crossed {
		tries := []problem.Transition{t}
		if p.NumVarying() > 1 && !train.CanLearn(t) && t.Bend > tolerance { // it may show at one end of the other inputs only
			for _, end := range measure.Ends(p) {
				tries = append(tries, p.Moved(t, end))
			}
		}
		for _, try := range tries {
			if err := s.cross(ctx, try); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stoppingCases) findTransitions(ctx context.Context) ([]problem.Transition, error) {
	if !s.problem.Family() {
		return nil, nil
	}
	s.fem.bar.Phase("searching the data for jumps along γ and the parameters")
	return s.problem.Transitions(ctx)
}

// cross finds out whether a transition of the data shows in the solution: a bound that is never active may jump freely.
func (s *stoppingCases) cross(ctx context.Context, t problem.Transition) error {
	across, err := s.referencesFor(ctx, t.Cases[:])
	if err != nil {
		return err
	}
	switch bend := measure.Bend([5]*measure.Reference(across)); {
	case bend > s.tolerance && !train.CanLearn(t):
		return s.tooAbrupt(ctx, t)
	case bend > s.tolerance:
		s.hard = append(s.hard, t.Cases[2])
	case t.Jump() && bend < baselineShare*s.tolerance: // a kink: the five are as one
		across = across[2:3]
	}
	s.add(across...)
	return nil
}

// tooAbrupt refuses a family, with the ranges into which to split it.
func (s *stoppingCases) tooAbrupt(ctx context.Context, t problem.Transition) error {
	name, setting, prefix := t.Input.Name, "PINN_PARAMS", t.Input.Name+"="
	if name == "gamma" {
		setting, prefix = "PINN_GAMMA", "PINN_GAMMA="
	}
	what := fmt.Sprintf("jump at %s = %v", name, t.Place())
	if !t.Jump() {
		what = fmt.Sprintf("change within %.1g of %s = %v", t.High-t.Low, name, t.Place())
	}
	pieces, err := s.problem.Split(ctx, t.Input, func(u problem.Transition) bool {
		return !train.CanLearn(u) && (u.Bend > s.tolerance || u.Jump() == t.Jump() && u.Low <= t.High && t.Low <= u.High)
	})
	if err != nil {
		return err
	}
	var remedy string
	switch {
	case t.Oblique:
		what += fmt.Sprintf(" (in the case %s; the place moves with another parameter)", describeCase(t.Cases[2].Gamma, paramValues(s.problem, t.Cases[2])))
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

// referencesFor returns the baseline's solutions of the cases. It solves those that are not at hand.
func (s *stoppingCases) referencesFor(ctx context.Context, cases []problem.Case) ([]*measure.Reference, error) {
	missing := slices.DeleteFunc(measure.Distinct(cases), func(c problem.Case) bool { return s.atHand(c) != nil })
	fresh := make([]*measure.Reference, len(missing))
	err := s.fem.each(ctx, missing, func(i int, one solved) error {
		fresh[i] = s.newReference(one)
		return nil
	})
	if err != nil {
		return nil, err
	}
	known := slices.Concat(s.references, s.spare, fresh)
	references := make([]*measure.Reference, len(cases))
	for i, c := range cases {
		references[i] = find(known, c)
	}
	return references, nil
}

func (s *stoppingCases) atHand(c problem.Case) *measure.Reference {
	return cmp.Or(find(s.references, c), find(s.spare, c))
}

// keep makes these spare references, and drops the oldest to stay within a few hundred megabytes.
func (s *stoppingCases) keep(references []*measure.Reference) {
	const mostUnknowns, leastEach = 1_500_000, 20_000
	s.spare = append(s.spare, slices.DeleteFunc(slices.Clone(references), func(r *measure.Reference) bool { return s.atHand(r.Case) != nil })...)
	unknowns := 0
	for i, reference := range slices.Backward(s.spare) {
		_, f := reference.Solved()
		if unknowns += max(f.Unknowns*max(len(f.Steps), 1), leastEach); unknowns > mostUnknowns {
			s.spare = slices.Delete(s.spare, 0, i+1)
			return
		}
	}
}

func (s *stoppingCases) newReference(one solved) *measure.Reference {
	reference := measure.NewReference(s.problem, one.instance, one.Case, one.solution)
	if s.floor != nil {
		s.floor.Apply(reference)
	}
	return reference
}

// add makes these stopping cases.
func (s *stoppingCases) add(references ...*measure.Reference) {
	for _, reference := range references {
		if find(s.references, reference.Case) == nil {
			s.references = append(s.references, reference)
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

// stands reports whether all the stopping cases confirm that the model meets the tolerance.
func (s *stoppingCases) stands(pool *parallel.Pool, m graph.Model) (bool, error) {
	for _, reference := range s.references {
		comparison, err := reference.Compare(pool, m)
		if err != nil || !reference.Confirms(comparison, s.tolerance) {
			return false, err
		}
	}
	return true, nil
}

// nearTransitions returns where to search what is too narrow for evenly spread cases, and with what step.
// A transition may show only at a corner of the other inputs, as when a bound is active only there.
func (s *stoppingCases) nearTransitions() (starts []problem.Case, spacing float64) {
	corners, spacing := someOf(measure.Corners(s.problem), 16), 1.0/256
	for i, t := range s.transitions {
		starts, spacing = append(starts, t.Cases[:]...), max(spacing, 2*t.Step)
		if i < mostTransitions {
			for _, corner := range corners {
				moved := s.problem.Moved(t, corner)
				starts = append(starts, moved.Cases[1:4]...)
			}
		}
	}
	return measure.Distinct(starts), spacing
}
