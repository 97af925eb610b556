// Package onnx writes a listing as an ONNX model, in standard ops that ONNX Runtime has in float64.
package onnx

import (
	"io"
	"math"
	"slices"
	"strconv"

	"pinnoc/internal/compute/listing"
)

// These are of ONNX 1.8, so that old runtimes read the file too.
const formatVersion, opset = 7, 13

// A Model has the inputs of its listing. Those and its outputs are vectors with a number for each point.
type Model struct {
	Listing  *listing.Listing
	Outputs  []Output
	Metadata []Property
}

// An Output is a step with one row.
type Output struct {
	Name  string
	Value listing.Value
}

// A Property is an entry of the metadata.
type Property struct{ Key, Value string }

// Write leaves out the steps that no output needs.
func (m Model) Write(to io.Writer) error {
	w := &writer{Listing: m.Listing, tensors: make([]tensor, len(m.Listing.Steps)), numbers: map[uint64]string{}, indices: map[int]string{}}
	w.message = w.text(graphName, "pinnoc")
	for _, name := range w.Inputs {
		w.vector(graphInput, name)
	}
	w.rowShape = w.apply("Shape", w.apply("Unsqueeze", w.Inputs[0], w.index(0)))
	for _, output := range m.Outputs {
		w.node("Squeeze", []string{w.full(output.Value.Step), w.index(0)}, output.Name)
		w.vector(graphOutput, output.Name)
	}
	_, err := to.Write(modelProto(w.message, m.Metadata))
	return err
}

// A writer adds a step's nodes to the graph when they are first needed.
type writer struct {
	*listing.Listing
	graphProto
	tensors  []tensor // by step
	numbers  map[uint64]string
	indices  map[int]string
	rowShape string // one row, and a column for each point
	named    int
}

// A tensor is a step's matrix, named as float64 or as truth values, or both.
type tensor struct {
	value, truth string
	varies       bool // else it has one column for all points
}

// name returns a new one. No input's begins with an underscore.
func (w *writer) name() string {
	w.named++
	return "_" + strconv.Itoa(w.named)
}

func (w *writer) apply(op string, args ...string) string { return w.with(op, args) }

func (w *writer) with(op string, args []string, attributes ...message) string {
	result := w.name()
	w.node(op, args, result, attributes...)
	return result
}

func (w *writer) cast(v string, elementType int) string {
	return w.with("Cast", []string{v}, attribute("to", elementType))
}

func (w *writer) matrix(rows int, numbers []float64) string {
	name := w.name()
	w.initializer(name, typeDouble, bitsOf(numbers), rows, len(numbers)/rows)
	return name
}

func (w *writer) number(v float64) string {
	bits := math.Float64bits(v)
	if w.numbers[bits] == "" {
		w.numbers[bits] = w.matrix(1, []float64{v})
		// ONNX Runtime drops a sum with 0 and a product with 1, which it tells in float32. It cannot see through this.
		if rounded := float64(float32(v)); rounded != v && (rounded == 0 || rounded == 1) {
			w.numbers[bits] = w.apply("Expand", w.numbers[bits], w.rowShape)
		}
	}
	return w.numbers[bits]
}

// index is a list of one axis or row.
func (w *writer) index(i int) string {
	if w.indices[i] == "" {
		w.indices[i] = w.name()
		w.initializer(w.indices[i], typeInt64, []uint64{uint64(i)}, 1)
	}
	return w.indices[i]
}

func (w *writer) tensor(step int) *tensor {
	t, s := &w.tensors[step], w.Steps[step]
	if *t == (tensor{}) {
		*t = w.translate(s)
		t.varies = s.Op == listing.Input || s.Op == listing.Concat || slices.ContainsFunc(s.Args, func(arg int) bool { return w.tensors[arg].varies })
	}
	return t
}

func (w *writer) value(step int) string {
	t := w.tensor(step)
	if t.value == "" {
		t.value = w.cast(t.truth, typeDouble)
	}
	return t.value
}

// full is a step's value with a column for each point.
func (w *writer) full(step int) string {
	if w.tensor(step).varies {
		return w.value(step)
	}
	return w.apply("Expand", w.value(step), w.rowShape)
}

func (w *writer) translate(s listing.Step) tensor {
	args := func(of func(step int) string) (names []string) {
		for _, arg := range s.Args {
			names = append(names, of(arg))
		}
		return names
	}
	var value string
	switch s.Op {
	case listing.Less, listing.LessOrEqual, listing.Equal:
		return tensor{truth: w.with(string(s.Op), args(w.value))}
	case listing.Input:
		value = w.apply("Unsqueeze", w.Inputs[s.Index], w.index(0))
	case listing.Constant:
		if s.Rows == 1 {
			value = w.number(s.Numbers[0])
		} else {
			value = w.matrix(s.Rows, s.Numbers)
		}
	case listing.Where:
		value = w.where(s.Args[0], w.value(s.Args[1]), w.value(s.Args[2]))
	case listing.Atan2:
		value = w.atan2(w.value(s.Args[0]), w.value(s.Args[1]))
	case listing.Gather:
		value = w.apply("Gather", w.apply("Squeeze", w.value(s.Args[0]), w.index(1)), w.cast(w.value(s.Args[1]), typeInt64))
	case listing.Row:
		value = w.apply("Gather", w.value(s.Args[0]), w.index(s.Index))
	case listing.Concat:
		value = w.with("Concat", args(w.full), attribute("axis", 0))
	case listing.Gemm:
		weights := len(s.Numbers) - s.Rows
		value = w.apply("Gemm", w.matrix(s.Rows, s.Numbers[:weights]), w.value(s.Args[0]), w.matrix(s.Rows, s.Numbers[weights:]))
	default:
		value = w.with(string(s.Op), args(w.value))
	}
	return tensor{value: value}
}

func (w *writer) where(condition int, a, b string) string {
	if truth := w.tensor(condition).truth; truth != "" {
		return w.apply("Where", truth, a, b)
	}
	return w.apply("Where", w.apply("Equal", w.value(condition), w.number(0)), b, a)
}

// atan2 starts from the arctangent in float32, as ONNX Runtime has no other. One step of Newton's method cubes its error.
func (w *writer) atan2(y, x string) string {
	do, zero := w.apply, w.number(0)
	slope := do("Where", do("Equal", y, zero), zero, do("Div", y, x))
	guess := w.cast(do("Atan", w.cast(slope, typeFloat)), typeDouble)
	sin, cos := do("Sin", guess), do("Sin", do("Add", guess, w.number(math.Pi/2)))
	rest := do("Div", do("Sub", do("Mul", y, cos), do("Mul", x, sin)), do("Add", do("Mul", x, cos), do("Mul", y, sin)))
	angle := do("Add", guess, do("Where", do("Less", do("Abs", rest), w.number(1)), rest, zero))     // the rest is NaN at 0 and at infinity
	negative := func(v string) string { return do("Less", do("Add", v, do("Reciprocal", v)), zero) } // or −0
	return do("Where", negative(x), do("Add", angle, do("Where", negative(y), w.number(-math.Pi), w.number(math.Pi))), angle)
}
