// Package recipe derives the default solver's model from a problem's domain and
// formulas: the scale of its outputs, inputs for layers and jumps, and boundary
// functions that carry the solution's singularities.
package recipe

import (
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
)

// Cures names the parts of the default method that can be taken away.
type Cures struct {
	Scale      bool `json:"scale"`
	Newton     bool `json:"newton"`
	Layers     bool `json:"layers"`
	JumpInputs bool `json:"jump_inputs"`
	Singular   bool `json:"singular"`
}

// Balanced declares
//
//	y = G + S_y Σₖ Bₖ Nₖ,  q = S_q Σₖ Bₖ Mₖ,  p = √γ q,  u = clip(p/γ),
//
// where G extends the boundary values, every Bₖ vanishes on the boundary, and N
// and M are outputs of the network. Control bounds add terms to y.
// An ablation leaves out the cures in without.
func Balanced(pool *parallel.Pool, d model.Data, without Cures) graph.Solution {
	o := outlineOf(d)
	inputs := d.PlainInputs()
	if !without.Layers {
		inputs = append(inputs, o.wallInputs()...)
		inputs = append(inputs, o.spotInputs()...)
	}
	if !without.JumpInputs {
		inputs = append(inputs, o.interfaceInputs()...)
		inputs = append(inputs, o.junctionInputs()...)
		inputs = append(inputs, o.ridgeInputs()...)
		inputs = append(inputs, o.transitionInputs()...)
	}
	boundary := o.boundaryFunctions(pool, without)
	stateScale, adjointScale := o.scales().outputs()
	if without.Scale {
		stateScale, adjointScale = d.Constant(1), d.Gamma().Sqrt().Inverse()
	}
	kinked := o.freeBoundaries(adjointScale.Div(d.Gamma().Sqrt()))
	outputs := d.Network(inputs, 2*len(boundary)+len(kinked))

	y, q := d.Constant(0), d.Constant(0)
	for k, b := range boundary {
		y = y.Add(b.Mul(stateScale).Mul(outputs[2*k]))
		q = q.Add(b.Mul(adjointScale).Mul(outputs[2*k+1]))
	}
	p := d.Gamma().Sqrt().Mul(q)
	for k, shape := range kinked {
		y = y.Add(shape(p).Mul(outputs[2*len(boundary)+k].Mul(stateScale)))
	}
	return graph.Solution{State: d.Extension(pool).Add(y), Control: d.Control(p), Adjoint: p}
}
