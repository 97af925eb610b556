package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// Limits on a formula.
const (
	MaxLength = 10_000 // characters
	MaxDepth  = 100    // brackets within brackets
	maxNodes  = 10_000 // the middle of a<b<c counts twice, so that nested chains cannot multiply
)

var errTooManyOperations = fmt.Errorf("the formula has more than %d numbers, names and operations, with its definitions and shapes written out; simplify it", maxNodes)

// Parse reads a formula in the named variables, which are in lower case. The
// text may be in either case.
func Parse(text string, names ...string) (*Expr, error) { return Definitions{}.Parse(text, names...) }

// Parse reads a formula in the named variables, and writes out the definitions that it uses.
func (d Definitions) Parse(text string, names ...string) (*Expr, error) {
	if n := utf8.RuneCountInString(text); n > MaxLength {
		return nil, fmt.Errorf("the formula has %d characters, and the limit is %d; shorten it", n, MaxLength)
	}
	s := newSource(text)
	s.defined = d
	// The parser would take a lone | for a pipe, and a | max(b, c) for max(a, b, c).
	if bar := slices.Index([]rune(strings.ReplaceAll(string(s.plain), "||", "  ")), '|'); bar >= 0 {
		return nil, s.errorAt(bar, "a single | has no meaning in a formula; write || for or, and abs(…) for an absolute value")
	}
	e, err := s.parse(names)
	if err != nil {
		return nil, err
	}
	if err := s.checkReadings(); err != nil {
		return nil, err
	}
	return e, nil
}

func (s source) parse(names []string) (*Expr, error) {
	if strings.TrimSpace(string(s.plain)) == "" {
		return nil, errors.New("nothing is given; write a number or a formula")
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	s.unbracketVertices()
	tree, err := parser.Parse(string(s.plain))
	if fault, ok := errors.AsType[*file.Error](err); ok {
		return nil, s.explain(fault)
	} else if err != nil {
		return nil, err
	}
	return (&reader{source: s, names: names}).read(tree.Node)
}

// ParseNumber reads a finite number, which may use the definitions that are constant.
func (d Definitions) ParseNumber(text string) (float64, error) {
	e, err := d.Parse(text)
	if err != nil {
		return 0, err
	}
	if math.IsNaN(e.Value) || math.IsInf(e.Value, 0) {
		return 0, fmt.Errorf("%s is %v; give a finite number", strings.TrimSpace(text), e.Value)
	}
	return e.Value + 0, nil // adding 0 turns −0 into 0
}
