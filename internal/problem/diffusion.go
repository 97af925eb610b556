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

// requireDiffusion looks for a place where κ ≤ 0.
func (p *Problem) requireDiffusion() error {
	r := p.region()
	kappa, s := r.compile(p.Diffusion.Formula), r.search(p.Diffusion.Formula)
	// Where κ only touches zero, as x1^2 and sqrt(abs(x1)) do, no computed value need be 0.
	largest := r.sample(kappa.At).magnitude()
	least := 1e-12 * largest
	s.suspect = func(box []formula.Interval) bool { return kappa.Enclose(box...).Low <= least }
	s.examine = func(at []float64) (float64, bool) { return -kappa.At(at...), kappa.At(at...) <= least }
	s.closing = func(scores []float64) bool { return -scores[len(scores)-1] < 1e-3*largest }
	at, _ := s.run()
	if at == nil {
		return nil
	}
	fault := fmt.Sprintf("κ = %.4g%s", kappa.At(at...), s.where(at))
	if kappa.At(at...) > 0 {
		fault = "κ nearly vanishes" + s.where(s.rounded(at, 1e-5))
	}
	return fmt.Errorf("%s, and must be above 0 in the whole domain, walls included, and above 1e-12 of its largest value; "+
		"add a positive constant, or check the formula's sign", fault)
}
