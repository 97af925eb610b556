package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/dense"
	"pinnoc/internal/compute/parallel"
)

// An anderson accelerates the iteration x ← x + f(x) by Anderson's mixing.
type anderson struct{ images, corrections [][]float64 }

// next returns the combination of all x + f so far whose combined f is least.
func (a *anderson) next(pool *parallel.Pool, x, f []float64) []float64 {
	image := plus(x, 1, f)
	mixed := slices.Clone(image)
	if len(a.images) > 0 {
		differences := make([][]float64, len(a.corrections))
		for j, earlier := range a.corrections {
			differences[j] = plus(f, -1, earlier)
		}
		for j, share := range dense.LeastSquares(pool, differences, [][]float64{slices.Clone(f)}, 0)[0] {
			floats.AddScaled(mixed, -share, plus(image, -1, a.images[j]))
		}
	}
	a.images, a.corrections = append(a.images, image), append(a.corrections, f)
	return mixed
}
