package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// boundary is g along all the walls.
type boundary struct {
	profiles []*profile // of each wall
	breaks   []Break
	mean     float64
	constant bool
}

// A Break is a point of the boundary at which g is not smooth.
type Break struct {
	geometry.Corner         // a straight one, within a wall
	Ahead, Behind   float64 // the limits of g along Direction, and along the other side
	Jump            bool
}

// traceBoundary studies g for a problem whose parameters are bound.
func (p *Problem) traceBoundary() *boundary {
	b, values := &boundary{}, noValues
	for i := range p.Domain.Walls() {
		b.profiles = append(b.profiles, p.newProfile(i))
		for _, w := range b.profiles[i].witnesses {
			values = values.with(w.value)
		}
	}
	b.constant = !spatial(p.Boundary.Formula)
	tolerance := 1e-10*values.width() + 1e-14*values.magnitude()
	offset := b.profiles[0].at(0.5) // which makes the mean of a constant exact
	for i, f := range b.profiles {
		f.divide(i, tolerance)
	}
	b.mean = offset + b.integrate(func(g float64) float64 { return g - offset })/p.Domain.Perimeter()
	b.findBreaks(p.Domain, tolerance)
	return b
}

// integrate returns ∫ h(g) ds.
func (b *boundary) integrate(h func(g float64) float64) (sum float64) {
	for _, f := range b.profiles {
		for _, panel := range f.panels {
			for q, node := range gauss.nodes {
				sum += gauss.weights[q] * f.length(panel.Span) * h(f.at(panel.At(node)))
			}
		}
	}
	return sum
}

func (b *boundary) findBreaks(d *geometry.Domain, tolerance float64) {
	note := func(c geometry.Corner, ahead, behind float64, kink bool) {
		// Beside a root, rounding alone changes g in its eighth digit.
		if jump := math.Abs(ahead-behind) > 1e3*tolerance; jump || kink {
			b.breaks = append(b.breaks, Break{c, ahead, behind, jump})
		}
	}
	rest, corners := b.profiles, d.Corners()
	for _, loop := range d.Loops {
		n := len(loop.Walls)
		for i, f := range rest[:n] {
			if f.wall.Radius == 0 {
				note(corners[0], f.at(0), rest[(i+n-1)%n].at(1), false)
				corners = corners[1:]
			} else if len(f.gaps) > 0 && f.gaps[0].From == 0 {
				note(f.wall.CornerAt(0), f.at(0), f.at(1), f.breaksAt(0, f.panels[len(f.panels)-1], f.panels[0], tolerance))
			}
			for _, gap := range f.gaps {
				t := gap.At(0.5)
				if k := f.panelAfter(t); gap.From > 0 && gap.To < 1 && f.breaksAt(t, f.panels[k-1], f.panels[k], tolerance) {
					note(f.wall.CornerAt(t), f.at(gap.To), f.at(gap.From), true)
				}
			}
		}
		rest = rest[n:]
	}
}

// panelAfter is the index of the first panel that starts at t or later.
func (f *profile) panelAfter(t float64) int {
	k, _ := slices.BinarySearchFunc(f.panels, t, func(p Panel, t float64) int { return cmp.Compare(p.From, t) })
	return k
}

// boundaryAt is g at the point of the boundary that is nearest to x.
func (in *Instance) boundaryAt(x1, x2 float64) float64 {
	x := geometry.Point{X1: x1, X2: x2}
	i, _ := in.Domain.NearestWall(x)
	f := in.boundary().profiles[i]
	return f.at(f.wall.Parameter(x))
}

// BaseState returns the mean of g along the boundary. It is exact for a constant.
func (in *Instance) BaseState() float64 { return in.boundary().mean }

// BoundaryDeviation returns the root mean square of g less its mean.
func (in *Instance) BoundaryDeviation() float64 {
	b := in.boundary()
	return math.Sqrt(b.integrate(func(g float64) float64 { return (g - b.mean) * (g - b.mean) }) / in.Domain.Perimeter())
}

// BoundaryConstant reports whether g is one number.
func (in *Instance) BoundaryConstant() bool { return in.boundary().constant }

// Breaks returns the points at which g has a kink or a jump along the boundary.
func (in *Instance) Breaks() []Break { return slices.Clip(in.boundary().breaks) }

// BoundaryBreaks returns the places of the Breaks.
func (in *Instance) BoundaryBreaks() (at []geometry.Point) {
	for _, b := range in.Breaks() {
		at = append(at, b.At)
	}
	return at
}

// BoundaryPanels cover the walls, in order.
func (in *Instance) BoundaryPanels() (panels []Panel) {
	for _, f := range in.boundary().profiles {
		panels = append(panels, f.panels...)
	}
	return panels
}

// BoundaryDoubt bounds the root mean square of what the panels miss of g. It is 0
// unless g has too many features to count.
func (in *Instance) BoundaryDoubt() float64 {
	sum := 0.0
	for _, f := range in.boundary().profiles {
		sum += f.unseen
	}
	return math.Sqrt(sum / in.Domain.Perimeter())
}

// BoundaryRule returns a quadrature rule on [0, 1] that resolves g along a part of one
// wall, and g at its nodes. The part runs in the wall's direction, through the three points.
func (in *Instance) BoundaryRule(from, middle, to geometry.Point) (nodes, weights, values []float64) {
	i, _ := in.Domain.NearestWall(middle)
	f := in.boundary().profiles[i]
	part := geometry.Span{From: f.wall.Parameter(from), To: f.wall.Parameter(to)}
	if part.To < part.From && f.wall.Radius > 0 {
		part.To++
	}
	ends := []float64{0}
	for _, turn := range [...]float64{0, 1} {
		for _, panel := range f.panels[f.panelAfter(part.From-turn):f.panelAfter(max(part.From, part.To)-turn)] {
			ends = append(ends, (panel.From+turn-part.From)/(part.To-part.From))
		}
	}
	ends = slices.Compact(append(ends, 1))
	for k, end := range ends[1:] {
		for q, node := range gauss.nodes {
			node = ends[k] + node*(end-ends[k])
			nodes, weights, values = append(nodes, node), append(weights, gauss.weights[q]*(end-ends[k])), append(values, f.at(part.At(node)))
		}
	}
	return nodes, weights, values
}
