package model

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/green"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// WithSources adds to the adjoint a multiple of each sensor's Green's function, and to the state its response. What is left
// for the network is smooth at the sensors. The multiples are parameters, in units of the size of p. Given that of y too, sources
// beyond the walls join them, which cancel there what sensors and zones send out.
func (d Data) WithSources(s graph.Solution, adjointSize, stateSize *graph.Expr) graph.Solution {
	p := d.Problem
	if p.Sensors == nil && (p.Zones == nil || p.HasFixed() || p.Family() || stateSize == nil) {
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

// beyondWalls are sources of the adjoint and of the state in a row behind each wall and seam, as in the method of fundamental solutions.
func (g greens) beyondWalls(stateShare float64) (sources []green.Source) {
	const mostPoles = 128
	least := (g.Domain.Perimeter() + 2*geometry.Length(g.SeamArcs())) / mostPoles
	spacing := max(min(math.Sqrt(g.Domain.Area()/float64(len(g.Sensors)+4*len(g.Zones))), g.Domain.Inradius()/2)*1.5, least)
	var taken []pole
	add := func(p pole, x geometry.Point) {
		depth := p.at.Sub(x).Norm()
		crowds := func(q pole) bool { return q.material == p.material && q.at.Sub(p.at).Norm() < depth/4 }
		t, ok := g.term(p, x)
		if !ok || g.clearance(p) < depth/2 || slices.ContainsFunc(taken, crowds) || len(taken) == 3*mostPoles {
			return
		}
		if g.Projected() { // the state follows such a pole only where the control does
			t.Response = 0
		}
		carried := g.CoefficientsAt(x).Velocity.Scale(g.scale / g.diffusion(p.material, x))
		state := green.Term{At: t.At, Pair: t.Pair, Swapped: true, Pole: stateShare, Drift: [2]float64{t.Drift[0] + carried.X1, t.Drift[1] + carried.X2}}
		state.Decay = max(t.Decay, math.Hypot(state.Drift[0], state.Drift[1]))
		taken, sources = append(taken, p), append(sources, green.Source{Terms: []green.Term{t}}, green.Source{Terms: []green.Term{state}})
	}
	row := func(a geometry.Arc, side float64, material int) {
		r, encloses := a.Curve.Radius, side*a.Normal(0).Dot(a.At(0).Sub(a.Curve.Centre)) > 0
		if encloses = encloses && r > 0; encloses {
			add(pole{a.Curve.Centre, material, 1}, a.At(0))
		}
		for t := 0.0; t < 1; {
			x := a.At(t)
			depth := min(spacing, max(g.featureSize(x, a.Curve), least))
			step := depth / 1.5
			if encloses {
				depth, step = min(depth, 0.6*r), min(step, 0.9*r)
			}
			add(pole{x.Sub(a.Normal(t).Scale(side * depth)), material, 1}, x)
			t += step / a.Length()
		}
	}
	for _, s := range g.Stretches {
		row(g.Arc(s), 1, s.Material)
	}
	for _, s := range g.Seams {
		row(s.Arc, 1, s.Left)
		row(s.Arc, -1, s.Right)
	}
	// A wall that passes heat or has the control mirrors a sensor in a whole ray of images.
	for _, sensor := range g.Sensors {
		for _, s := range g.Stretches {
			c, arc := g.Conditions[s.Condition], g.Arc(s)
			if c.Fixed() || !c.Flux.Formula.Uses(problem.State) && !c.Controlled() {
				continue
			}
			x := arc.Nearest(sensor.At)
			for depth := max(arc.Distance(sensor.At), least/32); depth < least*2; depth *= 2.5 {
				add(pole{x.Sub(arc.Curve.Normal(arc.Curve.Parameter(x)).Scale(depth)), s.Material, 1}, x)
			}
		}
	}
	return sources
}

// featureSize is the length over which the fields vary along a wall: the distance to the nearest hole, or twice that to a sensor, which has its image.
func (g greens) featureSize(x geometry.Point, own geometry.Wall) float64 {
	size := math.Inf(1)
	for _, w := range g.Domain.Walls() {
		if w.Hole && w != own {
			size = min(size, w.Distance(x)+w.Radius)
		}
	}
	for _, s := range g.Sensors {
		size = min(size, 2*s.At.Sub(x).Norm())
	}
	return size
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
