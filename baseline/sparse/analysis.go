package sparse

import "slices"

// Analysis is the plan for factorising any matrix with one pattern.
type Analysis struct {
	whole    *wholeRows
	position []int32 // of each node in the order of elimination
	fronts   []front // children before their parents
	// waves are done in turn. The jobs of one wave are independent, and each lists its fronts in order.
	waves [][][]int32
}

// front is a dense matrix, whose first nodes are eliminated and whose rest goes to its parent.
type front struct {
	nodes    []int32 // in the order of elimination
	pivots   int
	children []int32
}

// Analyse orders the nodes of m.
func Analyse(m *Matrix) *Analysis {
	a := &Analysis{whole: m.wholeRows(), position: make([]int32, m.Rows())}
	cliques, next := eliminationCliques(a.whole), int32(0)
	for _, c := range cliques {
		for _, node := range c.pivots {
			a.position[node] = next
			next++
		}
	}
	a.fronts = make([]front, len(cliques))
	eachBand(m.pool, len(cliques), func(b band) {
		for i := b.from; i < b.to; i++ {
			c := &cliques[i]
			slices.SortFunc(c.rest, func(i, j int32) int { return int(a.position[i] - a.position[j]) })
			a.fronts[i] = front{slices.Concat(c.pivots, c.rest), len(c.pivots), c.children}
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
