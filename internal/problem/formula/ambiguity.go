package formula

import (
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// tokens is a formula that the parser has accepted, or a part of one.
type tokens []lexer.Token

// checkReadings refuses a formula that C, Python and paper do not read alike. It looks at tokens, as the
// parser's tree does not show brackets.
func (s source) checkReadings() error {
	all, err := lexer.Lex(file.NewSource(string(s.plain)))
	if err != nil {
		return err
	}
	for i := range all {
		for _, check := range []func(tokens, int) error{s.checkInteger, s.checkTypography, s.checkChain, s.checkNegation, s.checkWords} {
			if err := check(all, i); err != nil {
				return err
			}
		}
	}
	return nil
}

var leadingZero = regexp.MustCompile(`^0[\d_]+$`)

// checkInteger refuses 010, which is 8 in C. More often it is the end of 1,010 or 0,05.
func (s source) checkInteger(t tokens, i int) error {
	if t[i].Kind != lexer.Number || !leadingZero.MatchString(t[i].Value) {
		return nil
	}
	return s.errorAt(t[i].From, "%s starts with a zero, as an octal number does; leave the zero out, write decimals with a point, and do not group thousands", t[i].Value)
}

// checkTypography refuses a power of a superscript, and a subscript that has become a digit of a number.
func (s source) checkTypography(t tokens, i int) error {
	switch {
	case t[i].Is(lexer.Operator, "^", "**") && s.raised(s.origin[t[i-1].From]):
		return s.errorAt(t[i].From, "a power of a superscript can be read in two ways; use brackets, as in (a²)^3 or a^(2^3)")
	case t[i].Kind == lexer.Number && strings.ContainsAny(string(s.typed[s.origin[t[i].From]:s.origin[t[i].To-1]+1]), "₁₂"):
		return s.errorAt(t[i].From, "a number has no subscript; only x₁ and x₂ do")
	}
	return nil
}

// checkChain allows a chain of comparisons only if it rises or falls throughout. C applies one comparison
// to the result of another, and Python requires all to hold.
func (s source) checkChain(t tokens, i int) error {
	if !compares(t[i]) {
		return nil
	}
	chain := t[t.reach(i, -1)+1 : t.reach(i, +1)]
	links := chain.outermost(compares)
	direction := func(link int) byte { return chain[link].Value[0] }
	first := direction(links[0])
	if len(links) == 1 || (first == '<' || first == '>') && !slices.ContainsFunc(links, func(link int) bool { return direction(link) != first }) {
		return s.checkJoined(chain, links)
	}
	var pairs []string
	for k, ends := 0, slices.Concat([]int{-1}, links, []int{len(chain)}); k < len(links); k++ {
		pairs = append(pairs, s.text(chain[ends[k]+1:ends[k+2]]))
	}
	return s.twoReadings(chain[links[1]], s.asInC(chain), strings.Join(pairs, " && "))
}

// checkJoined refuses a chain such as x1>0 + x2>0, which is two comparisons with a number that have lost their brackets.
func (s source) checkJoined(chain tokens, links []int) error {
	if len(links) != 2 {
		return nil
	}
	first, middle, last := chain[:links[0]], chain[links[0]+1:links[1]], chain[links[1]+1:]
	for _, k := range middle.outermost(func(t lexer.Token) bool { return t.Is(lexer.Operator, "+", "*") }) {
		before, after := middle[:k], middle[k+1:]
		if before.isNumber() && last.isNumber() && !first.isNumber() || first.isNumber() && after.isNumber() && !last.isNumber() && k > 0 {
			at := links[0] + 1 + k
			return s.twoReadings(middle[k], "("+s.text(chain[:at])+")"+middle[k].Value+"("+s.text(chain[at+1:])+")",
				s.text(chain[:links[0]+1])+"("+s.text(middle)+")"+s.text(chain[links[1]:]))
		}
	}
	return nil
}

// asInC brackets a chain from the left, with == and != binding less tightly than the others.
func (s source) asInC(chain tokens) string {
	links := chain.outermost(func(t lexer.Token) bool { return t.Is(lexer.Operator, "==", "!=") })
	if len(links) == 0 {
		links = chain.outermost(compares)
	}
	side := func(part tokens) string {
		switch len(part.outermost(compares)) {
		case 0:
			return s.text(part)
		case 1:
			return "(" + s.text(part) + ")"
		}
		return "(" + s.asInC(part) + ")"
	}
	last := links[len(links)-1]
	return side(chain[:last]) + " " + chain[last].Value + " " + side(chain[last+1:])
}

// checkNegation refuses an operator after the operand of a negation, which C applies after it and Python before.
// Only !(…), which is C's alone and shows its own end, may go on with a sum or a comparison.
func (s source) checkNegation(t tokens, i int) error {
	if !negates(t[i]) {
		return nil
	}
	rest := t[i+1 : t.reach(i, +1)]
	end := rest.operandLength()
	if end == len(rest) {
		return nil
	}
	if t[i].Value == "!" && rest[0].Is(lexer.Bracket, "(") && !rest[end].Is(lexer.Operator, "*", "/", "^", "**") {
		return nil
	}
	return s.twoReadings(t[i], "("+s.text(t[i:i+1+end])+")"+s.text(rest[end:]), t[i].Value+"("+s.text(rest)+")")
}

// checkWords refuses a number after "and" or beside "or", which Python passes on where C gives 1.
func (s source) checkWords(t tokens, i int) error {
	if !t[i].Is(lexer.Operator, "and", "or") {
		return nil
	}
	left, right := t[t.reach(i, -1)+1:i], t[i+1:t.reach(i, +1)]
	decides := t[i].Value == "and" || s.isCondition(left)
	if decides && s.isCondition(right) {
		return nil
	}
	return s.errorAt(t[i].From, "%s joins conditions, and beside a number it may give 1 or that number; write && or || for the one, and c ? a : b for the other", t[i].Value)
}

func (s source) twoReadings(at lexer.Token, one, other string) error {
	return s.errorAt(at.From, "this can be read in two ways; use brackets, and write either %.120s or %.120s", one, other)
}

func (s source) text(t tokens) string { return string(s.plain[t[0].From:t[len(t)-1].To]) }

func compares(t lexer.Token) bool { return t.Is(lexer.Operator, "<", "<=", ">", ">=", "==", "!=") }
func negates(t lexer.Token) bool  { return t.Is(lexer.Operator, "!", "not") }
func connects(t lexer.Token) bool { return t.Is(lexer.Operator, "&&", "||", "and", "or") }

// nesting is the change of depth at a token.
func nesting(t lexer.Token) int {
	switch {
	case t.Is(lexer.Bracket, "("):
		return 1
	case t.Is(lexer.Bracket, ")"):
		return -1
	}
	return 0
}

// reach walks from token i, backwards or forwards, to the first token that binds less tightly than a comparison.
func (t tokens) reach(i, step int) int {
	depth := 0
	for i += step; i >= 0 && t[i].Kind != lexer.EOF; i += step {
		if depth += step * nesting(t[i]); depth < 0 || depth == 0 && (connects(t[i]) || t[i].Is(lexer.Operator, "?", ":", ",")) {
			break
		}
	}
	return i
}

// outermost returns the places of the tokens outside all brackets that pass the test.
func (t tokens) outermost(test func(lexer.Token) bool) (places []int) {
	depth := 0
	for i, token := range t {
		if depth += nesting(token); depth == 0 && test(token) {
			places = append(places, i)
		}
	}
	return places
}

// operandLength counts the tokens of the first number, name, call or bracket, with the signs and negations before it.
func (t tokens) operandLength() int {
	start := slices.IndexFunc(t, func(token lexer.Token) bool { return token.Kind != lexer.Operator })
	if operators := t[start:].outermost(func(token lexer.Token) bool { return token.Kind == lexer.Operator }); len(operators) > 0 {
		return start + operators[0]
	}
	return len(t)
}

// isNumber reports whether t is a number, with or without a sign.
func (t tokens) isNumber() bool {
	return len(t) > 0 && t[len(t)-1].Kind == lexer.Number && (len(t) == 1 || len(t) == 2 && t[0].Is(lexer.Operator, "-", "+"))
}

// isCondition reports whether the form of t shows that it is 0 or 1.
func (s source) isCondition(t tokens) bool {
	has := func(test func(lexer.Token) bool) bool { return len(t.outermost(test)) > 0 }
	switch {
	case has(func(token lexer.Token) bool { return token.Is(lexer.Operator, "?") }):
		return false
	case has(compares) || has(connects):
		return true
	case t.operandLength() < len(t):
		end := t.operandLength()
		return t[end].Is(lexer.Operator, "*") && s.isCondition(t[:end]) && s.isCondition(t[end+1:])
	case len(t) > 1 && shapes[t[0].Value] != 0:
		return true
	case s.defined.meanings[t[0].Value] != nil:
		return s.defined.meanings[t[0].Value].isCondition()
	}
	return negates(t[0]) || t[0].Is(lexer.Bracket, "(") && s.isCondition(t[1:len(t)-1])
}

func (e *Expr) isCondition() bool {
	return e.Op.logical() || e.is(0) || e.is(1) || e.Op == Mul && e.Args[0].isCondition() && e.Args[1].isCondition()
}
