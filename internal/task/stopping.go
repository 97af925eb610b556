package task

import (
	"cmp"
	"context"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

const (
	mostTransitions    = 24 // are solved across; any further ones are left to the search for the worst case
	typicalTransitions = 3  // count towards the typical size, as the solution may vanish everywhere else
	// The stopping cases' solutions may take so many bytes. Over time, one may take a hundred megabytes.
	heldBytes, leastHeld = 400e6, 4
)

// stoppingCases are the cases on which a model must meet the tolerance before training may stop.
type stoppingCases struct {
	problem    *problem.Problem
	tolerance  float64
	fem        *elements
	cases      []problem.Case       // in the order in which they were added
	references []*measure.Reference // of the shown case, and of as many of the latest as there is room for
	spare      []*measure.Reference // of cases that failed or were in doubt, and may be wanted in the next round
	room       int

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
	if err := s.add(ctx, nil); err != nil {
		return err
	}
	_, shown := s.references[0].Solved()
	cases, s.room = measure.Distinct(cases), cmp.Or(s.room, max(int(heldBytes/bytesOf(shown)), leastHeld))
	held := measure.SomeOf(cases, s.room)
	if err := s.add(ctx, append(slices.DeleteFunc(slices.Clone(cases), among(held)), held...)); err != nil {
		return err
	}
	s.floor, s.transitions = new(measure.NewFloor(p, s.references)), found
	for _, reference := range s.references {
		s.floor.Apply(reference)
	}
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

// keep makes these spare references, and drops the oldest.
func (s *stoppingCases) keep(references ...*measure.Reference) {
	for _, reference := range references {
		if s.atHand(reference.Case) == nil {
			s.spare = append(s.spare, reference)
		}
	}
	s.spare = slices.Delete(s.spare, 0, max(len(s.spare)-s.room/3, 0))
}

// bytesOf is about the memory that a solution's reference holds.
func bytesOf(s *baseline.Solution) float64 {
	return 2e6 + float64(s.Unknowns)*float64(150+16*len(s.Steps)*(s.TimeOrder+1))
}

func (s *stoppingCases) newReference(one solved) *measure.Reference {
	reference := measure.NewReference(s.problem, one.instance, one.Case, one.solution)
	if s.floor != nil {
		s.floor.Apply(reference)
	}
	return reference
}

// add makes these stopping cases, of which some may be solved already. Those for which there is no more room are measured only once training has stopped.
func (s *stoppingCases) add(ctx context.Context, cases []problem.Case, solved ...*measure.Reference) error {
	for _, c := range cases {
		s.cases = append(slices.DeleteFunc(s.cases, among([]problem.Case{c})), c)
	}
	held := s.cases[max(len(s.cases)-s.room, 0):]
	if !among(held)(s.fem.shownCase) {
		held = slices.Concat([]problem.Case{s.fem.shownCase}, held)
	}
	s.references = slices.DeleteFunc(slices.Concat(s.references, solved), func(r *measure.Reference) bool { return !among(held)(r.Case) })
	references, err := s.referencesFor(ctx, held)
	if err == nil {
		s.references = references
	}
	return err
}

func among(cases []problem.Case) func(problem.Case) bool {
	return func(c problem.Case) bool {
		return slices.ContainsFunc(cases, func(other problem.Case) bool { return measure.CompareCases(c, other) == 0 })
	}
}

func casesOf(references []*measure.Reference) (cases []problem.Case) {
	for _, reference := range references {
		cases = append(cases, reference.Case)
	}
	return cases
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
