package recipe

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

// Balanced declares
//
//	y = G + S_y Σₖ Bₖ Nₖ,  q = S_q Σₖ Bₖ Mₖ,  p = √γ q,  u = clip(p/γ),
//
// where G extends the boundary values, every Bₖ vanishes on the fixed walls, and N
// and M are outputs of the network. Control bounds add terms to y.
// Over time G begins at the initial state, the sums vanish at t = 0 and at t = T, and some Nₖ and Mₖ depend on time alone.
// An ablation leaves out the cures in without.
func (rec *Recipe) Balanced(pool *parallel.Pool, d model.Data, without Cures) graph.Solution {
	on, inputs := rec.on(d), d.PlainInputs()
	caseInputs := slices.Clone(inputs[problem.Dimensions:])
	if rec.problem.Evolves() && !without.Layers {
		timed := on.timeInputs()
		inputs, caseInputs = append(inputs, timed...), append(caseInputs, timed...)
	}
	further, boundary := on.enriched(pool, without)
	sizes := on.scales()
	stateScale, adjointScale, headroom := on.outputScales(sizes)
	if without.Scale {
		stateScale, adjointScale = d.Constant(1), d.Gamma().Sqrt().Inverse()
	}
	var scheduled, onset basis
	first, zoneSize := d.ByMaterial(func(m int) *graph.Expr { return boundary[m] }), on.zoneSize(sizes)
	if rec.problem.Evolves() || rec.problem.Family() && rec.problem.Zones != nil {
		scheduled = on.scheduledFunctions(pool, stateScale)
	}
	ofZones := d.ZoneUnknowns()
	ofCase := d.CaseNetwork(caseInputs, ofZones+scheduled.size())
	zones := d.ZoneControls(zoneSize, ofCase[:ofZones])
	boundary = append(boundary, on.superposed(boundary[0], zoneSize, zones)...)
	stateShift, adjointShift := on.levelShifts(zones)
	if adjointShift != nil {
		boundary = append(boundary, first.Mul(adjointShift).Div(d.Gamma().Sqrt().Mul(adjointScale)).Times(0.3))
	}
	base := on.base(pool)
	if rec.problem.Evolves() && !rec.problem.HasFixed() {
		base = on.followed(base)
	}
	if rec.problem.Evolves() && !without.Singular {
		onset = on.onsetFunctions(base, first)
	}
	outputs := d.Network(append(inputs, further...), 2*len(boundary)+onset.size()+rec.freeBoundaryOutputs())
	y, q := d.Constant(0), d.Constant(0)
	for k, b := range boundary {
		y = y.Add(b.Mul(stateScale).Mul(outputs[2*k]))
		q = q.Add(b.Mul(adjointScale).Mul(outputs[2*k+1]))
	}
	outputs = outputs[2*len(boundary):]
	rise, fall := d.Envelopes(on.tau())
	fall = fall.Mul(on.memory())
	y, q = scheduled.addTo(y, q, stateScale, adjointScale, ofCase[ofZones:])
	y, q = onset.addTo(y.Mul(rise).Add(on.zoneResponse(pool, zones)), q.Mul(fall), stateScale, adjointScale, outputs)
	outputs = outputs[onset.size():]
	s := graph.Solution{State: y, Adjoint: d.Gamma().Sqrt().Mul(q).Mul(on.nearlyFixed())}
	if adjointShift != nil {
		s.State, s.Adjoint = s.State.Add(stateShift), s.Adjoint.Add(adjointShift)
	}
	s = d.WithSources(s, d.Gamma().Sqrt().Mul(adjointScale).Times(0.2), stateScale.Times(0.5))
	for k, shape := range on.freeBoundaries(s.Adjoint, adjointScale.Div(d.Gamma().Sqrt()).Times(2/headroom), outputs) {
		s.State = s.State.Add(shape.Mul(outputs[k].Mul(stateScale.Mul(rise))))
	}
	if rec.problem.Evolves() {
		base = d.Started(base, on.tau())
	}
	s.State = base.Add(s.State)
	return d.Controlled(s, zones)
}

// enriched returns the inputs that the enrichments add, and all the Bₖ that both fields have.
func (rec onGraph) enriched(pool *parallel.Pool, without Cures) (inputs, boundary []*graph.Expr) {
	var vanishing, factors []*graph.Expr
	var singular []singularity
	for _, e := range rec.enrichments(without) {
		if e.applies && e.inputs != nil {
			inputs = append(inputs, e.inputs()...)
		}
		if e.applies && e.vanishing != nil {
			vanishing = append(vanishing, e.vanishing()...)
		}
		if e.applies && e.factors != nil {
			factors = append(factors, e.factors()...)
		}
		if e.applies && e.singular != nil {
			singular = append(singular, e.singular()...)
		}
	}
	fitted := rec.boundaryFunctions(pool, singular, without)
	boundary = slices.Concat(rec.smoothParts(fitted[0]), fitted[1:], vanishing)
	for _, f := range factors {
		boundary = append(boundary, f.Mul(rec.ByMaterial(func(m int) *graph.Expr { return boundary[m] })))
	}
	return inputs, boundary
}

// A basis is Bₖ of which each field has its own.
type basis struct{ state, adjoint []*graph.Expr }

func (b basis) size() int { return len(b.state) + len(b.adjoint) }

// addTo adds the functions to y and q, each times its field's scale and one of the outputs.
func (b basis) addTo(y, q, stateScale, adjointScale *graph.Expr, outputs []*graph.Expr) (_, _ *graph.Expr) {
	for k, f := range b.state {
		y = y.Add(f.Mul(stateScale).Mul(outputs[k]))
	}
	for k, f := range b.adjoint {
		q = q.Add(f.Mul(adjointScale).Mul(outputs[len(b.state)+k]))
	}
	return y, q
}
