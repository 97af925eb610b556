// Package listing writes a computation down as steps of a few standard ops, for programs other than pinnoc to run.
// model.onnx and explore.html each hold one. A step's value is a matrix of float64, with a column for each point.
package listing

import "math"

// An Op is what a step does. ONNX has most under the same name.
type Op string

// These act on each entry. An argument with one row serves for all the rows of the others.
const (
	Add         Op = "Add"
	Sub         Op = "Sub"
	Mul         Op = "Mul"
	Div         Op = "Div"
	Pow         Op = "Pow"  // C's
	Less        Op = "Less" // 1 or 0, as are the next two
	LessOrEqual Op = "LessOrEqual"
	Equal       Op = "Equal"
	Atan2       Op = "Atan2" // C's
	Neg         Op = "Neg"
	Abs         Op = "Abs"
	Floor       Op = "Floor"
	Sqrt        Op = "Sqrt"
	Exp         Op = "Exp"
	Log         Op = "Log"
	Sin         Op = "Sin"
	Tanh        Op = "Tanh"
	Where       Op = "Where"  // the second argument where the first is not 0, and else the third
	Gather      Op = "Gather" // the row of the first argument, a Constant, whose number is the second
)

// These make and mix rows.
const (
	Input    Op = "Input"    // Inputs[Index]
	Constant Op = "Constant" // Numbers has one for each row
	Concat   Op = "Concat"   // a row for each argument, which has one
	Row      Op = "Row"      // the argument's row Index
	Gemm     Op = "Gemm"     // W a + b; Numbers has W, row by row, and then b
)

// Ops are all that a program must know to run any listing.
var Ops = []Op{Add, Sub, Mul, Div, Pow, Less, LessOrEqual, Equal, Atan2, Neg, Abs, Floor, Sqrt, Exp, Log, Sin, Tanh, Where, Gather,
	Input, Constant, Concat, Row, Gemm}

// MostRows is how many terms of a long sum are taken at once, which bounds the memory for each point.
const MostRows = 64

// A Step is an op applied to earlier steps.
type Step struct {
	Op      Op        `json:"op"`
	Args    []int     `json:"args,omitempty"`
	Rows    int       `json:"rows"`
	Index   int       `json:"index,omitempty"`
	Numbers []float64 `json:"numbers,omitempty"` // all finite
}

// A Listing is steps, in the order in which they can be run. The zero value is empty.
type Listing struct {
	Inputs []string `json:"inputs"`
	Steps  []Step   `json:"steps"`

	scalars map[uint64]Value // by their bits
}

// A Value is the handle of a step.
type Value struct {
	*Listing
	Step int
}

func (l *Listing) add(s Step, args ...Value) Value {
	for _, arg := range args {
		s.Args = append(s.Args, arg.Step)
	}
	l.Steps = append(l.Steps, s)
	return Value{l, len(l.Steps) - 1}
}

// Input adds an input with one row.
func (l *Listing) Input(name string) Value {
	l.Inputs = append(l.Inputs, name)
	return l.add(Step{Op: Input, Rows: 1, Index: len(l.Inputs) - 1})
}

// Constant has the same column at all points.
func (l *Listing) Constant(column ...float64) Value {
	return l.add(Step{Op: Constant, Rows: len(column), Numbers: column})
}

// Number is a constant with one row.
func (l *Listing) Number(v float64) Value {
	if l.scalars == nil {
		l.scalars = map[uint64]Value{}
	}
	if _, known := l.scalars[math.Float64bits(v)]; !known {
		l.scalars[math.Float64bits(v)] = l.Constant(v)
	}
	return l.scalars[math.Float64bits(v)]
}

// Column is a constant with a row for each item.
func Column[T any](l *Listing, items []T, number func(T) float64) Value {
	column := make([]float64, len(items))
	for i, item := range items {
		column[i] = number(item)
	}
	return l.Constant(column...)
}

// Apply is an op that acts on each entry.
func Apply(op Op, args ...Value) Value {
	rows := 1
	for _, arg := range args {
		rows = max(rows, arg.Rows())
	}
	return args[0].add(Step{Op: op, Rows: rows}, args...)
}

// Stack has these rows.
func Stack(rows ...Value) Value { return rows[0].add(Step{Op: Concat, Rows: len(rows)}, rows...) }

// Rows is the number of v's rows.
func (v Value) Rows() int { return v.Steps[v.Step].Rows }

// Row is one of v's rows.
func (v Value) Row(index int) Value { return v.add(Step{Op: Row, Rows: 1, Index: index}, v) }

// At looks up a constant's rows, by whole numbers that must not exceed them.
func (v Value) At(rows Value) Value { return v.add(Step{Op: Gather, Rows: rows.Rows()}, v, rows) }

// Affine is W v + b, for the numbers of W, row by row, and then those of b.
func (v Value) Affine(numbers []float64) Value {
	return v.add(Step{Op: Gemm, Rows: len(numbers) / (v.Rows() + 1), Numbers: numbers}, v)
}

// Combined is W v, for a matrix with so many rows.
func (v Value) Combined(rows int, weight func(i, j int) float64) Value {
	n := v.Rows()
	numbers := make([]float64, rows*(n+1))
	for k := range rows * n {
		numbers[k] = weight(k/n, k%n)
	}
	return v.Affine(numbers)
}
