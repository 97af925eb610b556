package formula

import (
	"math"
	"slices"
)

// Program is an expression laid out for repeated evaluation, with each distinct
// subexpression computed once. It is safe for concurrent use.
type Program struct{ steps []step }

// A step computes one subexpression from the results of earlier steps.
type step struct {
	op      Op
	a, b, c int32  // operands; for a Var, a is its place among the variables
	bits    uint64 // of a Const: unlike a float, a NaN's bits work as a map key
}

// Programs of up to these lengths keep their intermediate results on the stack.
const shortProgram, longProgram = 24, 256

// Compile lays e out as a function of the named variables, which must include
// all that it uses.
func (e *Expr) Compile(names ...string) *Program {
	p := &Program{}
	p.placer(names)(e)
	return p
}

// placer returns a function that adds the steps that an expression still lacks, and returns its own.
func (p *Program) placer(names []string) func(*Expr) int32 {
	place := map[step]int32{}
	return reducer(func(n *Expr, args []int32) int32 {
		var operands [3]int32
		copy(operands[:], args)
		s := step{n.Op, operands[0], operands[1], operands[2], math.Float64bits(n.Value)}
		if n.Op == Var {
			if s.a = int32(slices.Index(names, n.Name)); s.a < 0 {
				panic("formula: no value for " + n.Name)
			}
		}
		if _, ok := place[s]; !ok {
			place[s] = int32(len(p.steps))
			p.steps = append(p.steps, s)
		}
		return place[s]
	})
}

// Len is the number of steps in one evaluation.
func (p *Program) Len() int { return len(p.steps) }

// At returns the value for the given values of the variables.
func (p *Program) At(values ...float64) float64 {
	switch n := len(p.steps); {
	case n <= shortProgram:
		return p.run(values, make([]float64, shortProgram))
	case n <= longProgram:
		return p.run(values, make([]float64, longProgram))
	default:
		return p.run(values, make([]float64, n))
	}
}

func (p *Program) run(values, results []float64) float64 {
	for i := range p.steps {
		switch s := &p.steps[i]; s.op {
		case Const:
			results[i] = math.Float64frombits(s.bits)
		case Var:
			results[i] = values[s.a]
		case Add: // the commonest operations are not worth a call
			results[i] = results[s.a] + results[s.b]
		case Sub:
			results[i] = results[s.a] - results[s.b]
		case Mul:
			results[i] = results[s.a] * results[s.b]
		default:
			results[i] = apply(s.op, results[s.a], results[s.b], results[s.c])
		}
	}
	return results[len(p.steps)-1]
}

// Enclose returns an interval that holds every value taken as the variables
// range over the box. It may be wider than the true range.
func (p *Program) Enclose(box ...Interval) Interval {
	results := make([]Interval, 0, shortProgram)
	for _, s := range p.steps {
		switch s.op {
		case Const:
			v := math.Float64frombits(s.bits)
			results = append(results, spanning(v, v))
		case Var:
			results = append(results, box[s.a])
		default:
			results = append(results, enclose(s.op, results[s.a], results[s.b], results[s.c]))
		}
	}
	return results[len(results)-1]
}

// Func returns e, which may use only x1, x2 and y, as a function that is safe
// for concurrent use.
func (e *Expr) Func() func(x1, x2, y float64) float64 {
	if v, ok := e.Constant(); ok {
		return func(_, _, _ float64) float64 { return v }
	}
	p := e.Compile("x1", "x2", "y")
	return func(x1, x2, y float64) float64 { return p.At(x1, x2, y) }
}
