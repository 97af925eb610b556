package formula

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A term is one summand of an expression: a number times a factor that is no sum.
type term struct {
	scale  float64
	factor *Expr
}

// maxTerms bounds the summands taken from one expression; the rest stay summed.
const maxTerms = 1000

// terms writes e as a sum. Constants are multiples of the factor one.
func (e *Expr) terms() []term {
	var all []term
	var collect func(scale float64, e *Expr)
	collect = func(scale float64, e *Expr) {
		switch {
		case e.Op == Const:
			all = append(all, term{scale * e.Value, one})
		case len(all) >= maxTerms:
			all = append(all, term{scale, e})
		case e.Op == Add:
			collect(scale, e.Args[0])
			collect(scale, e.Args[1])
		case e.Op == Sub:
			collect(scale, e.Args[0])
			collect(-scale, e.Args[1])
		case e.Op == Neg:
			collect(-scale, e.Args[0])
		case e.Op == Mul && e.Args[0].Op == Const:
			collect(scale*e.Args[0].Value, e.Args[1])
		case e.Op == Mul && e.Args[1].Op == Const:
			collect(scale*e.Args[1].Value, e.Args[0])
		case e.Op == Div && e.Args[1].Op == Const:
			collect(scale/e.Args[1].Value, e.Args[0])
		default:
			all = append(all, term{scale, e})
		}
	}
	collect(1, e)
	return all
}

func sumOf(terms []term) *Expr {
	total := zero
	for _, t := range terms {
		total = add(total, mul(Number(t.scale), t.factor))
	}
	return total
}

// Terms returns expressions that add up to e, so that a small one can be studied
// apart from the large ones.
func (e *Expr) Terms() []*Expr {
	var summands []*Expr
	for _, t := range e.terms() {
		summands = append(summands, sumOf([]term{t}))
	}
	return summands
}

// Collected returns e as a plain sum of its terms, with their constant factors multiplied out.
func (e *Expr) Collected() *Expr { return sumOf(e.terms()) }

// numbering returns a function that gives equal numbers to expressions that are written alike.
func numbering() func(*Expr) int {
	type shape struct {
		op   Op
		bits uint64
		name string
		args [3]int
	}
	numbers := map[shape]int{}
	return reducer(func(n *Expr, args []int) int {
		s := shape{op: n.Op, bits: math.Float64bits(n.Value), name: n.Name}
		copy(s.args[:], args)
		if n.Op == Add || n.Op == Mul {
			slices.Sort(s.args[:2])
		}
		if _, ok := numbers[s]; !ok {
			numbers[s] = len(numbers)
		}
		return numbers[s]
	})
}

// signature is the same for sums that are multiples of each other, whatever the
// order of their terms. It is empty for a sum whose terms cancel to a constant.
func signature(e *Expr, number func(*Expr) int) string {
	scales := map[int]float64{}
	for _, t := range e.terms() {
		scales[number(t.factor)] += t.scale
	}
	maps.DeleteFunc(scales, func(_ int, scale float64) bool { return scale == 0 })
	if _, hasConstant := scales[number(one)]; hasConstant && len(scales) == 1 {
		return ""
	}
	var text strings.Builder
	factors := slices.Sorted(maps.Keys(scales))
	for _, factor := range factors {
		fmt.Fprintf(&text, "%.14g*%d ", scales[factor]/scales[factors[0]], factor)
	}
	return text.String()
}
