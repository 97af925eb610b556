package recipe

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// An outline is what the recipe knows of a solution before training.
type outline struct {
	model.Data
	domain      *geometry.Domain
	width       *graph.Expr // of the layers, at each point's γ
	typical     float64     // that width in the middle of a family
	probes      []probe
	interfaces  []crossing
	spots       []problem.Spot
	ridges      []ridge
	transitions []problem.Transition
}

// A probe is one case of the problem and some points spread over the domain.
type probe struct {
	problem.Case
	*problem.Instance
	at []geometry.Point
}

func outlineOf(d model.Data) outline {
	p := d.Problem
	transitions, _ := p.Transitions(context.Background()) // it fails only if the context ends
	o := outline{Data: d, domain: p.Domain, probes: probesOf(p, transitions), spots: fixedSpots(p), transitions: transitions}
	middle := o.probes[0].Instance
	o.width, o.typical = layerWidth(d.Gamma(), middle), LayerWidth(middle)
	o.interfaces, o.ridges = o.crossings(), o.findRidges()
	for _, r := range o.ridges { // whose input serves all along it
		u := o.curve(r.of, p.Middle())
		o.spots = slices.DeleteFunc(o.spots, func(s problem.Spot) bool { return r.excess[r.spanAt(u.level(s.Centre))] > 0 })
	}
	if o.ridges == nil {
		for _, c := range o.interfaces { // these points just short of each curve show the size of data that live on a small patch
			o.probes[0].at = append(o.probes[0].at, c.points[:min(len(c.points), 4)]...)
		}
	}
	return o
}

// stiffness is a typical c_y, if that is positive. A reaction adds it to the Laplacian's eigenvalues.
func stiffness(in *problem.Instance) float64 {
	if in.Reaction == nil {
		return 0
	}
	x := in.Domain.Incentre()
	return max(in.ReactionY(x.X1, x.X2, in.BoundaryMean()), 0)
}

// layerWidth is w ≈ 3.5 γ^¼, but at most the domain's inradius, and 3/√c_y.
func layerWidth(gamma *graph.Expr, in *problem.Instance) *graph.Expr {
	limit := math.Pow(in.Domain.Inradius(), -4) + math.Pow(stiffness(in)/9, 2)
	return gamma.Times(math.Pow(3.5, 4)).Inverse().Plus(limit).Sqrt().Sqrt().Inverse()
}

// LayerWidth is the width of the solution's layers along walls and jumps.
func LayerWidth(in *problem.Instance) float64 {
	w, _ := layerWidth(graph.New().Constant(in.Gamma), in).Constant()
	return w
}

// probesOf depends on no seed, so neither does the model's form. The first probe is the middle case.
// The next form a Latin hypercube, and the last lie where data may live that vanish in all of those.
func probesOf(p *problem.Problem, transitions []problem.Transition) []probe {
	rng, n := rand.New(rand.NewPCG(0, 0)), 8*p.NumVarying()
	cells := make([][]int, p.NumVarying())
	for k := range cells {
		cells[k] = rand.New(rand.NewPCG(1, uint64(k))).Perm(n)
	}
	probes := make([]probe, 1+n)
	for i := range probes {
		c := p.Middle()
		if i > 0 {
			unit := make([]float64, p.NumVarying())
			for k := range unit {
				unit[k] = (float64(cells[k][i-1]) + rng.Float64()) / float64(n)
			}
			c = p.CaseAt(unit)
		}
		probes[i] = probe{c, p.At(c), Uniform(p.Domain, 1024/min(len(probes), 4), rng)}
	}
	for _, t := range transitions[:min(len(transitions), 2)] {
		axis := slices.Index(p.Varying(), t.Input)
		for _, shift := range [...]float64{-1, 0, 1} {
			c := p.Shifted(t.Cases[2], axis, shift)
			probes = append(probes, probe{c, p.At(c), Uniform(p.Domain, 256, rng)})
		}
	}
	return probes
}

// Uniform draws n independent points of the domain.
func Uniform(d *geometry.Domain, n int, rng *rand.Rand) []geometry.Point {
	corners, size := boxesOver(d)
	at := make([]geometry.Point, 0, n)
	for len(at) < n {
		corner := corners[0]
		if len(corners) > 1 {
			corner = corners[rng.IntN(len(corners))]
		}
		x := corner.Add(geometry.Point{X1: rng.Float64() * size.X1, X2: rng.Float64() * size.X2})
		if d.Distance(x) > 0 {
			at = append(at, x)
		}
	}
	return at
}

// boxesOver returns the lower corners of equal boxes that cover the domain, so closely that few draws miss even a slanted sliver.
func boxesOver(d *geometry.Domain) (corners []geometry.Point, size geometry.Point) {
	const mostWaste, mostBoxes = 16, 4096
	corners, size = []geometry.Point{d.Bounds().Min}, d.Bounds().Size()
	for area := d.Area(); len(corners) < mostBoxes && float64(len(corners))*size.X1*size.X2 > mostWaste*area; {
		shift := geometry.Point{X1: size.X1 / 2}
		if size.X2 > size.X1 {
			shift = geometry.Point{X2: size.X2 / 2}
		}
		size = size.Sub(shift)
		for _, corner := range corners {
			corners = append(corners, corner.Add(shift))
		}
		corners = slices.DeleteFunc(corners, func(corner geometry.Point) bool { return d.Distance(corner.Add(size.Scale(0.5))) < -size.Norm()/2 })
	}
	return corners, size
}

// fixedSpots are the narrow features of the data that stay in place over a family.
func fixedSpots(p *problem.Problem) (fixed []problem.Spot) {
	const mostSpots = 8
	elsewhere := p.At(p.CaseAt(make([]float64, p.NumVarying()))).Spots()
	for _, s := range p.At(p.Middle()).Spots() {
		for _, other := range elsewhere {
			if len(fixed) < mostSpots && s.Centre.Sub(other.Centre).Norm() < s.Radius {
				fixed = append(fixed, s)
				break
			}
		}
	}
	return fixed
}
