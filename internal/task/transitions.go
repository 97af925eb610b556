package task

import (
	"context"
	"fmt"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
)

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
	case t.Jump() && bend < judgeShare*s.tolerance: // a kink: the five are as one
		across = across[2:3]
	}
	return s.add(ctx, casesOf(across), across...)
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
		what += fmt.Sprintf(" (in the case %s; the place moves with another parameter)", describe.CaseOf(s.problem, t.Cases[2]))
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

// nearTransitions returns where to search what is too narrow for evenly spread cases, and with what step.
// A transition may show only at a corner of the other inputs, as when a bound is active only there.
func (s *stoppingCases) nearTransitions() (starts []problem.Case, spacing float64) {
	corners, spacing := measure.SomeOf(measure.Corners(s.problem), 16), 1.0/256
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
