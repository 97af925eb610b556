package samples

import "math"

// profile is data along one grid line, as divided differences.
type profile struct {
	x                   axis
	secants, curvatures []float64 // over lines i…i+1 and i…i+2
}

// slopes estimates the derivative of v at each line.
func (a axis) slopes(v []float64) []float64 {
	p := profile{a, make([]float64, len(a)-1), make([]float64, len(a)-2)}
	for i := range p.secants {
		p.secants[i] = (v[i+1] - v[i]) / a.width(i)
	}
	if len(a) == 2 {
		return []float64{p.secants[0], p.secants[0]}
	}
	for i := range p.curvatures {
		p.curvatures[i] = (p.secants[i+1] - p.secants[i]) / (a[i+2] - a[i])
	}
	slopes := make([]float64, len(a))
	for i := range slopes {
		slopes[i] = p.limit(i, p.weno(i))
	}
	return slopes
}

// span is the width of the two cells nearest to line i.
func (p profile) span(i int) float64 {
	i = min(max(i, 1), len(p.x)-2)
	return p.x[i+1] - p.x[i-1]
}

// weno is a mean of the slopes at line i of the three parabolas through it.
// On smooth data it is the fourth-order difference; a parabola across a step gets no weight.
func (p profile) weno(i int) float64 {
	a, x := p.x, p.x[i]
	ideal := [3]float64{1, 1, 1}
	switch {
	case i >= 2 && i+2 < len(a):
		ideal[0] = (a[i+1] - x) / (a[i+1] - a[i-2]) * (a[i+2] - x) / (a[i+2] - a[i-2])
		ideal[2] = (x - a[i-2]) / (a[i+2] - a[i-2]) * (x - a[i-1]) / (a[i+2] - a[i-1])
		ideal[1] = 1 - ideal[0] - ideal[2]
	case i == 1 && len(a) > 3: // next to an end, two parabolas make a cubic
		ideal[2] = (x - a[0]) / (a[3] - a[0])
		ideal[1] = 1 - ideal[2]
	case i == len(a)-2 && len(a) > 3:
		ideal[0] = (a[i+1] - x) / (a[i+1] - a[i-2])
		ideal[1] = 1 - ideal[0]
	}
	first, last := max(2-i, 0), min(len(a)-1-i, 2) // the parabolas that exist
	var slope, roughness [3]float64
	smoothest := math.Inf(1)
	for k := first; k <= last; k++ {
		j := i - 2 + k
		slope[k] = p.secants[j] + p.curvatures[j]*((x-a[j])+(x-a[j+1]))
		roughness[k] = math.Abs(slope[k]) + math.Abs(p.curvatures[j])*p.span(i)
		smoothest = min(smoothest, roughness[k])
	}
	if smoothest == 0 {
		return 0
	}
	var sum, total float64
	for k := first; k <= last; k++ {
		weight := ideal[k] * fade(roughness[k]/smoothest, 3, 8)
		sum, total = sum+weight*slope[k], total+weight
	}
	return sum / total
}

// limit keeps the cubics beside line i monotone (Hyman's filter), with leeway where the data curve
// steadily, so that a smooth extremum is not clipped.
func (p profile) limit(i int, slope float64) float64 {
	monotone := 3 * minmod(nearestOf(p.secants, i-1, 2))
	leeway := 2 * math.Abs(minmod(nearestOf(p.curvatures, i-2, 3))) * p.span(i)
	return min(max(slope, min(monotone, 0)-leeway), max(monotone, 0)+leeway)
}

// nearestOf returns v[from:from+n], moved and cut to fit in v.
func nearestOf(v []float64, from, n int) []float64 {
	from = max(min(from, len(v)-n), 0)
	return v[from:min(from+n, len(v))]
}

// minmod returns the value nearest to zero, or zero if the signs differ.
func minmod(v []float64) float64 {
	result := v[0]
	for _, w := range v[1:] {
		result = min(max(result, min(w, 0)), max(w, 0))
	}
	return result
}

// fade falls smoothly from 1 at x ≤ from to 0 at x ≥ to.
func fade(x, from, to float64) float64 {
	t := min(max((to-x)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}
