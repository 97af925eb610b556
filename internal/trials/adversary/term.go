package adversary

import (
	"math"
	"strconv"
	"strings"
)

// A term is a function of X and Y, as text and as code. The text may stand as a factor.
type term struct {
	text string
	at   func(x, y float64) float64
}

var (
	abscissa = term{"X", func(x, _ float64) float64 { return x }}
	ordinate = term{"Y", func(_, y float64) float64 { return y }}
	// mode is the square's first eigenfunction.
	mode = term{"sin(pi*X)*sin(pi*Y)", func(x, y float64) float64 { return math.Sin(math.Pi*x) * math.Sin(math.Pi*y) }}
)

const eigenvalue = 2 * math.Pi * math.Pi

// decimal drops the last digits, so that 0.1 + 0.2 is written 0.3. Adding 0 turns −0 into 0.
func decimal(v float64) string { return strconv.FormatFloat(v+0, 'g', 15, 64) }

// literal is a decimal that may follow an operator.
func literal(v float64) string {
	if v < 0 {
		return "(" + decimal(v) + ")"
	}
	return decimal(v)
}

func constant(v float64) term { return term{literal(v), func(_, _ float64) float64 { return v }} }

// apply puts t in the place of each S of the pattern, which means f.
func (t term) apply(pattern string, f func(float64) float64) term {
	return term{strings.ReplaceAll(pattern, "S", t.text), func(x, y float64) float64 { return f(t.at(x, y)) }}
}

func (t term) plus(u term) term {
	return term{"(" + t.text + "+" + u.text + ")", func(x, y float64) float64 { return t.at(x, y) + u.at(x, y) }}
}

func (t term) minus(u term) term {
	return term{"(" + t.text + "-" + u.text + ")", func(x, y float64) float64 { return t.at(x, y) - u.at(x, y) }}
}

func (t term) times(u term) term {
	return term{t.text + "*" + u.text, func(x, y float64) float64 { return t.at(x, y) * u.at(x, y) }}
}

func (t term) scaled(factor float64) term { return constant(factor).times(t) }

// onAxis is the term along Y = 0, from X = origin.
func (t term) onAxis(origin float64) func(float64) float64 {
	return func(s float64) float64 { return t.at(origin+s, 0) }
}

// squaredRadius is about (a, b). It is expanded only if rounding cannot then move a feature of the given extent in r².
func (d dice) squaredRadius(a, b, extent float64) term {
	ways := []string{"((X-A)^2+(Y-B)^2)", "((X-A)*(X-A)+(B-Y)*(B-Y))"}
	if extent > 1e-5 {
		ways = append(ways, "(X^2+Y^2-2*A*X-2*B*Y+K)")
	}
	text := strings.NewReplacer("A", literal(a), "B", literal(b), "K", literal(a*a+b*b)).Replace(oneOf(d, ways...))
	return term{text, func(x, y float64) float64 { return square(x-a) + square(y-b) }}
}

func (d dice) radius(a, b float64) term {
	return d.squaredRadius(a, b, 0).apply(oneOf(d, "sqrtS", "(S^0.5)"), math.Sqrt)
}

func square(x float64) float64 { return x * x }
