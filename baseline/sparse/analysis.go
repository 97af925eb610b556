package sparse

import (
	"slices"

	"pinnoc/internal/compute/parallel"
)

// Analysis is the plan for factorising any matrix with one pattern.
type Analysis struct {
	whole    *wholeRows // nil for a sum of elements
	position []int32    // of each node in the order of elimination
	fronts   []front    // children before their parents
	// waves are done in turn. The jobs of one wave are independent, and each lists its fronts in order.
	waves [][][]int32
}

// front is a dense matrix, whose first nodes are eliminated and whose rest goes to its parent.
type front struct {
	nodes    []int32 // in the order of elimination
	pivots   int
	children []int32
	elements []int32 // that it takes in
}

// Analyse orders the nodes of m.
func Analyse(m *Matrix) *Analysis {
	whole := m.wholeRows()
	a := orderOfRows(whole).analysis(m.pool)
	a.whole = whole
	return a
}

// analysis eliminates all the nodes, and makes a front of each clique that this leaves.
func (o *minimumDegree) analysis(pool *parallel.Pool) *Analysis {
	o.eliminateAll()
	cliques := o.cliques[o.elements:]
	a := &Analysis{position: make([]int32, len(o.nodes)), fronts: make([]front, len(cliques))}
	order := make([]int32, 0, len(o.nodes))
	for i := range cliques {
		order = append(order, cliques[i].nodes[:cliques[i].pivots]...)
	}
	for position, node := range order {
		a.position[node] = int32(position)
	}
	eachBand(pool, len(cliques), func(b band) {
		for i := b.from; i < b.to; i++ {
			c := &cliques[i]
			rest := c.nodes[c.pivots:]
			for k, node := range rest {
				rest[k] = a.position[node]
			}
			slices.Sort(rest)
			for k, position := range rest {
				rest[k] = order[position]
			}
			slices.Sort(c.children)
			elements, _ := slices.BinarySearch(c.children, int32(o.elements))
			for k := elements; k < len(c.children); k++ {
				c.children[k] -= int32(o.elements)
			}
			a.fronts[i] = front{c.nodes, c.pivots, c.children[elements:], c.children[:elements]}
		}
	})
	a.schedule()
	return a
}

// schedule makes the small subtrees the first wave, and each front above them a job of its own.
func (a *Analysis) schedule() {
	const subtrees = 32
	pivots, wave := make([]int, len(a.fronts)), make([]int, len(a.fronts))
	joined := make([]bool, len(a.fronts)) // to its parent's job
	for i, f := range a.fronts {
		pivots[i] = f.pivots
		for _, child := range f.children {
			pivots[i] += pivots[child]
		}
		for _, child := range f.children {
			if joined[child] = pivots[i]*subtrees <= len(a.position); !joined[child] {
				wave[i] = max(wave[i], wave[child]+1)
			}
		}
	}
	var subtree func(job []int32, i int32) []int32
	subtree = func(job []int32, i int32) []int32 {
		for _, child := range a.fronts[i].children {
			if joined[child] {
				job = subtree(job, child)
			}
		}
		return append(job, i)
	}
	for i := range a.fronts {
		if wave[i] == len(a.waves) {
			a.waves = append(a.waves, nil)
		}
		if !joined[i] {
			a.waves[wave[i]] = append(a.waves[wave[i]], subtree(nil, int32(i)))
		}
	}
}
