// Package sparse assembles and solves the symmetric saddle-point systems
//
//	⎡ A   Kᵀ⎤ ⎡y⎤
//	⎣ K  −C ⎦ ⎣q⎦
//
// of finite elements, by GMRES with multigrid or a multifrontal factorisation. The
// two unknowns of a node are kept together, so every entry is a 2×2 block. Work is
// divided by the size of the problem alone, so the workers' number changes no bit.
package sparse

import (
	"slices"

	"pinnoc/internal/compute/parallel"
)

// Pair holds the two unknowns of a node, or the right sides of their two equations.
type Pair struct{ Y, Q float64 }

// Plus returns p + s·x.
func (p Pair) Plus(s float64, x Pair) Pair { return Pair{p.Y + s*x.Y, p.Q + s*x.Q} }

// Times returns s·p.
func (p Pair) Times(s float64) Pair { return Pair{s * p.Y, s * p.Q} }

// Dot returns the inner product.
func (p Pair) Dot(x Pair) float64 { return p.Y*x.Y + p.Q*x.Q }

// block is [[yy, yq], [qy, qq]].
type block struct{ yy, yq, qy, qq float64 }

func (b block) times(x Pair) Pair { return Pair{b.yy*x.Y + b.yq*x.Q, b.qy*x.Y + b.qq*x.Q} }

func (b block) transposed() block { return block{b.yy, b.qy, b.yq, b.qq} }

func (b block) determinant() float64 { return b.yy*b.qq - b.yq*b.qy }

func (b block) inverse() block {
	scale := 1 / b.determinant()
	return block{scale * b.qq, -scale * b.yq, -scale * b.qy, scale * b.yy}
}

func (b block) plus(s float64, x block) block {
	return block{b.yy + s*x.yy, b.yq + s*x.yq, b.qy + s*x.qy, b.qq + s*x.qq}
}

// A pattern is where a matrix has entries, by rows whose columns ascend.
type pattern struct{ start, column []int32 }

// Rows is the number of nodes.
func (p *pattern) Rows() int { return len(p.start) - 1 }

func (p *pattern) row(i int) []int32 { return p.column[p.start[i]:p.start[i+1]] }

// Matrix is symmetric, and holds its lower triangle alone: a solve takes as long as reading it does.
type Matrix struct {
	pattern
	pool    *parallel.Pool
	blocks  []block
	enter   []int32   // the position at which each row enters its band
	borders [][]int32 // for each band, the rows that start before it
}

func (m *Matrix) diagonal(i int) *block { return &m.blocks[m.start[i+1]-1] }

// inBand returns the entries of row i from the start of its band to just before the diagonal.
func (m *Matrix) inBand(i int) ([]int32, []block) {
	from, to := m.enter[i], m.start[i+1]-1
	return m.column[from:to], m.blocks[from:to]
}

// gather returns a part of a row times x.
func gather(columns []int32, blocks []block, x []Pair) (sum Pair) {
	blocks = blocks[:len(columns)]
	for e, j := range columns {
		b, v := &blocks[e], &x[j]
		sum.Y += b.yy*v.Y + b.yq*v.Q
		sum.Q += b.qy*v.Y + b.qq*v.Q
	}
	return sum
}

// scatter adds its mirror image above the diagonal, times v, to dst.
func scatter(columns []int32, blocks []block, v Pair, dst []Pair) {
	blocks = blocks[:len(columns)]
	for e, j := range columns {
		b, sum := &blocks[e], &dst[j]
		sum.Y += b.yy*v.Y + b.qy*v.Q
		sum.Q += b.yq*v.Y + b.qq*v.Q
	}
}

// gatherAndScatter does both in one pass over the blocks.
func gatherAndScatter(columns []int32, blocks []block, x []Pair, v Pair, dst []Pair) (sum Pair) {
	blocks, dst = blocks[:len(columns)], dst[:len(x)]
	for e, j := range columns {
		b, w, mirrored := &blocks[e], x[j], &dst[j]
		sum.Y += b.yy*w.Y + b.yq*w.Q
		sum.Q += b.qy*w.Y + b.qq*w.Q
		*mirrored = Pair{mirrored.Y + (b.yy*v.Y + b.qy*v.Q), mirrored.Q + (b.yq*v.Y + b.qq*v.Q)}
	}
	return sum
}

// addBorders adds to dst the few entries that join two bands, times sign·x.
func (m *Matrix) addBorders(dst []Pair, sign float64, x []Pair) {
	for _, rows := range m.borders {
		for _, i := range rows {
			columns, blocks := m.column[m.start[i]:m.enter[i]], m.blocks[m.start[i]:]
			dst[i] = dst[i].Plus(sign, gather(columns, blocks, x))
			scatter(columns, blocks, x[i].Times(sign), dst)
		}
	}
}

// Multiply sets dst to m·x.
func (m *Matrix) Multiply(dst, x []Pair) {
	eachBand(m.pool, m.Rows(), func(b band) {
		for i := b.from; i < b.to; i++ {
			columns, blocks := m.inBand(i)
			dst[i] = gatherAndScatter(columns, blocks, x, x[i], dst).Plus(1, m.diagonal(i).times(x[i]))
		}
	})
	m.addBorders(dst, 1, x)
}

// residual sets dst to b − m·x.
func (m *Matrix) residual(dst, b, x []Pair) {
	m.Multiply(dst, x)
	eachBand(m.pool, m.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			dst[i] = b[i].Plus(-1, dst[i])
		}
	})
}

// wholeRows is a matrix's pattern on both sides of the diagonal.
type wholeRows struct {
	pattern
	stored []int32 // the position of each entry, or of its mirror image, in the matrix
}

func (m *Matrix) wholeRows() *wholeRows {
	start, positions := transpose(m.column, m.Rows())
	rows, size := rowsOf(m.start), 2*len(m.column)-m.Rows()
	w := &wholeRows{pattern{make([]int32, 1, m.Rows()+1), Large[int32](size)[:0]}, Large[int32](size)[:0]}
	for i := range m.Rows() {
		for e := m.start[i]; e < m.start[i+1]-1; e++ {
			w.column, w.stored = append(w.column, m.column[e]), append(w.stored, e)
		}
		for _, e := range positions[start[i]:start[i+1]] {
			w.column, w.stored = append(w.column, rows[e]), append(w.stored, e)
		}
		w.start = append(w.start, int32(len(w.column)))
	}
	return w
}

// rowsOf returns the row of each entry.
func rowsOf(start []int32) []int32 {
	rows := Large[int32](int(start[len(start)-1]))
	for i := range len(start) - 1 {
		for e := start[i]; e < start[i+1]; e++ {
			rows[e] = int32(i)
		}
	}
	return rows
}

// band is a range of rows, given to one worker.
type band struct{ index, worker, from, to int }

const maxBands = 16

func bandCount(rows int) int {
	const leastRows = 1000
	count := 1
	for count < maxBands && rows >= count*count*count*leastRows {
		count *= 2
	}
	return count
}

func eachBand(pool *parallel.Pool, rows int, body func(band)) {
	count := bandCount(rows)
	pool.For(count, func(worker, i int) { body(band{i, worker, i * rows / count, (i + 1) * rows / count}) })
}

// rowList is the rows of one band, while their lengths are being found.
type rowList struct {
	ends   []int32
	column []int32
	blocks []block
}

// join makes a matrix of zeros with the pattern of the bands' rows.
func join(pool *parallel.Pool, rows int, lists []rowList) *Matrix {
	offsets := make([]int32, len(lists)+1)
	for i, list := range lists {
		offsets[i+1] = offsets[i] + int32(len(list.column))
	}
	entries := int(offsets[len(lists)])
	m := &Matrix{pattern{Large[int32](rows + 1), Large[int32](entries)}, pool, Large[block](entries), Large[int32](rows), make([][]int32, len(lists))}
	eachBand(pool, rows, func(b band) {
		list, offset := lists[b.index], offsets[b.index]
		copy(m.column[offset:], list.column)
		first := int32(0)
		for k, end := range list.ends {
			before, _ := slices.BinarySearch(list.column[first:end], int32(b.from))
			if before > 0 {
				m.borders[b.index] = append(m.borders[b.index], int32(b.from+k))
			}
			m.enter[b.from+k], m.start[b.from+k+1], first = offset+first+int32(before), offset+end, end
		}
	})
	return m
}
