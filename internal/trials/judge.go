package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/output/store"
)

// errorOrder gives some ten thousand points, which find an error to a few percent.
const errorOrder = 4

// A trueCase is the truth for one value of the parameter, with the points at which it judges.
type trueCase struct {
	exact.Solution
	mu     float64
	points []exact.Point
}

func (a attempt) truths(mus []float64) (all []trueCase) {
	for _, mu := range mus {
		s := a.Truth(mu)
		all = append(all, trueCase{s, mu, s.Rule(errorOrder)})
	}
	return all
}

// judge runs an attempt, and compares all its claims with the truth.
func (l lab) judge(a attempt) verdict {
	s, mus := a.settings().with(onOneCore), a.Cases
	if mus == nil {
		mus = []float64{0}
	}
	cases := a.truths(mus)
	if a.named {
		s["at"] = l.pointsOf(cases)
	}
	r, err := l.run(s)
	if err != nil {
		return failure(r, err)
	}
	v := verdict{outcome: missed, cpu: r.cpu}
	var tolerance *float64
	if r.exit == 0 {
		v.outcome, tolerance = converged, &a.tolerance
	}
	claims, err := r.claims()
	switch {
	case err != nil:
		v.remark(broken, "%v", err)
		return v
	case len(claims) == 0 && r.exit == exitMissed:
		v.remark(missed, "no answer: %s", r.Reason)
		return v
	}

	// A family's report has cases of its own choice, whose bounds and objectives must hold too.
	errors := r.errors(cases)
	if a.task == "solve" && a.Cases != nil {
		later := slices.Concat(cases[len(errors):], a.truths(slices.Sorted(maps.Keys(claims))))
		asked, err := l.run(onOneCore.with(settings{"task": "evaluate", "model": r.dir, "at": l.pointsOf(later)}))
		if err != nil {
			v.remark(broken, "%v", err)
			return v
		}
		cases, errors = slices.Concat(cases[:len(errors)], later), append(errors, asked.errors(later)...)
	}
	if r.exit == 0 && (len(errors) < len(cases) || len(claims) == 0) {
		v.remark(broken, "the run left no values or no cases")
	}
	for i, truth := range cases {
		c := claims[truth.mu]
		delete(claims, truth.mu)
		if c.tolerance = tolerance; a.Cases != nil {
			c.label = "at mu = " + strconv.FormatFloat(truth.mu, 'g', -1, 64) + ", "
		}
		if i < len(errors) {
			v.checkErrors(c, errors[i])
		}
		if c.objective != nil {
			v.checkObjective(c, truth.Objective(), a.HalfWidth)
		}
	}
	if len(claims) > 0 {
		v.remark(broken, "the report has cases that were not asked for")
	}
	return v
}

// pointsOf writes a file for PINN_AT. The program ignores the column mu if it has no such parameter.
func (l lab) pointsOf(cases []trueCase) string {
	var x1, x2, mu []float64
	for _, c := range cases {
		for _, x := range c.points {
			x1, x2, mu = append(x1, x.X1), append(x2, x.X2), append(mu, c.mu)
		}
	}
	return l.csv([]string{"x1", "x2", "mu"}, x1, x2, mu)
}

// errors judges the values at the points of the cases. There are none if the run wrote no values.
func (r result) errors(cases []trueCase) (all []exact.Errors) {
	if _, err := os.Stat(filepath.Join(r.dir, store.ValuesFile)); err != nil {
		return nil
	}
	state, control := r.fields()
	for _, c := range cases {
		all = append(all, c.Errors(c.points, state, control))
		state, control = state[len(c.points):], control[len(c.points):]
	}
	return all
}
