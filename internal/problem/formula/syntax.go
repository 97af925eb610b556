package formula

import (
	"strings"
	"unicode"

	"github.com/expr-lang/expr/file"
)

// explain restates the parser's complaint with the likely remedy.
func (s source) explain(fault *file.Error) error {
	place := min(fault.From, len(s.plain)-1)
	token := string(s.plain[place:max(place+1, min(fault.To, len(s.plain)))])
	says := func(words string) bool { return strings.Contains(fault.Message, words) }
	switch {
	case says("maximum allowed"):
		return errTooManyOperations
	case says("EOF"), says("end of expression"):
		return s.errorAt(len(s.plain), "the formula ends too early; complete it (a choice is written c ? a : b)")
	case says("bad number"):
		return s.errorAt(s.wordStart(place), "a number runs into a name; write a product with *, as in 2*x1")
	case says("literal"):
		return s.errorAt(s.wordStart(place), "this number cannot be read; write it as in 2.5e20, and below 1e308")
	case says("unrecognized character"):
		return s.errorAt(place, "%s; retype it in plain characters", fault.Message)
	}
	return s.errorAt(place, "unexpected %s; %s", token, remedyFor(token))
}

// wordStart returns the start of the number or name that is at, or just before, the place.
func (s source) wordStart(place int) int {
	for place > 0 && (inWord(s.plain[place-1]) || s.plain[place-1] == '.') {
		place--
	}
	return place
}

func remedyFor(token string) string {
	switch first := []rune(token)[0]; {
	case token == ",":
		return "write decimals with a point, as in 0.5; commas only separate a function's arguments"
	case token == "=":
		return "compare with ==, and leave out any left side such as f ="
	case token == "&":
		return "write && for and"
	case token == "!":
		return "! negates what follows it, and there is no factorial"
	case token == "if", token == "else", token == ":", token == "?":
		return "write a choice as c ? a : b"
	case first == '(', inWord(first), first == '.' && len(token) > 1 && unicode.IsDigit(rune(token[1])):
		return "put an operator before it, as in 2*x1, and a function's argument in brackets"
	}
	return "a number, a name or a bracket is missing before it"
}
