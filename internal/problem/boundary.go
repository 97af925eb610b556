package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// boundary is the data along all the walls.
type boundary struct {
	values   []*trace  // g on each stretch; nil where that has a flux
	panels   [][]Panel // of each stretch, which resolve all its data
	breaks   []Break
	switches []geometry.Corner // where a flux or a target is not smooth
	mean     float64
	length   float64 // of the fixed stretches
	unseen   float64 // ∫ of the square of what the panels may miss of g
}

// A Break is a point of the boundary at which g is not smooth.
type Break struct {
	geometry.Corner         // a straight one, within a wall
	Ahead, Behind   float64 // the limits of g along Direction, and along the other side
	Jump            bool
}

// traceBoundary studies the walls' data, for a problem whose parameters are bound.
func (p *Problem) traceBoundary() *boundary {
	b := &boundary{values: make([]*trace, len(p.Stretches)), panels: make([][]Panel, len(p.Stretches))}
	for i, s := range p.Stretches {
		if c := p.Conditions[s.Condition]; c.Fixed() {
			b.values[i], b.length = p.newTrace(s.Span, c.Value.Formula), b.length+p.Arc(s).Length()
		}
	}
	if fixed := b.fixed(); len(fixed) > 0 {
		tolerance := toleranceOf(fixed...)
		offset := fixed[0].at(fixed[0].span.At(0.5)) // which makes the mean of a constant exact
		for _, f := range fixed {
			f.divide(tolerance)
			b.unseen += f.unseen
		}
		b.mean = offset + b.integrate(func(g float64) float64 { return g - offset })/b.length
		b.findBreaks(&p.Layout, tolerance)
	}
	for i, s := range p.Stretches {
		b.panels[i] = []Panel{{Span: s.Span}}
		if b.values[i] != nil {
			b.panels[i] = b.values[i].panels
		}
		for _, e := range p.wallData(p.Conditions[s.Condition]) {
			f := p.newTrace(s.Span, e)
			f.divide(toleranceOf(f))
			b.panels[i] = overlay(b.panels[i], f.panels)
			for _, at := range f.breaks(toleranceOf(f)) {
				b.switches = append(b.switches, at.Corner)
			}
		}
		for _, t := range p.zoneEnds(s) {
			b.panels[i] = overlay(b.panels[i], []Panel{{Span: geometry.Span{Wall: s.Wall, From: t}}})
			b.switches = append(b.switches, p.Domain.Walls()[s.Wall].CornerAt(t))
		}
	}
	return b
}

// wallData returns a condition's flux and target as far as they vary along the wall, for both ends of the states within reach.
func (p *Problem) wallData(c Condition) (all []*formula.Expr) {
	for _, e := range c.data() {
		switch {
		case !spatial(e):
		case e.Uses(State):
			states := p.givenStates()
			all = append(all, e.Bind(map[string]float64{State: states.Low}), e.Derivative(State).Bind(map[string]float64{State: states.High}))
		default:
			all = append(all, e)
		}
	}
	return all
}

func toleranceOf(traces ...*trace) float64 {
	values := noValues
	for _, f := range traces {
		for _, w := range f.testPoints {
			values = values.with(w.value)
		}
	}
	return 1e-10*values.width() + 1e-14*values.magnitude()
}

// overlay cuts panels at the starts of others, which cover the same span.
func overlay(panels, others []Panel) []Panel {
	all := slices.SortedStableFunc(slices.Values(slices.Concat(panels, others)), func(a, b Panel) int { return cmp.Compare(a.From, b.From) })
	all = slices.CompactFunc(all, func(a, b Panel) bool { return a.From == b.From })
	all[len(all)-1].To = panels[len(panels)-1].To
	for i, next := range all[1:] {
		all[i].To = next.From
	}
	return all
}

func (b *boundary) fixed() []*trace {
	return slices.DeleteFunc(slices.Clone(b.values), func(f *trace) bool { return f == nil })
}

// integrate returns ∫ h(g) ds over the fixed stretches.
func (b *boundary) integrate(h func(g float64) float64) (sum float64) {
	for _, f := range b.fixed() {
		for _, panel := range f.panels {
			for q, node := range gauss.nodes {
				sum += gauss.weights[q] * f.length(panel.Span) * h(f.at(panel.At(node)))
			}
		}
	}
	return sum
}

// newBreak compares the limits of g. Beside a root, rounding alone changes it in its eighth digit.
func newBreak(c geometry.Corner, ahead, behind, tolerance float64) Break {
	return Break{c, ahead, behind, math.Abs(ahead-behind) > 1e3*tolerance}
}

// breaks returns those within the span.
func (f *trace) breaks(tolerance float64) (all []Break) {
	for _, gap := range f.gaps {
		t := gap.At(0.5)
		if k := panelAfter(f.panels, t); f.inside(gap) && f.breaksAt(t, f.panels[k-1], f.panels[k], tolerance) {
			all = append(all, newBreak(f.wall.CornerAt(t), f.at(gap.To), f.at(gap.From), tolerance))
		}
	}
	return all
}

func (b *boundary) findBreaks(l *Layout, tolerance float64) {
	for i, f := range b.values {
		if f == nil {
			continue
		}
		start := l.Arc(l.Stretches[i]).At(0)
		before := slices.MinFunc(l.Stretches, func(a, b Stretch) int {
			return cmp.Compare(l.Arc(a).At(1).Sub(start).Norm(), l.Arc(b).At(1).Sub(start).Norm())
		})
		if behind := b.values[slices.Index(l.Stretches, before)]; behind != nil {
			corner, kink := f.wall.CornerAt(f.span.From), before.Condition != l.Stretches[i].Condition
			if k := slices.IndexFunc(l.domain.Corners(), func(c geometry.Corner) bool { return c.At == start }); k >= 0 {
				corner, kink = l.domain.Corners()[k], false
			} else if len(f.gaps) > 0 && f.gaps[0].From == f.span.From {
				kink = kink || behind != f || f.breaksAt(0, f.panels[len(f.panels)-1], f.panels[0], tolerance)
			}
			if at := newBreak(corner, f.at(f.span.From), behind.at(behind.span.To), tolerance); at.Jump || kink {
				b.breaks = append(b.breaks, at)
			}
		}
		b.breaks = append(b.breaks, f.breaks(tolerance)...)
	}
}

// panelAfter is the index of the first panel that starts at t or later.
func panelAfter(panels []Panel, t float64) int {
	k, _ := slices.BinarySearchFunc(panels, t, func(p Panel, t float64) int { return cmp.Compare(p.From, t) })
	return k
}

// boundaryAt is g at the point of the fixed walls that is nearest to x.
func (in *Instance) boundaryAt(x1, x2 float64) float64 {
	x := geometry.Point{X1: x1, X2: x2}
	f := in.boundary().values[in.nearestFixed(x)]
	t := f.wall.Parameter(x)
	if f.wall.Radius > 0 { // where the parameter starts again
		t = min(max(t-math.Round(t-f.span.At(0.5)), 0), 1)
	}
	return f.at(t)
}

// BoundaryDeviation returns the root mean square of g less its mean.
func (in *Instance) BoundaryDeviation() float64 {
	b := in.boundary()
	return math.Sqrt(b.integrate(func(g float64) float64 { return (g - b.mean) * (g - b.mean) }) / cmp.Or(b.length, 1))
}

// BoundaryConstant reports whether g is one number, or no wall is fixed.
func (in *Instance) BoundaryConstant() bool { return in.ConstantValue() != nil || !in.HasFixed() }

// WallSwitches returns the points within stretches at which a flux or a wall's target has a kink or a jump.
func (in *Instance) WallSwitches() []geometry.Corner { return slices.Clip(in.boundary().switches) }

// Breaks returns the points at which g has a kink or a jump along the boundary.
func (in *Instance) Breaks() []Break { return slices.Clip(in.boundary().breaks) }

// BoundaryBreaks returns the places of the Breaks.
func (in *Instance) BoundaryBreaks() (at []geometry.Point) {
	for _, b := range in.Breaks() {
		at = append(at, b.At)
	}
	return at
}

// BoundaryPanels cover the fixed stretches, in order.
func (in *Instance) BoundaryPanels() (panels []Panel) {
	for _, f := range in.boundary().fixed() {
		panels = append(panels, f.panels...)
	}
	return panels
}

// WallPanels cover the stretches that have a flux, in order.
func (in *Instance) WallPanels() (panels []Panel) {
	for i, own := range in.boundary().panels {
		if in.boundary().values[i] == nil {
			panels = append(panels, own...)
		}
	}
	return panels
}

// BoundaryDoubt bounds the root mean square of what the panels miss of g. It is 0
// unless g has too many features to count.
func (in *Instance) BoundaryDoubt() float64 {
	return math.Sqrt(in.boundary().unseen / in.Domain.Perimeter())
}

// BoundaryRule returns a quadrature rule on [0, 1] that resolves the data along a part of one stretch and,
// if that is fixed, g at its nodes. The part runs in the wall's direction, through the three points.
func (in *Instance) BoundaryRule(from, middle, to geometry.Point) (nodes, weights, values []float64) {
	i := in.StretchAt(middle)
	wall, panels, f := in.Domain.Walls()[in.Stretches[i].Wall], in.boundary().panels[i], in.boundary().values[i]
	part, centre := geometry.Span{From: wall.Parameter(from), To: wall.Parameter(to)}, wall.Parameter(middle)
	if wall.Radius > 0 { // the parameter starts again after a turn
		part.From, part.To = part.From-math.Round(part.From-centre), part.To-math.Round(part.To-centre)
	}
	ends := []float64{0}
	for _, turn := range [...]float64{-1, 0, 1} {
		for _, panel := range panels[panelAfter(panels, part.From-turn):panelAfter(panels, max(part.From, part.To)-turn)] {
			ends = append(ends, (panel.From+turn-part.From)/(part.To-part.From))
		}
	}
	ends = slices.Compact(append(ends, 1))
	for k, end := range ends[1:] {
		for q, node := range gauss.nodes {
			node = ends[k] + node*(end-ends[k])
			if nodes, weights = append(nodes, node), append(weights, gauss.weights[q]*(end-ends[k])); f != nil {
				values = append(values, f.at(part.At(node)))
			}
		}
	}
	return nodes, weights, values
}

// nearestFixed returns the index of the fixed stretch that is nearest to x. There must be one.
func (l *Layout) nearestFixed(x geometry.Point) int {
	nearest, least := l.StretchAt(x), math.Inf(1)
	if l.Conditions[l.Stretches[nearest].Condition].Fixed() {
		return nearest
	}
	for i, s := range l.Stretches {
		if distance := l.Arc(s).Distance(x); l.Conditions[s.Condition].Fixed() && distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// BoundaryAt returns g at a point of a fixed wall, as a formula in γ and the parameters.
func (p *Problem) BoundaryAt(x geometry.Point) *formula.Expr {
	s := p.Stretches[p.nearestFixed(x)]
	along, _ := p.along(p.Domain.Walls()[s.Wall], p.Conditions[s.Condition].Value.Formula)
	return along.Bind(map[string]float64{"x1": x.X1, "x2": x.X2})
}

// ConstantValue returns the formula of g if that is the same at all points of the fixed walls, and else nil.
func (l *Layout) ConstantValue() (g *formula.Expr) {
	for _, c := range l.Conditions {
		if e := c.Value.Formula; c.Fixed() && (spatial(e) || g != nil && g.String() != e.String()) {
			return nil
		} else if c.Fixed() {
			g = e
		}
	}
	return g
}
