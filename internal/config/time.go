package config

import (
	"fmt"
	"regexp"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

var (
	withTimeUnit = regexp.MustCompile(`(?i)^[\d.]+ *(m?s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)$`)
	capitalT     = regexp.MustCompile(`(^|[^\pL\d_])T($|[^\pL\d_₀-₉])`)
)

// checkTime refuses what people write about time, and formulas would not read as it was meant.
func (s Settings) checkTime() error {
	p := &s.Problem
	if p.Duration == "" {
		return nil
	}
	if withTimeUnit.MatchString(p.Duration) {
		return fmt.Errorf("PINN_DURATION=%q: it has no unit of its own, but that of PINN_CAPACITY and PINN_DIFFUSION; in SI units give seconds, as in 30*60 for half an hour", p.Duration)
	}
	check := func(name, text string) error {
		if !capitalT.MatchString(formula.Uncommented(text)) || namesFile(name, text) {
			return nil
		}
		return fmt.Errorf("%s has a capital T, which would be read as the time t; write t for the time, y for the temperature, and a number or another name for the duration", name)
	}
	err := check("PINN_DEFINE", p.Define)
	for _, d := range problem.Data() {
		if err == nil && d.Role != problem.AsRegion { // a zone's name may be anything, and no region may use t
			err = check(d.Setting, *d.Text(p))
		}
	}
	return err
}
