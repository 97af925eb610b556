package sparse

import "slices"

// accumulator sums the entries of one sparse row.
type accumulator struct {
	slot    []int32 // of each column in columns, plus 1
	columns []int32
	sums    []block
}

// at returns the sum for a column.
func (a *accumulator) at(column int32) *block {
	if a.slot[column] == 0 {
		a.columns, a.sums = append(a.columns, column), append(a.sums, block{})
		a.slot[column] = int32(len(a.columns))
	}
	return &a.sums[a.slot[column]-1]
}

func (a *accumulator) reset() {
	for _, column := range a.columns {
		a.slot[column] = 0
	}
	a.columns, a.sums = a.columns[:0], a.sums[:0]
}

func (b *block) add(weight float64, x *block) {
	b.yy += weight * x.yy
	b.yq += weight * x.yq
	b.qy += weight * x.qy
	b.qq += weight * x.qq
}

// halfProduct returns the rows of G = down · L · up in bands, unsorted. L is m's lower triangle with half its diagonal.
func halfProduct(down *Prolongation, m *Matrix, up *Prolongation) []rowList {
	const usualLength = 10
	lists, slots := make([]rowList, bandCount(up.Columns)), make([][]int32, m.pool.Workers())
	eachBand(m.pool, up.Columns, func(b band) {
		if slots[b.worker] == nil {
			slots[b.worker] = Large[int32](m.Rows() + up.Columns)
		}
		fine, room := accumulator{slot: slots[b.worker][up.Columns:]}, usualLength*(b.to-b.from)
		// This one is never emptied, and so ends up as the band's list.
		coarse := accumulator{slots[b.worker], make([]int32, 0, room), Large[block](room)[:0]}
		ends := make([]int32, 0, b.to-b.from)
		for row := b.from; row < b.to; row++ {
			for d := down.Start[row]; d < down.Start[row+1]; d++ {
				i, weight := down.Column[d], down.Weight[d]
				for e, diagonal := m.start[i], m.start[i+1]-1; e < diagonal; e++ {
					fine.at(m.column[e]).add(weight, &m.blocks[e])
				}
				fine.at(i).add(weight/2, m.diagonal(int(i)))
			}
			first := len(coarse.columns)
			for k, j := range fine.columns {
				for u, end := up.Start[j], up.Start[j+1]; u < end; u++ {
					coarse.at(up.Column[u]).add(up.Weight[u], &fine.sums[k])
				}
			}
			fine.reset()
			for _, column := range coarse.columns[first:] {
				coarse.slot[column] = 0
			}
			ends = append(ends, int32(len(coarse.columns)))
		}
		lists[b.index] = rowList{ends, coarse.columns, coarse.sums}
	})
	return lists
}

// galerkin returns down · m · up, which is G + Gᵀ.
func galerkin(down *Prolongation, m *Matrix, up *Prolongation) *Matrix {
	g, rows := halfProduct(down, m, up), up.Columns
	each := func(visit func(i, j int32, b *block)) {
		i := int32(0)
		for _, list := range g {
			e := int32(0)
			for _, end := range list.ends {
				for ; e < end; e++ {
					visit(i, list.column[e], &list.blocks[e])
				}
				i++
			}
		}
	}
	// Each entry of G counts once in the lower triangle, where most meet their mirror image.
	start := Large[int32](rows + 2)
	each(func(i, j int32, _ *block) { start[max(i, j)+2]++ })
	for i := range rows {
		start[i+2] += start[i+1]
	}
	column := Large[int32](int(start[rows+1]))
	each(func(i, j int32, _ *block) {
		column[start[max(i, j)+1]] = min(i, j)
		start[max(i, j)+1]++
	})
	lists := make([]rowList, len(g))
	eachBand(m.pool, rows, func(b band) {
		list := rowList{ends: make([]int32, 0, b.to-b.from), column: column[start[b.from]:start[b.from]]}
		for i := b.from; i < b.to; i++ {
			row := column[start[i]:start[i+1]]
			slices.Sort(row)
			list.column = append(list.column, slices.Compact(row)...)
			list.ends = append(list.ends, int32(len(list.column)))
		}
		lists[b.index] = list
	})
	coarse := join(m.pool, rows, lists)
	each(func(i, j int32, b *block) {
		e := coarse.start[max(i, j)+1] - 1
		for coarse.column[e] != min(i, j) {
			e--
		}
		if j <= i {
			coarse.blocks[e].add(1, b)
		}
		if j >= i {
			coarse.blocks[e] = coarse.blocks[e].plus(1, b.transposed())
		}
	})
	return coarse
}
