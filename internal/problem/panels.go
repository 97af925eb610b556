package problem

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/internal/problem/geometry"
)

// A Panel is a span of wall on which g is a polynomial of degree 15, to ten digits.
type Panel struct {
	geometry.Span
	Bend float64 // how far g departs from a straight line on it
}

const panelNodes = 16

// gauss is Gauss's rule on [0, 1], in order, with the weights of barycentric interpolation at its nodes.
var gauss = func() (rule struct{ nodes, weights, barycentric [panelNodes]float64 }) {
	quad.Legendre{}.FixedLocations(rule.nodes[:], rule.weights[:], 0, 1)
	slices.Sort(rule.nodes[:]) // the weights are symmetric
	for i, t := range rule.nodes {
		rule.barycentric[i] = float64(1-2*(i%2)) * math.Sqrt(t*(1-t)*rule.weights[i])
	}
	return rule
}()

// divide cuts the span into panels: at its gaps, and then by halves until the test points agree.
func (f *trace) divide(tolerance float64) {
	var cut func(s geometry.Span)
	cut = func(s geometry.Span) {
		testPoints := f.testPointsOn(s)
		if bend, ok := f.interpolates(s, testPoints, tolerance); ok || len(testPoints) < 2 {
			f.panels = append(f.panels, Panel{s, bend})
			return
		}
		first, second := s.Halves()
		cut(first)
		cut(second)
	}
	index, from := f.span.Wall, f.span.From
	for _, gap := range f.gaps {
		if f.inside(gap) {
			cut(geometry.Span{Wall: index, From: from, To: gap.At(0.5)})
			from = gap.At(0.5)
		}
	}
	cut(geometry.Span{Wall: index, From: from, To: f.span.To})
}

func (f *trace) inside(gap geometry.Span) bool { return gap.From > f.span.From && gap.To < f.span.To }

func (f *trace) testPointsOn(s geometry.Span) []testPoint {
	place := func(t float64) int {
		i, _ := slices.BinarySearchFunc(f.testPoints, t, func(w testPoint, t float64) int { return cmp.Compare(w.t, t) })
		return i
	}
	return f.testPoints[place(s.From):place(s.To)]
}

// interpolates reports whether the polynomial through g at the span's nodes meets the test points.
func (f *trace) interpolates(s geometry.Span, testPoints []testPoint, tolerance float64) (bend float64, ok bool) {
	var values [panelNodes]float64
	for i, node := range gauss.nodes {
		values[i] = f.at(s.At(node))
	}
	const last = panelNodes - 1
	slope := (values[last] - values[0]) / (gauss.nodes[last] - gauss.nodes[0])
	for i, node := range gauss.nodes {
		bend = max(bend, math.Abs(values[i]-values[0]-slope*(node-gauss.nodes[0])))
	}
	spread := slices.Max(values[:]) - slices.Min(values[:])
	tolerance += 16 * spread * f.domain.Rounding() / f.length(s) // the slope times the rounding of x
	return bend, !slices.ContainsFunc(testPoints, func(w testPoint) bool {
		var above, below float64
		for i, node := range gauss.nodes {
			weight := gauss.barycentric[i] / ((w.t-s.From)/(s.To-s.From) - node)
			above, below = above+weight*(values[i]-w.value), below+weight
		}
		return math.Abs(above/below) > tolerance
	})
}

// breaksAt tells a true break of g from a switch that changes nothing, such as the
// cut of atan2 inside a sine. It is where two panels meet, at t.
func (f *trace) breaksAt(t float64, before, after Panel, tolerance float64) bool {
	const graded = 1e-4 // panels close in like this on a root, and any polynomial fits them
	reach := min(before.To-before.From, after.To-after.From) / 2
	across := geometry.Span{From: t - reach, To: t + reach}
	var testPoints []testPoint
	for _, fraction := range [...]float64{0.1, 0.3, 0.49, 0.51, 0.7, 0.9} {
		testPoints = append(testPoints, testPoint{across.At(fraction), f.at(across.At(fraction))})
	}
	bend, smooth := f.interpolates(across, testPoints, tolerance)
	return !smooth || reach < graded && bend > 0
}
