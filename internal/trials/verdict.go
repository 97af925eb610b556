package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"pinnoc/internal/measure/exact"
)

// An outcome is how a problem counts.
type outcome string

const (
	converged outcome = "converged"
	missed    outcome = "missed"
	refused   outcome = "refused"
	wrong     outcome = "FALSE"  // it claimed what is not so
	broken    outcome = "FAILED" // it crashed, hung or left no answer
)

// fieldSlack is above the truths' own relative L² error.
const fieldSlack = 1e-7

// A verdict gathers what is found about one run.
type verdict struct {
	outcome  outcome
	worst    float64 // of the true errors of state and control
	estimate float64 // the largest that was claimed
	cpu      float64
	remarks  []string
}

func (v verdict) String() string {
	return fmt.Sprintf("%-9s error %.1e estimate %.1e %4.1f s %q", v.outcome, v.worst, v.estimate, v.cpu, v.remarks)
}

func (v *verdict) remark(o outcome, format string, args ...any) {
	v.outcome, v.remarks = o, append(v.remarks, fmt.Sprintf(format, args...))
}

func (v *verdict) checkErrors(c claim, e exact.Errors) {
	check := func(name string, claimed *float64, truth float64) {
		if claimed != nil && !(truth <= *claimed+fieldSlack) {
			v.remark(wrong, "%s%s %.2e, true error %.2e", c.label, name, *claimed, truth)
		}
	}
	larger := max(e.State, e.Control)
	if v.worst = max(v.worst, larger); c.estimate != nil {
		v.estimate = max(v.estimate, *c.estimate)
	}
	check("tolerance", c.tolerance, larger)
	check("estimate", c.estimate, larger)
	check("bound", c.bound, e.Combined)
}

// checkObjective allows the truth a relative error.
func (v *verdict) checkObjective(c claim, truth, slack float64) {
	if !(math.Abs(c.objective.value-truth) <= c.objective.uncertainty+slack*truth) {
		v.remark(wrong, "%sJ = %s, truly %.10g", c.label, c.objective.text, truth)
	}
}

// failure judges a run that ended with an error. A panic has the exit status of a refusal.
func failure(r result, err error) (v verdict) {
	lines := strings.Split(strings.TrimSpace(r.output), "\n")
	if last := lines[len(lines)-1]; r.exit == exitRefused && !strings.Contains(r.output, "goroutine ") {
		v.remark(refused, "%s", last)
	} else {
		v.remark(broken, "%v, after: %s", cmp.Or(errors.Unwrap(err), err), last) // the settings are printed anyway
	}
	return v
}
