package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// parseCondition reads a formula that is true or false at each place. A sum of shapes is their union.
func (p *Problem) parseCondition(text string) (*formula.Expr, error) {
	r := p.scope()
	e, err := p.parse(text, r.names()...)
	if err != nil {
		return nil, err
	}
	program := r.compile(e)
	odd := r.sample(func(at ...float64) float64 { v := program.At(at...); return v - math.Abs(math.Round(v)) })
	if v, constant := e.Constant(); odd.magnitude() > 0 || constant && v > 1 {
		return nil, errors.New("it must be a condition, such as x1<0.5 or disc(0,0,0.1), and not a value or a weight; join conditions with && or ||")
	}
	return e, nil
}

// indicator is 1 where a condition holds, and else 0.
func indicator(condition *formula.Expr) *formula.Expr {
	return formula.Call(formula.Cond, condition, formula.Number(1), formula.Number(0))
}

func (p *Problem) readControl(text string) (*formula.Expr, error) {
	e, err := p.parseCondition(text)
	if err != nil {
		return nil, err
	}
	if e = indicator(e); !p.throughout(e) {
		return nil, errors.New("the condition holds nowhere in the domain" + p.inSomeCase(e) + ", so the control cannot act; check it against the domain's coordinates")
	}
	return p.scope().accept(e)
}

// checkControl refuses a region beside a control on walls.
func (p *Problem) checkControl() error {
	if _, everywhere := p.Control.Formula.Constant(); p.WallControl() && !everywhere {
		return errors.New("a flux in PINN_WALLS has u, so the control acts on those walls and nowhere else; unset PINN_CONTROL, and select a part of a wall with where")
	}
	return nil
}

func (p *Problem) readObserve(text string) (*formula.Expr, error) {
	w, err := p.readInside(text)
	switch {
	case err != nil:
		return nil, err
	case p.untargeted && p.Statement.Observe != "" && w.String() != "1":
		return nil, errors.New("it weighs the misfit to PINN_TARGET, which is not set; set that too, or unset it: sensors have sigma, a tracked wall has where, and a final target has PINN_FINAL_OBSERVE")
	case p.untargeted:
		return formula.Number(0), nil
	}
	return w, p.requireWeight(w)
}

// requireWeight refuses one that is negative somewhere, or 0 everywhere.
func (p *Problem) requireWeight(w *formula.Expr) error {
	r := p.scope()
	program, s := r.compile(w), r.search(w)
	rounding := 1e-12 * r.sample(program.At).magnitude()
	s.suspect = func(box []formula.Interval) bool { return program.Enclose(box...).Low < -rounding }
	s.examine = func(at []float64) (float64, bool) {
		return -program.At(at...), program.At(at...) < -rounding && (!spatial(w) || r.domain.Distance(place(at)) > r.domain.Allowance())
	}
	if at, _ := s.run(); at != nil {
		return fmt.Errorf("the weight is %.4g%s, and must not be negative; to take a part out of a region, write a && !b", program.At(at...), s.where(at))
	}
	if !p.throughout(w) {
		return errors.New("the weight is 0 in the whole domain" + p.inSomeCase(w) + ", so the target counts nowhere; check it against the domain's coordinates")
	}
	return nil
}

// acting is 1 where the control acts in the cells, unless it acts on walls.
func (p *Problem) acting() *formula.Expr {
	if zoning := p.Zoning.Formula; zoning != nil {
		return indicator(zoning)
	}
	return p.Control.Formula
}

// throughout reports whether e is not zero somewhere in the domain, in the middle and at both ends of the family.
func (p *Problem) throughout(e *formula.Expr) bool {
	return !slices.ContainsFunc(p.LandmarkCases(), func(c Case) bool { return !plane(p.Domain).somewhere(e.Bind(p.Values(c))) })
}

func (p *Problem) inSomeCase(e *formula.Expr) string {
	if input := p.VaryingIn(e); input != "" {
		return " for some values of " + input
	}
	return ""
}
