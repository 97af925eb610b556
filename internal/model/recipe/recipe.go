// Package recipe derives the default solver's model from a problem's domain and
// formulas: the scale of its outputs, inputs for layers and jumps, and boundary
// functions that carry the solution's singularities.
package recipe

import (
	"context"
	"slices"

	"pinnoc/graph"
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
	moving      moving
	slopes      []float64 // of the trend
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
	rec.outlines, rec.moving = rec.findOutlines(), rec.findMoving()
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
	if len(p.Params) > 0 && p.Family() && !p.Evolves() {
		rec.slopes = rec.findTrend()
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
	mirrors := !slices.ContainsFunc(rec.fixedWalls(), func(w geometry.Wall) bool { return !rec.bounds(w) })
	return []enrichment{
		{applies: !without.Layers, inputs: rec.wallInputs},
		{applies: !without.Layers && rec.spots != nil, inputs: rec.spotInputs},
		{applies: convects, inputs: rec.outflowInputs, vanishing: rec.outflowLayers},
		{applies: convects && slices.ContainsFunc(rec.domain.Corners(), obtuse), inputs: rec.cornerInputs},
		{applies: !without.Layers && rec.diffusionVaries(), inputs: rec.diffusionInputs},
		{applies: !without.JumpInputs && rec.interfaces != nil, inputs: rec.interfaceInputs},
		{applies: !without.JumpInputs && len(rec.interfaces) > 1, inputs: rec.junctionInputs},
		{applies: !without.JumpInputs && rec.hasBorders, inputs: rec.potentials, factors: rec.potentials},
		{applies: !without.Singular && rec.cases[0].Typical().Velocity.Norm() > 0, factors: rec.carriedJumps},
		{applies: !without.JumpInputs && rec.ridges != nil, inputs: rec.ridgeInputs},
		{applies: !without.JumpInputs && rec.transitions != nil, inputs: rec.transitionInputs},
		{applies: !without.Layers, inputs: rec.movingInputs},
		{applies: !without.Layers && mirrors, vanishing: rec.mirroredGaussians},
		{applies: !without.Layers && rec.problem.Evolves(), inputs: rec.zoneBumps},
		{applies: fitted && rec.corners != nil, singular: rec.cornerResponse},
		{applies: !without.Singular, singular: rec.sharpResponses},
		{applies: !without.Singular, singular: rec.deflections},
		{applies: !without.Singular && !rec.problem.Evolves() && (rec.problem.HasFixed() || len(rec.domain.Loops) > 1), singular: rec.wallInflows},
		{applies: fitted && rec.interfaces != nil, singular: rec.jumpEnds},
		{applies: fitted && rec.ridges != nil, singular: rec.ridgeEnds},
		{applies: !without.Singular && rec.modes != nil, inputs: rec.modeInputs, vanishing: rec.modeFunctions},
	}
}
