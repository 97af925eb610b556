package formula

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A line break or a comma ends a definition only if another starts there, so that a long one may run over several lines.
	nextDefinition = regexp.MustCompile(`[\r\n,][\s\pZ]*([\pL\pN_]+[\s\pZ]*=[^=])`)
	comment        = regexp.MustCompile(`#[^\r\n]*`)
)

// Uncommented returns a list of formulas without what follows a # on each line.
func Uncommented(text string) string { return comment.ReplaceAllString(text, "") }

// Assignments cuts a list such as k=167; r=0.1 into its items, without their comments.
func Assignments(text string) []string {
	items := strings.Split(nextDefinition.ReplaceAllString(Uncommented(text), ";$1"), ";")
	return slices.DeleteFunc(items, func(item string) bool { return strings.TrimSpace(item) == "" })
}

// Split cuts a list of formulas at the ASCII separators that stand outside all brackets.
func Split(text string, separator rune) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// Components cuts a vector at its commas. It may stand in round or square brackets.
func Components(text string) []string {
	text = strings.TrimSpace(text)
	parts := Split(text, ',')
	enclosed := len(text) >= 2 && strings.Contains("([", text[:1]) && strings.Contains(")]", text[len(text)-1:])
	if enclosed && (len(parts) == 1 || text[0] == '[') { // (a), (b) is two components already
		return Split(text[1:len(text)-1], ',')
	}
	return parts
}
