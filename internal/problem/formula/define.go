package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxDefinitions is the most formulas that may have names.
const MaxDefinitions = 200

// Definitions are named formulas, which other formulas may use. The zero value has none.
type Definitions struct {
	names    []string
	meanings map[string]*Expr // nil for a name whose definition is still to be read
}

// Define reads a list such as k=167; core=disc(0,0,0.1). Each formula may use the named variables and the definitions before it.
func Define(text string, names ...string) (Definitions, error) {
	items := Assignments(text)
	if len(items) > MaxDefinitions {
		return Definitions{}, fmt.Errorf("there are %d definitions, and the limit is %d; write some of them out", len(items), MaxDefinitions)
	}
	d := Definitions{meanings: map[string]*Expr{}}
	for i, item := range items {
		name, body, ok := strings.Cut(item, "=")
		if !ok {
			return Definitions{}, fmt.Errorf("%.40q has no =; write name=formula, with ; between definitions", strings.TrimSpace(item))
		}
		name, items[i] = strings.TrimSpace(Plain(name)), strings.TrimSpace(body)
		if err := d.checkFree(name, names); err != nil {
			return Definitions{}, err
		}
		d.names, d.meanings[name] = append(d.names, name), nil
	}
	for i, name := range d.names {
		e, err := d.Parse(items[i], names...)
		if err != nil {
			return Definitions{}, fmt.Errorf("%s: %w", name, err)
		}
		d.meanings[name] = e
	}
	return d, nil
}

// Has reports whether the name is defined.
func (d Definitions) Has(name string) bool { return slices.Contains(d.names, name) }

func (d Definitions) checkFree(name string, variables []string) error {
	switch {
	case d.Has(name):
		return fmt.Errorf("%s is defined twice (letter case does not count); rename or remove one", name)
	case slices.Contains(variables, name):
		return fmt.Errorf("%s already names a coordinate, a field or a parameter; choose another name", name)
	case shapes[name] != 0:
		return fmt.Errorf("%s already names a shape; choose another name", name)
	}
	return CheckName(name)
}

// lookUp returns the formula of a defined name, for a place that has only these variables.
func (d Definitions) lookUp(name string, variables []string) (*Expr, error) {
	e := d.meanings[name]
	if e == nil {
		return nil, errors.New(name + " is used before it is defined; a definition may use only those before it")
	}
	foreign := reduce(e, func(n *Expr, args []string) string {
		if n.Op == Var && !slices.Contains(variables, n.Name) {
			return n.Name
		}
		return cmp.Or(args...)
	})
	if foreign != "" {
		return nil, fmt.Errorf("%s depends on %s, which has no value in this setting; use a definition without it", name, foreign)
	}
	return e, nil
}
