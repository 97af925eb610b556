package graph

import (
	"fmt"
	"reflect"
	"runtime"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A tape is one worker's copy of a graph, in its precision, on Gorgonia's tape machine.
// Workers cannot share nodes, since Gorgonia keeps a node's value in the node.
type tape[T float] struct {
	nodes                    exprGraph
	theta, given, seeds, out node // repointed for each run
	root                     node
	execute                  func() error
}

func newTape[T float](m *Machine[T], root *Expr) *tape[T] {
	building.Lock()
	defer building.Unlock()
	t := &tape[T]{nodes: newExprGraph()}
	t.theta, t.given, t.seeds, t.out = t.input(columnShape), t.input(columnShape), t.input(columnShape), t.input(columnShape)
	t.root = (&loader[T]{tape: t, machine: m, layers: map[op][]layer{}}).load(root, columnShape, map[*Expr]node{})
	machine := gorgonia.NewTapeMachine(t.nodes.SubgraphRoots(t.root, t.given), gorgonia.WithEngine(tapeEngine[T]{}))
	runtime.SetFinalizer(machine, nil) // with one, a machine that its own ops point to is never collected
	t.execute = onThisGoroutine(machine.Run, private(machine.Prog(), "instructions"))
	return t
}

// run returns the root's value.
func (t *tape[T]) run(theta, given, seeds, out []T) []T {
	repoint(t.theta.Value(), theta)
	repoint(t.given.Value(), given)
	repoint(t.seeds.Value(), seeds)
	repoint(t.out.Value(), out)
	if err := t.execute(); err != nil {
		panic(err) // every op of a tape is total, so this is a fault in this package
	}
	return elements[T](t.root.Value())
}

// onThisGoroutine hands the machine's Run its own instructions. RunAll would
// start a goroutine, which costs more than a block's arithmetic and hides panics.
func onThisGoroutine[Fragment any](run func(Fragment) error, instructions reflect.Value) func() error {
	fragment := instructions.Interface().(Fragment)
	return func() error { return run(fragment) }
}

func zeros[T float](shape tensor.Shape) *tensor.Dense {
	return tensor.New(tensor.WithShape(shape...), tensor.Of(tensor.Dtype{Type: reflect.TypeFor[T]()}))
}

// input is a leaf with memory of its own. Gorgonia merges inputs of one name, so each has another.
func (t *tape[T]) input(shape tensor.Shape) node {
	value := zeros[T](shape)
	for {
		name := fmt.Sprint("input ", len(t.nodes.AllNodes()))
		n := gorgonia.NewTensor(t.nodes.ExprGraph, value.Dtype(), shape.Dims(), gorgonia.WithName(name), gorgonia.WithShape(shape...), gorgonia.WithValue(value))
		if t.nodes.byHash[n.Hashcode()] == nil {
			t.nodes.byHash[n.Hashcode()] = n
			return n
		}
	}
}

// constant is an input too: Gorgonia merges constants that print alike.
func (t *tape[T]) constant(v float64, shape tensor.Shape) node {
	n := t.input(shape)
	fill(elements[T](n.Value()), T(v))
	return n
}

// stock is the node that one of Gorgonia's functions has made of the arguments, unless its hash was taken.
func (t *tape[T]) stock(made node, args ...node) node {
	return t.nodes.add(operatorOf(made), made.Type(), made.Shape(), args...)
}

// apply is one of Gorgonia's pointwise ops.
func (t *tape[T]) apply(o op, args ...node) node {
	return t.stock(gorgonia.Must(ops[o].stock(args[0], args[len(args)-1])), args...)
}

// own is a node whose value is what do makes of its arguments' values.
func (t *tape[T]) own(o op, shape tensor.Shape, do func(dst []T, args [][]T), args ...node) node {
	value, data := zeros[T](shape), make([][]T, len(args))
	run := func(values []gorgonia.Value) {
		for i, v := range values {
			data[i] = elements[T](v)
		}
		do(elements[T](value), data)
	}
	return t.nodes.add(ownOp{op: o, arity: len(args), body: &body{value, run}}, gorgonia.TypeOf(value), shape, args...)
}

// part copies a column or a matrix out of a node's memory. Its rows begin at first, and stride apart.
func (t *tape[T]) part(of node, shape tensor.Shape, first, stride int) node {
	length := shape[len(shape)-1]
	return t.own(opPart, shape, func(dst []T, args [][]T) {
		for row := range len(dst) / length {
			copy(dst[row*length:][:length], args[0][first+row*stride:])
		}
	}, of)
}

// stack copies the nodes' values, one after the other.
func (t *tape[T]) stack(parts ...node) node {
	size := 0
	for _, part := range parts {
		size += part.DataSize()
	}
	return t.own(opStack, tensor.Shape{size}, func(dst []T, args [][]T) {
		for _, part := range args {
			dst = dst[copy(dst, part):]
		}
	}, parts...)
}

func (t *tape[T]) product(w, a node) node { return t.stock(gorgonia.Must(gorgonia.Mul(w, a)), w, a) }

// productCotangents are z̄ aᵀ and wᵀ z̄, by the SymDiff of Gorgonia's matrix product z = w a.
func (t *tape[T]) productCotangents(w, a, zBar node) (wBar, aBar node) {
	z := t.product(w, a)
	bars, err := operatorOf(z).(gorgonia.SDOp).SymDiff(gorgonia.Nodes{w, a}, z, zBar)
	if err != nil {
		panic(err)
	}
	return t.stock(bars[0], zBar, a), t.stock(bars[1], w, zBar)
}

func (t *tape[T]) sum(terms []node) node {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = t.apply(opAdd, sum, term)
	}
	return sum
}
