package view

import (
	"context"

	"pinnoc/internal/measure"
)

// overTime is the shown case of a problem with a duration.
type overTime struct {
	Shown
	whole *view // with the interfaces of all times, and the cells that all snapshots share
}

func (s Shown) overTime(ctx context.Context) *overTime {
	in, solution := s.Reference.Solved()
	middle := s.Problem.Duration / 2
	o := &overTime{s, s.newView(ctx, in, s.Reference.Case.At(middle), solution.AtTime(middle).Uncut())}
	o.whole.watched = o.watched
	return o
}

// at returns the snapshot at a time. At a jump of the data it is the one just after.
func (o *overTime) at(t float64) *view { return o.snapshot(t, true) }

// frame is the same, but has no baseline beside a model.
func (o *overTime) frame(t float64) *view { return o.snapshot(t, o.Model == nil) }

func (o *overTime) snapshot(t float64, withBaseline bool) *view {
	v, t := *o.whole, measure.AfterJump(o.whole.Evolution, t)
	v.Instance, v.Case, v.solution = o.whole.Evolution.Snapshot(t), o.Reference.Case.At(t), nil
	if _, solution := o.Reference.Solved(); withBaseline {
		v.solution = solution.AtTime(t)
	}
	return &v
}
