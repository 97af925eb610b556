package sparse

import (
	"context"
	"slices"

	"pinnoc/internal/compute/parallel"
)

// Connectivity lists the nodes of each element.
type Connectivity struct {
	Nodes []int32
	Size  int // nodes of one element
	Free  int // nodes from this one on have known values, and no row or column
}

func (c Connectivity) element(e int32) []int32 { return c.Nodes[int(e)*c.Size:][:c.Size] }

// Sum adds each element's parts to the free nodes of dst.
func (c Connectivity) Sum(dst, parts []Pair) {
	for i, node := range c.Nodes {
		if int(node) < c.Free {
			dst[node] = dst[node].Plus(1, parts[i])
		}
	}
}

// incidences lists the elements of each free node, at elements[start[node]:start[node+1]].
func (c Connectivity) incidences() (start, elements []int32) {
	start, elements = transpose(c.Nodes, c.Free)
	for i := range elements {
		elements[i] /= int32(c.Size)
	}
	return start, elements
}

// Local is one element's share of a system.
type Local struct {
	Blocks [3][]float64 // A, Kᵀ and −C, row-major
	Right  []Pair
}

// NewLocal makes room for an element of n nodes.
func NewLocal(n int) *Local {
	return &Local{[3][]float64{make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)}, make([]Pair, n)}
}

func (l *Local) at(i, j int) block {
	n := len(l.Right)
	return block{l.Blocks[0][i*n+j], l.Blocks[1][i*n+j], l.Blocks[1][j*n+i], l.Blocks[2][i*n+j]}
}

// AddProduct adds the matrix times x, at the element's nodes, to Right.
func (l *Local) AddProduct(nodes []int32, x []Pair) {
	n := len(l.Right)
	for j, node := range nodes {
		if v := x[node]; v != (Pair{}) {
			a, k, c := l.Blocks[0][j*n:][:n], l.Blocks[1][j*n:][:n], l.Blocks[2][j*n:][:n] // A and C are symmetric
			for i, r := range l.Right {
				l.Right[i] = r.Plus(1, block{a[i], l.Blocks[1][i*n+j], k[i], c[i]}.times(v))
			}
		}
	}
}

// Assembler sums elements into a matrix. Each worker fills its own band of rows,
// so the few elements that reach into two bands are computed twice.
type Assembler struct {
	Matrix *Matrix
	nodes  Connectivity
	bands  [][]int32 // the elements that reach into each
	used   bool      // whether the matrix holds anything
}

// NewAssembler lays out the matrix.
func NewAssembler(pool *parallel.Pool, c Connectivity) *Assembler {
	start, incidences := c.incidences()
	a := &Assembler{nodes: c, bands: make([][]int32, bandCount(c.Free))}
	lists := make([]rowList, len(a.bands))
	eachBand(pool, c.Free, func(b band) {
		elements := incidences[start[b.from]:start[b.to]]
		list := rowList{ends: make([]int32, 0, b.to-b.from), column: Large[int32](len(elements) * (c.Size + 1) / 2)[:0]}
		var row []int32
		for i, last := b.from, -1; i < b.to; i++ {
			if i > last { // the nodes up to the last lie in the same elements, and so have the same neighbours
				around := incidences[start[i]:start[i+1]]
				for last = i; last+1 < b.to && slices.Equal(around, incidences[start[last+1]:start[last+2]]); {
					last++
				}
				row = c.neighbours(row[:0], around, int32(last))
			}
			list.column = append(list.column, row[:len(row)-(last-i)]...)
			list.ends = append(list.ends, int32(len(list.column)))
		}
		reaching := make([]bool, len(c.Nodes)/c.Size)
		for _, e := range elements {
			reaching[e] = true
		}
		for e, reaches := range reaching {
			if reaches {
				a.bands[b.index] = append(a.bands[b.index], int32(e))
			}
		}
		lists[b.index] = list
	})
	a.Matrix = join(pool, c.Free, lists)
	return a
}

// neighbours appends the elements' nodes up to the last, ascending.
func (c Connectivity) neighbours(row, elements []int32, last int32) []int32 {
	for _, e := range elements {
		for _, node := range c.element(e) {
			if node <= last {
				row = append(row, node)
			}
		}
	}
	slices.Sort(row)
	return slices.Compact(row)
}

// transpose lists for each value below n where it occurs: at positions[start[v]:start[v+1]].
func transpose(values []int32, n int) (start, positions []int32) {
	start = Large[int32](n + 2)
	for _, v := range values {
		if int(v) < n {
			start[v+2]++
		}
	}
	for v := range n {
		start[v+2] += start[v+1]
	}
	positions = Large[int32](int(start[n+1]))
	for i, v := range values {
		if int(v) < n {
			positions[start[v+1]] = int32(i)
			start[v+1]++
		}
	}
	return start[:n+1], positions
}

// Assemble sets the matrix to the sum of the elements, and adds their right sides to right.
func (a *Assembler) Assemble(ctx context.Context, right []Pair, element func(worker, e int) *Local) error {
	m := a.Matrix
	eachBand(m.pool, m.Rows(), func(b band) {
		if a.used {
			clear(m.blocks[m.start[b.from]:m.start[b.to]])
		}
		var ascending []int
		for count, e := range a.bands[b.index] {
			if count%64 == 0 && ctx.Err() != nil {
				return
			}
			local, nodes := element(b.worker, int(e)), a.nodes.element(e)
			ascending = rank(ascending[:0], nodes, a.nodes.Free)
			for k, i := range ascending {
				if row := int(nodes[i]); row >= b.from && row < b.to {
					right[row] = right[row].Plus(1, local.Right[i])
					at := m.start[row]
					for _, j := range ascending[:k+1] {
						for m.column[at] != nodes[j] {
							at++
						}
						m.blocks[at] = m.blocks[at].plus(1, local.at(i, j))
					}
				}
			}
		}
	})
	a.used = true
	return ctx.Err()
}

// rank appends the indices of the values under a limit, by ascending value.
func rank(order []int, values []int32, limit int) []int {
	for i, v := range values {
		if int(v) < limit {
			order = append(order, i)
			k := len(order) - 1
			for ; k > 0 && values[order[k-1]] > v; k-- {
				order[k] = order[k-1]
			}
			order[k] = i
		}
	}
	return order
}
