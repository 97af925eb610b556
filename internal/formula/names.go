package formula

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// keywords are words that the parser does not take for names.
var keywords = strings.Fields("and or not in if else let matches contains true false nil")

// CheckName returns an error unless a formula can have a variable of this
// name, which is in lower case.
func CheckName(name string) error {
	letters := []rune(name)
	switch {
	case name == "" || !unicode.IsLetter(letters[0]) || Plain(name) != name ||
		slices.ContainsFunc(letters, func(r rune) bool { return !inWord(r) }):
		return fmt.Errorf("%q is not a name; use a letter followed by letters, digits or _", name)
	case name == "pi" || slices.Contains(functionNames[:], name) || slices.Contains(keywords, name):
		return fmt.Errorf("%s already has a meaning in formulas; choose another name", name)
	}
	return nil
}

// equivalents says how to write what people expect from other notations.
var equivalents = map[string]string{
	"e": "exp(1), or exp(a) for e^a", "ln": "log(a)", "log10": "log(a)/log(10)", "log2": "log(a)/log(2)",
	"pow": "a^b", "atan": "atan2(a, 1)", "arctan": "atan2(a, 1)", "arctan2": "atan2(a, b)",
	"sinh": "(exp(a)-exp(-a))/2", "cosh": "(exp(a)+exp(-a))/2", "hypot": "sqrt(a^2+b^2)",
	"sign": "(a>0)-(a<0)", "sgn": "(a>0)-(a<0)", "heaviside": "(a>=0)", "step": "(a>=0)", "where": "c ? a : b",
	"r": "sqrt(x1^2+x2^2)", "theta": "atan2(x2, x1)",
}

// unknownName explains why a name means nothing among the known ones.
func unknownName(kind, name string, known []string) string {
	coordinate := name == "x" || name == "y" || name == "z" || name == "x0" || name == "x3"
	advice := ""
	if equivalent, ok := equivalents[name]; ok {
		advice = "write " + equivalent + ". "
	} else if coordinate && slices.Contains(known, "x1") {
		advice = "the coordinates are x1 and x2, and y is the state, which only the reaction may use. "
	} else if near := nearest(name, known); near != "" {
		advice = "did you mean " + near + "? "
	}
	if advice == "" {
		return fmt.Sprintf("unknown %s %s; known here: %s", kind, name, strings.Join(known, ", "))
	}
	return fmt.Sprintf("unknown %s %s; %sKnown here: %s", kind, name, advice, strings.Join(known, ", "))
}

// nearest returns the known word that a slip would turn into name, or "".
func nearest(name string, known []string) string {
	best, least := "", min(3, (len(name)+3)/2, len(name))
	for _, word := range known {
		if d := editDistance([]rune(name), []rune(word)); d < least {
			best, least = word, d
		}
	}
	return best
}

// editDistance is Levenshtein's distance.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
