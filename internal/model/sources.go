package model

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/green"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// WithSources adds to the adjoint a multiple of each sensor's Green's function, and to the state its response. What is left
// for the network is smooth at the sensors. The multiples are parameters, in units of the size of p. Given that of y too, sources
// beyond the walls join them, which spare the network the detail along them.
func (d Data) WithSources(s graph.Solution, adjointSize, stateSize *graph.Expr) graph.Solution {
	p := d.Problem
	// Sources do not vanish on fixed walls, and their strengths are those of one case.
	fenced := (p.Zones != nil || p.WallControl() && p.Kinked()) && !p.HasFixed() && !p.Family() && stateSize != nil
	if p.Sensors == nil && !fenced {
		return s
	}
	in := p.At(p.Middle())
	g := greens{in, in.Junctions(), p.Domain.Bounds().Side()}
	sources := &green.Sources{Scale: g.scale, Pairs: len(p.Materials)}
	for _, sensor := range p.Sensors {
		if p.Pinned(sensor) {
			continue
		}
		if source := g.source(sensor); p.Kinked() && source.Terms[0].Response != 0 {
			sources.List = append(sources.List, g.clipped(source)...)
		} else {
			sources.List = append(sources.List, source)
		}
	}
	if stateSize != nil {
		ratio, _ := stateSize.Mul(d.Gamma()).Div(adjointSize).Constant()
		sources.List = append(sources.List, g.beyondWalls(ratio)...)
	}
	outputs := d.Sources(sources)
	field := func(k int) *graph.Expr {
		return d.ByMaterial(func(m int) *graph.Expr { return outputs[2*m+k] }).Mul(adjointSize)
	}
	s.State, s.Adjoint = s.State.Add(field(0).Div(d.Gamma())), s.Adjoint.Add(field(1))
	return s.With(Strength, outputs[len(outputs)-1].Mul(adjointSize))
}

// greens finds the Green's functions of one case.
type greens struct {
	*problem.Instance
	junctions []problem.Junction
	scale     float64
}

// A pole is a share of −log r², in one material.
type pole struct {
	at       geometry.Point
	material int
	share    float64
}

func (g greens) diffusion(material int, x geometry.Point) float64 {
	return g.Materials[material].Diffusion.Func()(x.X1, x.X2, 0)
}

// term is a pole of the adjoint, and γ times the state's response, for the coefficients at x. There is none if κ has no meaning there.
func (g greens) term(p pole, x geometry.Point) (t green.Term, ok bool) {
	a, kappa := g.CoefficientsAt(x), g.diffusion(p.material, x)
	slope := func(along string) float64 {
		return g.Materials[p.material].Diffusion.Derivative(along).Func()(x.X1, x.X2, 0)
	}
	drift := a.Velocity.Add(geometry.Point{X1: slope("x1"), X2: slope("x2")}).Scale(-g.scale / (2 * kappa))
	t = green.Term{At: [2]float64{p.at.X1, p.at.X2}, Pair: p.material, Pole: p.share, Drift: [2]float64{drift.X1, drift.X2},
		Decay: math.Sqrt(a.Reaction*g.scale*g.scale/kappa + drift.Dot(drift))}
	if g.Zones == nil && g.Acts(x.X1, x.X2) != 0 {
		t.Response = p.share * g.scale * g.scale / kappa
	}
	return t, kappa > 0 && t.Decay < math.MaxFloat32
}

// clearance is the distance from a pole to its material, which is 0 within that.
func (g greens) clearance(p pole) float64 {
	if g.Domain.Contains(p.at) && g.MaterialAt(p.at) == p.material {
		return 0
	}
	distance := math.Inf(1)
	for _, s := range g.Stretches {
		if s.Material == p.material {
			distance = min(distance, g.Arc(s).Distance(p.at))
		}
	}
	for _, s := range g.Seams {
		if s.Left == p.material || s.Right == p.material {
			distance = min(distance, s.Distance(p.at))
		}
	}
	return distance
}
