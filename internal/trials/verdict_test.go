package main

import (
	"errors"
	"slices"
	"testing"

	"pinnoc/internal/measure/exact"
)

func TestEachFalseClaimIsCaught(t *testing.T) {
	truth := exact.Errors{State: 1e-4, Control: 2e-3, Combined: 5e-4}
	for name, c := range map[string]struct {
		claim
		want outcome
	}{
		"true":      {claim{tolerance: new(3e-3), estimate: new(2.1e-3), bound: new(6e-4)}, converged},
		"tolerance": {claim{tolerance: new(1e-3)}, wrong},
		"estimate":  {claim{estimate: new(1.9e-3)}, wrong},
		"bound":     {claim{bound: new(4e-4)}, wrong},
	} {
		v := verdict{outcome: converged}
		if v.checkErrors(c.claim, truth); v.outcome != c.want {
			t.Errorf("%s: %v", name, v)
		}
	}
	for text, want := range map[string]outcome{
		"0.2323 ± 0.0001": converged, "0.23 ± 3e-03": converged, "2.32e-01": converged,
		"0.2324 ± 0.0001": wrong, "0.25617503": wrong, "2.34e-01": wrong,
	} {
		v := verdict{outcome: converged}
		if v.checkObjective(claim{objective: new(must(parsePrinted(text)))}, 0.23227, 1e-9); v.outcome != want {
			t.Errorf("J = %s: %v", text, v)
		}
	}
}

func TestAPanicIsNoRefusal(t *testing.T) {
	for output, want := range map[string]outcome{"pinnoc: split the range": refused, "panic: 1\n\ngoroutine 1 [running]:": broken} {
		if v := failure(result{output: output, exit: exitRefused}, errors.New(output)); v.outcome != want {
			t.Errorf("%q: %v", output, v)
		}
	}
}

func TestTheTrialIsLargeAndCanBeNarrowed(t *testing.T) {
	all := narrowAttempts(1)
	unnamed := slices.ContainsFunc(all, func(a attempt) bool { return !a.named })
	if one, kind := picked(narrowAttempts(1), "17"), picked(narrowAttempts(1), "round walls solve"); len(all) < 200 || !unnamed || len(one) != 1 || len(kind) != 5 {
		t.Errorf("%d problems, %d of a number, %d of a kind and task; some unnamed: %t", len(all), len(one), len(kind), unnamed)
	}
}

func TestOnlyTheTableOfCasesHoldsObjectives(t *testing.T) {
	const summary = "Baseline  order 6\n          case   J\n          γ = 1  0.25 ± 1e-09\nZones     zone  mean u\n          west  0.07 ± 7e-05\n"
	if all := must(printedObjectives(summary)); len(all) != 1 || all[0].value != 0.25 {
		t.Errorf("%v", all)
	}
}
