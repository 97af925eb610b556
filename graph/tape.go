package graph

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A buffer is a Gorgonia value that can be pointed at other memory between
// runs, which spares the machine a copy and a type check for each block.
type buffer[T float] struct{ data []T }

func (b *buffer[T]) Shape() tensor.Shape        { return tensor.Shape{len(b.data)} }
func (b *buffer[T]) Size() int                  { return len(b.data) }
func (b *buffer[T]) Data() any                  { return b.data }
func (b *buffer[T]) Dtype() tensor.Dtype        { return dtype[T]() }
func (b *buffer[T]) Type() hm.Type              { return vectorType(dtype[T]()) }
func (b *buffer[T]) Uintptr() uintptr           { return uintptr(unsafe.Pointer(unsafe.SliceData(b.data))) }
func (b *buffer[T]) MemSize() uintptr           { return uintptr(len(b.data)) * dtype[T]().Size() }
func (b *buffer[T]) Format(s fmt.State, _ rune) { _, _ = fmt.Fprint(s, b.data) }

func dtype[T float]() tensor.Dtype { return tensor.Dtype{Type: reflect.TypeFor[T]()} }

// A tape is a compiled graph under construction.
type tape[T float] struct{ graph *gorgonia.ExprGraph }

// record builds a graph and returns a function that runs it on Gorgonia's tape machine.
func record[T float](build func(tape[T])) func() {
	building.Lock()
	defer building.Unlock()
	t := tape[T]{gorgonia.NewGraph()}
	build(t)
	machine := gorgonia.NewTapeMachine(t.graph)
	return onThisGoroutine(machine.Run, private(machine.Prog(), "instructions"))
}

// onThisGoroutine hands the machine's Run its own instructions. RunAll would
// start a goroutine, which costs more than a block's arithmetic and hides panics.
func onThisGoroutine[Fragment any](run func(Fragment) error, instructions reflect.Value) func() {
	fragment := instructions.Interface().(Fragment)
	return func() {
		if err := run(fragment); err != nil {
			panic(err) // every op of a tape is total, so this is a fault in this package
		}
	}
}

// private gives access to an unexported field of one of Gorgonia's structs.
func private[S any](owner *S, name string) reflect.Value {
	return exposed(reflect.ValueOf(owner).Elem().FieldByName(name))
}

func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// input is a node bound to b. The declared length is nominal, as b is repointed.
func (t tape[T]) input(name string, b *buffer[T]) *gorgonia.Node {
	n := vector(t.graph, name, dtype[T](), Block)
	private(n, "boundTo").Set(reflect.ValueOf(b))
	return n
}

// op is a node whose value is what do makes of its arguments' values.
func (t tape[T]) op(name string, do func(args [4][]T) []T, args ...*gorgonia.Node) *gorgonia.Node {
	result := &buffer[T]{}
	operator := &customOp{name: name, dtype: dtype[T](), arity: len(args), length: Block, do: func(values []gorgonia.Value) gorgonia.Value {
		var data [4][]T
		for i, v := range values {
			data[i] = v.(*buffer[T]).data
		}
		result.data = do(data)
		return result
	}}
	return gorgonia.Must(gorgonia.ApplyOp(operator, args...))
}

// chain is a node that runs c on the banks from givenBank on.
func (t tape[T]) chain(name string, c *chain, banks ...*gorgonia.Node) *gorgonia.Node {
	run, results := newChainRun[T](c), make([]T, len(c.results)*Block)
	return t.op(name, func(args [4][]T) []T {
		copy(run.banks[givenBank:], args[:])
		run.run(results)
		return results
	}, banks...)
}

// valueOf is what n held after the last run.
func valueOf[T float](n *gorgonia.Node) []T { return n.Value().(*buffer[T]).data }
