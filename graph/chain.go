package graph

import (
	"math"

	"pinnoc/internal/compute/kernel"
)

// A chainRun is a chain with the memory to run it, on one goroutine.
type chainRun[T float] struct {
	*chain
	banks    [bankCount][]T
	routines []routine[T] // for each step
}

func newChainRun[T float](c *chain) *chainRun[T] {
	r := &chainRun[T]{chain: c, routines: each(c.steps, func(s step) routine[T] { return routineOf[T](s.op, s.data, s.gradients) })}
	r.banks[registerBank] = make([]T, c.registers*Block)
	r.banks[constantBank] = make([]T, len(c.constants)*Block)
	for i, v := range c.constants {
		fill(column(r.banks[constantBank], i), T(v))
	}
	return r
}

func (r *chainRun[T]) at(s slot) []T { return column(r.banks[s.bank], s.index) }

// run computes the results, one column each, from the banks from givenBank on.
func (r *chainRun[T]) run(results []T, banks [][]T) {
	copy(r.banks[givenBank:], banks)
	for i := range r.steps {
		s := &r.steps[i]
		r.routines[i](r.banks[registerBank][s.result*Block:][:s.width*Block], r.at(s.args[0]), r.at(s.args[1]), r.at(s.args[2]))
	}
	for i, s := range r.results {
		copy(column(results, i), r.at(s))
	}
}

// A routine computes a pointwise op from as many of the columns a, b and c as it takes.
type routine[T float] func(dst, a, b, c []T)

func routineOf[T float](o op, data opData, gradients bool) routine[T] {
	k := kernel.For[T]()
	switch o {
	case opAdd:
		return func(dst, a, b, _ []T) { k.Add(dst, a, b) }
	case opSub:
		return func(dst, a, b, _ []T) { k.Sub(dst, a, b) }
	case opMul:
		return func(dst, a, b, _ []T) { k.Mul(dst, a, b) }
	case opDiv:
		return func(dst, a, b, _ []T) { k.Div(dst, a, b) }
	case opTanh:
		return func(dst, a, _, _ []T) { k.Tanh(dst, a) }
	case opExp:
		return func(dst, a, _, _ []T) { k.Exp(dst, a) }
	case opNeg:
		return func(dst, a, _, _ []T) {
			for i, v := range a {
				dst[i] = -v
			}
		}
	case opAbs:
		return func(dst, a, _, _ []T) {
			for i, v := range a {
				dst[i] = T(math.Abs(float64(v)))
			}
		}
	case opSamples:
		return func(dst, a, b, _ []T) {
			for i := range dst {
				dst[i] = T(data.samples.At(float64(a[i]), float64(b[i])))
			}
		}
	case opHarmonic:
		// It does not depend on θ, so it is hoisted, and T is float64.
		functions := data.functions.Evaluator()
		return any(routine[float64](func(dst, a, b, _ []float64) { functions.Jets(dst, a, b, gradients) })).(routine[T])
	}
	at := ops[o].at
	return func(dst, a, b, c []T) {
		for i := range dst {
			dst[i] = T(at(float64(a[i]), float64(b[i]), float64(c[i])))
		}
	}
}
