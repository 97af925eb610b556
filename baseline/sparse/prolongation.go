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
		column, weight, e := p.Column, p.Weight[:len(p.Column)], p.Start[b.from]
		for i, end := range p.Start[b.from+1 : b.to+1] {
			sum := dst[b.from+i]
			for ; e < end; e++ {
				sum = sum.Plus(weight[e], x[column[e]])
			}
			dst[b.from+i] = sum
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
