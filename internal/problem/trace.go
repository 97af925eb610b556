package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

const (
	// Interval arithmetic gives up on this many undecided spans in a row, or on one wall.
	maxUndecidedInARun, maxUndecided = 4096, 32768
	// widestGap is the share of the domain within which rounding may decide a switch, as it does at a tangent.
	widestGap = 1e-6
)

// A trace is a function g along a span of wall, as a function of the wall's parameter.
type trace struct {
	domain *geometry.Domain
	wall   geometry.Wall
	span   geometry.Span
	g      *formula.Program

	gaps       []geometry.Span // round the switches and singularities, in order
	testPoints []testPoint     // in order, and so close that g hides nothing between them
	unseen     float64         // ∫ of the square of what g might hide all the same
	panels     []Panel
}

// A testPoint is a value of g that its polynomials must meet.
type testPoint struct{ t, value float64 }

// newTrace bisects the wall until interval arithmetic proves each span tame: g is close to a polynomial on it.
func (p *Problem) newTrace(span geometry.Span, g *formula.Expr) *trace {
	const firstSpans = 8
	f := &trace{domain: p.Domain, wall: p.Domain.Walls()[span.Wall], span: span}
	along, _ := p.along(f.wall, g)
	f.g = along.Compile("x1", "x2")
	// The terms show their kinks on spans so short that a large constant would round them away.
	examiner, size := formula.NewRegularity(append([]*formula.Expr{along}, along.Terms()...)...).Examiner(), 0.0
	for k := range 8 * firstSpans {
		x := f.wall.At(span.At((float64(k) + 0.5) / (8 * firstSpans)))
		size = max(size, math.Abs(f.g.At(x.X1, x.X2)))
	}
	isTame := func(s geometry.Span) bool {
		box := boxOn(f.domain, f.wall, s.From, s.To)
		x := formula.Box(box[0], box[1])
		examiner.Examine(&x)
		g := examiner.Finding(0)
		return len(examiner.Cuts) == 0 && !g.Jumps() && !g.Undefined && finite(g.Width()) && g.Remainder <= 1e-6*g.Width()+1e-12*size
	}
	var open, abandoned, tame []geometry.Span
	for k := range firstSpans {
		// On a circle, each of these stays within a quadrant.
		if s := (geometry.Span{Wall: span.Wall, From: max(float64(k)/firstSpans, span.From), To: min(float64(k+1)/firstSpans, span.To)}); s.From < s.To {
			open = append(open, s)
		}
	}
	for len(open) > 0 {
		var wild []geometry.Span
		for _, s := range open {
			if isTame(s) {
				tame = append(tame, s)
			} else {
				wild = append(wild, s)
			}
		}
		open = nil
		for _, run := range runsOf(wild) {
			whole := geometry.Span{Wall: span.Wall, From: run[0].From, To: run[len(run)-1].To}
			switch {
			case f.length(run[0]) > f.domain.Rounding() && len(run) < maxUndecidedInARun && len(wild) < maxUndecided:
				for _, s := range run {
					first, second := s.Halves()
					open = append(open, first, second)
				}
			case f.length(whole) < min(widestGap*f.domain.Bounds().Side()+16*f.domain.Rounding(), f.length(span)/4):
				f.gaps = append(f.gaps, whole)
			default:
				abandoned = append(abandoned, run...)
			}
		}
	}
	slices.SortFunc(f.gaps, byStart)
	f.addTestPoints(slices.Concat(tame, abandoned))
	f.addUnseen(abandoned)
	return f
}

func byStart(a, b geometry.Span) int { return cmp.Compare(a.From, b.From) }

// runsOf groups the spans that follow on each other.
func runsOf(spans []geometry.Span) (all [][]geometry.Span) {
	first := 0
	for i, s := range spans {
		if i+1 == len(spans) || spans[i+1].From != s.To {
			all, first = append(all, spans[first:i+1]), i+1
		}
	}
	return all
}

// addTestPoints takes a few test points from each span.
func (f *trace) addTestPoints(spans []geometry.Span) {
	slices.SortFunc(spans, byStart)
	for _, s := range spans {
		for _, fraction := range [...]float64{0.07, 0.36, 0.67, 0.94} {
			f.testPoints = append(f.testPoints, testPoint{s.At(fraction), f.at(s.At(fraction))})
		}
	}
}

// addUnseen notes what g might hide on the spans that were given up. A short run
// is a tangent, where enclosures stay wide and the test points are thousands.
func (f *trace) addUnseen(abandoned []geometry.Span) {
	const short = 0.01
	share := 0.0
	for _, s := range abandoned {
		values := f.g.Enclose(boxOn(f.domain, f.wall, s.From, s.To)...)
		f.unseen += math.Pow(min(values.High-values.Low, maxValue), 2) * f.length(s)
		share += s.To - s.From
	}
	if share < short {
		f.unseen = 0
	}
}

func (f *trace) length(s geometry.Span) float64 { return (s.To - s.From) * f.wall.Length() }

// at is g. Within a gap it is the value beside it, so that a single point has none of its own.
func (f *trace) at(t float64) float64 {
	if t < 0 || t > 1 { // round a circle
		t -= math.Floor(t)
	}
	t = min(max(t, f.span.From), f.span.To)
	i, _ := slices.BinarySearchFunc(f.gaps, t, func(gap geometry.Span, t float64) int { return cmp.Compare(gap.To, t) })
	if i < len(f.gaps) && f.gaps[i].From <= t {
		if gap := f.gaps[i]; gap.To == f.span.To || gap.From > f.span.From && t < gap.At(0.5) {
			t = gap.From
		} else {
			t = gap.To
		}
	}
	x := f.wall.At(t)
	return f.g.At(x.X1, x.X2)
}
