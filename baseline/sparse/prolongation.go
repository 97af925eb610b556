package sparse

import (
	"slices"

	"pinnoc/internal/compute/parallel"
)

// Prolongation takes both unknowns alike from a coarse level to a finer one. It is stored by rows.
type Prolongation struct {
	Start, Column []int32
	Weight        []float64
	Columns       int
}

// addProduct adds p·x to dst. Were it inlined, the calls in its loop would not be.
//
//go:noinline
func (p *Prolongation) addProduct(pool *parallel.Pool, dst, x []Pair) {
	eachBand(pool, len(dst), func(b band) {
		for i := b.from; i < b.to; i++ {
			sum := dst[i]
			for e := p.Start[i]; e < p.Start[i+1]; e++ {
				sum = sum.Plus(p.Weight[e], x[p.Column[e]])
			}
			dst[i] = sum
		}
	})
}

func (p *Prolongation) transposed() *Prolongation {
	t := &Prolongation{Columns: len(p.Start) - 1, Weight: make([]float64, len(p.Weight))}
	rows := make([]int32, len(p.Column))
	for i := range t.Columns {
		for e := p.Start[i]; e < p.Start[i+1]; e++ {
			rows[e] = int32(i)
		}
	}
	t.Start, t.Column = transpose(p.Column, p.Columns)
	for i, e := range t.Column {
		t.Column[i], t.Weight[i] = rows[e], p.Weight[e]
	}
	return t
}

// accumulator sums the entries of one sparse row.
type accumulator struct {
	slot    []int32 // of each column in columns, plus 1
	columns []int32
	sums    []block
}

func (a *accumulator) add(column int32, weight float64, b block) {
	if a.slot[column] == 0 {
		a.columns, a.sums = append(a.columns, column), append(a.sums, block{})
		a.slot[column] = int32(len(a.columns))
	}
	sum := &a.sums[a.slot[column]-1]
	*sum = sum.plus(weight, b)
}

// addRow is add for each entry of row i, with room made once.
func (a *accumulator) addRow(weight float64, m *Matrix, i int) {
	row, blocks, slot, n := m.row(i), m.blocks[m.start[i]:], a.slot, len(a.columns)
	columns, sums := slices.Grow(a.columns, len(row))[:n+len(row)], slices.Grow(a.sums, len(row))[:n+len(row)]
	for e, column := range row {
		if k := slot[column]; k > 0 {
			sums[k-1] = sums[k-1].plus(weight, blocks[e])
		} else {
			columns[n], sums[n] = column, block{}.plus(weight, blocks[e])
			n++
			slot[column] = int32(n)
		}
	}
	a.columns, a.sums = columns[:n], sums[:n]
}

func (a *accumulator) reset() {
	for _, column := range a.columns {
		a.slot[column] = 0
	}
	a.columns, a.sums = a.columns[:0], a.sums[:0]
}

// galerkin returns down · m · up.
func galerkin(down *Prolongation, m *Matrix, up *Prolongation) *Matrix {
	const usualLength = 8
	lists := make([]rowList, bandCount(up.Columns))
	slots := make([][]int32, m.pool.Workers())
	eachBand(m.pool, up.Columns, func(b band) {
		if slots[b.worker] == nil {
			slots[b.worker] = Large[int32](m.Rows() + up.Columns)
		}
		fine, coarse := accumulator{slot: slots[b.worker][:m.Rows()]}, accumulator{slot: slots[b.worker][m.Rows():]}
		list := rowList{column: make([]int32, 0, usualLength*(b.to-b.from)), blocks: Large[block](usualLength * (b.to - b.from))[:0]}
		for row := b.from; row < b.to; row++ {
			for d := down.Start[row]; d < down.Start[row+1]; d++ {
				fine.addRow(down.Weight[d], m, int(down.Column[d]))
			}
			for k, j := range fine.columns {
				for u := up.Start[j]; u < up.Start[j+1]; u++ {
					coarse.add(up.Column[u], up.Weight[u], fine.sums[k])
				}
			}
			slices.Sort(coarse.columns)
			for _, column := range coarse.columns {
				list.column, list.blocks = append(list.column, column), append(list.blocks, coarse.sums[coarse.slot[column]-1])
			}
			list.ends = append(list.ends, int32(len(list.column)))
			fine.reset()
			coarse.reset()
		}
		lists[b.index] = list
	})
	return join(m.pool, up.Columns, lists)
}
