package train

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
)

// An objective is the loss Σ λₖ Lₖ on fixed points, for a network of fixed shape.
type objective[T kernel.Float] struct {
	pool     *parallel.Pool
	kernels  *kernel.Set[T]
	size     int            // of θ
	machines [][]machine[T] // for each part and worker
	blocks   []block[T]
	chunks   []chunk[T]
	counts   []int     // of each term's points
	losses   []float64 // of each term, at the latest θ
	// abandoned says that no result will be used any more, so that the cores are better left to others.
	abandoned *atomic.Bool
}

// A block's residuals belong to the terms from first up to last.
type block[T kernel.Float] struct {
	hoisted           graph.Hoisted[T]
	part, first, last int
}

// A chunk is a run of one group's blocks with sums of its own. Chunks are added
// in order and do not depend on the number of threads, so neither do the bits.
type chunk[T kernel.Float] struct {
	from, to int
	gradient []T
	sums     []float64
}

func newObjective[T kernel.Float](s *system, groups []group, shape graph.Shape, abandoned *atomic.Bool) *objective[T] {
	pool, parts := s.pool, s.parts
	o := &objective[T]{pool: pool, kernels: kernel.For[T](), size: shape.Size(), abandoned: abandoned}
	for _, p := range parts {
		var machines []machine[T]
		for _, m := range graph.NewMachines[T](pool, p.program, shape.Hidden) {
			if p.measure == problem.Zones {
				machines = append(machines, newSummer(m, p.program.Hoists(), len(p.names), o.size))
			} else {
				machines = append(machines, m)
			}
		}
		o.machines = append(o.machines, machines)
	}
	total := 0
	for _, g := range groups {
		total += g.points.Blocks()
	}
	length := max(int(math.Ceil(math.Sqrt(float64(total))/4)), 8*total*o.size/maxChunkBytes)
	for _, g := range groups {
		start, first := len(o.blocks), len(o.counts)
		blocks, count, length := graph.Hoist[T](pool, parts[g.part].program, g.points), g.points.Len(), length
		if g.run > 0 {
			blocks, count, length = joinRuns(blocks, g.run), len(blocks)/g.run, 1
		}
		o.counts = append(o.counts, slices.Repeat([]int{count}, len(g.terms))...)
		for _, hoisted := range blocks {
			o.blocks = append(o.blocks, block[T]{hoisted, g.part, first, len(o.counts)})
		}
		for from := start; from < len(o.blocks); from += length {
			o.chunks = append(o.chunks, chunk[T]{from, min(from+length, len(o.blocks)), make([]T, graph.Padded(o.size)), make([]float64, len(g.terms), 8)})
		}
	}
	o.losses = make([]float64, len(o.counts))
	return o
}

// each visits every block, with its worker's machine and its chunk, whose sums start at zero.
func (o *objective[T]) each(visit func(m machine[T], index int, c *chunk[T])) {
	o.pool.For(len(o.chunks), func(worker, i int) {
		c := &o.chunks[i]
		clear(c.gradient)
		clear(c.sums)
		for b := c.from; b < c.to && !o.abandoned.Load(); b++ {
			visit(o.machines[o.blocks[b].part][worker], b, c)
		}
	})
}

// addSquares adds half the squared norm of each residual.
func (o *objective[T]) addSquares(c *chunk[T], residuals []T) {
	for k := range c.sums {
		r := residuals[k*graph.Block:][:graph.Block]
		c.sums[k] += float64(o.kernels.Dot(r, r)) / 2
	}
}

// sumTerms adds up the chunks' sums, term by term.
func (o *objective[T]) sumTerms(terms []float64) []float64 {
	clear(terms)
	for _, c := range o.chunks {
		for k, v := range c.sums {
			terms[o.blocks[c.from].first+k] += v
		}
	}
	return terms
}

func (o *objective[T]) sumGradients(gradient []T) {
	clear(gradient)
	for _, c := range o.chunks {
		o.kernels.Add(gradient, gradient, c.gradient)
	}
}

// evaluate sets the losses at θ.
func (o *objective[T]) evaluate(theta []T) []float64 {
	o.each(func(m machine[T], b int, c *chunk[T]) { o.addSquares(c, m.Values(theta, o.blocks[b].hoisted)) })
	return o.sumTerms(o.losses)
}

// gradient sets the losses at θ, and writes the gradient of their weighted sum to dst, which is padded.
func (o *objective[T]) gradient(theta []T, lambda []float64, dst []T) []float64 {
	o.each(func(m machine[T], index int, c *chunk[T]) {
		b := &o.blocks[index]
		o.addSquares(c, m.Gradient(theta, b.hoisted, lambda[b.first:b.last], c.gradient))
	})
	o.sumGradients(dst)
	return o.sumTerms(o.losses)
}

// terms gives a weighting scheme what it needs of the loss terms at one θ.
type terms[T kernel.Float] struct {
	*objective[T]
	theta []T
}

func (t terms[T]) Losses() []float64 { return slices.Clone(t.evaluate(t.theta)) }

func (t terms[T]) Counts() []int { return t.counts }

func (t terms[T]) GradientVariances() []float64 {
	variances := make([]float64, len(t.counts))
	for k, gradient := range t.gradients() {
		variances[k] = stat.PopVariance(gradient, nil)
	}
	return variances
}

// gradients are each term's own. Groups do not mix in a chunk, so one sweep serves the k-th residual of them all.
func (t terms[T]) gradients() [][]float64 {
	gradients := make([][]float64, len(t.counts))
	for k := range t.residuals() {
		alone := make([]float64, k+1)
		alone[k] = 1
		t.each(func(m machine[T], index int, c *chunk[T]) {
			if k < len(c.sums) {
				m.Gradient(t.theta, t.blocks[index].hoisted, alone, c.gradient)
			}
		})
		for _, c := range t.chunks {
			if k >= len(c.sums) {
				continue
			}
			term := t.blocks[c.from].first + k
			if gradients[term] == nil {
				gradients[term] = make([]float64, t.size)
			}
			for i := range gradients[term] {
				gradients[term][i] += float64(c.gradient[i])
			}
		}
	}
	return gradients
}

// Traces are those of the neural tangent kernel's blocks, with the residuals' factor 1/√m undone.
func (t terms[T]) Traces() []float64 {
	t.each(func(m machine[T], index int, c *chunk[T]) {
		for i, v := range m.RowNorms(t.theta, t.blocks[index].hoisted) {
			c.sums[i/graph.Block] += float64(v)
		}
	})
	traces := t.sumTerms(make([]float64, len(t.counts)))
	for k, m := range t.counts {
		traces[k] *= float64(m)
	}
	return traces
}

// residuals is the largest number of them at a point.
func (o *objective[T]) residuals() (most int) {
	for _, c := range o.chunks {
		most = max(most, len(c.sums))
	}
	return most
}
