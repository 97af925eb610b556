// Package export writes a model as model.onnx and as explore.html. Both state the problem for a reader who does not know it.
package export

import (
	"pinnoc/graph"
	"pinnoc/internal/compute/listing"
	"pinnoc/internal/problem"
)

// varyingInputs are those of an export after x1 and x2: whichever of t, γ and the parameters vary, in this order.
func varyingInputs(p *problem.Problem) []problem.Param {
	if p.Evolves() {
		return append([]problem.Param{{Name: problem.Time, Range: problem.Range{High: p.Duration}}}, p.Varying()...)
	}
	return p.Varying()
}

// newListing starts a listing with x1, x2 and the varying inputs. What is fixed is a constant.
func newListing(p *problem.Problem) (*listing.Listing, graph.Inputs) {
	l := new(listing.Listing)
	at, varying := graph.Inputs{X1: l.Input("x1"), X2: l.Input("x2")}, map[string]listing.Value{}
	for _, input := range varyingInputs(p) {
		varying[input.Name] = l.Input(input.Name)
	}
	value := func(input problem.Param) listing.Value {
		if input.Fixed() {
			return l.Number(input.Low)
		}
		return varying[input.Name]
	}
	at.Gamma = value(problem.Param{Name: "gamma", Range: p.Gamma})
	for _, input := range p.Snapshots().Params {
		at.Params = append(at.Params, value(input))
	}
	return l, at
}
