package quadrature

import "math"

// Roughness describes sampled data, which may vary on a finer scale than the triangle.
type Roughness struct {
	Probe     func(point) float64
	Tolerance float64 // on the mean of Probe over a piece
	MinArea   float64 // of a piece; the whole triangle has ½
}

func (r *Roughness) divisible(p piece) bool { return r != nil && p.area() >= 4*r.MinArea }

// integrate applies the rule's points from first onwards to the probe.
func (b *Builder) integrate(r *Roughness, first int) (sum float64) {
	for i := first; i < len(b.rule.Points); i++ {
		sum += b.rule.Weights[i] * r.Probe(b.rule.Points[i])
	}
	return sum
}

// resolved reports whether the points of p, which run from first to the end of the
// rule and gave integral, agree with those of its quarters. If not, it replaces them.
func (b *Builder) resolved(p piece, integral float64, levels []Level, r *Roughness, first int) bool {
	end, sum := len(b.rule.Points), 0.0
	var parts [4]float64
	for i, quarter := range p.quarters() {
		b.cut(quarter, levels, 1)
		parts[i] = b.integrate(r, end)
		sum += parts[i]
		b.rule.truncate(end)
	}
	if math.Abs(sum-integral) <= r.Tolerance*p.area() {
		return true
	}
	b.rule.truncate(first)
	width := min(b.width, math.Sqrt(p.area()/2))
	for i, quarter := range p.quarters() {
		first, b.width = len(b.rule.Points), width
		b.cut(quarter, levels, 1)
		if r.divisible(quarter) {
			b.resolved(quarter, parts[i], levels, r, first)
		}
	}
	return false
}
