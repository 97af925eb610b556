// Package quadrature integrates over the reference triangle (0,0), (1,0), (0,1):
// by Gauss rules, cut along the curves where the integrand is not smooth and
// subdivided where it is rough.
package quadrature

import "pinnoc/internal/geometry"

type point = geometry.Point

// Rule has positive weights that sum to ½, and no point on the triangle's sides.
type Rule struct {
	Points  []point
	Weights []float64
}

func (r *Rule) truncate(n int) { r.Points, r.Weights = r.Points[:n], r.Weights[:n] }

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

// Builder makes rules. It reuses its memory, so each goroutine needs its own.
type Builder struct {
	nodes, weights []float64 // on (0, 1), for pieces that are cut
	rule           Rule
	plain          bool // whether rule is still the Gauss rule of the whole triangle
	gauss          Rule
}

// NewBuilder returns a builder whose rules have degree 2n − 1.
func NewBuilder(n int) *Builder {
	b := &Builder{gauss: conical(n)}
	b.nodes, b.weights = legendre(n + 1)
	return b
}

// Gauss returns the rule for smooth integrands.
func (b *Builder) Gauss() *Rule { return &b.gauss }

// Rule returns a rule for integrands that are smooth but for the levels' zero sets,
// and as rough as r, which may be nil. It is Gauss() itself where that will do, and
// otherwise valid until the next call.
func (b *Builder) Rule(levels []Level, r *Roughness) *Rule {
	b.rule.truncate(0)
	b.plain = true
	if !r.divisible(whole) && !anyNear(levels) {
		return &b.gauss
	}
	b.cut(whole, levels, 0)
	if r.divisible(whole) {
		integral := b.integrate(r, 0)
		if !b.resolved(whole, integral, levels, r, 0) {
			b.plain = false
		}
	}
	if b.plain {
		return &b.gauss
	}
	return &b.rule
}

// fill adds the points of a piece that nothing cuts.
func (b *Builder) fill(p piece) {
	u, v := p[1].Sub(p[0]), p[2].Sub(p[0])
	for i, r := range b.gauss.Points {
		b.rule.Points = append(b.rule.Points, p[0].Add(u.Scale(r.X1)).Add(v.Scale(r.X2)))
		b.rule.Weights = append(b.rule.Weights, u.Cross(v)*b.gauss.Weights[i])
	}
}

// line adds the Gauss points between t = from and t = to on the line at s.
func (b *Builder) line(p piece, s, weight, from, to float64) {
	weight *= 2 * p.area() * (1 - s) * (to - from)
	for i, t := range b.nodes {
		b.rule.Points = append(b.rule.Points, p.at(s, from+t*(to-from)))
		b.rule.Weights = append(b.rule.Weights, weight*b.weights[i])
	}
}
