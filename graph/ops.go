package graph

import (
	"math"
	"slices"

	"gorgonia.org/gorgonia"
)

type op uint8

const (
	opConstant op = iota
	opInput       // a column of the block that a machine is given: of the points, or of what was hoisted
	opNetwork
	opHarmonic
	opChannel
	opAdd
	opSub
	opMul
	opDiv
	opPow
	opLess
	opLessEq
	opEqual
	opAtan2
	opNeg
	opAbs
	opSign
	opSqrt
	opExp
	opLog
	opSin
	opCos
	opTanh
	opSelect
	opSmooth
	opPiece
	opCaseNetwork
	opSources

	// No saved model holds the ops from here on.
	opSamples
	opSeed     // a column that is given with each run of a machine
	opStack    // its arguments, one after the other
	opBackward // takes cotangents of the network's jet back to θ
	opBlock    // all the columns that a machine is given
	opChain    // fused pointwise nodes
	opSweep    // a fused learner
	opSweepBack
	opPart  // of a vector, as a column or a matrix
	opOuter // each point's outer product of two matrices' columns
	opCount
)

// learns reports whether the op has parameters.
func (o op) learns() bool { return slices.Contains(learners[:], o) }

// stockOp makes a node with one of Gorgonia's own ops; a unary one ignores b.
type stockOp func(a, b node) (node, error)

// An opSpec defines an op. Saved models hold the names, so they never change.
type opSpec struct {
	name  string
	arity int                           // -1: any
	at    func(a, b, c float64) float64 // nil unless the op is a function of its arguments alone
	stock stockOp                       // nil for the ops that Gorgonia lacks
}

var ops = [opCount]opSpec{
	opConstant: {name: "constant"},
	opInput:    {name: "input"},
	opNetwork:  {name: "network", arity: -1},
	opHarmonic: {name: "harmonic", arity: 2},
	opChannel:  {name: "output", arity: 1},
	opAdd:      binary("add", gorgonia.Add, func(a, b float64) float64 { return a + b }),
	opSub:      binary("sub", gorgonia.Sub, func(a, b float64) float64 { return a - b }),
	opMul:      binary("mul", gorgonia.HadamardProd, func(a, b float64) float64 { return a * b }),
	opDiv:      binary("div", gorgonia.HadamardDiv, func(a, b float64) float64 { return a / b }),
	opPow:      binary("pow", gorgonia.Pow, math.Pow),
	opLess:     comparison("less", gorgonia.Lt, func(a, b float64) bool { return a < b }),
	opLessEq:   comparison("less-or-equal", gorgonia.Lte, func(a, b float64) bool { return a <= b }),
	opEqual:    comparison("equal", gorgonia.Eq, func(a, b float64) bool { return a == b }),
	opAtan2:    binary("atan2", nil, math.Atan2),
	opNeg:      unary("neg", gorgonia.Neg, func(a float64) float64 { return -a }),
	opAbs:      unary("abs", gorgonia.Abs, math.Abs),
	opSign:     unary("sign", gorgonia.Sign, func(a float64) float64 { return indicator(a > 0) - indicator(a < 0) }),
	opSqrt:     unary("sqrt", gorgonia.Sqrt, math.Sqrt),
	opExp:      unary("exp", gorgonia.Exp, math.Exp),
	opLog:      unary("log", gorgonia.Log, math.Log),
	opSin:      unary("sin", gorgonia.Sin, math.Sin),
	opCos:      unary("cos", gorgonia.Cos, math.Cos),
	opTanh:     unary("tanh", gorgonia.Tanh, math.Tanh),
	opSelect: {name: "select", arity: 3, at: func(condition, a, b float64) float64 {
		if condition != 0 {
			return a
		}
		return b
	}},
	opSmooth:      unary("smooth", nil, func(a float64) float64 { return a }),
	opPiece:       unary("piece", nil, func(a float64) float64 { return a }),
	opCaseNetwork: {name: "case-network", arity: -1},
	opSources:     {name: "sources", arity: 2},
	opSamples:     {name: "samples", arity: 2},
	opSeed:        {name: "seed"},
	opStack:       {name: "stack"},
	opBackward:    {name: "backward"},
	opBlock:       {name: "block"},
	opChain:       {name: "chain"},
	opSweep:       {name: "sweep"},
	opSweepBack:   {name: "sweep back"},
	opPart:        {name: "part"},
	opOuter:       {name: "outer"},
}

func unary(name string, stock func(node) (node, error), f func(float64) float64) opSpec {
	spec := opSpec{name: name, arity: 1, at: func(a, _, _ float64) float64 { return f(a) }}
	if stock != nil {
		spec.stock = func(a, _ node) (node, error) { return stock(a) }
	}
	return spec
}

func binary(name string, stock stockOp, f func(a, b float64) float64) opSpec {
	return opSpec{name, 2, func(a, b, _ float64) float64 { return f(a, b) }, stock}
}

func comparison(name string, stock func(a, b node, numeric bool) (node, error), holds func(a, b float64) bool) opSpec {
	return opSpec{name, 2,
		func(a, b, _ float64) float64 { return indicator(holds(a, b)) },
		func(a, b node) (node, error) { return stock(a, b, true) }}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
