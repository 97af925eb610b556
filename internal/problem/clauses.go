package problem

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// MaxClauses limits PINN_WALLS.
const MaxClauses = 64

const clauseGrammar = "write clauses such as left: y=100; top, right: flux=-25*(y-293); bottom where x1<0.5: flux=u; top: target=350"

// A clause of PINN_WALLS, as it was typed.
type clause struct {
	text, head string
	names      []string
	where      string
	selector   *formula.Expr     // where, as it was read
	settings   map[string]string // y, flux and target
}

var (
	// The colon of a choice, c ? a : b, is never followed by an assignment.
	clauseColon = regexp.MustCompile(`:\s*\pL+\s*=($|[^=])`)
	opensClause = regexp.MustCompile(`:\s*\pL+\s*=($|[^=])|^[\pL\d,\s]+:\s*$`)
	whereWord   = regexp.MustCompile(`\bwhere\b`)
)

func (c clause) fault(format string, args ...any) error {
	return fmt.Errorf("in %q: %w", brief(c.text), fmt.Errorf(format, args...))
}

func splitClauses(text string) ([]string, error) {
	return splitList(text, MaxClauses, func(item, line string) bool {
		return opensClause.MatchString(formula.Plain(line)) && clauseColon.MatchString(formula.Plain(item))
	})
}

func parseClauses(text string) (clauses []clause, err error) {
	texts, err := splitClauses(text)
	if err != nil {
		return nil, err
	}
	if len(texts) > MaxClauses {
		return nil, fmt.Errorf("there are %d clauses, and the limit is %d; list walls with the same condition in one, as in top, right: flux=0", len(texts), MaxClauses)
	}
	for _, text := range texts {
		c := clause{text: text, settings: map[string]string{}}
		if err := c.parse(formula.Plain(text)); err != nil {
			return nil, c.fault("%w", err)
		}
		clauses = append(clauses, c)
	}
	return clauses, nil
}

// TracksBesideTarget reports whether a wall has a target, or there are sensors or a final target.
// Walls that cannot be read count as tracked, so that New is left to say what is wrong with them.
func (s Statement) TracksBesideTarget() bool {
	clauses, err := parseClauses(s.Walls)
	return s.Sensors != "" || s.SensorTable != nil || s.FinalTarget != "" ||
		err != nil || slices.ContainsFunc(clauses, func(c clause) bool { return c.settings["target"] != "" })
}

func (c *clause) parse(text string) error {
	colons := clauseColon.FindAllStringIndex(text, 2)
	if len(colons) == 0 {
		return errors.New("it needs walls, a colon, and y=, flux= or target=; " + clauseGrammar)
	} else if len(colons) > 1 {
		return errors.New("two clauses run into each other; put ; between them")
	}
	c.head = brief(text[:colons[0][0]])
	head := whereWord.Split(text[:colons[0][0]], 2)
	if c.names = strings.Fields(strings.ReplaceAll(head[0], ",", " ")); len(c.names) == 0 {
		return errors.New("it names no wall; " + clauseGrammar)
	}
	if len(head) > 1 {
		c.where = head[1] + " " // not empty, even if nothing follows the word
	}
	for _, item := range formula.Split(text[colons[0][0]+1:], ',') {
		key, value, ok := strings.Cut(item, "=")
		switch key = strings.TrimSpace(key); {
		case !ok:
			return fmt.Errorf("%.40q follows a comma; write decimals with a point, and put ; between clauses", item)
		case !slices.Contains([]string{"y", "flux", "target"}, key):
			return fmt.Errorf("a wall has no %.30q; give y= for its value, flux= for the heat that enters, or target=", key)
		case c.settings[key] != "":
			return fmt.Errorf("%s is given twice; keep one", key)
		}
		c.settings[key] = value + " "
	}
	if c.settings["y"] != "" && c.settings["flux"] != "" {
		return errors.New("a wall has a value or a flux, not both; to draw the state towards a value, give a flux and target=")
	}
	return nil
}

// namesOf returns all that a side is called.
func namesOf(d *geometry.Domain, s Stretch) []string {
	if d.Walls()[s.Wall].Hole {
		return []string{s.Name, "holes", "all"}
	}
	return []string{s.Name, "outer", "all"}
}

// wallNames lists the names that a clause may use, the groups last.
func (l *Layout) wallNames() (names []string) {
	for k := range 3 {
		for _, s := range l.Stretches {
			if name := namesOf(l.domain, s)[k]; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
