package export

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pinnoc/internal/output/page"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
)

// aim says what the problem is, in two sentences.
func aim(p *problem.Problem) string {
	where := "in the domain"
	if p.WallControl() {
		where = "on walls"
	} else if describe.HasPlace(p.Control) {
		where = "in a part of the domain"
	}
	if n := len(p.Zones); n == 1 {
		where += ", in one zone"
	} else if n > 1 {
		where += fmt.Sprintf(", in %d zones", n)
	}
	var goals []string
	if p.TracksCells() {
		goals = append(goals, "the target")
	}
	if slices.ContainsFunc(p.Conditions, problem.Condition.Tracked) {
		goals = append(goals, "the walls' target")
	}
	if p.Sensors != nil {
		goals = append(goals, "the sensors' readings")
	}
	if p.TracksEnd() {
		goals = append(goals, "the final target")
	}
	return fmt.Sprintf("The control u acts %s%s. It brings the state y as close to %s as its price γ allows.",
		where, describe.OverTime(p, fmt.Sprintf(", from t = 0 to %g", p.Duration)), strings.Join(goals, " and "))
}

// describedInFull is the summary's account of the problem, with the formulas as they were typed.
func describedInFull(p *problem.Problem) string {
	lines := p.Describe()
	for i, datum := range spelledOut(p, lines[1:]) {
		symbol, _, _ := strings.Cut(lines[1+i], " = ")
		lines[1+i] = symbol + " = " + datum.Text
	}
	return strings.Join(lines, "\n")
}

// plainNames are for the data whose settings' names say too little.
var plainNames = map[string]string{"g": "boundary value", "u_a": "lower bound", "u_b": "upper bound", "χ": "control region",
	"w": "weight", "w_T": "final weight", "y_0": "initial state"}

// spelledOut gives the summary's lines of data their names, and back their line breaks and their full length.
// Files lose their folders, since an export goes to other people. The lines end with the parameters and γ.
func spelledOut(p *problem.Problem, lines []string) (data []page.Datum) {
	s, inFile := p.Statement, map[string]bool{}
	known := map[string]page.Datum{"with": {Name: "definitions", Text: s.Define}, "Ω": {Name: "domain", Symbol: "Ω", Text: s.Domain}, "γ": {Name: "price", Symbol: "γ"}}
	for _, d := range problem.Data() {
		name := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(d.Setting, "PINN_"), "_", " "))
		known[d.Symbol] = page.Datum{Name: cmp.Or(plainNames[d.Symbol], name), Symbol: d.Symbol, Text: *d.Text(&s)}
		samples := d.Samples(&s)
		inFile[d.Symbol] = samples != nil && *samples != nil || d.Role == problem.AtPoints
	}
	for i, line := range lines {
		symbol, text, _ := strings.Cut(line, " = ")
		symbol = strings.TrimSpace(symbol)
		d, left, counts := known[symbol], len(lines)-1-i, strings.LastIndex(text, " (")
		switch {
		case 0 < left && left <= len(p.Params):
			d = page.Datum{Name: "parameter " + symbol, Text: text}
		case inFile[symbol] && counts >= 0:
			d.Text = filepath.Base(d.Text) + text[counts:]
		case !strings.Contains(d.Text, "\n") && !strings.HasSuffix(text, "…"):
			d.Text = text
		}
		data = append(data, d)
	}
	return data
}
