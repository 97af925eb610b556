package problem

import (
	"strings"

	"pinnoc/internal/problem/formula"
)

// readDefinitions lets a definition use every variable. Whether it has a value is checked where the definition is used.
func (p *Problem) readDefinitions() (err error) {
	p.defined, err = formula.Define(p.Statement.Define, append(inputNames(p.Statement), "x1", "x2", State, "u")...)
	return err
}

// parse reads a formula of the user's in these variables.
func (p *Problem) parse(text string, names ...string) (*formula.Expr, error) {
	return p.defined.Parse(text, names...)
}

// inputNames returns gamma and the parameters' names, without reading their ranges, which may use definitions.
func inputNames(s Statement) []string {
	names := []string{"gamma"}
	for _, item := range paramItems(s.Params) {
		name, _, _ := strings.Cut(item, "=")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}
