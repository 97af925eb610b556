package formula

import (
	"math"
	"strconv"
	"strings"
)

// How tightly operators bind, loosest first.
const (
	conditional = iota
	disjunction
	conjunction
	comparison
	sum
	product
	signed
	exponent
	atom
)

// An infix operator binds with some strength, and needs brackets round a left
// or right operand that binds less tightly than it says.
type infix struct {
	symbol                string
	strength, left, right int
}

var infixes = map[Op]infix{
	Or:     {" || ", disjunction, disjunction, conjunction},
	And:    {" && ", conjunction, conjunction, comparison},
	Less:   {" < ", comparison, sum, sum},
	LessEq: {" <= ", comparison, sum, sum},
	Equal:  {" == ", comparison, sum, sum},
	Add:    {" + ", sum, sum, product},
	Sub:    {" - ", sum, sum, product},
	Mul:    {"*", product, product, exponent},
	Div:    {"/", product, product, exponent},
	Pow:    {"^", exponent, atom, exponent},
}

// String returns text that Parse reads back as the same expression.
func (e *Expr) String() string {
	var text strings.Builder
	e.print(&text, conditional)
	return text.String()
}

func (e *Expr) strength() int {
	switch {
	case e.Op == Cond:
		return conditional
	case e.Op == Not:
		return conjunction
	case e.Op == Const && (math.IsInf(e.Value, 0) || math.IsNaN(e.Value)):
		return product
	case e.Op == Neg, e.Op == Const && math.Signbit(e.Value):
		return signed
	}
	if in, ok := infixes[e.Op]; ok {
		return in.strength
	}
	return atom
}

// spellNonFinite writes the constants that have no literal as quotients.
var spellNonFinite = strings.NewReplacer("+Inf", "1/0", "-Inf", "-1/0", "NaN", "0/0")

// print writes e, in brackets if it binds less tightly than least.
func (e *Expr) print(text *strings.Builder, least int) {
	if e.strength() < least {
		text.WriteString("(")
		defer text.WriteString(")")
	}
	after := func(prefix string, arg, least int) {
		text.WriteString(prefix)
		e.Args[arg].print(text, least)
	}
	in, isInfix := infixes[e.Op]
	switch {
	case e.Op == Const:
		text.WriteString(spellNonFinite.Replace(strconv.FormatFloat(e.Value, 'g', -1, 64)))
	case e.Op == Var:
		text.WriteString(e.Name)
	case e.Op == Neg:
		after("-", 0, exponent)
	case e.Op == Not:
		after("!", 0, atom)
	case e.Op == Cond:
		after("", 0, disjunction)
		after(" ? ", 1, disjunction)
		after(" : ", 2, conditional)
	case e.Op == floor:
		after("floor(", 0, conditional)
		text.WriteString(")")
	case isInfix:
		after("", 0, in.left)
		after(in.symbol, 1, in.right)
	default:
		after(functionNames[e.Op]+"(", 0, conditional)
		if len(e.Args) == 2 {
			after(", ", 1, conditional)
		}
		text.WriteString(")")
	}
}
