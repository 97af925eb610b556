package tessellation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pinnoc/internal/measure"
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

// refine bisects triangles until their flaws are small, and returns the error that is left.
func (t *tessellator) refine(ctx context.Context) (float64, error) {
	estimate := math.NaN()
	known := map[[3]int32]flaw{} // by the triangles' vertices, which keep their numbers
	for round := 1; ; round++ {
		fresh := slices.DeleteFunc(allOf(t.mesh), func(i int) bool {
			_, ok := known[t.mesh.Triangles[i]]
			return ok
		})
		witnesses := t.witnesses()
		if err := t.eachPatch(fresh, func(patches []patch) error {
			flaws, err := t.flaws(patches, witnesses)
			for i, f := range flaws {
				known[t.mesh.Triangles[patches[i].triangle]] = f
			}
			return cmp.Or(err, ctx.Err())
		}); ctx.Err() != nil {
			return estimate, nil // that of the mesh before
		} else if err != nil {
			return 0, err
		}
		flaws := make([]flaw, len(t.mesh.Triangles))
		for i, vertices := range t.mesh.Triangles {
			flaws[i] = known[vertices]
		}
		var times []int
		times, estimate = t.mark(flaws)
		finer := t.mesh.Refine(times)
		if len(finer.Triangles) == len(flaws) || round == mostRounds {
			return estimate, nil
		}
		t.mesh = finer
	}
}

// witnesses sorts the solution's witnesses by triangle.
func (t *tessellator) witnesses() map[int][]check {
	found := map[int][]check{}
	for i, x := range t.Witnesses {
		if triangle, r, ok := t.mesh.Locate(x); ok {
			found[triangle] = append(found[triangle], check{r, t.Weights[i]})
		}
	}
	return found
}

// mark says how often to bisect each triangle. The L² error and the walls come first, in case there is no room for all.
func (t *tessellator) mark(flaws []flaw) (times []int, estimate float64) {
	const (
		aim    = 0.7  // what is left unmarked of the squared error that is allowed
		spread = 0.03 // a round takes the triangles that have this much of the worst one's error,
		bulk   = 0.8  // and at least this share of all the error
		growth = 6    // of a marked triangle's nodes, with its neighbours'
	)
	shares, spikes := make([]float64, len(flaws)), make([]bool, len(flaws))
	var totals [3]float64
	room, left := float64(mostNodes), 0.0
	for i, f := range flaws {
		for k, size := range []measure.Norms{t.Size.State, t.Size.Control, t.Size.Adjoint} {
			allowed := t.tolerance * size.L2
			share := f.squares[k] / (t.Domain.Area() * allowed * allowed)
			shares[i], totals[k] = max(shares[i], share), totals[k]+share
			spikes[i] = spikes[i] || f.largest[k] > pointwise*t.tolerance*size.Max && share > negligible
		}
		room, left = room-f.nodes, left+shares[i]
	}
	order, total := allOf(t.mesh), slices.Max(totals[:])
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(shares[j], shares[i]) })
	times, gap := make([]int, len(flaws)), wallGap*t.Domain.Bounds().Size().Norm()
	rest := (1 - bulk) * left
	for _, i := range order {
		wanted := spikes[i]
		if total > 1 {
			wanted = left > aim && (left > rest || shares[i] >= spread*shares[order[0]])
		}
		if (wanted || flaws[i].gap > gap) && room > mostNodes/20 {
			times[i], room, left = 2, room-growth*flaws[i].nodes, left-shares[i]
		}
	}
	return times, t.tolerance * math.Sqrt(total)
}
