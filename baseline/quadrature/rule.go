// Package quadrature integrates over the reference triangle (0,0), (1,0), (0,1):
// by Gauss rules on its patches, cut along the curves where the integrand is not
// smooth and subdivided where it is rough.
package quadrature

import (
	"sync"

	"pinnoc/internal/problem/geometry"
)

type point = geometry.Point

// Rule has positive weights that sum to ½, and no point on the triangle's sides.
type Rule struct {
	Points  []point
	Weights []float64
	Widths  []float64 // of the smooth part that each point lies in; nil for the whole triangle
	OnSide  bool      // whether it is instead a rule along one side
}

func (r *Rule) add(p point, weight, width float64) {
	r.Points, r.Weights, r.Widths = append(r.Points, p), append(r.Weights, weight), append(r.Widths, max(width, Grazing))
}

func (r *Rule) truncate(n int) {
	r.Points, r.Weights, r.Widths = r.Points[:n], r.Weights[:n], r.Widths[:n]
}

// A Patch is a part of the triangle on which the integrand is smooth but for the levels' zero sets.
type Patch struct {
	Polygon
	Width  float64
	Levels []Level
}

// piece is a part of the reference triangle. It is swept by lines parallel to its
// first side: s runs from that side to the third corner, and t along a line.
type piece [3]point

var whole = piece{{}, {X1: 1}, {X2: 1}}

func (p piece) at(s, t float64) point {
	return p[0].Add(p[1].Sub(p[0]).Scale(t * (1 - s))).Add(p[2].Sub(p[0]).Scale(s))
}

func (p piece) area() float64 { return p[1].Sub(p[0]).Cross(p[2].Sub(p[0])) / 2 }

func (p piece) turned(k int) piece { return piece{p[k], p[(k+1)%3], p[(k+2)%3]} }

func (p piece) quarters() [4]piece {
	a, b, c := p.at(0.5, 1), p.at(0.5, 0), p.at(0, 0.5)
	return [4]piece{{p[0], c, b}, {c, p[1], a}, {b, a, p[2]}, {a, b, c}}
}

// A scheme is the Gauss rules of one degree.
type scheme struct {
	triangle              Rule
	nodes, weights        []float64 // on (0, 1), for pieces that are cut
	radial, radialWeights []float64 // likewise, for the way to a pole
}

func newScheme(n int) *scheme {
	s := &scheme{triangle: conical(n)}
	s.nodes, s.weights = legendre(n + 1)
	s.radial, s.radialWeights = legendre(2 * n)
	return s
}

// The rule on a small patch need not grow with the elements' order, as their basis hardly varies there.
const smallPatch, smallPoints = 0.25, 5

var small = newScheme(smallPoints)

// Builder makes rules. It reuses its memory, so each goroutine needs its own.
type Builder struct {
	Quarterings int     // towards a pole; each divides the error by about 4
	Aspect      float64 // the triangle's length over its width, if it has poles

	*scheme // in use
	own     *scheme
	width   float64 // of the patch in hand
	apex    *point  // the pole of the piece in hand
	rule    Rule
	plain   bool // whether rule is still the Gauss rule of the whole triangle
}

// schemes holds the own ones of all builders so far, by n.
var schemes sync.Map

// NewBuilder returns a builder whose rules have degree 2n − 1.
func NewBuilder(n int) *Builder {
	own, ok := schemes.Load(n)
	if !ok {
		own, _ = schemes.LoadOrStore(n, newScheme(n))
	}
	return &Builder{own: own.(*scheme)}
}

// Gauss returns the rule for smooth integrands.
func (b *Builder) Gauss() *Rule { return &b.own.triangle }

// Quartered returns that rule on each quarter of the triangle. It is valid until the next call.
func (b *Builder) Quartered() *Rule {
	b.rule.truncate(0)
	b.scheme, b.apex, b.width = b.own, nil, 1
	for _, p := range whole.quarters() {
		b.fill(p)
	}
	return &b.rule
}

// Line returns the Gauss rule on [0, 1] of a little higher degree.
func (b *Builder) Line() (nodes, weights []float64) { return b.own.nodes, b.own.weights }

// Rule returns a rule for patches that tile the triangle, and an integrand that is as rough as r, which
// may be nil, and has logarithms at the poles. It is Gauss() itself where that will do, and otherwise valid until the next call.
func (b *Builder) Rule(patches []Patch, r *Roughness, poles ...point) *Rule {
	b.rule.truncate(0)
	if b.plain = len(patches) == 1; b.plain && len(poles) == 0 && !r.divisible(whole) && !anyNear(patches[0].Levels) {
		return b.Gauss()
	}
	for _, patch := range patches {
		b.scheme = b.own
		if len(patches) > 1 && (len(b.own.nodes) < len(small.nodes) || patch.Frame(point{X1: 1}).length() <= smallPatch) {
			b.scheme = small
		}
		for k := 2; k < len(patch.Polygon); k++ {
			p, first := piece{patch.Polygon[0], patch.Polygon[k-1], patch.Polygon[k]}, len(b.rule.Points)
			if p.area() <= 0 {
				continue
			}
			b.width = patch.Width
			b.closeIn(p, poles, patch.Levels, b.Quarterings)
			if r.divisible(p) && !b.resolved(p, b.integrate(r, first), patch.Levels, r, first) {
				b.plain = false
			}
		}
	}
	if b.plain {
		return b.Gauss()
	}
	return &b.rule
}

// fill adds the points of a piece that nothing cuts.
func (b *Builder) fill(p piece) {
	if b.apex != nil && p[2] == *b.apex {
		b.fillTowards(p)
		return
	}
	u, v := p[1].Sub(p[0]), p[2].Sub(p[0])
	for i, r := range b.triangle.Points {
		b.rule.add(p[0].Add(u.Scale(r.X1)).Add(v.Scale(r.X2)), u.Cross(v)*b.triangle.Weights[i], b.width)
	}
}

// line adds the Gauss points between t = from and t = to on the line at s.
func (b *Builder) line(p piece, s, weight, from, to float64) {
	weight *= 2 * p.area() * (1 - s) * (to - from)
	width := b.width
	if from > 0 && to < 1 { // between two zero sets
		width = min(width, p.at(s, to).Sub(p.at(s, from)).Norm())
	}
	for i, t := range b.nodes {
		b.rule.add(p.at(s, from+t*(to-from)), weight*b.weights[i], width)
	}
}
