package baseline

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
	"pinnoc/internal/problem/formula"
)

const (
	// maxPatches bounds the effort for data that no affordable rule resolves.
	maxPatches = 60_000
	// cheapPatches cost so little that they are spent on further digits of J.
	cheapPatches = 300
	// thinnest is the width, in reference coordinates, below which a patch's corners have no digits to spare.
	thinnest = 1e-13
	noCause  = -1
)

// A patch is a part of a triangle, with what interval arithmetic shows of the data on it.
type patch struct {
	quadrature.Polygon
	data   *data   // as they are on its triangle
	along  point   // its frame's first axis, a unit vector
	cuts   []int32 // the levels of the jumps and kinks that may cross it
	smooth float64 // the width of the largest patch round it on which polynomials follow the data; 0 if there is none
	cause  int32   // what varies most on it
	// missed bounds the quadrature errors of ∫ y_d and ∫ f, and squared that of ∫ y_d². size is a sample of the integrals.
	missed, size pair
	squared      float64
	regions      pair // likewise of ∫ w, over a typical w, and of the area on which the control acts
}

// A partition divides a mesh's triangles into patches, on each of which some data are smooth but for a few cuts.
type partition struct {
	size      float64                // of the data's integrals
	share     float64                // of the data that quadrature was allowed to miss
	patches   [][]patch              // nil for a triangle on which the data are polynomials, to rounding
	count     int                    // of the patches that division has added
	moments   map[float64]*partition // of the same mesh, for data that move
	exhausted bool                   // whether it ended before the data were resolved
}

// missed sums the patches' bounds.
func (p *partition) missed() (sum, regions pair, squared float64) {
	for _, patches := range p.patches {
		for i := range patches {
			sum, regions, squared = sum.Plus(1, patches[i].missed), regions.Plus(1, patches[i].regions), squared+patches[i].squared
		}
	}
	return sum, regions, squared
}

// weigh adds an integral of y_d and one of f, by their effects on the solution.
func (s *solver) weigh(v pair) float64 { return v.Y + s.sourceWeight*v.Q }

// loss is what quadrature may miss on a patch. A region that is off by a share of the domain costs that share of the data.
func (s *solver) loss(p *partition, part *patch) float64 {
	return s.weigh(part.missed) + (part.regions.Y+part.regions.Q)*p.size/part.data.area
}

// divide gives f its partitions.
func (s *solver) divide(f *field) {
	others := s.BoundaryDeviation()
	if !s.everywhere { // the misfit that the regions weigh; any size serves if nothing else has one
		others = cmp.Or(others+s.misfit(), 1e-100)
	}
	f.all = s.partition(f.Mesh, s.allData, others*s.Domain.Area())
	f.terms = s.partition(f.Mesh, s.termData, f.all.size)
}

// partition halves patches, across the direction in which the data vary, until quadrature misses a
// small enough share of the data and of the others. A straight strip thus costs the logarithm of its thinness.
func (s *solver) partition(m *mesh.Mesh, d *data, others float64) *partition {
	p := &partition{share: s.quadratureShare, size: others}
	if d.regularity == nil {
		return p
	}
	p.patches = make([][]patch, len(m.Triangles))
	inspectors := make([]inspector, s.pool.Workers())
	for i := range inspectors {
		inspectors[i] = inspector{examiners: map[*data]*formula.Examiner{}}
	}
	settled := others // and the size of the data on the triangles that need no patches
	var open []int
	type start struct {
		settled float64
		open    []int
	}
	group := min(16, 1+len(m.Triangles)/2048) // on a fine mesh, one look settles several triangles
	for _, part := range inRuns(s, (len(m.Triangles)+group-1)/group, func(worker, g int, total *start) {
		in, from, to := &inspectors[worker], g*group, min((g+1)*group, len(m.Triangles))
		in.use(d)
		if size, ok := in.settles(m, from, to); ok {
			total.settled += s.weigh(size)
			return
		}
		for t := from; t < to; t++ {
			in.shape = m.Shape(t)
			in.use(d.on(&in.shape))
			if whole := in.inspect(quadrature.Whole, point{X1: 1}); whole.polynomial() {
				total.settled += s.weigh(whole.size)
			} else {
				p.patches[t], total.open = []patch{whole}, append(total.open, t)
			}
		}
	}) {
		settled, open = settled+part.settled, append(open, part.open...)
	}
	for s.ctx.Err() == nil {
		threshold, resolved := s.threshold(p, open, settled)
		if p.exhausted = !resolved; resolved || p.count >= maxPatches {
			break
		}
		before := p.count
		for _, added := range inRuns(s, len(open), func(worker, i int, added *int) {
			in, t := &inspectors[worker], open[i]
			in.shape = m.Shape(t)
			in.use(p.patches[t][0].data)
			for k := range len(p.patches[t]) {
				if whole := p.patches[t][k]; s.loss(p, &whole) > threshold && whole.divisible() {
					halves := in.halve(whole)
					p.patches[t][k] = halves[0]
					p.patches[t] = append(p.patches[t], halves[1])
					*added++
				}
			}
		}) {
			p.count += added
		}
		if p.count == before {
			break
		}
	}
	return p
}

func (p *patch) polynomial() bool {
	return p.cuts == nil && p.missed == (pair{}) && p.regions == (pair{})
}
func (p *patch) divisible() bool { return p.Frame(p.along).Width() > thinnest }

// threshold returns what a patch may miss before it is halved, and whether all together miss little enough.
func (s *solver) threshold(p *partition, open []int, size float64) (threshold float64, resolved bool) {
	for _, t := range open {
		for i := range p.patches[t] {
			size += s.weigh(p.patches[t][i].size)
		}
	}
	p.size = size
	var misses []float64
	total := 0.0
	for _, t := range open {
		for i := range p.patches[t] {
			missed := s.loss(p, &p.patches[t][i])
			total, misses = total+missed, append(misses, missed)
		}
	}
	allowed := s.quadratureShare * size
	if p.count < cheapPatches && !s.guessing {
		allowed /= 100
	}
	if total <= allowed {
		return 0, true
	}
	// Those that together miss half of what is allowed stay whole, and so do all that the budget has no room for.
	slices.Sort(misses)
	kept, sum := 0, 0.0
	for ; kept < len(misses)-1 && (sum+misses[kept] <= allowed/2 || len(misses)-kept > maxPatches-p.count); kept++ {
		sum += misses[kept]
	}
	return math.Nextafter(min(misses[kept], math.MaxFloat64), 0), false
}
