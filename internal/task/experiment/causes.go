package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/train"
)

// explainSchemes gives the measurements that bear on why Experiment 3 may differ from the paper.
func (s *sheet) explainSchemes() {
	s.say("**What the schemes do.** The adjoint term's weight over the state term's, as a geometric mean over seed 1's training, is: %s. "+
		"With the target 3 everywhere, ReLoBRaLo's is %s. ReLoBRaLo sees only each loss's ratio to its own past, which is blind to the "+
		"terms' scales. The paper gives none of its α, τ and E[ρ], so ours (PhysicsNeMo's) may not be the authors'.",
		each(s.schemes(criticalGamma)[1:], func(r run) string { return r.name + " " + brief(s.favour(r)) }), brief(s.favour(s.constantTarget()[1])))

	ntk := s.row("3c")
	history := s.result(ntk).History
	s.say("**How much one run says.** Row 3c's control error ranges from %s over the seeds, and from %s over the last fifth of seed 1's "+
		"training. A verdict on a single run that turns on less than that may be chance.",
		extent(collect(s.repeated(ntk), func(r run) float64 { return s.errors(r).Control.L2 })),
		extent(collect(history[len(history)*4/5:], func(r train.Record) float64 { return r.Control })))

	s.say("**The control at small γ.** The control is the network's adjoint over γ, and the paper does not say which field's error it calls "+
		"reasonable. Under NTK weights the control's error is this many times the state's: %s.",
		each(decades(-5, -3), func(gamma float64) string {
			e := s.errors(ntk.at(gamma))
			return brief(e.Control.L2/e.State.L2) + " at γ = " + brief(gamma)
		}))

	s.say("**The errors that the paper could not lower.** A ground truth with the target interpolated is itself off by %s at γ = 1e-3. "+
		"If the paper's was, even the exact solution would have shown errors of that size.", pair(s.errors(s.groundTruths(criticalGamma)[0])))
}

// favour is the adjoint term's weight over the state term's, as a geometric mean over training.
func (s *sheet) favour(r run) float64 {
	return geometricMean(collect(s.result(r).History, func(record train.Record) float64 {
		return record.Weights[adjointTerm] / record.Weights[stateTerm]
	}))
}

// explainFamilies shows, at each power of ten, the errors and what the weights made of that γ.
func (s *sheet) explainFamilies() {
	s.say("**Where a family spends its effort.** Errors are relative to a state whose size falls as γ grows, so one of the same absolute "+
		"size weighs %s times as much at γ = 1 as at 0.01. The table gives the final weights of the two terms at the nearest γ of "+
		"training. The paper does not say how it scales the input γ, which decides how much of the input's range each decade gets; "+
		"ours is log γ, mapped to [−1, 1]. Each model is one seed.", brief(stateSize(0.01)/stateSize(1)))
	t := table{{"scheme", "γ", "family", "fixed γ", "state's weight", "adjoint's weight"}}
	for _, f := range s.families() {
		kept := s.result(f.whole)
		for _, gamma := range fixedGammas {
			nearest := floats.NearestIdx(collect(kept.TrainingGammas, math.Log), math.Log(gamma))
			row := []string{f.whole.name, brief(gamma), pair(kept.errorsAt(gamma)), pair(s.errors(f.fixed.at(gamma))), "", ""}
			if !kept.diverged() {
				copy(row[4:], collect(kept.History[len(kept.History)-1].Weights[2*nearest:][:2], brief))
			}
			t = append(t, row)
		}
	}
	s.show("table-family-weights", t)
}

// extent writes the range of some values.
func extent(values []float64) string {
	if len(values) == 0 {
		return pair(hopeless)
	}
	return brief(slices.Min(values)) + " to " + brief(slices.Max(values))
}
