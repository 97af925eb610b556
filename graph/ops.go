package graph

import (
	"math"
	"slices"

	"gorgonia.org/gorgonia"

	"pinnoc/internal/compute/listing"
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
	opSeed      // a column that is given with each run of a machine
	opStack     // its arguments, one after the other
	opBackward  // takes cotangents of the learners' jets back to θ
	opBlock     // all the columns that a machine is given
	opChain     // fused pointwise nodes
	opSweep     // a fused learner
	opSweepBack // a fused opBackward
	opPart      // of a vector, as a column or a matrix
	opOuter     // each point's outer product of two matrices' columns
	opCount
)

// A learner is a node that has parameters. θ holds them in the order of these ops, and a graph has at most one node of each.
var learnerOps = [...]op{opNetwork, opCaseNetwork, opSources}

func (o op) learnerIndex() int { return slices.Index(learnerOps[:], o) }
func (o op) learns() bool      { return o.learnerIndex() >= 0 }

// stockOp makes a node with one of Gorgonia's own ops; a unary one ignores b.
type stockOp func(a, b node) (node, error)

// An opSpec defines an op. Saved models hold the names, so they never change.
type opSpec struct {
	name   string
	arity  int                           // -1: any
	at     func(a, b, c float64) float64 // nil unless the op is a function of its arguments alone
	stock  stockOp                       // nil for the ops that Gorgonia lacks
	export export                        // to ONNX and the page; nil for the ops that no saved model holds
}

var ops = [opCount]opSpec{
	opConstant: {name: "constant", export: exportConstant},
	opInput:    {name: "input", export: exportInput},
	opNetwork:  {name: "network", arity: -1, export: exportNetwork},
	opHarmonic: {name: "harmonic", arity: 2, export: exportHarmonic},
	opChannel:  {name: "output", arity: 1, export: exportOutput},
	opAdd:      binary("add", gorgonia.Add, as(listing.Add), func(a, b float64) float64 { return a + b }),
	opSub:      binary("sub", gorgonia.Sub, as(listing.Sub), func(a, b float64) float64 { return a - b }),
	opMul:      binary("mul", gorgonia.HadamardProd, as(listing.Mul), func(a, b float64) float64 { return a * b }),
	opDiv:      binary("div", gorgonia.HadamardDiv, as(listing.Div), func(a, b float64) float64 { return a / b }),
	opPow:      binary("pow", gorgonia.Pow, as(listing.Pow), math.Pow),
	opLess:     comparison("less", gorgonia.Lt, as(listing.Less), func(a, b float64) bool { return a < b }),
	opLessEq:   comparison("less-or-equal", gorgonia.Lte, as(listing.LessOrEqual), func(a, b float64) bool { return a <= b }),
	opEqual:    comparison("equal", gorgonia.Eq, as(listing.Equal), func(a, b float64) bool { return a == b }),
	opAtan2:    binary("atan2", nil, as(listing.Atan2), math.Atan2),
	opNeg:      unary("neg", gorgonia.Neg, as(listing.Neg), func(a float64) float64 { return -a }),
	opAbs:      unary("abs", gorgonia.Abs, as(listing.Abs), math.Abs),
	opSign:     unary("sign", gorgonia.Sign, exportSign, func(a float64) float64 { return indicator(a > 0) - indicator(a < 0) }),
	opSqrt:     unary("sqrt", gorgonia.Sqrt, as(listing.Sqrt), math.Sqrt),
	opExp:      unary("exp", gorgonia.Exp, as(listing.Exp), math.Exp),
	opLog:      unary("log", gorgonia.Log, as(listing.Log), math.Log),
	opSin:      unary("sin", gorgonia.Sin, as(listing.Sin), math.Sin),
	opCos:      unary("cos", gorgonia.Cos, exportCos, math.Cos),
	opTanh:     unary("tanh", gorgonia.Tanh, as(listing.Tanh), math.Tanh),
	opSelect: {name: "select", arity: 3, export: as(listing.Where), at: func(condition, a, b float64) float64 {
		if condition != 0 {
			return a
		}
		return b
	}},
	opSmooth:      unary("smooth", nil, exportArgument, func(a float64) float64 { return a }),
	opPiece:       unary("piece", nil, exportArgument, func(a float64) float64 { return a }),
	opCaseNetwork: {name: "case-network", arity: -1, export: exportNetwork},
	opSources:     {name: "sources", arity: 2, export: exportSources},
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

func unary(name string, stock func(node) (node, error), export export, f func(float64) float64) opSpec {
	spec := opSpec{name: name, arity: 1, export: export, at: func(a, _, _ float64) float64 { return f(a) }}
	if stock != nil {
		spec.stock = func(a, _ node) (node, error) { return stock(a) }
	}
	return spec
}

func binary(name string, stock stockOp, export export, f func(a, b float64) float64) opSpec {
	return opSpec{name, 2, func(a, b, _ float64) float64 { return f(a, b) }, stock, export}
}

func comparison(name string, stock func(a, b node, numeric bool) (node, error), export export, holds func(a, b float64) bool) opSpec {
	return opSpec{name, 2,
		func(a, b, _ float64) float64 { return indicator(holds(a, b)) },
		func(a, b node) (node, error) { return stock(a, b, true) }, export}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
