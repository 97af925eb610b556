package problem

import "pinnoc/internal/problem/formula"

func (p *Problem) readDefinitions() error { return nil }

// parse reads a formula of the user's in these variables.
func (p *Problem) parse(text string, names ...string) (*formula.Expr, error) {
	return formula.Parse(text, names...)
}
