package problem

import (
	"errors"
	"fmt"

	"pinnoc/internal/problem/formula"
)

// readContinuous reads a coefficient whose derivatives enter the equations.
func (p *Problem) readContinuous(text string) (*formula.Expr, error) {
	e, err := p.readInside(text)
	if err == nil && len(p.region().crossingJumps(e)) > 0 {
		return nil, errors.New("it has a comparison or a branch cut that switches within the domain, and must not jump; write a kink with abs, min or max, and " + smoothTheStep)
	}
	return e, err
}

// requirePositive looks for a place where a coefficient is not.
func (p *Problem) requirePositive(symbol string, f Field) error {
	r := p.region()
	value, s := r.compile(f.Formula), r.search(f.Formula)
	// Where it only touches zero, as x1^2 and sqrt(abs(x1)) do, no computed value need be 0.
	largest := r.sample(value.At).magnitude()
	least := 1e-12 * largest
	s.suspect = func(box []formula.Interval) bool { return value.Enclose(box...).Low <= least }
	s.examine = func(at []float64) (float64, bool) { return -value.At(at...), value.At(at...) <= least }
	s.closing = func(scores []float64) bool { return -scores[len(scores)-1] < 1e-3*largest }
	at, _ := s.run()
	if at == nil {
		return nil
	}
	fault := fmt.Sprintf("%s = %.4g%s", symbol, value.At(at...), s.where(at))
	if value.At(at...) > 0 {
		fault = symbol + " nearly vanishes" + s.where(s.rounded(at, 1e-5))
	}
	return fmt.Errorf("%s, and must be above 0 in the whole domain, walls included, and above 1e-12 of its largest value; "+
		"add a positive constant, or check the formula's sign", fault)
}
