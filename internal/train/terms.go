package train

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
)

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
		t.each(func(m *graph.Machine[T], index int, c *chunk[T]) {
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
	t.each(func(m *graph.Machine[T], index int, c *chunk[T]) {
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
