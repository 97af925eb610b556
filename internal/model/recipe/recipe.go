// Package recipe derives the default solver's model from a problem's domain and
// formulas: the scale of its outputs, inputs for layers and jumps, and boundary
// functions that carry the solution's singularities.
package recipe

import (
	"context"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A Recipe is what is known of a solution before training. Finding it may take seconds, so a run keeps one.
type Recipe struct {
	problem     *problem.Problem
	domain      *geometry.Domain
	operator    problem.MeanOperator
	middleWidth float64 // of the layers, in the middle of a family
	cases       []sampledCase
	interfaces  []contour
	spots       []problem.Spot
	ridges      []ridge
	borders     []geometry.Arc
	hasBorders  bool
	outlines    [][]geometry.Arc // of the zones, if their potentials are known
	modes       []mode
	corners     []geometry.Corner // between fixed walls, where the boundary functions are fitted
	transitions []problem.Transition
	times       timeScales
}

// For examines a problem.
func For(p *problem.Problem) *Recipe {
	p = p.Snapshots()
	transitions, _ := p.Transitions(context.Background()) // it fails only if the context ends
	rec := &Recipe{problem: p, domain: p.Domain, operator: p.MeanOperator(), cases: sampleCases(p, transitions), spots: append(fixedSpots(p.Whole()), p.ShortStretches()...), transitions: transitions}
	rec.middleWidth = rec.cases[0].LayerWidth()
	if p.Evolves() {
		rec.times = timeScalesOf(p)
	}
	rec.outlines = rec.findOutlines()
	rec.interfaces, rec.ridges, rec.modes, rec.corners = rec.findInterfaces(), rec.findRidges(), rec.findModes(), rec.fittedCorners()
	rec.borders, rec.hasBorders = rec.findBorders()
	for _, r := range rec.ridges { // whose input serves all along it
		u := rec.levelSet(r.of, p.Middle())
		rec.spots = slices.DeleteFunc(rec.spots, func(s problem.Spot) bool { return r.excess[r.spanAt(u.level(s.Centre))] > 0 })
	}
	if rec.ridges == nil {
		for _, c := range rec.interfaces { // these points just short of each curve show the size of data that live on a small patch
			rec.cases[0].at = append(rec.cases[0].at, c.points[:min(len(c.points), 4)]...)
		}
	}
	return rec
}

// onGraph is a recipe with the graph on which it declares its parts.
type onGraph struct {
	*Recipe
	model.Data
	width *graph.Expr // of the layers, in each point's case
}

func (rec *Recipe) on(d model.Data) onGraph {
	return onGraph{rec, d, d.Formula(rec.operator.LayerWidth())}
}

// Cures names the parts of the default method that can be taken away.
type Cures struct {
	Scale      bool `json:"scale"`
	Newton     bool `json:"newton"`
	Layers     bool `json:"layers"`
	JumpInputs bool `json:"jump_inputs"`
	Singular   bool `json:"singular"`
}

// An enrichment gives the model one kind of feature that a small smooth network cannot follow. Its parts may be nil.
type enrichment struct {
	applies   bool
	inputs    func() []*graph.Expr // of the network
	vanishing func() []*graph.Expr // further Bₖ
	factors   func() []*graph.Expr // further Bₖ, once multiplied by the first
	singular  func() []singularity // further Bₖ, once their boundary values are taken off
}

func (rec onGraph) enrichments(without Cures) []enrichment {
	convects, fitted := !without.Layers && rec.convects(), !without.Singular && rec.problem.HasFixed() && rec.problem.Seams == nil
	return []enrichment{
		{applies: !without.Layers, inputs: rec.wallInputs},
		{applies: !without.Layers && rec.spots != nil, inputs: rec.spotInputs},
		{applies: !without.Layers && rec.problem.HasFlux(), factors: rec.holeFields},
		{applies: convects, inputs: rec.outflowInputs, vanishing: rec.outflowLayers},
		{applies: convects && slices.ContainsFunc(rec.domain.Corners(), obtuse), inputs: rec.cornerInputs},
		{applies: !without.Layers && rec.diffusionVaries(), inputs: rec.diffusionInputs},
		{applies: !without.JumpInputs && rec.interfaces != nil, inputs: rec.interfaceInputs},
		{applies: !without.JumpInputs && len(rec.interfaces) > 1, inputs: rec.junctionInputs},
		{applies: !without.JumpInputs && rec.hasBorders, inputs: rec.potentials, factors: rec.potentials},
		{applies: !without.Singular && rec.cases[0].Typical().Velocity.Norm() > 0, factors: rec.carriedJumps},
		{applies: !without.JumpInputs && rec.ridges != nil, inputs: rec.ridgeInputs},
		{applies: !without.JumpInputs && rec.transitions != nil, inputs: rec.transitionInputs},
		{applies: !without.Layers && rec.problem.Evolves(), inputs: rec.movingInputs},
		{applies: fitted && rec.corners != nil, singular: rec.cornerResponse},
		{applies: fitted && rec.interfaces != nil, singular: rec.jumpEnds},
		{applies: fitted && rec.ridges != nil, singular: rec.ridgeEnds},
		{applies: !without.Singular && rec.modes != nil, inputs: rec.modeInputs, vanishing: rec.modeFunctions},
	}
}

// Balanced declares
//
//	y = G + S_y Σₖ Bₖ Nₖ,  q = S_q Σₖ Bₖ Mₖ,  p = √γ q,  u = clip(p/γ),
//
// where G extends the boundary values, every Bₖ vanishes on the fixed walls, and N
// and M are outputs of the network. Control bounds add terms to y.
// An ablation leaves out the cures in without.
func (rec *Recipe) Balanced(pool *parallel.Pool, d model.Data, without Cures) graph.Solution {
	on, inputs := rec.on(d), d.PlainInputs()
	if rec.problem.Evolves() && !without.Layers {
		inputs = append(inputs, on.timeInputs()...)
	}
	caseInputs := slices.Clone(inputs[problem.Dimensions:])
	var vanishing, factors []*graph.Expr
	var singular []singularity
	for _, e := range on.enrichments(without) {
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
	fitted := on.boundaryFunctions(pool, singular, without)
	boundary := slices.Concat(on.smoothParts(fitted[0]), fitted[1:], vanishing)
	for _, f := range factors {
		boundary = append(boundary, f.Mul(d.ByMaterial(func(m int) *graph.Expr { return boundary[m] })))
	}
	sizes := on.scales()
	stateScale, adjointScale, headroom := on.outputScales(sizes)
	if without.Scale {
		stateScale, adjointScale = d.Constant(1), d.Gamma().Sqrt().Inverse()
	}
	zoneSize, levels := on.zoneSize(sizes), 0
	if rec.problem.Evolves() && !rec.problem.HasFixed() {
		levels = 2
	}
	ofCase := d.CaseNetwork(caseInputs, levels+d.ZoneUnknowns())
	zones := d.ZoneControls(zoneSize, ofCase[levels:])
	boundary = append(boundary, on.superposed(boundary[0], zoneSize, zones)...)
	base := on.base(pool)
	var ofState, ofAdjoint []*graph.Expr
	if rec.problem.Evolves() && !without.Singular {
		ofState, ofAdjoint = on.onsetFunctions(base, d.ByMaterial(func(m int) *graph.Expr { return boundary[m] }))
	}
	outputs := d.Network(inputs, 2*len(boundary)+len(ofState)+len(ofAdjoint)+rec.freeBoundaryOutputs())
	next := func() (output *graph.Expr) { output, outputs = outputs[0], outputs[1:]; return output }
	y, q := d.Constant(0), d.Constant(0)
	for _, b := range boundary {
		y = y.Add(b.Mul(stateScale).Mul(next()))
		q = q.Add(b.Mul(adjointScale).Mul(next()))
	}
	if levels > 0 {
		states := rec.problem.States()
		y, q = y.Add(ofCase[0].Mul(stateScale.Plus(1*(states.High-states.Low)))), q.Add(ofCase[1].Mul(adjointScale))
	}
	rise, fall := d.Envelopes(on.tau())
	y, q = y.Mul(rise).Add(on.zoneResponse(pool, zones)), q.Mul(fall)
	for _, b := range ofState {
		y = y.Add(b.Mul(stateScale).Mul(next()))
	}
	for _, b := range ofAdjoint {
		q = q.Add(b.Mul(adjointScale).Mul(next()))
	}
	s := graph.Solution{State: y, Adjoint: d.Gamma().Sqrt().Mul(q).Mul(on.nearlyFixed())}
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
