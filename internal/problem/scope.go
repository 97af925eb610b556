package problem

import (
	"math"
	"math/big"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A scope is the set over which a formula's variables range: the closed domain
// or its boundary, times the ranges of the others. Its points are slices in the
// order of variables.
type scope struct {
	domain     *geometry.Domain
	onBoundary bool
	arcs       []geometry.Arc // if not nil, the part of the boundary
	variables  []Param        // x1 and x2 come first
}

// plane is the closed domain, with no other variables.
func plane(d *geometry.Domain) scope {
	b := d.Bounds()
	return scope{domain: d, variables: []Param{{"x1", Range{b.Min.X1, b.Max.X1}}, {"x2", Range{b.Min.X2, b.Max.X2}}}}
}

// scope is the closed domain, for every case of the family.
func (p *Problem) scope() scope { return plane(p.Domain).times(p.inputs()...) }

func (r scope) times(more ...Param) scope {
	r.variables = slices.Concat(r.variables, more)
	return r
}

func (r scope) boundary() scope {
	r.onBoundary = true
	return r
}

func (r scope) names() []string {
	names := make([]string, len(r.variables))
	for i, v := range r.variables {
		names[i] = v.Name
	}
	return names
}

func (r scope) compile(e *formula.Expr) *formula.Program { return e.Compile(r.names()...) }

func (r scope) box() []formula.Interval {
	box := make([]formula.Interval, len(r.variables))
	for i, v := range r.variables {
		box[i] = formula.Interval{Low: v.Low, High: v.High}
	}
	return box
}

func place(at []float64) geometry.Point { return geometry.Point{X1: at[0], X2: at[1]} }

// project returns the place of the scope that is nearest to p.
func (r scope) project(p geometry.Point) geometry.Point {
	if r.arcs != nil {
		i, _ := geometry.NearestArc(r.arcs, p)
		return r.arcs[i].Nearest(p)
	}
	if r.onBoundary {
		return r.domain.Nearest(p)
	}
	return r.domain.Project(p)
}

// representative returns the place of the scope nearest to the centre of b,
// and false if b certainly misses the scope.
func (r scope) representative(b geometry.Box) (geometry.Point, bool) {
	p := r.project(b.Centre())
	return p, p.Sub(b.Centre()).Norm() <= 0.5001*b.Size().Norm()
}

// landmarks returns a point on each wall, its corner if it has one, with the
// other variables at their lower and at their upper ends.
func (r scope) landmarks() [][]float64 {
	var points [][]float64
	for _, w := range r.domain.Walls() {
		x := w.From
		if r.arcs != nil {
			x = r.project(x)
		}
		low, high := []float64{x.X1, x.X2}, []float64{x.X1, x.X2}
		for _, v := range r.variables[2:] {
			low, high = append(low, v.Low), append(high, v.High)
		}
		points = append(points, low, high)
	}
	return points
}

// sample returns the range of f's finite values at evenly scattered points.
func (r scope) sample(f func(at ...float64) float64) Range {
	const points = 512
	steps, values := irrationals(len(r.variables)), noValues
	for _, at := range r.landmarks() {
		values = values.with(f(at...))
	}
	at := make([]float64, len(r.variables))
	for k := range points {
		for i, v := range r.variables {
			_, t := math.Modf(0.5 + float64(k)*steps[i])
			at[i] = v.linear(t)
		}
		p := r.project(place(at))
		at[0], at[1] = p.X1, p.X2
		values = values.with(f(at...))
	}
	return values
}

// irrationals returns the roots of the first n primes, whose multiples fill the unit cube evenly, modulo 1.
func irrationals(n int) (roots []float64) {
	for k := int64(2); len(roots) < n; k++ {
		if big.NewInt(k).ProbablyPrime(0) {
			roots = append(roots, math.Sqrt(float64(k)))
		}
	}
	return roots
}

// values returns about the range of a field over the scope.
func (r scope) values(f Field) Range {
	if f.Samples != nil {
		return r.sample(func(at ...float64) float64 { return f.Samples.At(at[0], at[1]) })
	}
	return r.sample(r.compile(f.Formula).At)
}

// onStretches is the stretches that pass a test, for every case of the family.
func (p *Problem) onStretches(test func(Stretch) bool) scope {
	r := p.scope().boundary()
	for _, s := range p.Stretches {
		if test(s) {
			r.arcs = append(r.arcs, p.Arc(s))
		}
	}
	if len(r.arcs) == len(p.Stretches) {
		r.arcs = nil
	}
	return r
}

// scopeOf is the stretches of one condition.
func (p *Problem) scopeOf(condition int) scope {
	return p.onStretches(func(s Stretch) bool { return s.Condition == condition })
}

// Enclose holds the values of a formula on the domain's bounding box, in every case and at all times.
func (p *Problem) Enclose(e *formula.Expr) formula.Interval {
	r := p.Snapshots().scope()
	return r.compile(e).Enclose(r.box()...)
}

// Range is about that of a formula's values, over the domain, the family and the duration.
func (p *Problem) Range(e *formula.Expr) Range {
	p = p.Snapshots()
	values := p.scope().values(Field{Formula: e})
	if p.Evolves() && !spatial(e) { // which shows narrow pulses
		for _, t := range p.Whole().evolution(p.Whole().Middle()).Knots() {
			values = values.with(p.Value(e, p.Whole().Middle().At(t)))
		}
	}
	return values
}
