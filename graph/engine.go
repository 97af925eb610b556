package graph

import (
	"math"
	"unsafe"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/kernel"
)

// A vectorEngine is the tensor engine under Gorgonia's Adam solver. It does the
// solver's in-place arithmetic on the vector kernels, and serves the four copies
// of θ that each step makes from a ring, so that an epoch leaves no garbage of that size.
type vectorEngine[T float] struct {
	tensor.StdEng
	kernels *kernel.Set[T]
	ring    [8]*tensor.Dense // a copy lives for at most two steps
	next    int
	scalars []T
}

func newVectorEngine[T float](n int) *vectorEngine[T] {
	e := &vectorEngine[T]{kernels: kernel.For[T](), scalars: make([]T, n)}
	for i := range e.ring {
		e.ring[i] = tensor.New(tensor.WithBacking(make([]T, n)))
	}
	return e
}

// NonStdAlloc tells tensors to call Alloc.
func (e *vectorEngine[T]) NonStdAlloc() {}

func (e *vectorEngine[T]) Alloc(int64) (tensor.Memory, error) {
	e.next = (e.next + 1) % len(e.ring)
	return e.ring[e.next], nil
}

func (e *vectorEngine[T]) Add(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.kernels.Add(elements[T](a), elements[T](a), elements[T](b))
	return a, nil
}

func (e *vectorEngine[T]) Mul(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.kernels.Mul(elements[T](a), elements[T](a), elements[T](b))
	return a, nil
}

func (e *vectorEngine[T]) Div(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.kernels.Div(elements[T](a), elements[T](a), elements[T](b))
	return a, nil
}

func (e *vectorEngine[T]) AddScalar(a tensor.Tensor, c any, _ bool, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.kernels.Add(elements[T](a), elements[T](a), e.broadcast(c.(T)))
	return a, nil
}

func (e *vectorEngine[T]) MulScalar(a tensor.Tensor, c any, _ bool, opts ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.kernels.Mul(elements[T](a), elements[T](a), e.broadcast(c.(T)))
	var parsed tensor.OpOpt
	for _, opt := range opts {
		opt(&parsed)
	}
	if sum := parsed.Incr(); sum != nil {
		return e.Add(sum, a)
	}
	return a, nil
}

func (e *vectorEngine[T]) Sqrt(a tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	values := elements[T](a)
	for i, v := range values {
		values[i] = T(math.Sqrt(float64(v)))
	}
	return a, nil
}

func (e *vectorEngine[T]) broadcast(c T) []T {
	fill(e.scalars, c)
	return e.scalars
}

// A tapeEngine is Gorgonia's standard tensor engine but for division, where that one makes +Inf of −1/0 and 0/0.
type tapeEngine[T float] struct{ gorgonia.StandardEngine }

func (tapeEngine[T]) Div(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	quotient := a.Clone().(tensor.Tensor)
	kernel.For[T]().Div(elements[T](quotient), elements[T](a), elements[T](b))
	return quotient, nil
}

// elements is a tensor's memory.
func elements[T float](t gorgonia.Value) []T {
	raw := t.(*tensor.Dense).Raw
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw)/int(unsafe.Sizeof(T(0))))
}

// repoint makes data a tensor's memory, whatever its shape, which spares a machine a copy for each block.
func repoint[T float](t gorgonia.Value, data []T) {
	t.(*tensor.Dense).Raw = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(T(0))))
}
