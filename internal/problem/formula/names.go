package formula

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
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
		return fmt.Errorf("%.40q is not a name; use a letter followed by letters, digits or _", name)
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
	"fmod": "mod(a, b)", "rem": "mod(a, b)", "frac": "mod(a, 1)", "round": "floor(a+0.5)", "int": "floor(a)",
	"clamp": "min(max(a, low), high)", "clip": "min(max(a, low), high)", "ramp": "min(max((t-start)/length, 0), 1)",
	"pulse": "(start<t<end), or (mod(t, period)<length) to repeat it", "square": "a^2, or (mod(t, period)<period/2) for a square wave",
}

// polar says how to write the polar coordinates, where there are coordinates.
var polar = map[string]string{"r": "sqrt(x1^2+x2^2)", "theta": "atan2(x2, x1)"}

// UnknownName is the error for a name that means nothing where it stands.
type UnknownName struct {
	Name  string
	kind  string
	known []string
}

func (u UnknownName) Error() string {
	list := strings.Join(u.known, ", ")
	if advice := u.advice(); advice != "" {
		return fmt.Sprintf("unknown %s %s; %s Known here: %s", u.kind, u.Name, advice, list)
	}
	return fmt.Sprintf("unknown %s %s; known here: %s", u.kind, u.Name, list)
}

func (u UnknownName) advice() string {
	spatial := slices.Contains(u.known, "x1")
	switch near := nearest(u.Name, u.known); {
	case equivalents[u.Name] != "":
		return "write " + equivalents[u.Name] + "."
	case u.Name == "time" && slices.Contains(u.known, "t"):
		return "the time is t."
	case spatial && polar[u.Name] != "":
		return "write " + polar[u.Name] + "."
	case spatial && slices.Contains([]string{"x", "y", "z", "x0", "x3"}, u.Name):
		return "the coordinates are x1 and x2, and y is the state, which only the reaction and a flux may use."
	case near != "":
		return "did you mean " + near + "?"
	}
	return ""
}

// nearest returns the known word that a slip would turn into name, or "".
func nearest(name string, known []string) string {
	best, least := "", min(3, (len(name)+3)/2, len(name))
	for _, word := range known {
		if d := levenshtein.ComputeDistance(name, word); d < least {
			best, least = word, d
		}
	}
	return best
}
