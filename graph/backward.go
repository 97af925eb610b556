package graph

import (
	"slices"

	"pinnoc/internal/compute/network"
)

// differentiate is the pass that declares the residuals' derivatives by θ. A residual is pointwise in the
// network's channels c, so all that the way back through the network needs are the partials ∂rₖ/∂c or,
// for a gradient, the cotangents Σₖ (λₖ rₖ + sₖ) ∂rₖ/∂c, whose seeds λ and s are given with each run.
// A step in θ drops no delta: the loss is a sum over points, with this very gradient wherever it has one.
func differentiate(residuals []*Expr, net *Expr) (gradient, rows, norms *Expr) {
	g := net.graph
	var partials []*Expr
	cotangents := slices.Repeat([]*Expr{g.Constant(0)}, net.outputCount()*network.Channels)
	for k, r := range residuals {
		seed := g.seed(k).Mul(r).Add(g.seed(len(residuals) + k))
		for c := range cotangents {
			partial := derive(derivative{of: r, by: net.output(c/network.Channels, c%network.Channels)})
			partials = append(partials, partial)
			cotangents[c] = cotangents[c].Add(seed.Mul(partial))
		}
	}
	backward := func(t task, columns []*Expr) *Expr {
		return g.node(opBackward, attributes{index: int(t)}, net, g.stack(columns))
	}
	return backward(gradientTask, slices.Concat(residuals, cotangents)), backward(rowsTask, partials), backward(normsTask, partials)
}
