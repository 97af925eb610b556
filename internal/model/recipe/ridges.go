package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

const (
	mostRidges, mostPanels = 8, 300
	narrow                 = 1.0 / 32 // of the layers' width
)

// A ridge is a part F(u) of the data that changes within a narrow band about some contours of u: a
// thin strip or ring, a steep step, a fast wave.
type ridge struct {
	of       *formula.Expr // u
	width    float64       // of the layers, in the unit of u
	response response
	// excess[i] is how many times more closely than elsewhere points must lie in the response's i-th span.
	excess []float64
	crest  contour // the contour at which F changes most
}

// A candidate is a profile of a datum that has a narrow panel.
type candidate struct {
	formula.Profile
	datum  *formula.Expr
	panels []formula.Panel
}

func candidates(p *problem.Problem) (all []candidate) {
	for _, datum := range p.InnerFormulas() {
		for _, profile := range datum.Profiles() {
			if u := profile.Of; u.Uses("y") || !u.Uses("x1") && !u.Uses("x2") {
				continue
			}
			span := p.Enclose(profile.Of)
			if !(0 < span.Width() && span.Width() < math.Inf(1)) {
				continue
			}
			panels := profile.Shape.Panels(span.Low, span.High, 1e-4, mostPanels)
			if len(panels) > 2 && slices.ContainsFunc(panels, func(p formula.Panel) bool { return p.To-p.From < narrow*span.Width() }) {
				all = append(all, candidate{profile, datum, panels})
			}
		}
	}
	return all
}

func (rec *Recipe) findRidges() (all []ridge) {
	for _, c := range candidates(rec.problem) {
		if len(all) == mostRidges {
			break
		}
		if r, ok := rec.ridgeOf(c); ok {
			all = append(all, r)
		}
	}
	return all
}

func (rec *Recipe) ridgeOf(c candidate) (r ridge, ok bool) {
	u, panels := c.Of, c.panels
	span := panels[len(panels)-1].To - panels[0].From
	program := c.Shape.Compile("x1")
	f := func(u float64) float64 {
		if v := program.At(u); !math.IsNaN(v) && !math.IsInf(v, 0) {
			return v
		}
		return 0 // u's enclosure is wider than its range
	}
	// The steepest inner panel stands for all.
	middle := func(i int) float64 { return (panels[i].From + panels[i].To) / 2 }
	steepest, steepness := 0, 0.0
	for i := 1; i < len(panels)-1; i++ {
		change := math.Abs(f(middle(i))-f(middle(i-1))) + math.Abs(f(middle(i))-f(middle(i+1)))
		if s := change / math.Sqrt(panels[i].To-panels[i].From); s > steepness {
			steepest, steepness = i, s
		}
	}
	r.of = u
	thickness := panels[steepest].To - panels[steepest].From
	if r.crest, ok = rec.measure(formula.Interface{Level: u.Minus(middle(steepest)), Jump: true}); !ok || steepness == 0 ||
		thickness > narrow*rec.middleWidth*r.crest.slope || thickness > narrow*r.crest.depth*r.crest.slope && !rec.straight(u) ||
		!rec.runsAlong(c.datum, r.crest, thickness) || !math.IsInf(rec.clearance(u), 1) {
		return r, false
	}
	r.width = max(rec.middleWidth*r.crest.slope, span/32)
	mean := 0.0
	for i, p := range panels {
		mean += f(middle(i)) * (p.To - p.From) / span
	}
	r.response = respond(func(u float64) float64 { return f(u) - mean }, panels, r.width)
	r.weigh(func(u float64) float64 { return math.Abs(f(u) - mean) }, panels)
	return r, true
}

// straight reports whether u is linear in x. Otherwise a contour that is no wider than the band is a spot.
func (rec *Recipe) straight(u *formula.Expr) bool {
	return !slices.ContainsFunc([]*formula.Expr{u.Derivative("x1"), u.Derivative("x2")}, func(d *formula.Expr) bool { return d.Uses("x1") || d.Uses("x2") })
}

// runsAlong reports whether the datum is steep along a good part of the crest, and not just where that crosses another.
func (rec *Recipe) runsAlong(datum *formula.Expr, crest contour, thickness float64) bool {
	in := rec.cases[0]
	f, psi := datum.Bind(rec.problem.Values(in.Case)).Func(), rec.levelSet(crest.Level, in.Case)
	var changes []float64
	for _, x := range in.at[:128] {
		on, ok := psi.reach(x, 0)
		if !ok || !rec.domain.Contains(on) {
			continue
		}
		change := 0.0
		for _, level := range [...]float64{-2 * thickness, -thickness / 2, thickness / 2, 2 * thickness} {
			if off, ok := psi.reach(on, level); ok && rec.domain.Contains(off) {
				y := in.BaseState() + 1
				change = max(change, math.Abs(f(on.X1, on.X2, y)-f(off.X1, off.X2, y)))
			}
		}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b float64) int { return cmp.Compare(b, a) })
	return len(changes) > 0 && changes[len(changes)/8] > changes[0]/10
}

// reach moves x to the contour ψ = level, by Newton's method.
func (c levelSet) reach(x geometry.Point, level float64) (geometry.Point, bool) {
	start := math.Abs(c.level(x) - level)
	for range 8 {
		n := c.normal(x)
		x = x.Sub(n.Scale((c.level(x) - level) / n.Dot(n)))
	}
	return x, math.Abs(c.level(x)-level) <= 1e-6*start+1e-13*c.normal(x).Norm()*x.Norm()
}

// weigh sets the excess by the size of F in each narrow span, beside its mean over a layer's width.
func (r *ridge) weigh(size func(float64) float64, panels []formula.Panel) {
	_, mean := respond(size, panels, r.width).extent()
	for _, p := range r.response {
		excess := 0.0
		if p.to-p.from < r.width/8 {
			excess = max(0, size((p.from+p.to)/2)/mean/4-1)
		}
		r.excess = append(r.excess, excess)
	}
}

// ridgeInputs are each ridge's response, and what serves a jump at its crest.
func (rec onGraph) ridgeInputs() (inputs []*graph.Expr) {
	for _, r := range rec.ridges {
		t := rec.side(r.crest, rec.width)
		inputs = append(inputs, rec.responseOf(r).Times(2).Plus(-1), t, t.Mul(t.Abs()))
	}
	return inputs
}

// responseOf runs from 0 to 1.
func (rec onGraph) responseOf(r ridge) *graph.Expr {
	low, high := r.response.extent()
	return r.response.of(rec.Formula(r.of)).Plus(-low).Times(1 / (high - low))
}

// isolated reports whether the ridge is one strip, which lies along its crest.
func (r ridge) isolated() bool {
	crowded := func(excess float64) bool { return excess > 0 }
	first, last := slices.IndexFunc(r.excess, crowded), len(r.excess)-1
	for first >= 0 && !crowded(r.excess[last]) {
		last--
	}
	return first >= 0 && r.response[last].to-r.response[first].from < r.width/8
}
