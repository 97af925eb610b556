package measure

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

// A timeSampler says how densely the duration is sampled. Half of the times are spread evenly. The others crowd into
// short panels: the baseline's steps, the data's pulses, and ever thinner layers at both ends and beside each break.
type timeSampler struct {
	ends   []float64 // of the panels, from 0 to T
	shares []float64 // of the times that come before each
}

func newTimeSampler(e *problem.Evolution, steps []float64) *timeSampler {
	const thinnest, growth = 1e-9, 4
	knots := append([]problem.Instant{{Time: 0}, {Time: e.Duration}}, e.Breaks...)
	ends := slices.Concat(steps, e.Knots())
	for _, b := range knots {
		for width := thinnest * e.Duration; width < e.Duration/float64(4*len(knots)); width *= growth {
			ends = append(ends, max(b.Time-width, 0), min(b.Time+width, e.Duration))
		}
	}
	slices.Sort(ends)
	l := &timeSampler{ends: slices.Compact(ends), shares: []float64{0}}
	for k, t := range l.ends[1:] {
		l.shares = append(l.shares, l.shares[k]+math.Cbrt(t-l.ends[k]))
	}
	floats.Scale(0.5/l.shares[len(l.shares)-1], l.shares)
	floats.AddScaled(l.shares, 0.5/e.Duration, l.ends)
	return l
}

// strata returns n ascending times, each from its own nth of the density, and their weights. From one turn
// to the next they shift by the golden ratio, so that a few turns together cover the duration evenly too.
func (l *timeSampler) strata(n, turn int) (times, weights []float64) {
	_, shift := math.Modf(0.5 + float64(turn)*math.Phi)
	times, weights = make([]float64, n), make([]float64, n)
	for j := range n {
		share := (float64(j) + shift) / float64(n)
		k := min(max(sort.SearchFloat64s(l.shares, share), 1), len(l.ends)-1)
		pace := (l.ends[k] - l.ends[k-1]) / (l.shares[k] - l.shares[k-1])
		times[j], weights[j] = l.ends[k-1]+pace*(share-l.shares[k-1]), pace/float64(n)
	}
	return times, weights
}

// overTime makes a rule in space one in space and time, by giving each of its points n times. A stationary rule stays as it is.
func (r *Reference) overTime(space sample, n int) (s sample) {
	if !r.evolves() {
		return space
	}
	for i, x := range space.Points {
		times, weights := r.sampler.strata(n, i)
		s.times = append(s.times, times...)
		for _, w := range weights {
			s.Points, s.Weights, s.acting = append(s.Points, x), append(s.Weights, w*space.Weights[i]), append(s.acting, w*space.acting[i])
		}
	}
	return s.filled(r.solution)
}
