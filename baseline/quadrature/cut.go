package quadrature

import "slices"

// steadyEnough keeps the sweep's lines well away from touching a zero set.
const steadyEnough = 0.55

// cut adds the points of p, by Saye's method: along a direction in which the levels
// are monotone each line has one root a level, and the roots move smoothly from
// line to line except where they meet a side or each other.
func (b *Builder) cut(p piece, levels []Level, depth int) {
	var meeting []Level
	// Levels that may still divide p have the first say in the direction.
	all, dividing := [3]float64{1, 1, 1}, [3]float64{1, 1, 1}
	for _, l := range levels {
		if s := l.survey(p); s.meets {
			meeting = append(meeting, l)
			for k, steadiness := range s.steadiness {
				if all[k] = min(all[k], steadiness); depth < l.Depth {
					dividing[k] = min(dividing[k], steadiness)
				}
			}
		}
	}
	if len(meeting) == 0 {
		b.fill(p)
		return
	}
	b.plain = false
	best := -1
	for k := range 3 {
		if !(dividing[k] < steadyEnough) && (best < 0 || all[k] > all[best]) {
			best = k
		}
	}
	if best < 0 {
		for _, quarter := range p.quarters() {
			b.cut(quarter, meeting, depth+1)
		}
		return
	}
	p = p.turned(best)
	from := 0.0
	for _, to := range breaks(p, meeting) {
		if to-from > Grazing {
			b.sweep(p, from, to, meeting)
			from = to
		}
	}
}

// breaks returns the s at which zero sets meet the sides of p or each other, in order, and 1.
func breaks(p piece, levels []Level) []float64 {
	found := []float64{1}
	for _, l := range levels {
		for _, t := range [2]float64{0, 1} {
			found = AppendRoots(found, func(s float64) float64 { return l.At(p.at(s, t)) }, 0, 1, 2*lattice)
		}
	}
	slices.Sort(found)
	from := 0.0
	for _, to := range found {
		for i, l := range levels[:len(levels)-1] {
			if _, ok := crossing(p, l, (from+to)/2); !ok {
				continue
			}
			for _, other := range levels[i+1:] {
				alongZeroSet := func(s float64) float64 {
					t, _ := crossing(p, l, s)
					return other.At(p.at(s, t))
				}
				found = AppendRoots(found, alongZeroSet, from, to, 2)
			}
		}
		from = to
	}
	slices.Sort(found)
	return found
}

// crossing returns the root of a monotone level on the line at s, or else the end nearer to one.
func crossing(p piece, l Level, s float64) (t float64, ok bool) {
	f := func(t float64) float64 { return l.At(p.at(s, t)) }
	switch start, end := f(0), f(1); {
	case (start < 0) != (end < 0):
		return root(f, 0, 1, start, end), true
	case (start < end) == (start < 0):
		return 1, false
	}
	return 0, false
}

// sweep adds the points on the Gauss lines between s = from and s = to.
func (b *Builder) sweep(p piece, from, to float64, levels []Level) {
	for i, node := range b.nodes {
		s := from + node*(to-from)
		ends := append(make([]float64, 0, 8), 1)
		for _, l := range levels {
			ends = AppendRoots(ends, func(t float64) float64 { return l.At(p.at(s, t)) }, 0, 1, 1)
		}
		slices.Sort(ends)
		start := 0.0
		for _, end := range ends {
			if end-start > Grazing {
				b.line(p, s, b.weights[i]*(to-from), start, end)
				start = end
			}
		}
	}
}
