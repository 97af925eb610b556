package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/model/harmonic"
)

// Limits on a saved ansatz, far above what is derived for any problem that is accepted.
const (
	maxAnsatzNodes = 100_000
	maxNetworkEnds = 4096 // inputs, and outputs
)

// Solution is a model's state y, control u and adjoint p as nodes.
type Solution struct {
	State, Control, Adjoint *Expr
	Auxiliary               map[string]*Expr // further fields, which only training reads
}

// With returns the solution with one more auxiliary field.
func (s Solution) With(name string, e *Expr) Solution {
	others := s.Auxiliary
	s.Auxiliary = map[string]*Expr{}
	maps.Copy(s.Auxiliary, others)
	s.Auxiliary[name] = e
	return s
}

// An Ansatz is a Solution as plain data: the network's inputs, the boundary
// functions and all else but θ. A saved model therefore keeps its values, however new ones are derived.
type Ansatz struct {
	Nodes     []Node                `json:"nodes"`
	Harmonics []*harmonic.Functions `json:"harmonics,omitempty"`
	Fields    [3]int                `json:"fields"` // the nodes of state, control and adjoint
	Sources   *green.Sources        `json:"sources,omitempty"`
	Auxiliary map[string]int        `json:"auxiliary,omitempty"`
}

// A Node is an op applied to earlier nodes.
type Node struct {
	Op    string  `json:"op"`
	Args  []int   `json:"args,omitempty"`
	Value float64 `json:"value,omitempty"` // of a constant; a case network's count of hidden layers
	Index int     `json:"index,omitempty"` // of an input, an output or a set of harmonics; a learner's count of outputs
}

// Ansatz writes the solution down.
func (s Solution) Ansatz() (Ansatz, error) {
	var a Ansatz
	fields := []*Expr{s.State, s.Control, s.Adjoint}
	roots, position := slices.Clone(fields), map[*Expr]int{}
	for _, name := range slices.Sorted(maps.Keys(s.Auxiliary)) {
		roots = append(roots, s.Auxiliary[name])
	}
	for i, e := range ancestors(roots, nil) {
		with := e.attributes()
		if with.channel != valueChannel || e.op() == opSamples {
			return Ansatz{}, errors.New("a saved model can hold neither the derivative of a jet nor sampled data")
		}
		n := Node{Op: ops[e.op()].name, Value: with.value, Index: with.index}
		if e.op().learns() {
			n.Value, n.Index = float64(with.depth), with.outputs
		}
		for _, arg := range e.args() {
			n.Args = append(n.Args, position[arg])
		}
		if e.op() == opHarmonic {
			n.Index, a.Harmonics = len(a.Harmonics), append(a.Harmonics, with.data.functions)
		}
		a.Sources = cmp.Or(a.Sources, with.data.sources)
		position[e], a.Nodes = i, append(a.Nodes, n)
	}
	for i, e := range fields {
		a.Fields[i] = position[e]
	}
	if s.Auxiliary != nil {
		a.Auxiliary = map[string]int{}
	}
	for name, e := range s.Auxiliary {
		a.Auxiliary[name] = position[e]
	}
	return a, s.State.graph.err
}

// Declare adds the nodes of a valid ansatz to g.
func (a Ansatz) Declare(g *Graph) Solution {
	return a.solution(a.declare(g, func(o op, n Node, inputs []*Expr) []*Expr { return g.learner(o, a.attributes(o, n), inputs).outputs() }))
}

// declare returns an expression for each node, given the outputs of its learners. Where those are nil, so is all that reads them.
func (a Ansatz) declare(g *Graph, learn func(o op, n Node, inputs []*Expr) []*Expr) []*Expr {
	exprs, outputs := make([]*Expr, len(a.Nodes)), make([][]*Expr, len(a.Nodes))
	for i, n := range a.Nodes {
		o, _ := opNamed(n.Op)
		switch args := each(n.Args, func(arg int) *Expr { return exprs[arg] }); {
		case o.learns():
			outputs[i] = learn(o, n, args)
		case o == opChannel && outputs[n.Args[0]] != nil:
			exprs[i] = outputs[n.Args[0]][n.Index]
		case !slices.Contains(args, nil):
			exprs[i] = g.node(o, a.attributes(o, n), args...)
		}
	}
	return exprs
}

func (a Ansatz) solution(exprs []*Expr) Solution {
	s := Solution{State: exprs[a.Fields[0]], Control: exprs[a.Fields[1]], Adjoint: exprs[a.Fields[2]]}
	for name, i := range a.Auxiliary {
		s = s.With(name, exprs[i])
	}
	return s
}

func (a Ansatz) attributes(o op, n Node) attributes {
	switch o {
	case opHarmonic:
		return attributes{data: opData{functions: a.Harmonics[n.Index]}}
	case opNetwork, opCaseNetwork:
		return attributes{outputs: n.Index, depth: int(n.Value)}
	case opSources:
		return attributes{outputs: n.Index, data: opData{sources: a.Sources}}
	}
	return attributes{value: n.Value, index: n.Index}
}

func opNamed(name string) (op, bool) {
	i := slices.IndexFunc(ops[:opSamples], func(s opSpec) bool { return s.name == name })
	return op(i), i >= 0
}

// validate checks an ansatz that was read from a file, for a problem with this many parameters.
func (a Ansatz) validate(params int) error {
	if len(a.Nodes) > maxAnsatzNodes {
		return fmt.Errorf("it has more than %d nodes", maxAnsatzNodes)
	}
	for _, f := range a.Harmonics {
		if err := f.Validate(); err != nil {
			return err
		}
	}
	outputs := make([]int, len(a.Nodes)) // of each jet; 0 for a plain node
	learned := make([]bool, len(a.Nodes))
	var count [opCount]int
	if a.Sources != nil {
		if err := a.Sources.Validate(); err != nil {
			return err
		}
	}
	for i, n := range a.Nodes {
		o, ok := opNamed(n.Op)
		ok = ok && n.Index >= 0 && (ops[o].arity < 0 || len(n.Args) == ops[o].arity)
		for _, arg := range n.Args {
			ok = ok && 0 <= arg && arg < i && (outputs[arg] > 0) == (o == opChannel)
			learned[i] = ok && (learned[i] || learned[arg])
		}
		switch {
		case !ok:
		case o == opInput:
			ok = n.Index < inputFirstParam+params && n.Index != inputWeight
		case o == opChannel:
			ok = n.Index < outputs[n.Args[0]]
		case o == opHarmonic:
			if ok = n.Index < len(a.Harmonics) && !learned[i]; ok {
				outputs[i] = a.Harmonics[n.Index].Count()
			}
		case o.learns():
			count[o]++
			ok = count[o] == 1 && !learned[i] && min(len(n.Args), n.Index) > 0 && max(len(n.Args), n.Index) <= maxNetworkEnds &&
				0 <= n.Value && n.Value <= maxNetworkEnds && (o != opSources || a.Sources != nil && n.Index == a.Sources.Outputs())
			outputs[i], learned[i] = n.Index, true
		}
		if !ok {
			return fmt.Errorf("its node %d (%q) is malformed", i, n.Op)
		}
	}
	for _, field := range slices.AppendSeq(a.Fields[:], maps.Values(a.Auxiliary)) {
		if field < 0 || field >= len(a.Nodes) || outputs[field] > 0 {
			return errors.New("a field is no node of it")
		}
	}
	if count[opNetwork] != 1 {
		return errors.New("it must have exactly one network")
	}
	return nil
}

// FitError estimates the relative error that the fitted boundary functions leave in any model of this form.
func (a Ansatz) FitError() (worst float64) {
	for _, f := range a.Harmonics {
		worst = max(worst, f.Error)
	}
	return worst
}
