package graph

import (
	"math"

	"pinnoc/internal/harmonic"
	"pinnoc/internal/kernel"
)

type float = kernel.Float

// A chainRun is a chain with the memory to run it, on one goroutine.
type chainRun[T float] struct {
	*chain
	banks   [bankCount][]T
	kernels *kernel.Set[T]
	jets    map[*harmonic.Functions]*harmonic.Evaluator
}

func newChainRun[T float](c *chain) *chainRun[T] {
	r := &chainRun[T]{chain: c, kernels: kernel.For[T](), jets: map[*harmonic.Functions]*harmonic.Evaluator{}}
	r.banks[registerBank] = make([]T, c.registers*Block)
	r.banks[constantBank] = make([]T, len(c.constants)*Block)
	for i, v := range c.constants {
		fill(column(r.banks[constantBank], i), T(v))
	}
	for _, s := range c.steps {
		if s.op == opHarmonic {
			r.jets[s.data.functions] = s.data.functions.Evaluator()
		}
	}
	return r
}

func (r *chainRun[T]) at(s slot) []T { return column(r.banks[s.bank], s.index) }

// run computes the results, one column each.
func (r *chainRun[T]) run(results []T) {
	for i := range r.steps {
		r.step(&r.steps[i])
	}
	for i, s := range r.results {
		copy(column(results, i), r.at(s))
	}
}

func (r *chainRun[T]) step(s *step) {
	dst, a, b := column(r.banks[registerBank], s.result), r.at(s.args[0]), r.at(s.args[1])
	switch s.op {
	case opAdd:
		r.kernels.Add(dst, a, b)
	case opSub:
		r.kernels.Sub(dst, a, b)
	case opMul:
		r.kernels.Mul(dst, a, b)
	case opDiv:
		r.kernels.Div(dst, a, b)
	case opTanh:
		r.kernels.Tanh(dst, a)
	case opExp:
		r.kernels.Exp(dst, a)
	case opNeg:
		for i, v := range a {
			dst[i] = -v
		}
	case opAbs:
		for i, v := range a {
			dst[i] = T(math.Abs(float64(v)))
		}
	case opSamples:
		for i := range dst {
			dst[i] = T(s.data.samples.At(float64(a[i]), float64(b[i])))
		}
	case opHarmonic:
		// What does not depend on θ is always computed in float64.
		wide := any(r).(*chainRun[float64])
		r.jets[s.data.functions].Jets(wide.banks[registerBank][s.result*Block:], wide.at(s.args[0]), wide.at(s.args[1]), s.slopes)
	default:
		at, c := ops[s.op].at, r.at(s.args[2])
		for i := range dst {
			dst[i] = T(at(float64(a[i]), float64(b[i]), float64(c[i])))
		}
	}
}
