package graph

import "slices"

// differentiate is the pass that declares the residuals' derivatives by θ. A residual is pointwise in the
// learners' channels c, so all that the way back through them needs are the partials ∂rₖ/∂c or,
// for a gradient, the cotangents Σₖ (λₖ rₖ + sₖ) ∂rₖ/∂c, whose seeds λ and s are given with each run.
// A step in θ drops no delta: the loss is a sum over points, with this very gradient wherever it has one.
func differentiate(residuals, learners []*Expr, perOutput int) (gradient, rows, norms *Expr) {
	g := learners[0].graph
	var channels, partials []*Expr
	for _, learner := range learners {
		for c := range learner.outputCount() * perOutput {
			channels = append(channels, learner.output(c/perOutput, c%perOutput))
		}
	}
	cotangents := slices.Repeat([]*Expr{g.Constant(0)}, len(channels))
	for k, r := range residuals {
		seed := g.seed(k).Mul(r).Add(g.seed(len(residuals) + k))
		read := ancestors([]*Expr{r}, func(e *Expr) bool { return !e.learned })
		for c, channel := range channels {
			partial := g.Constant(0)
			if slices.Contains(read, channel) {
				partial = derive(derivative{of: r, by: channel})
			}
			partials = append(partials, partial)
			cotangents[c] = cotangents[c].Add(seed.Mul(partial))
		}
	}
	backward := func(t task, columns []*Expr) *Expr {
		return g.node(opBackward, attributes{task: t}, append(slices.Clip(learners), g.stack(columns))...)
	}
	return backward(gradientTask, slices.Concat(residuals, cotangents)), backward(rowsTask, partials), backward(normsTask, partials)
}
