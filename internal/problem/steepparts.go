package problem

import (
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem/formula"
)

// steepShare is the share of its whole range by which a part must vary over a box to be steep there.
const steepShare = 0.25

// A part is a subexpression of a datum that depends on γ or a parameter. Whatever is narrow in the datum
// is steep in one of its parts, and there no large term or small factor can hide it.
type part struct {
	scope
	program *formula.Program
	inputs  []int // the variables that it uses among γ and the parameters,
	places  []int // and among x1, x2, t and y
	bending []int // the inputs in which it is not affine
	values  Range // those seen so far
}

// subexpressions returns the distinct subexpressions of e that are more than a variable, and use one of the names.
func subexpressions(e *formula.Expr, names []string) (all []*formula.Expr) {
	seen := map[string]bool{}
	var visit func(e *formula.Expr)
	visit = func(e *formula.Expr) {
		if len(e.Args) == 0 || !slices.ContainsFunc(names, e.Uses) || seen[e.String()] {
			return
		}
		seen[e.String()] = true
		for _, arg := range e.Args {
			visit(arg)
		}
		all = append(all, e)
	}
	visit(e)
	return all
}

// part studies e on a scope whose first variables after x1 and x2 are so many inputs of a family.
func (r scope) part(e *formula.Expr, inputs int) *part {
	s := &part{scope: r, program: r.compile(e)}
	for i, v := range r.variables {
		switch {
		case v.Fixed() || !e.Uses(v.Name):
		case 2 <= i && i < 2+inputs:
			if s.inputs = append(s.inputs, i); e.Bends(v.Name) {
				s.bending = append(s.bending, i)
			}
		default:
			s.places = append(s.places, i)
		}
	}
	s.values = r.sample(s.program.At)
	return s
}

// spread returns the width of the part's enclosure over the box, and whether the part may be steep there.
func (s *part) spread(box []formula.Interval) (width float64, steep bool) {
	v := s.program.Enclose(box...)
	return v.High - v.Low, s.large(v.High - v.Low)
}

func (s *part) large(change float64) bool {
	return change > steepShare*s.values.width()+1e-12*s.values.magnitude()
}

// value returns the part's value at a point, and notes it.
func (s *part) value(at []float64) float64 {
	v := s.program.At(at...)
	s.values = s.values.with(v)
	return v
}

// descend halves a box along the axes in turn, as long as the part may be steep in it, but at most levels times
// along each. It returns the centre of the smallest box that it came to, and whether that is of the last level.
func (s *part) descend(box []formula.Interval, axes []int, levels int, rng *rand.Rand) (at []float64, reached bool) {
	budget, deepest, last := (16+2*levels)*len(axes), -1, levels*len(axes)
	var visit func(box []formula.Interval, depth int)
	visit = func(box []formula.Interval, depth int) {
		if budget--; depth > deepest {
			deepest, at = depth, centre(box)
			if len(s.places) == 0 || s.domain.Contains(place(at)) {
				s.value(at)
			}
		}
		if depth == last {
			return
		}
		axis := axes[depth%len(axes)]
		halves := [2][]formula.Interval{slices.Clone(box), slices.Clone(box)}
		halves[0][axis], halves[1][axis] = s.variables[axis].halve(box[axis])
		var widths [2]float64
		widths[0], _ = s.spread(halves[0])
		widths[1], _ = s.spread(halves[1])
		first := rng.IntN(2)
		if widths[1-first] > widths[first] {
			first = 1 - first
		}
		for _, k := range [...]int{first, 1 - first} {
			if deepest < last && budget > 0 && s.large(widths[k]) {
				visit(halves[k], depth+1)
			}
		}
	}
	visit(box, 0)
	return at, deepest == last
}

func centre(box []formula.Interval) []float64 {
	at := make([]float64, len(box))
	for i, side := range box {
		at[i] = middle(side)
	}
	return at
}
