package sparse

import (
	"context"
	"slices"
)

// Clone returns a copy that later assemblies leave alone.
func (m *Matrix) Clone() *Matrix {
	c := *m
	c.blocks = slices.Clone(m.blocks)
	return &c
}

// Shifted returns m with a multiple of another's K added to its own. The two have one pattern.
func (m *Matrix) Shifted(shift float64, other *Matrix) *Matrix {
	c := m.Clone()
	for e, b := range other.blocks {
		c.blocks[e] = c.blocks[e].plus(shift, block{yq: b.yq, qy: b.qy})
	}
	return c
}

// MultiplyK sets dst to K·x, for a K that is symmetric.
func (m *Matrix) MultiplyK(dst, x []float64) {
	for i, v := range x {
		columns, blocks := m.column[m.start[i]:m.start[i+1]-1], m.blocks[m.start[i]:]
		sum := m.diagonal(i).qy * v
		for e, j := range columns {
			sum += blocks[e].qy * x[j]
			dst[j] += blocks[e].qy * v
		}
		dst[i] = sum
	}
}

// Shifted is a multifrontal factorisation L D U of K + shift·M, for a complex shift. It does not
// pivot, which is safe while the real part is positive definite.
type Shifted struct {
	*Analysis
	inverses []complex128 // of D, by position
	// For each front, the rows of U right of the diagonal, and likewise of Lᵀ, which are the same if K is symmetric.
	rows [2][][]complex128
}

// Entries is the number of those in U.
func (a *Analysis) Entries() (count int) {
	for _, f := range a.fronts {
		count += packed(len(f.nodes), f.pivots)
	}
	return count
}

// packed is where a row starts in an upper triangle of that size.
func packed(size, row int) int { return row * (2*size - row + 1) / 2 }

// FactoriseShifted takes K and M from the K blocks of two matrices with the analysed pattern. It runs on one core.
func (a *Analysis) FactoriseShifted(ctx context.Context, k, m *Matrix, shift complex128, symmetric bool) *Shifted {
	f, sides := &Shifted{Analysis: a, inverses: make([]complex128, k.Rows())}, 2
	if symmetric {
		sides = 1
	}
	var fronts [2][]complex128 // the upper triangles of a front and of its transpose
	var updates [2][][]complex128
	for side := range sides {
		f.rows[side], updates[side] = make([][]complex128, len(a.fronts)), make([][]complex128, len(a.fronts))
	}
	place := make([]int32, k.Rows())
	for i := 0; i < len(a.fronts) && ctx.Err() == nil; i++ {
		front := &a.fronts[i]
		size := len(front.nodes)
		for j, node := range front.nodes {
			place[node] = int32(j)
		}
		for side := range sides {
			fronts[side] = slices.Grow(fronts[side][:0], packed(size, size))[:packed(size, size)]
			clear(fronts[side])
			a.loadShifted(fronts[side], front, place, k, m, shift, side == 1)
			for _, child := range front.children {
				extendPacked(fronts[side], size, place, a.fronts[child].nodes[a.fronts[child].pivots:], updates[side][child])
				updates[side][child] = nil
			}
		}
		inverses := f.inverses[a.position[front.nodes[0]]:][:front.pivots]
		eliminatePacked(fronts[:sides], size, inverses)
		for side := range sides {
			rows := make([]complex128, 0, packed(size, front.pivots)-front.pivots)
			for p, inverse := range inverses {
				for _, v := range fronts[side][packed(size, p)+1 : packed(size, p+1)] {
					rows = append(rows, v*inverse)
				}
			}
			f.rows[side][i], updates[side][i] = rows, slices.Clone(fronts[side][packed(size, front.pivots):])
		}
	}
	f.rows[1] = f.rows[sides-1]
	return f
}

// loadShifted starts a front from its pivots' rows, or from their columns.
func (a *Analysis) loadShifted(entries []complex128, front *front, place []int32, k, m *Matrix, shift complex128, transposed bool) {
	for p, node := range front.nodes[:front.pivots] {
		row := entries[packed(len(front.nodes), p)-p:]
		for e := a.whole.start[node]; e < a.whole.start[node+1]; e++ {
			if other, stored := a.whole.column[e], a.whole.stored[e]; a.position[other] >= a.position[node] {
				entry := k.blocks[stored].qy
				if other > node != transposed {
					entry = k.blocks[stored].yq
				}
				row[place[other]] = complex(entry, 0) + shift*complex(m.blocks[stored].qy, 0)
			}
		}
	}
}

// extendPacked adds what a child left over its remaining nodes.
func extendPacked(entries []complex128, size int, place, nodes []int32, update []complex128) {
	for k, node := range nodes {
		i := int(place[node])
		row := entries[packed(size, i)-i:]
		for j, other := range nodes[k:] {
			row[place[other]] += update[j]
		}
		update = update[len(nodes)-k:]
	}
}

// eliminatePacked brings each row up to date by the pivots above it, two at a time. It leaves those as D·U.
func eliminatePacked(fronts [][]complex128, size int, inverses []complex128) {
	for i := range size {
		done := min(i, len(inverses))
		for side, own := range fronts {
			mirror, row := fronts[len(fronts)-1-side], own[packed(size, i):packed(size, i+1)]
			for p := 0; p < done; p += 2 {
				first := packed(size, p) + i - p
				second, a, b := first, mirror[first]*inverses[p], complex128(0)
				if p+1 < done {
					second += size - p - 1
					b = mirror[second] * inverses[p+1]
				}
				subtractTwo(row, a, own[first:], b, own[second:])
			}
		}
		if i < len(inverses) {
			inverses[i] = 1 / fronts[0][packed(size, i)]
		}
	}
}

func subtractTwo(row []complex128, a complex128, u []complex128, b complex128, v []complex128) {
	u, v = u[:len(row)], v[:len(row)]
	for j := range row {
		row[j] -= a*u[j] + b*v[j]
	}
}

// Solve replaces x by the solution for it, of the system or of its transpose.
func (f *Shifted) Solve(x []complex128, transposed bool) {
	upper, lower := f.rows[0], f.rows[1]
	if transposed {
		upper, lower = lower, upper
	}
	local := make([]complex128, 0, 256)
	gather := func(nodes []int32) {
		local = local[:0]
		for _, node := range nodes {
			local = append(local, x[node])
		}
	}
	for i := range f.fronts {
		front, rows := &f.fronts[i], lower[i]
		gather(front.nodes)
		for p, inverse := range f.inverses[f.position[front.nodes[0]]:][:front.pivots] {
			v, rest := local[p], local[p+1:]
			for j, l := range rows[:len(rest)] {
				rest[j] -= v * l
			}
			local[p], rows = v*inverse, rows[len(rest):]
		}
		for k, node := range front.nodes {
			x[node] = local[k]
		}
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		front, rows := &f.fronts[i], upper[i]
		gather(front.nodes)
		for p := front.pivots - 1; p >= 0; p-- {
			v, rest := local[p], local[p+1:]
			for j, u := range rows[len(rows)-len(rest):][:len(rest)] {
				v -= u * rest[j]
			}
			local[p], x[front.nodes[p]], rows = v, v, rows[:len(rows)-len(rest)]
		}
	}
}
