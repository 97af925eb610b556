package formula

import (
	"fmt"
	"strings"
	"unicode"
)

// spellings are the typographic characters that come with text copied from a paper.
var spellings = map[rune]string{
	'−': "-", '–': "-", '×': "*", '·': "*", '⋅': "*", '÷': "/", '≤': "<=", '≥': ">=", '≠': "!=",
	'₁': "1", '₂': "2", 'π': " pi ", 'γ': " gamma ",
	'?': "? ", // or the parser would take the ?. in x1>0?.5:1 for one operator
}

// superscripts stand for the characters of an exponent.
var superscripts = map[rune]rune{
	'⁰': '0', '¹': '1', '²': '2', '³': '3', '⁴': '4', '⁵': '5', '⁶': '6', '⁷': '7', '⁸': '8', '⁹': '9', '⁻': '-', '⁺': '+',
}

// source is a formula as typed, and as the parser gets it.
type source struct {
	typed  []rune
	plain  []rune // in lower case and ASCII notation
	origin []int  // for each rune of plain, its place in typed

	defined Definitions
}

func newSource(text string) source {
	s := source{typed: []rune(text)}
	for i, r := range s.typed {
		if unicode.IsSpace(r) {
			r, s.typed[i] = ' ', ' '
		}
		spelling, ok := spellings[r]
		if s.raised(i) {
			spelling = s.spellRaised(i)
		} else if !ok {
			spelling = string(unicode.ToLower(r))
		}
		for _, plain := range spelling {
			s.plain, s.origin = append(s.plain, plain), append(s.origin, i)
		}
	}
	return s
}

// raised reports whether a superscript was typed at i.
func (s source) raised(i int) bool {
	return 0 <= i && i < len(s.typed) && superscripts[s.typed[i]] != 0
}

// spellRaised makes one exponent of a run of superscripts.
func (s source) spellRaised(i int) string {
	spelling := string(superscripts[s.typed[i]])
	if !s.raised(i - 1) {
		spelling = "^(" + spelling
	}
	if !s.raised(i + 1) {
		spelling += ")"
	}
	return spelling
}

// Plain returns text in lower case, with characters such as − and π spelt in ASCII.
func Plain(text string) string { return string(newSource(text).plain) }

// errorAt reports a fault at a place in plain, by its position in what was typed.
func (s source) errorAt(place int, format string, args ...any) error {
	const context = 24 // characters quoted on either side
	at := len(s.typed)
	if place < len(s.origin) {
		at = s.origin[place]
	}
	from, to := max(0, at-context), min(len(s.typed), at+context)
	excerpt := string(s.typed[from:to])
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(s.typed) {
		excerpt += "…"
	}
	return fmt.Errorf("at position %d of %q: %w", at+1, excerpt, fmt.Errorf(format, args...))
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// foreign has a remedy for notation that formulas lack. The parser would accept
// some of it with another meaning: // starts a comment, and 0x1 is 1.
var foreign = []struct{ notation, remedy string }{
	{"//", "divide with a single /"},
	{"/*", "an operand is missing between / and *"},
	{".*", "multiply with *"},
	{"./", "divide with /"},
	{".^", "write powers with ^"},
	{"=>", "write >="},
	{"=<", "write <="},
	{"<>", "write !="},
	{"[", "use round brackets, and x1 and x2 for the coordinates"},
	{"{", "use round brackets"},
	{"\\", "write the formula without LaTeX, as in sin(pi*x1)/2"},
	{"\"", "leave out the quotes"},
	{"'", "leave out the quotes"},
	{";", "give one formula, with commas between a function's arguments"},
	{"√", "write sqrt(…)"},
	{"%", "write a percentage as a fraction, as in 0.05, and a remainder as mod(a, b)"},
	{"0x", "write a product with *, as in 10*x1"},
}

// check refuses foreign notation, and brackets that are unmatched or too deep.
func (s source) check() error {
	var open []int
	for i, r := range s.plain {
		ahead := string(s.plain[i:min(i+2, len(s.plain))])
		// A point after digits ends a number, as in 1./3, and a 0 within a word starts none.
		exempt := i > 0 && (r == '.' && s.endsNumber(i) || r == '0' && inWord(s.plain[i-1]))
		for _, f := range foreign {
			if !exempt && strings.HasPrefix(ahead, f.notation) {
				return s.errorAt(i, "%s has no meaning in a formula; %s", f.notation, f.remedy)
			}
		}
		switch {
		case r == '(' && len(open) == MaxDepth:
			return s.errorAt(i, "brackets are nested more than %d deep; simplify the formula", MaxDepth)
		case r == '(':
			open = append(open, i)
		case r == ')' && len(open) == 0:
			return s.errorAt(i, "this ) closes nothing; remove it or add a (")
		case r == ')':
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return s.errorAt(open[len(open)-1], "this ( is never closed; add a )")
	}
	return nil
}

// endsNumber reports whether the word before the given place starts with a digit.
func (s source) endsNumber(place int) bool {
	for place > 0 && inWord(s.plain[place-1]) {
		place--
	}
	return unicode.IsDigit(s.plain[place])
}
