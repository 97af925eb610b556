package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// mostShapes is the number of moving shapes of each kind that a model is told of.
const mostShapes = 4

// moving are the parts of the data whose shapes change over a family or in time. The solution goes along with them,
// so a network that is given them need not learn each of their places anew.
type moving struct {
	gaussians []*formula.Expr // their exponents
	regions   []*formula.Expr // conditions
	others    []*formula.Expr // smooth functions
}

// findMoving descends through the data's sums and products.
func (rec *Recipe) findMoving() (m moving) {
	const mostParts = 256 // that are examined
	seen := map[string]bool{}
	var visit func(e *formula.Expr)
	visit = func(e *formula.Expr) {
		if !rec.moves(e) || !e.Uses("x1") && !e.Uses("x2") || len(seen) == mostParts || seen[e.String()] {
			return
		}
		seen[e.String()] = true
		switch {
		case e.Uses(problem.State) || rec.problem.Evolves() && e.Switches(problem.Time) != nil:
		case e.Op == formula.Exp && rec.bell(e.Args[0]):
			m.gaussians = append(m.gaussians, e.Args[0])
			return
		case rec.region(e):
			if q := rec.likeGaussian(e); q != nil && rec.bell(q) {
				m.gaussians = append(m.gaussians, q)
			}
			m.regions = append(m.regions, e)
			return
		case rec.bounded(e) && rec.smooth(e):
			m.others = append(m.others, e)
			return
		}
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	for _, e := range rec.problem.InnerFormulas() {
		visit(e)
	}
	first := func(all []*formula.Expr) []*formula.Expr { return all[:min(len(all), mostShapes)] }
	return moving{first(m.gaussians), first(m.regions), first(m.others)}
}

// region reports whether e is a condition that can be smoothed.
func (rec *Recipe) region(e *formula.Expr) bool {
	switch e.Op {
	case formula.Less, formula.LessEq:
		return rec.smooth(e.Args[0]) && rec.smooth(e.Args[1]) && model.Smoothable(problem.Field{Formula: e})
	case formula.And, formula.Or, formula.Not:
		return !slices.ContainsFunc(e.Args, func(arg *formula.Expr) bool { return !rec.region(arg) })
	}
	return false
}

// bounded reports whether e is a function, and no mere sum or product, with a range to scale it by.
func (rec *Recipe) bounded(e *formula.Expr) bool {
	switch e.Op {
	case formula.Add, formula.Sub, formula.Neg, formula.Mul:
		return false
	case formula.Div:
		if below := e.Args[1]; !below.Uses("x1") && !below.Uses("x2") {
			return false
		}
	}
	// The enclosure shows a pole, which may lie where a condition keeps it from the datum.
	r, outer := rec.problem.Range(e), rec.problem.Enclose(e)
	return r.High > r.Low && outer.High-outer.Low < math.Inf(1)
}

// spreads are the widths over which the solution shows a shape of the data.
func (rec onGraph) spreads() (widths []*graph.Expr) {
	for _, share := range [...]float64{0.25, 0.45, 0.8, 1.45} {
		widths = append(widths, rec.width.Times(share))
	}
	return widths
}

// movingInputs are the moving shapes, diffused over several widths where a formula gives that.
func (rec onGraph) movingInputs() (inputs []*graph.Expr) {
	for _, q := range rec.moving.gaussians {
		for _, g := range rec.diffusedGaussians(q) {
			inputs = append(inputs, g.value)
		}
		inputs = append(inputs, rec.nearness(q)...)
	}
	for _, region := range rec.moving.regions {
		for _, width := range rec.spreads() {
			inputs = append(inputs, rec.Smoothed(region, width))
		}
	}
	for _, e := range rec.moving.others {
		inputs = append(inputs, model.Centred(rec.Formula(e), rec.problem.Range(e)))
	}
	return inputs
}
