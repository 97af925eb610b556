package problem

import (
	"pinnoc/internal/problem/formula"
)

// Definitions reads PINN_DEFINE. A definition may use every variable: whether that has a value is checked where the definition is used.
func (s Statement) Definitions() (formula.Definitions, error) {
	return formula.Define(s.Define, append(inputNames(s), "x1", "x2", State, "u")...)
}

func (p *Problem) readDefinitions() (err error) {
	p.defined, err = p.Statement.Definitions()
	return err
}

// parse reads a formula of the user's in these variables.
func (p *Problem) parse(text string, names ...string) (*formula.Expr, error) {
	e, err := p.defined.Parse(text, names...)
	if err != nil {
		return nil, err
	}
	r := p.scope()
	box := r.box()
	if p.timeIsParam { // a whole number of periods does not end on the first instant of another
		box[len(box)-1] = formula.Interval{Low: 1e-12 * p.Duration, High: (1 - 1e-12) * p.Duration}
	}
	return e.Unroll(r.names(), box)
}
