// Package sparse assembles and solves the symmetric saddle-point systems
//
//	⎡ A   Kᵀ⎤ ⎡y⎤
//	⎣ K  −C ⎦ ⎣q⎦
//
// of finite elements, by GMRES with multigrid or a multifrontal factorisation. The
// two unknowns of a node are kept together, so every entry is a 2×2 block. Work is
// divided by the size of the problem alone, so the workers' number changes no bit.
package sparse

import "pinnoc/internal/compute/parallel"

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

// coupling is the entry of K + Kᵀ, in which convection cancels.
func (b block) coupling() float64 { return b.yq + b.qy }

// Matrix is stored by rows, whose columns ascend.
type Matrix struct {
	pool   *parallel.Pool
	start  []int32
	column []int32
	blocks []block
}

// Rows is the number of nodes.
func (m *Matrix) Rows() int { return len(m.start) - 1 }

func (m *Matrix) row(i int) []int32 { return m.column[m.start[i]:m.start[i+1]] }

// product sums the entries from one position to another, times x.
func (m *Matrix) product(from, to int32, x []Pair) (sum Pair) {
	blocks := m.blocks[from:to]
	for e, j := range m.column[from:to] {
		b, v := &blocks[e], &x[j]
		sum.Y += b.yy*v.Y + b.yq*v.Q
		sum.Q += b.qy*v.Y + b.qq*v.Q
	}
	return sum
}

// multiply sets dst to m·x.
func (m *Matrix) multiply(dst, x []Pair) {
	eachBand(m.pool, m.Rows(), func(b band) {
		for i := b.from; i < b.to; i++ {
			dst[i] = m.product(m.start[i], m.start[i+1], x)
		}
	})
}

// residual sets dst to b − m·x.
func (m *Matrix) residual(dst, b, x []Pair) {
	eachBand(m.pool, m.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			dst[i] = b[i].Plus(-1, m.product(m.start[i], m.start[i+1], x))
		}
	})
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

// join makes a matrix of the bands' rows. Missing blocks are zero.
func join(pool *parallel.Pool, rows int, lists []rowList) *Matrix {
	offsets := make([]int32, len(lists)+1)
	for i, list := range lists {
		offsets[i+1] = offsets[i] + int32(len(list.column))
	}
	entries := int(offsets[len(lists)])
	m := &Matrix{pool: pool, start: Large[int32](rows + 1), column: Large[int32](entries), blocks: Large[block](entries)}
	eachBand(pool, rows, func(b band) {
		list, offset := lists[b.index], offsets[b.index]
		copy(m.column[offset:], list.column)
		copy(m.blocks[offset:], list.blocks)
		for i, end := range list.ends {
			m.start[b.from+i+1] = offset + end
		}
	})
	return m
}
