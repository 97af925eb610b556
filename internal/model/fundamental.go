package model

import (
	"math"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const polesAlongWalls, mostPoles = 128, 384

// A fence is sources of the adjoint and of the state behind the walls and seams, as in the method of fundamental solutions.
type fence struct {
	greens
	stateShare     float64
	least, spacing float64 // of the poles' depths
	poles          []pole
	sources        []green.Source
}

func (g greens) beyondWalls(stateShare float64) []green.Source {
	f := fence{greens: g, stateShare: stateShare, least: (g.Domain.Perimeter() + 2*geometry.Length(g.SeamArcs())) / polesAlongWalls}
	f.spacing = max(1.5*min(math.Sqrt(g.Domain.Area()/float64(len(g.Sensors)+4*len(g.Zones))), g.Domain.Inradius()/2), f.least)
	for _, s := range g.Stretches {
		f.row(g.Arc(s), 1, s.Material)
	}
	for _, s := range g.Seams {
		f.row(s.Arc, 1, s.Left)
		f.row(s.Arc, -1, s.Right)
	}
	for _, sensor := range g.Sensors {
		for _, s := range g.Stretches {
			if c := g.Conditions[s.Condition]; c.Controlled() || c.Free() && c.Flux.Formula.Uses(problem.State) {
				f.ray(sensor.At, s)
			}
		}
	}
	return f.sources
}

// row follows an arc that has the material on its left, or for the side −1 on its right.
func (f *fence) row(a geometry.Arc, side float64, material int) {
	r := a.Curve.Radius
	within := r > 0 && side*a.Normal(0).Dot(a.At(0).Sub(a.Curve.Centre)) > 0 // the poles lie in the circle
	if within {
		f.add(pole{a.Curve.Centre, material, 1}, a.At(0))
	}
	for t := 0.0; t < 1; {
		x := a.At(t)
		depth := min(f.spacing, max(f.featureSize(x, a.Curve), f.least))
		step := depth / 1.5
		if within {
			depth, step = min(depth, 0.6*r), min(step, 0.9*r)
		}
		f.add(pole{x.Sub(a.Normal(t).Scale(side * depth)), material, 1}, x)
		t += step / a.Length()
	}
}

// ray follows the line of images that a sensor has in a wall which passes heat or has the control.
func (f *fence) ray(sensor geometry.Point, s problem.Stretch) {
	arc := f.Arc(s)
	x := arc.Nearest(sensor)
	for depth := max(arc.Distance(sensor), f.least/32); depth < 2*f.least; depth *= 2.5 {
		f.add(pole{x.Sub(arc.Curve.Normal(arc.Curve.Parameter(x)).Scale(depth)), s.Material, 1}, x)
	}
}

// add takes a pole behind the point x, unless it is too near its material or another pole.
func (f *fence) add(p pole, x geometry.Point) {
	depth := p.at.Sub(x).Norm()
	crowds := func(q pole) bool { return q.material == p.material && q.at.Sub(p.at).Norm() < depth/4 }
	if len(f.poles) == mostPoles || slices.ContainsFunc(f.poles, crowds) || f.clearance(p) < depth/2 {
		return
	}
	adjoint, ok := f.term(p, x)
	if !ok {
		return
	}
	if f.Projected() { // the state follows such a pole only where the control does
		adjoint.Response = 0
	}
	carried := f.CoefficientsAt(x).Velocity.Scale(f.scale / f.diffusion(p.material, x))
	state := green.Term{At: adjoint.At, Pair: p.material, Swapped: true, Pole: f.stateShare, Drift: [2]float64{adjoint.Drift[0] + carried.X1, adjoint.Drift[1] + carried.X2}}
	state.Decay = max(adjoint.Decay, math.Hypot(state.Drift[0], state.Drift[1]))
	f.poles, f.sources = append(f.poles, p), append(f.sources, green.Source{Terms: []green.Term{adjoint}}, green.Source{Terms: []green.Term{state}})
}

// featureSize is the length over which the fields vary along a wall: about the distance to the nearest hole, sensor or zone.
func (f *fence) featureSize(x geometry.Point, own geometry.Wall) float64 {
	size := math.Inf(1)
	for _, w := range f.Domain.Walls() {
		if w.Hole && w != own {
			size = min(size, w.Distance(x)+w.Radius)
		}
	}
	for _, s := range f.Sensors {
		size = min(size, 2*s.At.Sub(x).Norm())
	}
	for _, z := range f.Zones {
		beyond := geometry.Point{X1: max(z.Box.Min.X1-x.X1, x.X1-z.Box.Max.X1, 0), X2: max(z.Box.Min.X2-x.X2, x.X2-z.Box.Max.X2, 0)}
		size = min(size, max(1.5*beyond.Norm(), f.spacing/2))
	}
	return size
}
