package quadrature

import "slices"

// A pole this far outside a piece, in barycentric coordinates, still has the piece fan out from the point beside it, or be quartered.
const fanReach, quarterReach = 0.15, 0.6

// beside returns the point of p that stands in for a pole, if that is in it or near.
func (p piece) beside(pole point, reach float64) (apex point, ok bool) {
	const snap = 1e-6 // which saves a sliver
	var shares [3]float64
	for k := range shares {
		if shares[k] = (piece{p[(k+1)%3], p[(k+2)%3], pole}).area() / p.area(); !(shares[k] > -reach) {
			return apex, false
		} else if shares[k] < snap {
			shares[k] = 0
		}
	}
	for k, share := range shares {
		apex = apex.Add(p[k].Scale(share / (shares[0] + shares[1] + shares[2])))
	}
	return apex, true
}

// Near reports whether rules have to heed a logarithm at that point.
func (b *Builder) Near(pole point) bool { return b.near(whole, pole) }

// near reaches further on a slender triangle, beside which a pole may be many widths away and yet close for its length.
func (b *Builder) near(p piece, pole point) bool {
	const usual, most = 3, 8
	_, ok := p.beside(pole, quarterReach*min(max(1, b.Aspect/usual), most))
	return ok
}

// closeIn quarters p towards the poles so many times, and then adds its points.
func (b *Builder) closeIn(p piece, poles []point, levels []Level, times int) {
	if times == 0 || !slices.ContainsFunc(poles, func(pole point) bool { return b.near(p, pole) }) {
		b.fan(p, poles, levels)
		return
	}
	b.plain = false
	for _, quarter := range p.quarters() {
		b.closeIn(quarter, poles, levels, times-1)
	}
}

// fan adds the points of p, in pieces that have a pole for their third corner.
func (b *Builder) fan(p piece, poles []point, levels []Level) {
	for i, pole := range poles {
		apex, ok := p.beside(pole, fanReach)
		if !ok || slices.Contains(poles[:i], pole) {
			continue
		}
		b.plain = false
		for k := range 3 {
			if part := (piece{p[k], p[(k+1)%3], apex}); part.area() > Grazing*p.area() {
				b.apex = &apex
				b.fan(part, slices.DeleteFunc(slices.Clone(poles[i:]), func(other point) bool { return other == pole }), levels)
			}
		}
		b.apex = nil
		return
	}
	b.cut(p, levels, 0)
}

// fillTowards is fill for a logarithm at the third corner. The distance from that is the square of Gauss's variable.
func (b *Builder) fillTowards(p piece) {
	for i, t := range b.radial {
		b.line(p, 1-t*t, 2*t*b.radialWeights[i], 0, 1)
	}
}

// Graded appends the ends of panels on [0, 1] that close in on a singularity, which lies at some distance beside t.
func Graded(ends []float64, t, distance float64) []float64 {
	const ratio, least = 4, 4e-6
	for width := 1.0 / ratio; width > max(distance/2, least); width /= ratio {
		ends = append(ends, t-width, t+width)
	}
	if distance < 1.0/2 {
		ends = append(ends, t)
	}
	return slices.DeleteFunc(ends, func(end float64) bool { return end <= 0 || end >= 1 })
}
