package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
)

// readBound returns a reader that gives nil for a bound that is not given, or is the infinity of this sign.
func readBound(sign string) func(*Problem, string) (*formula.Expr, error) {
	return func(p *Problem, text string) (*formula.Expr, error) {
		word := strings.ToLower(strings.TrimSpace(text))
		if word != "" && !strings.HasPrefix(word, "-") {
			word = "+" + strings.TrimPrefix(word, "+")
		}
		if slices.Contains([]string{"", "+none", sign + "inf", sign + "infinity"}, word) {
			return nil, nil
		}
		return p.readInside(text)
	}
}

// checkBounds looks for a place where the lower bound is above the upper by more than rounding.
func (p *Problem) checkBounds() error {
	if p.Lower.Formula == nil || p.Upper.Formula == nil {
		return nil
	}
	r := p.scope()
	lower, upper := r.compile(p.Lower.Formula), r.compile(p.Upper.Formula)
	rounding := 1e-12 * max(r.sample(lower.At).magnitude(), r.sample(upper.At).magnitude())
	s := r.search(p.Lower.Formula, p.Upper.Formula)
	s.suspect = func(box []formula.Interval) bool {
		return lower.Enclose(box...).High-upper.Enclose(box...).Low > rounding
	}
	s.examine = func(at []float64) (float64, bool) {
		excess := lower.At(at...) - upper.At(at...)
		return excess, excess > rounding
	}
	if at, _ := s.run(); at != nil {
		return fmt.Errorf("the lower bound %.8g is above the upper bound %.8g%s, so no control is admissible; lower the one or raise the other",
			lower.At(at...), upper.At(at...), s.where(at))
	}
	return nil
}

// readSparsity reads β.
func (p *Problem) readSparsity(text string) (*formula.Expr, error) {
	beta, err := p.readInside(text)
	switch {
	case err != nil:
		return nil, err
	case spatial(beta):
		return nil, errors.New("β is one price for the whole domain, and cannot depend on x1 or x2; to keep the control out of a part, use PINN_CONTROL")
	}
	if least := p.scope().values(Field{Formula: beta}).Low; least < 0 {
		return nil, fmt.Errorf("β must not be negative, and is %g, which would reward a large control; try 0 or 1e-3", least)
	}
	return beta, nil
}
