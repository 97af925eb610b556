package formula

import (
	"math"
	"slices"
)

// A Batch is several expressions laid out for evaluation at many points, a step at a time. It is safe for concurrent use.
type Batch struct {
	program   Program
	outputs   []int32
	constants [][]float64 // a strip of each step that is one
}

// strip is how many points are evaluated at once, so that the steps' results stay in the cache.
const strip = 64

// NewBatch lays the expressions out as functions of the named variables, which must include all that they use.
func NewBatch(expressions []*Expr, names ...string) *Batch {
	b := &Batch{}
	place := b.program.placer(names)
	for _, e := range expressions {
		b.outputs = append(b.outputs, place(e))
	}
	b.constants = make([][]float64, b.program.Len())
	for i, s := range b.program.steps {
		if s.op == Const {
			b.constants[i] = slices.Repeat([]float64{math.Float64frombits(s.bits)}, strip)
		}
		if s.op == Pow && b.program.steps[s.b] == (step{op: Const, bits: math.Float64bits(2)}) {
			b.program.steps[i] = step{op: Mul, a: s.a, b: s.a}
		}
	}
	return b
}

// Results holds the values of a batch, and keeps its memory for the next.
type Results struct {
	Columns [][]float64 // one for each expression
	steps   [][]float64
	memory  []float64
}

// Evaluate sets r to the values at n points. It reads the columns of only those variables that are used.
func (b *Batch) Evaluate(r *Results, n int, variables [][]float64) {
	r.Columns = slices.Grow(r.Columns[:0], len(b.outputs))[:len(b.outputs)]
	count := b.program.Len()
	r.steps, r.memory = slices.Grow(r.steps[:0], count)[:count], slices.Grow(r.memory[:0], strip*count)[:strip*count]
	steps := r.steps
	for k := range r.Columns {
		r.Columns[k] = r.Columns[k][:0]
	}
	for from := 0; from < n; from += strip {
		width := min(strip, n-from)
		for i := range b.program.steps {
			switch s := &b.program.steps[i]; s.op {
			case Var:
				steps[i] = variables[s.a][from:][:width]
			case Const:
				steps[i] = b.constants[i][:width]
			default:
				steps[i] = r.memory[i*width:][:width]
				s.fill(steps[i], steps[s.a], steps[s.b], steps[s.c])
			}
		}
		for k, step := range b.outputs {
			r.Columns[k] = append(r.Columns[k], steps[step]...)
		}
	}
}

// fill applies the step at each point. The commonest operations spare the call.
func (s *step) fill(dst, a, b, c []float64) {
	switch s.op {
	case Add:
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case Sub:
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case Mul:
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	case Div:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	case Less:
		for i := range dst {
			dst[i] = verdict(a[i] < b[i], a[i] >= b[i])
		}
	case LessEq:
		for i := range dst {
			dst[i] = verdict(a[i] <= b[i], a[i] > b[i])
		}
	case And:
		for i := range dst {
			dst[i] = choose(a[i], choose(b[i], 1, 0), 0)
		}
	case Cond:
		for i := range dst {
			dst[i] = choose(a[i], b[i], c[i])
		}
	case Min:
		for i := range dst {
			dst[i] = min(a[i], b[i])
		}
	case Max:
		for i := range dst {
			dst[i] = max(a[i], b[i])
		}
	default:
		for i := range dst {
			dst[i] = apply(s.op, a[i], b[i], c[i])
		}
	}
}
