package graph

import (
	"slices"

	"pinnoc/internal/compute/parallel"
)

// hoist is the pass that splits off what does not depend on θ. That is the columns of a stack, which begin with
// the jets of the learners' inputs. The roots move to a graph of their own, whose inputs are those columns.
func hoist(roots, learners []*Expr, channels int) (hoisted *Expr, rest []*Expr) {
	var columns []*Expr
	g, first := New(), map[*Expr]int{}
	for _, learner := range learners {
		first[learner] = len(columns)
		for _, input := range learner.args() {
			columns = append(columns, jetOf(input, channels)...)
		}
	}
	rest = g.rewrite(roots, func(e *Expr) *Expr {
		switch o := e.op(); {
		case o.learns():
			return g.node(o, attributes{outputs: e.outputCount(), channels: channels, first: first[e]}, g.node(opBlock, attributes{}))
		case e.learned, o == opConstant, o == opStack:
			return nil
		case !slices.Contains(columns, e):
			columns = append(columns, e)
		}
		return g.input(slices.Index(columns, e))
	})
	return roots[0].graph.stack(columns), rest
}

// Hoisted holds, for one block of points, all of a program that does not depend on θ.
type Hoisted[T float] []T

// Hoist evaluates that part of the program at the points, block by block, in float64.
// Of distinct results that do not depend on θ at all, it gives a column each, in order.
func Hoist[T float](pool *parallel.Pool, p *Program, at Points) []Hoisted[T] {
	machines := NewMachines[float64](pool, p, nil)
	blocks := make([]Hoisted[T], at.Blocks())
	size := p.hoistedColumns * Block
	memory := make([]T, len(blocks)*size)
	pool.For(len(blocks), func(worker, b int) {
		blocks[b] = memory[b*size:][:size]
		Convert(blocks[b], hoistBlock(machines[worker], at, b))
	})
	return blocks
}

// hoistBlock hoists one block, into memory that its next call reuses.
func hoistBlock(m *Machine[float64], at Points, block int) Hoisted[float64] {
	at.load(block, m.points)
	return m.run(hoistTask, nil, m.points, nil)
}
