package baseline

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline/quadrature"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// roughness is how quadrature finds where sampled data vary within a triangle.
type roughness struct {
	mixed     func(point) float64 // as rough as any of them, in the unit of y_d; nil if there are none
	tolerance float64
	pointArea float64 // the least area for each quadrature point
}

func (s *solver) measureRoughness() (r roughness) {
	const maxPoints, count = 1 << 20, 2000
	const unlikely = 0.618 // so that target and source do not cancel
	if !slices.ContainsFunc(s.Integrands(), func(d problem.Integrand) bool { return d.Samples != nil }) {
		return r
	}
	data := map[problem.Role]problem.Func{}
	for _, d := range s.Integrands() {
		data[d.Role] = d.Func()
	}
	target, source := data[problem.AsTarget], data[problem.AsSource]
	r.mixed = func(p point) float64 {
		sum := target(p.X1, p.X2) - s.offset + unlikely*s.sourceWeight*source(p.X1, p.X2)
		for k, role := range []problem.Role{problem.AsInitial, problem.AsFinalTarget} {
			if end := data[role]; end != nil {
				sum += (1 - unlikely*unlikely*float64(k+1)) * (end(p.X1, p.X2) - s.offset)
			}
		}
		return sum
	}
	box, size, inside := s.Domain.Bounds(), 0.0, 1.0
	for i := range count { // a Fibonacci lattice
		_, height := math.Modf(0.5 + float64(i)*math.Phi)
		if p := box.Min.Add(point{X1: box.Size().X1 * (float64(i) + 0.5) / count, X2: box.Size().X2 * height}); s.Domain.Contains(p) {
			size, inside = math.Hypot(size, r.mixed(p)), inside+1
		}
	}
	r.tolerance, r.pointArea = size/math.Sqrt(inside)*s.tolerance/4, s.Domain.Area()/maxPoints
	return r
}

func (r roughness) on(c *cell) *quadrature.Roughness {
	if r.mixed == nil {
		return nil
	}
	return &quadrature.Roughness{Probe: func(at point) float64 { return r.mixed(c.Shape.At(at)) }, Tolerance: r.tolerance}
}

// spikes are the samples that stand out from their neighbours far more than most do, as those of a
// thin hot line. Comparing two rules does not find them if both step over them.
type spikes struct {
	field   *samples.Field
	role    problem.Role
	box     geometry.Box
	spacing float64
	bins    int       // along each side
	sums    []float64 // of their volumes, over the bins below and to the left
}

// reach is how many spacings from a sample its interpolant feels it.
const reach = 2

// findSpikes returns nil if there are none.
func (s *solver) findSpikes(field *samples.Field, role problem.Role) *spikes {
	const mostBins, outstanding = 1024, 8
	k := &spikes{field: field, role: role, box: s.Domain.Bounds(), spacing: field.Spacing()}
	k.bins = int(min(mostBins, math.Ceil(k.box.Side()/k.spacing)))
	type spike struct {
		at     point
		height float64
	}
	data := field.Data()
	all := slices.Concat(inRuns(s, len(data.Values), func(_, i int, found *[]spike) {
		p := point{X1: data.X1[i], X2: data.X2[i]}
		around := func(r float64) float64 {
			return (field.At(p.X1-r, p.X2) + field.At(p.X1+r, p.X2) + field.At(p.X1, p.X2-r) + field.At(p.X1, p.X2+r)) / 4
		}
		if s.Domain.Contains(p) { // the prediction is exact for cubics
			*found = append(*found, spike{p, math.Abs(data.Values[i] - (4*around(k.spacing)-around(2*k.spacing))/3)})
		}
	})...)
	slices.SortFunc(all, func(a, b spike) int { return cmp.Compare(a.height, b.height) })
	n := k.bins + 1
	for _, one := range all {
		if one.height > outstanding*all[len(all)/2].height {
			if k.sums == nil {
				k.sums = make([]float64, n*n)
			}
			i, j := k.bin(one.at)
			k.sums[(i+1)*n+j+1] += one.height * k.spacing * k.spacing
		}
	}
	if k.sums == nil {
		return nil
	}
	for i := 1; i < n; i++ {
		row := 0.0
		for j := 1; j < n; j++ {
			row += k.sums[i*n+j]
			k.sums[i*n+j] = row + k.sums[(i-1)*n+j]
		}
	}
	return k
}

func (k *spikes) bin(p point) (i, j int) {
	p = p.Sub(k.box.Min).Scale(float64(k.bins) / k.box.Side())
	return min(max(int(p.X1), 0), k.bins-1), min(max(int(p.X2), 0), k.bins-1)
}

// missed is the volume of the spikes near a box, unless that is so small that its Gauss points see each sample.
func (k *spikes) missed(box geometry.Box) float64 {
	if box.Side() <= 3*reach*k.spacing {
		return 0
	}
	margin, n := point{X1: reach * k.spacing, X2: reach * k.spacing}, k.bins+1
	left, bottom := k.bin(box.Min.Sub(margin))
	right, top := k.bin(box.Max.Add(margin))
	return max(0, k.sums[(right+1)*n+top+1]-k.sums[left*n+top+1]-k.sums[(right+1)*n+bottom]+k.sums[left*n+bottom])
}
