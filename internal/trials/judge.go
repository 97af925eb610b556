package main

import (
	"maps"
	"slices"
	"strconv"
)

func (a attempt) truths(mus []float64) (all []trueCase) {
	for _, mu := range mus {
		all = append(all, a.truth(mu))
	}
	return all
}

// judge runs an attempt, and compares all its claims with the truth.
func (l lab) judge(a attempt) verdict {
	s, mus := a.settings().with(onOneCore), a.mus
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
	if a.task == "solve" && a.mus != nil {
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
		if c.tolerance = tolerance; a.mus != nil {
			c.label = "at mu = " + strconv.FormatFloat(truth.mu, 'g', -1, 64) + ", "
		}
		if i < len(errors) {
			v.checkErrors(c, errors[i])
		}
		if c.objective != nil {
			v.checkObjective(c, truth.objective(), a.slack)
		}
	}
	if len(claims) > 0 {
		v.remark(broken, "the report has cases that were not asked for")
	}
	return v
}
