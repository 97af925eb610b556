package graph

import (
	"gorgonia.org/gorgonia"

	"pinnoc/internal/parallel"
)

// Hoisted holds, for one block of points, all of a program that does not depend on θ.
type Hoisted[T float] []T

// Hoist evaluates that part of the program at the points, block by block.
// Of distinct results that do not depend on θ at all, it gives a column each, in order.
func Hoist[T float](pool *parallel.Pool, p *Program, at Points) []Hoisted[T] {
	hoisters := perWorker(pool, p.hoister)
	blocks := make([]Hoisted[T], at.Blocks())
	size := len(p.hoisted.results) * Block
	memory := make([]T, len(blocks)*size)
	pool.For(len(blocks), func(worker, b int) {
		blocks[b] = memory[b*size:][:size]
		for i, v := range hoisters[worker](at, b) {
			blocks[b][i] = T(v)
		}
	})
	return blocks
}

// hoister returns a function that hoists one block, into memory that its next call reuses.
func (p *Program) hoister() func(at Points, block int) Hoisted[float64] {
	points := &buffer[float64]{make([]float64, p.columns*Block)}
	var hoisted *gorgonia.Node
	run := record(func(t tape[float64]) { hoisted = t.chain("hoisted", p.hoisted, t.input("points", points)) })
	return func(at Points, block int) Hoisted[float64] {
		at.load(block, points.data)
		run()
		return valueOf[float64](hoisted)
	}
}

func perWorker[W any](pool *parallel.Pool, create func() W) []W {
	all := make([]W, pool.Workers())
	for i := range all {
		all[i] = create()
	}
	return all
}
