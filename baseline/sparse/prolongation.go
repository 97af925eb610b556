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

// keeping returns p with a column of its own for each of those rows, which ascend, and those columns.
// A row with one entry is taken to have one already.
func (p *Prolongation) keeping(rows []int32) (_ *Prolongation, columns []int32) {
	if len(rows) == 0 {
		return p, nil
	}
	k := &Prolongation{Start: make([]int32, 1, len(p.Start)), Columns: p.Columns}
	for i := range int32(len(p.Start) - 1) {
		column, weight := p.Column[p.Start[i]:p.Start[i+1]], p.Weight[p.Start[i]:p.Start[i+1]]
		if len(columns) < len(rows) && rows[len(columns)] == i {
			if !slices.Equal(weight, []float64{1}) {
				column, weight = []int32{int32(k.Columns)}, []float64{1}
				k.Columns++
			}
			columns = append(columns, column[0])
		}
		k.Column, k.Weight = append(k.Column, column...), append(k.Weight, weight...)
		k.Start = append(k.Start, int32(len(k.Column)))
	}
	slices.Sort(columns)
	return k, columns
}

func (p *Prolongation) transposed() *Prolongation {
	t := &Prolongation{Columns: len(p.Start) - 1, Weight: make([]float64, len(p.Weight))}
	rows := rowsOf(p.Start)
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

// galerkin returns down · m · up, which is G + Gᵀ for the product G with m's lower triangle and half its diagonal.
func galerkin(down *Prolongation, m *Matrix, up *Prolongation) *Matrix {
	fines := make([]accumulator, m.pool.Workers())
	g := sumRows(m.pool, up.Columns, func(worker, row int, coarse *accumulator) {
		fine := &fines[worker]
		if fine.slot == nil {
			fine.slot = Large[int32](m.Rows())
		}
		for d := down.Start[row]; d < down.Start[row+1]; d++ {
			i := down.Column[d]
			fine.addRow(down.Weight[d], m, int(i))
			fine.add(i, -down.Weight[d]/2, *m.diagonal(int(i)))
		}
		for k, j := range fine.columns {
			for u := up.Start[j]; u < up.Start[j+1]; u++ {
				coarse.add(up.Column[u], up.Weight[u], fine.sums[k])
			}
		}
		fine.reset()
	})
	start, positions := transpose(g.column, g.Rows())
	rows := rowsOf(g.start)
	return sumRows(m.pool, g.Rows(), func(_, i int, sum *accumulator) {
		for e := g.start[i]; e < g.start[i+1] && int(g.column[e]) <= i; e++ {
			sum.add(g.column[e], 1, g.blocks[e])
		}
		for _, e := range positions[start[i]:start[i+1]] {
			if int(rows[e]) <= i {
				sum.add(rows[e], 1, g.blocks[e].transposed())
			}
		}
	})
}

// sumRows makes a square matrix of what add puts into each row.
func sumRows(pool *parallel.Pool, rows int, add func(worker, row int, sum *accumulator)) *Matrix {
	const usualLength = 7
	lists, sums := make([]rowList, bandCount(rows)), make([]accumulator, pool.Workers())
	eachBand(pool, rows, func(b band) {
		sum := sums[b.worker]
		if sum.slot == nil {
			sum.slot = Large[int32](rows)
		}
		list := rowList{column: make([]int32, 0, usualLength*(b.to-b.from)), blocks: Large[block](usualLength * (b.to - b.from))[:0]}
		for row := b.from; row < b.to; row++ {
			add(b.worker, row, &sum)
			slices.Sort(sum.columns)
			for _, column := range sum.columns {
				list.column, list.blocks = append(list.column, column), append(list.blocks, sum.sums[sum.slot[column]-1])
			}
			list.ends = append(list.ends, int32(len(list.column)))
			sum.reset()
		}
		lists[b.index], sums[b.worker] = list, sum
	})
	return join(pool, rows, lists)
}
