package formula

import (
	"regexp"
	"strings"
)

// A model of format 1 may state its problem in text that Parse refuses as ambiguous, or reads otherwise:
// each superscript was a power of its own, and operators bound as the parser binds them.

var (
	singlePowers = strings.NewReplacer("²", "^2 ", "³", "^3 ", "₁", "1", "₂", "2")
	zeroPadding  = regexp.MustCompile(`(^|[^\pL\d_.]|\.\.)0[0_]*(\d)`)
)

// RestateNumbers respells the numbers and superscripts in a formula of format 1, or in a list of them.
func RestateNumbers(text string) string {
	return zeroPadding.ReplaceAllString(singlePowers.Replace(text), "$1$2")
}

// Restate returns text that Parse reads as format 1 read the given formula. It returns other text as it is.
func Restate(text string, names ...string) string {
	e, err := newSource(RestateNumbers(text)).parse(names)
	if err != nil {
		return text
	}
	if same, err := Parse(text, names...); err == nil && same.String() == e.String() {
		return text
	}
	return e.String()
}
