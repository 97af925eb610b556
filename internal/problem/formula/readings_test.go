package formula

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A language evaluates words by precedence climbing, with the tables of C or of Python. Both get Python's
// power and C's choice, which the other lacks.
type language struct {
	python bool
	words  []string
	values map[string]float64
}

func (l *language) strength(word string) int {
	levels := [][]string{{"?"}, {"||", "or"}, {"&&", "and"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}, {}, {"^"}}
	level := slices.IndexFunc(levels, func(words []string) bool { return slices.Contains(words, word) })
	if l.python && level == 3 {
		return 4
	}
	return level
}

func (l *language) take() (word string) {
	word, l.words = l.words[0], l.words[1:]
	return word
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (l *language) operand() float64 {
	switch word := l.take(); {
	case word == "(":
		defer l.take()
		return l.expression(0)
	case word == "-":
		return -l.expression(7)
	case l.python && (word == "not" || word == "!" && l.words[0] != "("):
		return truth(l.expression(3) == 0)
	case word == "not" || word == "!":
		return truth(l.expression(7) == 0)
	default:
		if v, err := strconv.ParseFloat(word, 64); err == nil {
			return v
		}
		return l.values[word]
	}
}

func (l *language) expression(least int) float64 {
	a := l.operand()
	chained, middle := false, 0.0
	for len(l.words) > 0 && l.strength(l.words[0]) >= least {
		word := l.take()
		level := l.strength(word)
		switch {
		case word == "?":
			then := l.expression(0)
			l.take()
			if otherwise := l.expression(0); a == 0 {
				return otherwise
			}
			return then
		case word == "^":
			a = l.finite(math.Pow(a, l.expression(7)))
		case l.python && level == 4:
			if !chained {
				a, middle, chained = 1, a, true
			}
			b := l.expression(5)
			a, middle = a*l.binary(word, middle, b), b
		default:
			a = l.finite(l.binary(word, a, l.expression(level+1)))
		}
	}
	return a
}

// finite marks a formula that has left the numbers on which the languages agree.
func (l *language) finite(v float64) float64 {
	if !(math.Abs(v) < 1e9) {
		l.values["undefined"] = 1
	}
	return v
}

func (l *language) binary(word string, a, b float64) float64 {
	if l.python && (word == "and" || word == "or") {
		if (a == 0) == (word == "and") {
			return a
		}
		return b
	}
	return map[string]float64{
		"+": a + b, "-": a - b, "*": a * b, "/": a / b, "<": truth(a < b), "<=": truth(a <= b), ">": truth(a > b), ">=": truth(a >= b),
		"==": truth(a == b), "!=": truth(a != b), "&&": truth(a != 0 && b != 0), "and": truth(a != 0 && b != 0),
		"||": truth(a != 0 || b != 0), "or": truth(a != 0 || b != 0),
	}[word]
}

func randomWords(rng *rand.Rand, depth int) string {
	pick := func(list string) string { words := strings.Fields(list); return words[rng.IntN(len(words))] }
	if depth == 0 {
		return pick("x1 x2 y 0 1 2 0.5")
	}
	part := func() string { return randomWords(rng, rng.IntN(depth)) }
	switch rng.IntN(10) {
	case 0, 1:
		return "( " + randomWords(rng, depth-1) + " )"
	case 2, 3:
		return pick("- - ! not") + " " + part()
	case 4:
		return part() + " ? " + part() + " : " + part()
	}
	return part() + " " + pick("+ - * / ^ + - * < <= > >= == != && || and or") + " " + part()
}

// C reads the 0<x1<1 of paper otherwise, and settings.md sides with paper.
func hasChain(words []string) bool {
	counts := []int{0}
	for _, word := range words {
		switch last := len(counts) - 1; word {
		case "(":
			counts = append(counts, 0)
		case ")":
			counts = counts[:last]
		case "&&", "||", "and", "or", "?", ":":
			counts[last] = 0
		case "<", "<=", ">", ">=":
			if counts[last]++; counts[last] > 1 {
				return true
			}
		}
	}
	return false
}

func TestAcceptedFormulasMeanWhatTheyDoInCAndPython(t *testing.T) {
	rng, compared, refused := rand.New(rand.NewPCG(5, 6)), 0, 0
	for range 12_000 {
		text := randomWords(rng, 2+rng.IntN(5))
		e, err := Parse(text, "x1", "x2", "y")
		if err != nil {
			if refused++; !strings.Contains(err.Error(), "two ways") && !strings.Contains(err.Error(), "joins conditions") {
				t.Fatalf("%s: %v", text, err)
			}
			mustParse(t, Restate(text, "x1", "x2", "y"))
			continue
		}
		words := strings.Fields(text)
		for _, python := range []bool{true, false, true, false} {
			at := func() float64 { return float64(rng.IntN(7)-2) / 2 }
			l := language{python, words, map[string]float64{"x1": at(), "x2": at(), "y": at()}}
			want, got := l.expression(0), e.Func()(l.values["x1"], l.values["x2"], l.values["y"])
			if l.values["undefined"] != 0 || !python && hasChain(words) {
				continue
			}
			if compared++; !(math.Abs(got-want) <= 1e-12*math.Abs(want)) {
				t.Fatalf("%s at %v is %v, but %v (Python: %v)", text, l.values, got, want, python)
			}
		}
	}
	if compared < 25_000 || refused < 1000 {
		t.Errorf("%d values were compared, and %d formulas refused", compared, refused)
	}
}

// The right sides are what format 1 made of the left ones.
func TestRestatedFormulasKeepTheirMeaning(t *testing.T) {
	for text, want := range map[string]string{
		"x1>0 != x2>0": "0 < (!((0 < x1) == x2))", "!(x1>0)*3": "!((0 < x1)*3)", "not x1>0": "0 < (!x1)", "x1²³": "x1^8", "x1²^3": "x1^8",
		"010*x1+1.001e-01": "10*x1 + 0.1001", "2₁": "21", "X1²+1": "X1²+1", "none": "none", "": "",
	} {
		if got := Restate(text, "x1", "x2"); got != want {
			t.Errorf("%s is restated as %s, want %s", text, got, want)
		}
	}
}
