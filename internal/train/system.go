package train

import (
	"errors"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/losses"
)

// A part is the terms of the loss that are integrals over one measure.
type part struct {
	measure problem.Measure
	sample  sampler
	program *graph.Program
	names   []string       // of the program's residuals
	tests   *graph.Program // for the first residual's moments; may be nil
}

// A system is the optimality system as training sees it: its parts, and what decides their points.
type system struct {
	parts   []part
	plan    plan
	cases   caseBox
	pool    *parallel.Pool
	ofState []bool    // for the terms of all parts
	tested  []float64 // the weights of the first residuals' moments
}

// deriveAnsatz builds the form of a new model.
func deriveAnsatz(pool *parallel.Pool, p *problem.Problem, m plan) (graph.Ansatz, error) {
	switch d := model.For(p); m.System {
	case Full:
		return d.Full().Ansatz()
	case Reduced:
		return d.Reduced(pool).Ansatz()
	default:
		return m.recipe().Balanced(pool, d, m.Without).Ansatz()
	}
}

// compileSystem declares the method's optimality system for a model of that form.
func compileSystem(job Job, m plan, a graph.Ansatz) (*system, error) {
	p := job.Problem
	d := model.For(p)
	var declared losses.System
	switch s := a.Declare(d.Graph); {
	case m.System == Full:
		declared = losses.Full(d, s)
	case m.System == Reduced || m.Without.Scale:
		declared = losses.Reduced(d, s)
	default:
		declared = m.recipe().Normalised(d, s)
	}
	cells, along := uniformCells(p.Domain), uniformCurves
	if m.System == Balanced && !m.Without.Layers {
		cells, along = gradedCells(m.recipe()), gradedCurves
	}
	var tests []*graph.Expr
	if m.System == Balanced && recipe.NeedsMoments(p) {
		tests = losses.Tests(d, m.recipe().Envelope(d))
	}
	s := &system{plan: m, cases: allCases(p), pool: job.Pool, tested: declared.Moments}
	if s.tested == nil {
		s.tested = []float64{1}
	}
	s.cases.hard = job.Hard
	err := s.add(part{measure: problem.Cells, sample: cells}, declared.Interior, tests)

	walls, seams := curvesOf(p)
	total := lengthOf(seams) // of the curves that have terms
	for k, terms := range declared.Walls {
		if terms != nil {
			total += lengthOf(walls[k])
		}
	}
	addCurves := func(measure problem.Measure, curves []curve, terms []losses.Term) {
		err = errors.Join(err, s.add(part{measure: measure, sample: along(curves, m.pointsOn(lengthOf(curves)/total))}, terms, tests))
	}
	for k, terms := range declared.Walls {
		addCurves(problem.Walls, walls[k], terms)
	}
	addCurves(problem.Seams, seams, declared.FluxJumps)
	addCurves(problem.Seams, seams, declared.ValueJumps)
	err = errors.Join(err, s.add(part{measure: problem.Ends, sample: atTime(0, cells)}, declared.Initial, nil))
	err = errors.Join(err, s.add(part{measure: problem.Ends, sample: atTime(p.Duration, cells)}, declared.Final, nil))
	err = errors.Join(err, s.add(part{measure: problem.Sensors, sample: sensorPoints(p)}, declared.Sensors, nil))
	err = errors.Join(err, s.add(part{measure: problem.Zones, sample: zoneRuns(p)}, declared.Zones, nil))
	return s, err
}

// add compiles the terms, if there are any, into the part, with the tests for the first one's moments.
func (s *system) add(p part, terms []losses.Term, tests []*graph.Expr) (err error) {
	if len(terms) == 0 {
		return nil
	}
	for _, t := range terms {
		p.names, s.ofState = append(p.names, t.Name), append(s.ofState, t.OfState)
	}
	if source := terms[0].Source; tests != nil && source != nil {
		scaled := make([]*graph.Expr, len(tests))
		for i, test := range tests {
			scaled[i] = test.Mul(source)
		}
		if p.tests, err = graph.Compile(scaled...); err != nil {
			return err
		}
	}
	residuals := losses.Weighted(terms)
	if p.measure == problem.Zones { // whose points are summed before they are squared
		for k, t := range terms {
			residuals[k] = t.Residual.Mul(t.Residual.Graph().Weight())
		}
	}
	p.program, err = graph.CompileResiduals(residuals...)
	s.parts = append(s.parts, p)
	return err
}

// hasMoments reports whether the moments of a residual can join the loss.
func (s *system) hasMoments() bool {
	return s.plan.groups() == 1 && slices.ContainsFunc(s.parts, func(p part) bool { return p.tests != nil })
}

// mostPoints is how many points in the cells have room for their hoisted values.
func (s *system) mostPoints() int {
	values := 0
	for _, p := range s.parts {
		if p.measure != problem.Cells {
			continue
		}
		values += p.program.Hoists()
		if s.plan.NewtonSteps > 0 {
			values += p.program.Hoists() // as many again are held out
			if p.tests != nil {
				values += p.tests.Hoists()
			}
		}
	}
	if s.cases.problem.Evolves() { // whose baseline takes much memory too
		values *= 3
	}
	return min(maxHoistedBytes/(8*values*s.plan.sharers), maxAllPoints)
}
