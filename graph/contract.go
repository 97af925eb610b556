package graph

import "errors"

var errNoLaplacian = errors.New("a jet has no second derivative but its Laplacian")

// contract is the pass that leaves only channels which a jet carries. Where a result has the
// same partial by both pure second derivatives of an output, it depends on their sum alone.
func contract(results []*Expr) []*Expr {
	g := results[0].graph
	return g.rewrite(results, func(e *Expr) *Expr {
		with := e.attributes()
		if with.channel < x1x1Channel {
			return nil
		}
		jet := e.args()[0]
		for _, r := range results {
			partial := func(channel int) *Expr {
				return deriveContinuous(derivative{of: r, by: jet.output(with.index, channel)})
			}
			if partial(x1x1Channel) != partial(x2x2Channel) {
				return g.Fail(errNoLaplacian)
			}
		}
		return halfLaplacian(jet, with.index)
	})
}

// halfLaplacian may stand for either pure second derivative of an output, wherever only their sum counts.
func halfLaplacian(jet *Expr, index int) *Expr {
	if jet.op() == opHarmonic {
		return jet.graph.Constant(0)
	}
	return jet.output(index, laplacianChannel).Times(0.5)
}
