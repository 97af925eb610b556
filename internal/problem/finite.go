package problem

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

func moderate(v float64) bool { return math.Abs(v) <= maxValue }

// readOn parses a formula, and requires it to be finite throughout the scope.
func (p *Problem) readOn(r scope, text string) (*formula.Expr, error) {
	e, err := p.parse(text, r.names()...)
	if err != nil {
		return nil, err
	}
	return r.accept(e)
}

// accept refuses a datum that is not finite.
func (r scope) accept(e *formula.Expr) (*formula.Expr, error) {
	checked, flaw := r.requireFinite(e)
	if flaw != "" {
		extent := "in the whole domain, walls included"
		if r.arcs != nil {
			extent = "on its walls"
		} else if r.onBoundary {
			extent = "on the whole boundary"
		}
		return nil, fmt.Errorf("the formula %s, and must be finite %s; keep the singular place outside, or guard it, as in 1/(x1^2+0.01) or x1>0 ? sqrt(x1) : 0", flaw, extent)
	}
	return checked, nil
}

// requireFinite says how and where e fails to be finite, or "" if it does not.
// It also returns e made safe against rounding: sqrt(1-x1^2-x2^2) is finite on
// the unit disc, though points computed on its wall may lie just outside.
func (r scope) requireFinite(e *formula.Expr) (safe *formula.Expr, flaw string) {
	safe = e.ClampRoots()
	exact, clamped := r.compile(e), r.compile(safe)
	s := r.search(e)
	s.suspect = func(box []formula.Interval) bool {
		v := exact.Enclose(box...)
		return v.Undefined || !moderate(v.Low) || !moderate(v.High)
	}
	s.examine = func(at []float64) (float64, bool) {
		v := exact.At(at...)
		if math.IsNaN(v) && r.definedBeside(exact, at) {
			v = clamped.At(at...)
		}
		return math.Abs(v), !moderate(v)
	}
	s.closing = diverges
	at, proved := s.run()
	if proved {
		return e, ""
	} else if at == nil {
		return safe, ""
	}
	switch v := exact.At(at...); {
	case math.IsNaN(v):
		flaw = "is undefined (NaN)"
	case math.IsInf(v, 0):
		flaw = "is infinite"
	case !moderate(v):
		flaw = fmt.Sprintf("is beyond %g", maxValue)
	default:
		flaw = "grows without bound"
	}
	return nil, flaw + s.where(at)
}

// definedBeside reports whether f has a value at a place that differs from at only by rounding.
func (r scope) definedBeside(f *formula.Program, at []float64) bool {
	beside := slices.Clone(at)
	for _, direction := range compass {
		p := place(at).Add(direction.Scale(r.domain.Allowance()))
		if beside[0], beside[1] = p.X1, p.X2; finite(f.At(beside...)) {
			return true
		}
	}
	return false
}

// compass holds evenly spread directions; opposite ones are half its length apart.
var compass = func() (directions [16]geometry.Point) {
	for i := range directions {
		directions[i] = geometry.Heading(2 * math.Pi * float64(i) / float64(len(directions)))
	}
	return directions
}()

// diverges reports whether values taken in ever smaller boxes keep spreading, as
// they do even at a logarithmic pole, rather than settling as at a jump.
func diverges(values []float64) bool {
	spread := func(quarters int) float64 {
		seen := values[:1+(len(values)-1)*quarters/4]
		return slices.Max(seen) - slices.Min(seen)
	}
	return spread(3) > 1.1*spread(2) && spread(4) > 1.1*spread(3) && spread(4) > 1e-6*slices.Max(values)
}
