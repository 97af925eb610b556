package geometry

import (
	"fmt"
	"strings"

	"pinnoc/internal/problem/formula"
)

// Limits on a domain.
const (
	MaxVertices = 200 // of all its polygons and rectangles together
	MaxHoles    = 32
	MaxLength   = 20_000 // bytes of text

	minGap           = 1e-6 // between walls that do not meet, as a share of the size
	maxOffset        = 1e8  // of a shape from the origin, in its own sizes
	minSize, maxSize = 1e-30, 1e30
)

const grammar = "write rect(x1min,x1max,x2min,x2max), disc(c1,c2,radius) or polygon(a1,a2, b1,b2, …), and A - B to cut a hole"

// Parse reads a domain such as rect(0,2,0,1) - disc(1,0.5,0.2). Its numbers may
// be formulas such as pi/2, and a vertex may stand in brackets.
func Parse(text string) (*Domain, error) { return ParseWith(formula.Definitions{}, text) }

// ParseWith reads a domain whose numbers may use definitions.
func ParseWith(defined formula.Definitions, text string) (*Domain, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the domain has %d characters, and the limit is %d; shorten it", len(text), MaxLength)
	}
	shapes := formula.Split(formula.Plain(text), '-')
	if holes := len(shapes) - 1; holes > MaxHoles {
		return nil, fmt.Errorf("the domain has %d holes, and the limit is %d", holes, MaxHoles)
	}
	var loops []Loop
	vertices := 0
	for i, shape := range shapes {
		loop, err := parseShape(defined, shape, i > 0)
		if err != nil && i > 0 {
			return nil, fmt.Errorf("hole %d: %w", i, err)
		} else if err != nil {
			return nil, err
		}
		if vertices += len(loop.corners()); vertices > MaxVertices {
			return nil, errTooManyVertices
		}
		loops = append(loops, loop)
	}
	if err := checkHoles(loops); err != nil {
		return nil, err
	}
	return newDomain(loops), nil
}

var errTooManyVertices = fmt.Errorf("the domain has more than %d vertices; simplify its outline, and use disc for circles", MaxVertices)

// bracketed returns what stands within the brackets of "(…)", if they match each other.
func bracketed(text string) (string, bool) {
	depth := 0
	for i, r := range text {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth <= 0 {
			return text[min(1, i):i], r == ')' && depth == 0 && i == len(text)-1
		}
	}
	return "", false
}

func parseShape(defined formula.Definitions, text string, hole bool) (Loop, error) {
	name, _, _ := strings.Cut(text, "(")
	list, ok := bracketed(text[len(name):])
	if defined.Has(text) {
		return Loop{}, fmt.Errorf("only the numbers of a domain may come from PINN_DEFINE; write the shape %s out", text)
	} else if !ok {
		return Loop{}, fmt.Errorf("%.60q is not one shape with its numbers in brackets; %s", text, grammar)
	}
	name = strings.TrimSpace(name)
	shape := formula.ShapeNamed(name)
	if shape == 0 {
		return Loop{}, fmt.Errorf("unknown shape %.30q; %s", name, grammar)
	}
	numbers, err := parseNumbers(defined, list)
	if err != nil {
		return Loop{}, fmt.Errorf("%s: %w", name, err)
	}
	loop, err := buildShape(shape, numbers, hole)
	if err != nil {
		return Loop{}, fmt.Errorf("%s: %w", name, err)
	}
	return loop, nil
}

func parseNumbers(defined formula.Definitions, list string) ([]float64, error) {
	var numbers []float64
	for _, item := range formula.Split(list, ',') {
		if pair, ok := bracketed(item); ok {
			item = pair
		}
		for _, text := range formula.Split(item, ',') {
			v, err := defined.ParseNumber(text)
			if err != nil {
				return nil, fmt.Errorf("number %d: %w", len(numbers)+1, err)
			}
			numbers = append(numbers, v)
		}
	}
	if len(numbers) > 2*(MaxVertices+1) { // the first vertex may be repeated at the end
		return nil, errTooManyVertices
	}
	return numbers, nil
}
