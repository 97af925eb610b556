package train

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
)

// A machine computes a block of residuals, and their derivatives by θ: see graph.Machine.
type machine[T kernel.Float] interface {
	Values(theta []T, block graph.Hoisted[T]) []T
	Gradient(theta []T, block graph.Hoisted[T], lambda []float64, gradient []T) []T
	Pullback(theta []T, block graph.Hoisted[T], seeds, sum []T)
	Rows(theta []T, block graph.Hoisted[T], rows []T)
	RowNorms(theta []T, block graph.Hoisted[T]) []T
}

// A summer is the machine for residuals that are integrals. Each is the sum of a program's result over a run of
// points that fills whole blocks, and a block of residuals is up to graph.Block such runs.
type summer[T kernel.Float] struct {
	points      *graph.Machine[T]
	size        int // of a block of points, hoisted
	sums, seeds []T // a column for each result
	row         []T
}

func newSummer[T kernel.Float](points *graph.Machine[T], hoists, results, parameters int) *summer[T] {
	return &summer[T]{points, hoists * graph.Block, make([]T, results*graph.Block), make([]T, results*graph.Block), make([]T, parameters)}
}

// joinRuns makes blocks of residuals from consecutive blocks of points. The last number of each is the length of its runs.
func joinRuns[T kernel.Float](blocks []graph.Hoisted[T], run int) (joined []graph.Hoisted[T]) {
	const blocksInOne = 64 // so that there are enough to share among the workers
	for some := range slices.Chunk(blocks, run*max(blocksInOne/run, 1)) {
		joined = append(joined, append(slices.Concat(some...), T(run)))
	}
	return joined
}

// each visits the runs.
func (s *summer[T]) each(block graph.Hoisted[T], visit func(lane int, run []graph.Hoisted[T])) {
	points := slices.Collect(slices.Chunk(block[:len(block)-1], s.size))
	for lane, run := range slices.Collect(slices.Chunk(points, int(block[len(block)-1]))) {
		visit(lane, run)
	}
}

func (s *summer[T]) Values(theta []T, block graph.Hoisted[T]) []T {
	clear(s.sums)
	s.each(block, func(lane int, run []graph.Hoisted[T]) {
		for _, points := range run {
			for i, v := range s.points.Values(theta, points) {
				s.sums[i-i%graph.Block+lane] += v
			}
		}
	})
	return s.sums
}

// pull adds to sum the gradients of a run's integrals, each times its seed.
func (s *summer[T]) pull(theta []T, run []graph.Hoisted[T], seed func(result int) T, sum []T) {
	for i := range s.seeds {
		s.seeds[i] = seed(i / graph.Block)
	}
	for _, points := range run {
		s.points.Pullback(theta, points, s.seeds, sum)
	}
}

func (s *summer[T]) Pullback(theta []T, block graph.Hoisted[T], seeds, sum []T) {
	s.each(block, func(lane int, run []graph.Hoisted[T]) {
		s.pull(theta, run, func(k int) T { return seeds[k*graph.Block+lane] }, sum)
	})
}

func (s *summer[T]) Gradient(theta []T, block graph.Hoisted[T], lambda []float64, gradient []T) []T {
	seeds := make([]T, len(s.sums))
	for i, v := range s.Values(theta, block)[:len(lambda)*graph.Block] {
		seeds[i] = T(lambda[i/graph.Block]) * v
	}
	s.Pullback(theta, block, seeds, gradient)
	return s.sums
}

// eachRow visits each integral's gradient.
func (s *summer[T]) eachRow(theta []T, block graph.Hoisted[T], visit func(result, lane int, row []T)) {
	s.each(block, func(lane int, run []graph.Hoisted[T]) {
		for result := range len(s.sums) / graph.Block {
			alone := make([]T, len(s.sums)/graph.Block)
			alone[result] = 1
			clear(s.row)
			s.pull(theta, run, func(k int) T { return alone[k] }, s.row)
			visit(result, lane, s.row)
		}
	})
}

func (s *summer[T]) Rows(theta []T, block graph.Hoisted[T], rows []T) {
	clear(rows)
	s.eachRow(theta, block, func(result, lane int, row []T) {
		for i, v := range row {
			rows[(result*len(row)+i)*graph.Block+lane] = v
		}
	})
}

func (s *summer[T]) RowNorms(theta []T, block graph.Hoisted[T]) []T {
	clear(s.sums)
	s.eachRow(theta, block, func(result, lane int, row []T) {
		for _, v := range row {
			s.sums[result*graph.Block+lane] += v * v
		}
	})
	return s.sums
}
