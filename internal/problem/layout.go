package problem

import (
	"cmp"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A Layout divides the boundary by its conditions, and the domain by its materials and zones, and places the sensors. Its curves stay in place over a family.
type Layout struct {
	Stretches  []Stretch // they cover the walls, in order
	Conditions []Condition
	Materials  []Material
	Seams      []Seam
	Zones      []Zone
	Sensors    []Sensor
	// MaterialIndex is the number of the material at a point of the closed domain.
	MaterialIndex *formula.Expr

	domain     *geometry.Domain
	materialAt Func
	eigenvalue func() float64
}

// A Stretch is a part of one wall that has one name, one condition and one material beside it.
type Stretch struct {
	geometry.Span
	Name                string
	Condition, Material int
}

// A Condition is what holds on some stretches: a Value of the state or a Flux, which is κ ∂y/∂n, and perhaps a Target.
// A flux is a formula in the State and the Control too.
type Condition struct {
	Name                string // of its walls, as typed
	Value, Flux, Target Field
	Zoning              Field // if zones divide the controlled walls: the number of the zone, from 1, or 0 where the factor of u is
	gain                Field // that factor without the zones
	idle                bool  // the factor is 0 in this case or at this time, so that u has dropped out of the flux
}

// Fixed reports whether the state's value is given.
func (c Condition) Fixed() bool { return c.Value.Formula != nil }

// Free reports whether a flux is given.
func (c Condition) Free() bool { return !c.Fixed() }

// Controlled reports whether the control acts through the flux.
func (c Condition) Controlled() bool { return c.idle || c.Free() && c.Flux.Formula.Uses(Control) }

// Tracked reports whether the wall has a target.
func (c Condition) Tracked() bool { return c.Target.Formula != nil }

// data returns the target, the flux without a control, and its factor of u, as far as they are given.
func (c Condition) data() (all []*formula.Expr) {
	if c.Tracked() {
		all = append(all, c.Target.Formula)
	}
	if flux := c.Flux.Formula; flux != nil {
		all = append(all, flux.Bind(map[string]float64{Control: 0}), cmp.Or(c.gain.Formula, flux.Derivative(Control)))
	}
	return all
}

// A Material is a part of the domain in which κ does not jump.
type Material struct {
	Diffusion *formula.Expr // κ there, without the comparisons that select it
	Inside    geometry.Point
}

// A Seam is where two materials meet. Seams touch each other and the walls only at their ends.
type Seam struct {
	geometry.Arc
	Left, Right int // materials
}

// HasFixed reports whether some wall has a value.
func (l *Layout) HasFixed() bool { return slices.ContainsFunc(l.Conditions, Condition.Fixed) }

// HasFlux reports whether some wall has a flux.
func (l *Layout) HasFlux() bool { return slices.ContainsFunc(l.Conditions, Condition.Free) }

// HasCurveTerms reports whether the default solver's loss has terms on walls or seams.
func (l *Layout) HasCurveTerms() bool { return l.HasFlux() || l.Seams != nil || l.Sensors != nil }

// WallControl reports whether the control acts on walls, and so nowhere else.
func (l *Layout) WallControl() bool { return slices.ContainsFunc(l.Conditions, Condition.Controlled) }

// Arc returns the stretch as a curve, with the domain to its left.
func (l *Layout) Arc(s Stretch) geometry.Arc { return l.domain.Arc(s.Span) }

// Arcs returns the stretches whose condition passes a test.
func (l *Layout) Arcs(test func(Condition) bool) (arcs []geometry.Arc) {
	for _, s := range l.Stretches {
		if test(l.Conditions[s.Condition]) {
			arcs = append(arcs, l.Arc(s))
		}
	}
	return arcs
}

// ArcsOf returns the stretches of one condition.
func (l *Layout) ArcsOf(condition int) []geometry.Arc {
	return l.Arcs(func(c Condition) bool { return c == l.Conditions[condition] })
}

// SeamArcs returns the seams as curves.
func (l *Layout) SeamArcs() (arcs []geometry.Arc) {
	for _, s := range l.Seams {
		arcs = append(arcs, s.Arc)
	}
	return arcs
}

// StretchAt returns the index of the stretch that is nearest to x.
func (l *Layout) StretchAt(x geometry.Point) int {
	wall, _ := l.domain.NearestWall(x)
	t := l.domain.Walls()[wall].Parameter(x)
	return slices.IndexFunc(l.Stretches, func(s Stretch) bool { return s.Wall == wall && (t <= s.To || s.To == 1) })
}

// MaterialAt returns the index of the material at a point of the closed domain.
func (l *Layout) MaterialAt(x geometry.Point) int {
	return int(l.materialAt(x.X1, x.X2))
}

// cut splits the stretches of a wall at a value of its parameter, unless one of them ends near by.
func (l *Layout) cut(wall int, t float64) {
	near := 4 * l.domain.Resolution() / l.domain.Walls()[wall].Length()
	if i := slices.IndexFunc(l.Stretches, func(s Stretch) bool { return s.Wall == wall && s.From+near < t && t < s.To-near }); i >= 0 {
		l.Stretches = slices.Insert(l.Stretches, i, l.Stretches[i])
		l.Stretches[i].To, l.Stretches[i+1].From = t, t
	}
}

// bind writes a case's values into the formulas.
func (l Layout) bind(values map[string]float64) Layout {
	unbound := l.Conditions
	l.Conditions, l.Materials = slices.Clone(l.Conditions), slices.Clone(l.Materials)
	for _, f := range l.wallFields() {
		f.Formula = f.Formula.Bind(values)
	}
	for i, c := range unbound {
		l.Conditions[i].idle = c.Controlled() && !l.Conditions[i].Flux.Formula.Uses(Control)
	}
	l.Zones = slices.Clone(l.Zones)
	for i := range l.Zones {
		for _, bound := range []**formula.Expr{&l.Zones[i].Lower, &l.Zones[i].Upper} {
			if *bound != nil {
				*bound = (*bound).Bind(values)
			}
		}
	}
	for i, m := range l.Materials {
		l.Materials[i].Diffusion = m.Diffusion.Bind(values)
	}
	return l
}

// WallValues are the formulas of g.
func (l *Layout) WallValues() (all []*formula.Expr) {
	for _, c := range l.Conditions {
		if c.Fixed() {
			all = append(all, c.Value.Formula)
		}
	}
	return all
}

// wallFields lists the conditions' formulas.
func (l *Layout) wallFields() (all []*Field) {
	for i := range l.Conditions {
		c := &l.Conditions[i]
		all = append(all, &c.Value, &c.Flux, &c.Target, &c.Zoning, &c.gain)
	}
	return slices.DeleteFunc(all, func(f *Field) bool { return f.Formula == nil })
}
