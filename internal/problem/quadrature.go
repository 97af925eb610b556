package problem

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A Rule is a quadrature on a part of the domain or of its walls.
type Rule struct {
	Points  []geometry.Point
	Weights []float64
}

// Size is the area or length.
func (r Rule) Size() float64 { return floats.Sum(r.Weights) }

func (r *Rule) add(x geometry.Point, weight float64) {
	r.Points, r.Weights = append(r.Points, x), append(r.Weights, weight)
}

// ruleOn returns an accurate rule for where a condition in the coordinates holds: on the controlled walls if there are any, and else in the cells.
func (p *Problem) ruleOn(where *formula.Expr) (r Rule) {
	if !p.WallControl() {
		return newSlicer(p, where).rule()
	}
	const panels = 16
	for _, s := range p.spansOf(where) {
		arc := p.Domain.Arc(s)
		for part := range subranges([]float64{0, 1}, 1.0/panels) {
			for q, node := range gauss.nodes {
				r.add(arc.At(part.linear(node)), gauss.weights[q]*part.width()*arc.Length())
			}
		}
	}
	return r
}

// spansOf returns the parts of the controlled stretches on which a condition holds.
func (p *Problem) spansOf(where *formula.Expr) (spans []geometry.Span) {
	for _, s := range p.Stretches {
		if !p.Conditions[s.Condition].Controlled() {
			continue
		}
		f, ends := p.newTrace(s.Span, where), []float64{s.From, s.To}
		for _, gap := range f.gaps {
			if f.inside(gap) {
				ends = append(ends, gap.At(0.5))
			}
		}
		for part := range subranges(ends, 1) {
			if f.at(part.linear(0.5)) != 0 && part.width()*f.wall.Length() > p.Domain.Resolution() {
				spans = append(spans, geometry.Span{Wall: s.Wall, From: part.Low, To: part.High})
			}
		}
	}
	return spans
}

// boxAround shrinks the domain's box from each side, as far as interval arithmetic shows a condition to fail.
func (p *Problem) boxAround(where *formula.Expr) geometry.Box {
	program, box := where.Compile("x1", "x2"), plane(p.Domain).box()
	var mayHold func(box []formula.Interval, across, halvings int) bool
	mayHold = func(box []formula.Interval, across, halvings int) bool {
		if v := program.Enclose(box...); v.Magnitude() == 0 || !v.Holds(0) || halvings == 0 {
			return v.Magnitude() > 0
		}
		low, high := slices.Clone(box), slices.Clone(box)
		low[across], high[across] = Param{}.halve(box[across])
		return mayHold(low, across, halvings-1) || mayHold(high, across, halvings-1)
	}
	for side := range 2 * 2 * Dimensions { // twice, as each axis gains from the other
		axis, upper := side/2%Dimensions, side%2 == 1
		for slab := slices.Clone(box); slab[axis].Width() > p.Domain.Rounding(); {
			outer, inner := Param{}.halve(slab[axis])
			if upper {
				outer, inner = inner, outer
			}
			if slab[axis] = outer; !mayHold(slab, 1-axis, 4) {
				if slab[axis] = inner; upper {
					box[axis].High = inner.High
				} else {
					box[axis].Low = inner.Low
				}
			}
		}
	}
	return footprint(box)
}

// A slicer integrates over a part of the domain along level lines, which it cuts exactly at the part's border, at walls and at seams.
type slicer struct {
	domain *geometry.Domain
	where  *formula.Program
	box    geometry.Box
	curves []geometry.Wall
	levels []float64 // at which the border may run level
}

func newSlicer(p *Problem, where *formula.Expr) *slicer {
	s := &slicer{domain: p.Domain, where: where.Compile("x1", "x2"), box: p.boxAround(where), curves: slices.Clone(p.Domain.Walls())}
	for _, seam := range p.Seams {
		s.curves = append(s.curves, seam.Curve)
	}
	outlines := slices.Clone(s.curves)
	for _, i := range where.Interfaces() {
		if curve, ok := p.Domain.CurveOf(function(i.Level).at); ok {
			outlines = append(outlines, curve)
		}
	}
	s.levels = []float64{s.box.Min.X2, s.box.Max.X2}
	for _, w := range outlines {
		levels := []float64{w.From.X2, w.To.X2}
		if w.Radius > 0 {
			levels = []float64{w.Centre.X2 - w.Radius, w.Centre.X2 + w.Radius}
		}
		s.levels = append(s.levels, slices.DeleteFunc(levels, func(x2 float64) bool { return x2 <= s.box.Min.X2 || x2 >= s.box.Max.X2 })...)
	}
	return s
}

// chords returns the ranges of x₁ that lie in the part, at one level.
func (s *slicer) chords(x2 float64) (inside []Range) {
	const panels, mostBoxes = 4, 4096
	ends, boxes := []float64{s.box.Min.X1, s.box.Max.X1}, 0
	for _, w := range s.curves {
		if half := math.Sqrt(w.Radius*w.Radius - (x2-w.Centre.X2)*(x2-w.Centre.X2)); w.Radius > 0 && half > 0 {
			ends = append(ends, w.Centre.X1-half, w.Centre.X1+half)
		} else if t := (x2 - w.From.X2) / (w.To.X2 - w.From.X2); w.Radius == 0 && 0 <= t && t <= 1 {
			ends = append(ends, w.At(t).X1)
		}
	}
	ends = slices.DeleteFunc(ends, func(x1 float64) bool { return x1 < s.box.Min.X1 || x1 > s.box.Max.X1 })
	var isolate func(x1 formula.Interval)
	isolate = func(x1 formula.Interval) {
		if boxes++; s.where.Enclose(x1, formula.Exactly(x2)).Width() == 0 {
			return
		}
		if x1.Width() < 1e-10*s.box.Side()+s.domain.Rounding() || boxes > mostBoxes {
			ends = append(ends, middle(x1))
			return
		}
		low, high := Param{}.halve(x1)
		isolate(low)
		isolate(high)
	}
	isolate(formula.Interval{Low: s.box.Min.X1, High: s.box.Max.X1})
	for chord := range subranges(ends, s.box.Size().X1/panels) {
		if x1 := chord.linear(0.5); chord.width() > 1e-8*s.box.Side() && s.where.At(x1, x2) != 0 && s.domain.Contains(geometry.Point{X1: x1, X2: x2}) {
			inside = append(inside, chord)
		}
	}
	return inside
}

// A strip is Gauss's rule across a range of levels, with its area and its first moment.
type strip struct {
	Range
	Rule
	area, moment float64
}

func (s *slicer) strip(levels Range) strip {
	t := strip{Range: levels}
	for q, node := range gauss.nodes {
		x2 := levels.linear(node)
		for _, chord := range s.chords(x2) {
			area := gauss.weights[q] * levels.width() * chord.width()
			t.area, t.moment = t.area+area, t.moment+area*(chord.linear(0.5)-s.box.Min.X1)/s.box.Side()
			for k, node := range gauss.nodes {
				t.add(geometry.Point{X1: chord.linear(node), X2: x2}, area*gauss.weights[k])
			}
		}
	}
	return t
}

// rule halves each strip until its halves agree with it.
func (s *slicer) rule() (r Rule) {
	const first, mostStrips = 4, 512
	if min(s.box.Size().X1, s.box.Size().X2) < s.domain.Resolution() {
		return r
	}
	var open []strip
	tolerance := 0.0
	for levels := range subranges(s.levels, s.box.Size().X2/first) {
		if levels.width() > 1e-8*s.box.Side() { // the points of a sliver may count for a neighbour
			open = append(open, s.strip(levels))
			tolerance += 1e-7 * open[len(open)-1].area
		}
	}
	for count := 0; len(open) > 0; count, open = count+1, open[1:] {
		t := open[0]
		low, high := s.strip(Range{t.Low, t.linear(0.5)}), s.strip(Range{t.linear(0.5), t.High})
		if math.Hypot(low.area+high.area-t.area, low.moment+high.moment-t.moment) > tolerance && count < mostStrips {
			open = append(open, low, high)
		} else {
			r.Points, r.Weights = append(r.Points, t.Points...), append(r.Weights, t.Weights...)
		}
	}
	return r
}
