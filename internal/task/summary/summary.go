package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/digits"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
)

// maxRows limits the cases in a summary. The report has them all.
const maxRows = 40

// poorAdjoint is the relative error from which a run that converged warns of its adjoint.
const poorAdjoint = 0.1

// Solve sums up the report of that task.
func Solve(p *problem.Problem, r store.Report, tolerance float64) *Text {
	s := New(p)
	s.Status(r.Header, tolerance)
	s.Line("Training", "%d Adam epochs and %d Gauss–Newton steps in %.2f s; widths %s on %d points",
		r.Epochs, r.NewtonSteps, r.Seconds.Training, strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Hidden), "[]"), " ", ","), r.Points)
	if len(r.Cases) == 0 {
		return s
	}
	var fem []store.BaselineCase
	var zero, floored []string
	var adjoint, final float64
	rows := []string{caseHeading(p) + "\tstate\tcontrol\tadjoint\tbound\tJ\t‖y − y_d‖\t‖u‖"}
	for _, c := range r.Cases {
		fem, zero, floored = append(fem, c.Baseline), append(zero, c.ZeroFields...), append(floored, c.FlooredFields...)
		bound, e := "none", c.Errors
		adjoint, final = max(adjoint, e.Adjoint.L2), max(final, *cmp.Or(c.FinalError, new(0.0)))
		if c.Bound != nil {
			bound = digits.AtLeast(*c.Bound)
		}
		rows = append(rows, fmt.Sprintf("%s\t%.1e (%.1e)\t%.1e (%.1e)\t%.1e (%.1e)\t%s\t%s", caseCell(p, c.Result),
			e.State.L2, e.State.Max, e.Control.L2, e.Control.Max, e.Adjoint.L2, e.Adjoint.Max, bound,
			uncertainCost(c.Cost, c.Baseline)))
	}
	s.baseline(p, fem, r.Seconds.Baseline)
	s.Line("Errors", "relative, in L²%s (and at most); J and the norms are the model's, ± how far the optimum's may be", describe.OverTime(p, " over place and time"))
	if r.Worst != nil && 1+*r.Worst > maxRows {
		rows[maxRows] = rows[1+*r.Worst]
	}
	s.table(rows)
	if p.TracksEnd() {
		s.Line("", "at the end, the state's is %.1e", final)
	}
	if r.Worst != nil {
		s.worst(r.Cases[*r.Worst])
	}
	s.readings(p, r.Cases[0].Readings, r.Cases[0].Baseline)
	s.actingGamma(r.ActingGamma)
	if r.Status == string(train.Converged) && adjoint > max(poorAdjoint, tolerance) {
		s.Line("Note", "the adjoint is off by %.0f%%, as the tolerance holds for state and control alone; PINN_TASK=baseline gives the adjoint too", 100*adjoint)
	}
	if slices.Sort(zero); len(zero) > 0 {
		s.Line("Note", "relative to the size of the data, since the field is zero or constant: %s", strings.Join(slices.Compact(zero), ", "))
	}
	if slices.Sort(floored); len(floored) > 0 {
		s.Line("Note", "where the solution nearly vanishes, errors are relative to a tenth of the family's typical size: %s", strings.Join(slices.Compact(floored), ", "))
	}
	return s
}

// Baseline sums up the report of that task.
func Baseline(p *problem.Problem, r store.BaselineReport) *Text {
	s := New(p)
	s.Status(r.Header, 0)
	rows := []string{caseHeading(p) + "\tJ\t‖y − y_d‖\t‖u‖"}
	for _, c := range r.Cases {
		rows = append(rows, caseCell(p, c.Result)+"\t"+uncertainCost(c.Cost, c))
	}
	if len(r.Cases) > 0 {
		s.baseline(p, r.Cases, r.Seconds.Baseline)
		s.table(rows)
		s.readings(p, r.Cases[0].Readings, r.Cases[0])
		s.actingGamma(r.ActingGamma)
	}
	return s
}

// mostNamed is how many parameters the rows of a table name. Of more, those that vary have columns.
const mostNamed = 6

func caseHeading(p *problem.Problem) string {
	var names []string
	for _, input := range describe.Inputs(p, nil) {
		names = append(names, input.Name)
	}
	if len(p.Params) <= mostNamed || names == nil {
		return "case"
	}
	return strings.Join(names, "\t")
}

func caseCell(p *problem.Problem, r store.Result) string {
	var values []string
	for _, input := range describe.Inputs(p, []store.Result{r}) {
		values = append(values, fmt.Sprintf("%.3g", input.Values[0]))
	}
	if len(p.Params) <= mostNamed || values == nil {
		return describe.Case(r.Gamma, r.Params)
	}
	return strings.Join(values, "\t")
}

// uncertainCost writes J and its norms, each with a range that holds the optimum's value.
func uncertainCost(c measure.Cost, fem store.BaselineCase) string {
	if fem.Estimate == nil {
		return digits.Plain(c.Objective) + "\t" + digits.Plain(c.Misfit) + "\t" + digits.Plain(c.ControlNorm)
	}
	// The misfit also has the quadrature's error, which J's estimate includes.
	misfit := *fem.MisfitEstimate + math.Hypot(fem.Misfit, math.Sqrt(2**fem.ObjectiveEstimate)) - fem.Misfit
	control := max(fem.ControlNormEstimate, *fem.Estimate*fem.ControlNorm)
	cell := func(value, baseline, estimate float64) string {
		return digits.Uncertain(value, math.Abs(value-baseline)+estimate)
	}
	return cell(c.Objective, fem.Objective, *fem.ObjectiveEstimate) + "\t" + cell(c.Misfit, fem.Misfit, misfit) + "\t" + cell(c.ControlNorm, fem.ControlNorm, control)
}

// worst names the case with a family's largest error.
func (s *Text) worst(c store.Case) {
	field, e := "state", c.Errors.State.L2
	if c.Errors.Control.L2 > e {
		field, e = "control", c.Errors.Control.L2
	}
	if c.FinalError != nil && *c.FinalError > e {
		field, e = "final state", *c.FinalError
	}
	s.Line("Worst", "the largest error found is %.1e, in the %s at %s", e, field, describe.Case(c.Gamma, c.Params))
}

// Status names the tolerance that a run has met, unless that is 0.
func (s *Text) Status(h store.Header, tolerance float64) {
	switch {
	case h.Reason != "":
		s.Line("Status", "%s: %s", h.Status, h.Reason)
	case h.Status == string(train.Interrupted):
		s.Line("Status", "interrupted: the best model so far is saved, and the same command goes on")
	case h.Status == string(train.Converged) && tolerance > 0:
		s.Line("Status", "converged: state and control are within %g of the solution, in relative L²", tolerance)
	default:
		s.Line("Status", "%s", h.Status)
	}
}

// baseline describes the largest mesh, the largest estimate, and what is known of optimality.
func (s *Text) baseline(p *problem.Problem, cases []store.BaselineCase, seconds float64) {
	largest := slices.MaxFunc(cases, func(a, b store.BaselineCase) int { return a.Unknowns - b.Unknowns })
	accuracy, worst := "with no error estimate: all digits are this mesh's", 0.0
	for _, c := range cases {
		if c.Estimate != nil && *c.Estimate >= worst {
			accuracy, worst = fmt.Sprintf("with an estimated error of %.1e", *c.Estimate), *c.Estimate
		}
	}
	steps := describe.OverTime(p, fmt.Sprintf(" and %d steps of degree %d", largest.Steps, largest.TimeOrder))
	s.Line("Baseline", "finite elements of order %d on %d cells (%d unknowns)%s in %.2f s, %s", largest.Order, largest.Cells, largest.Unknowns, steps, seconds, accuracy)
	switch {
	case p.Linear():
	case slices.ContainsFunc(cases, func(c store.BaselineCase) bool { return describe.NotAMinimum(c) != "" }):
		s.Line("Optimum", "a stationary point that is NOT a local minimum")
	case slices.ContainsFunc(cases, func(c store.BaselineCase) bool { return c.LocalMinimum == nil }):
		s.Line("Optimum", "a stationary point; whether it is a local minimum could not be checked, and it may not be the global one")
	default:
		s.Line("Optimum", "a local minimum, by the second-order check; as the equation is nonlinear, it may not be the global one")
	}
}

// table shows the heading and the first cases.
func (s *Text) table(rows []string) {
	s.aligned("", rows[:min(len(rows), maxRows+1)])
	if more := len(rows) - 1 - maxRows; more > 0 {
		s.Line("", "and %d more in %s", more, store.ReportFile)
	}
}

// Exports says where they are.
func (s *Text) Exports(f *store.Folder) {
	s.Line("Explore", "open %s in a browser; other programs can run %s", f.Path(store.PageFile), store.ONNXFile)
}
