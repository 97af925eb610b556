package tessellation

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"pinnoc/internal/measure"
	"pinnoc/internal/train"
)

const (
	mostRounds = 60
	// Each point's error, relative to the field's maximum, may be this many times the tolerance,
	pointwise = 2
	// unless its triangle has no more than this share of the squared error that is allowed, as at a singularity.
	negligible = 1e-4
	// wallGap is how far the cells may stray from a round wall, as a share of the domain's size.
	wallGap = 1e-5
)

// refine bisects triangles until their errors are small, and returns their patches and the error that is left.
func (t *tessellator) refine(ctx context.Context) (patches []*patch, estimate float64, err error) {
	estimate = math.NaN()
	rulePoints := indices(len(t.Quadrature))
	for round := 1; ; round++ {
		var fresh []*patch
		patches, fresh = t.renew(patches, rulePoints)
		rulePoints = nil
		if err := t.fill(ctx, fresh); err != nil || ctx.Err() != nil {
			return patches, estimate, err // that of the mesh before
		}
		var times []int
		if times, estimate = t.mark(patches); slices.Max(times) == 0 || round == mostRounds {
			return patches, estimate, nil
		}
		if t.mesh = t.mesh.Refine(times); len(t.mesh.Triangles) == len(patches) {
			return patches, estimate, nil
		}
	}
}

// renew returns a patch for each triangle: the old one, or else a fresh one. The fresh ones get the given points of the quadrature,
// and those of the patches that they replace.
func (t *tessellator) renew(old []*patch, rulePoints []int) (patches, fresh []*patch) {
	left := map[[3]int32]*patch{} // by their vertices, which keep their numbers
	for _, p := range old {
		left[p.vertices] = p
	}
	for i, vertices := range t.mesh.Triangles {
		p := left[vertices]
		if delete(left, vertices); p == nil {
			p = &patch{vertices: vertices, shape: t.mesh.Shape(i)}
			fresh = append(fresh, p)
		}
		patches = append(patches, p)
	}
	for _, p := range left {
		rulePoints = append(rulePoints, p.rulePoints...)
	}
	slices.Sort(rulePoints)
	for _, k := range rulePoints {
		if i, r, ok := t.mesh.Locate(t.Quadrature[k]); ok {
			p := patches[i]
			p.rulePoints, p.checks = append(p.rulePoints, k), append(p.checks, check{r, t.Weights[k]})
		}
	}
	return patches, fresh
}

// fill gives the patches their cells and, until ctx ends, their errors.
func (t *tessellator) fill(ctx context.Context, patches []*patch) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for part := range slices.Chunk(patches, chunk) {
		group.Go(func() error {
			return train.Safely(func() error {
				if err := t.divide(part); err != nil || ctx.Err() != nil {
					return err
				}
				return t.inspect(slices.DeleteFunc(slices.Clone(part), t.exact))
			})
		})
	}
	return group.Wait()
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// mark says how often to bisect each triangle. The L² error and the walls come first, in case there is no room for all.
func (t *tessellator) mark(patches []*patch) (times []int, estimate float64) {
	const (
		aim    = 0.7  // what is left unmarked of the squared error that is allowed
		spread = 0.03 // a round takes the triangles that have this much of the worst one's error,
		bulk   = 0.8  // and at least this share of all the error
		growth = 6    // of a marked triangle's nodes, with its neighbours'
	)
	shares, spikes := make([]float64, len(patches)), make([]bool, len(patches))
	var totals [3]float64
	areas := [3]float64{t.Domain.Area(), t.acting, t.Domain.Area()}
	room, left := float64(t.room()), 0.0
	for i, f := range patches {
		for k, size := range []measure.Norms{t.Size.State, t.Size.Control, t.Size.Adjoint} {
			allowed := t.tolerance * size.L2
			share := f.squares[k] / (areas[k] * allowed * allowed)
			shares[i], totals[k] = max(shares[i], share), totals[k]+share
			spikes[i] = spikes[i] || f.largest[k] > pointwise*t.tolerance*size.Max && share > negligible
		}
		room, left = room-f.size(), left+shares[i]
	}
	order, total := indices(len(patches)), slices.Max(totals[:])
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(shares[j], shares[i]) })
	times, gap := make([]int, len(patches)), wallGap*t.Domain.Bounds().Size().Norm()
	if t.Evolution != nil { // there is less room
		gap *= 10
	}
	rest := (1 - bulk) * left
	for _, i := range order {
		wanted := spikes[i]
		if total > 1 {
			wanted = left > aim && (left > rest || shares[i] >= spread*shares[order[0]])
		}
		if (wanted || patches[i].gap > gap) && room > float64(t.room())/20 {
			times[i], room, left = 2, room-growth*patches[i].size(), left-shares[i]
		}
	}
	return times, t.tolerance * math.Sqrt(total)
}
