package experiment

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// sheet is where one experiment reports: it writes figures and tables, and gathers
// the experiment's claims and its part of the README.
type sheet struct {
	size
	ctx     context.Context
	out     string
	results map[string]result
	claims  []claim
	text    strings.Builder
	err     error // the first
}

func (s *sheet) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *sheet) result(r run) result {
	kept, planned := s.results[r.key()]
	if !planned {
		panic("the experiment reports on a run that it does not list: " + r.key())
	}
	return kept
}

// errors are those of a run for one γ, as the paper measures them.
func (s *sheet) errors(r run) measure.Errors { return s.result(r).errorsAt(r.gamma()) }

// exactErrors are a run's errors over the whole domain, against the exact series.
func (s *sheet) exactErrors(r run, gamma float64) measure.Errors {
	if r.settings.Task == config.Baseline {
		return s.result(r).Series
	}
	if s.result(r).diverged() {
		return hopeless
	}
	return offVertices().errors(s.fields(r, gamma, offVertices().points), gamma)
}

// fields are a run's solution at the points, or NaN if it has none.
func (s *sheet) fields(r run, gamma float64, points []geometry.Point) graph.Fields {
	if r.settings.Task == config.Baseline {
		solution, err := r.solve(s.ctx, 1)
		if s.fail(err); err == nil {
			return sample(solution, points)
		}
	} else if kept := s.result(r); !kept.diverged() {
		fields, err := kept.Model.Evaluate(parallel.NewPool(1), graph.PointsAt(points, problem.Case{Gamma: gamma}))
		if s.fail(err); err == nil {
			return fields
		}
	}
	none := slices.Repeat([]float64{math.NaN()}, len(points))
	return graph.Fields{State: none, Control: none, Adjoint: none}
}

func (s *sheet) write(name string, write func(io.Writer) error) {
	s.fail(store.WriteFile(filepath.Join(s.out, name), write))
}

// say adds a paragraph to the README.
func (s *sheet) say(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n\n", args...) }

// show adds a table to the README, and writes it as CSV.
func (s *sheet) show(name string, t table) {
	s.write(name+".csv", t.csv)
	s.say("%s", t.markdown())
}

// figure writes figure-<name>.png and, if it has numbers, figure-<name>.csv. A name
// starts with the figure's number: "3.3-error-against-gamma".
func (s *sheet) figure(name, caption string, draw func(io.Writer) error, numbers table) {
	number, _, _ := strings.Cut(name, "-")
	s.write("figure-"+name+".png", draw)
	if numbers != nil {
		s.write("figure-"+name+".csv", numbers.csv)
		caption += fmt.Sprintf(" ([numbers](figure-%s.csv))", name)
	}
	s.say("![Figure %s](figure-%s.png)\n\n**Figure %s.** %s", number, name, number, caption)
}

// charts is a figure of curves. x and y name the columns of its numbers.
func (s *sheet) charts(name, caption, x, y string, g figure.Charts) {
	numbers := table{{"panel", "series", x, y, "standard_deviation"}}
	for _, chart := range slices.Concat(g.Rows...) {
		for _, c := range chart.Curves {
			for i := range c.X {
				row := []string{chart.Title, c.Name, digits(c.X[i]), digits(c.Y[i]), ""}
				if chart.Categories != nil {
					row[2] = chart.Categories[int(math.Round(c.X[i]))]
				}
				if c.Spread != nil {
					row[4] = digits(c.Spread[i])
				}
				numbers = append(numbers, row)
			}
		}
		for _, x := range chart.Verticals {
			numbers = append(numbers, []string{chart.Title, "dotted line", digits(x), "", ""})
		}
	}
	s.figure(name, caption, g.Draw, numbers)
}
