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

// A Pencil is the matrices K + shift·M, laid out for their factorisation.
type Pencil struct {
	*Analysis
	sides   int       // 1 if K is symmetric, and 2 if Lᵀ differs from U
	entries [][]entry // in each front's pivot rows
	places  [][]int32 // of each front's remaining nodes, in its parent
	starts  []int     // of each front's rows in a factor
	roots   []int32
}

// An entry has its place in a front's packed upper triangle, and its value in K, in Kᵀ and in M.
type entry struct {
	at   int
	k    [2]float64
	mass float64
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

// NewPencil takes K and M from the K blocks of two matrices with the analysed pattern.
func (a *Analysis) NewPencil(k, m *Matrix, symmetric bool) *Pencil {
	p := &Pencil{Analysis: a, sides: 2, entries: make([][]entry, len(a.fronts)), places: make([][]int32, len(a.fronts)), starts: []int{0}}
	if symmetric {
		p.sides = 1
	}
	place, all := make([]int32, k.Rows()), make([]entry, 0, len(k.blocks))
	for i, front := range a.fronts {
		for j, node := range front.nodes {
			place[node] = int32(j)
		}
		first, size := len(all), len(front.nodes)
		for row, node := range front.nodes[:front.pivots] {
			for e := a.whole.start[node]; e < a.whole.start[node+1]; e++ {
				if other, stored := a.whole.column[e], a.whole.stored[e]; a.position[other] >= a.position[node] {
					b := k.blocks[stored]
					if other > node {
						b = b.transposed()
					}
					all = append(all, entry{packed(size, row) - row + int(place[other]), [2]float64{b.qy, b.yq}, m.blocks[stored].qy})
				}
			}
		}
		for _, child := range front.children {
			for _, node := range a.fronts[child].nodes[a.fronts[child].pivots:] {
				p.places[child] = append(p.places[child], place[node])
			}
		}
		if p.entries[i], p.starts = all[first:], append(p.starts, p.starts[i]+packed(size, front.pivots)-front.pivots); size == front.pivots {
			p.roots = append(p.roots, int32(i))
		}
	}
	return p
}

// Shifted is a multifrontal factorisation L D U of one matrix of a pencil. It does not
// pivot, which is safe while the real part is positive definite.
type Shifted struct {
	*Analysis
	starts   []int
	inverses []complex128    // of D, by position
	rows     [2][]complex128 // of U right of the diagonal, and likewise of Lᵀ
}

// Factorise runs on one core. It stops early if the context ends.
func (p *Pencil) Factorise(ctx context.Context, shift complex128) *Shifted {
	f := &Shifted{Analysis: p.Analysis, starts: p.starts, inverses: make([]complex128, len(p.position))}
	for side := range p.sides {
		f.rows[side] = Large[complex128](p.starts[len(p.fronts)])
	}
	f.rows[1] = f.rows[p.sides-1]
	var fronts, updates [2][]complex128 // the upper triangle of a front, and a stack of what the children have left; likewise of the transpose
	var visit func(i int32)
	visit = func(i int32) {
		front, base := &p.fronts[i], len(updates[0])
		for _, child := range front.children {
			visit(child)
		}
		if ctx.Err() != nil {
			return
		}
		size, inverses := len(front.nodes), f.inverses[p.position[front.nodes[0]]:][:front.pivots]
		for side := range p.sides {
			fronts[side] = slices.Grow(fronts[side][:0], packed(size, size))[:packed(size, size)]
			own, left := fronts[side], updates[side][base:]
			clear(own)
			for _, e := range p.entries[i] {
				own[e.at] = complex(e.k[side]+real(shift)*e.mass, imag(shift)*e.mass)
			}
			for _, child := range front.children {
				left = extendPacked(own, size, p.places[child], left)
			}
		}
		eliminatePacked(fronts[:p.sides], size, inverses)
		for side, own := range fronts[:p.sides] {
			rows := f.rows[side][p.starts[i]:p.starts[i]]
			for row, inverse := range inverses {
				for _, v := range own[packed(size, row)+1 : packed(size, row+1)] {
					rows = append(rows, v*inverse)
				}
			}
			updates[side] = append(updates[side][:base], own[packed(size, front.pivots):]...)
		}
	}
	for _, root := range p.roots {
		visit(root)
	}
	return f
}

// extendPacked adds what a child left over its remaining nodes, and returns the updates after that.
func extendPacked(entries []complex128, size int, places []int32, update []complex128) []complex128 {
	for k, i := range places {
		row := entries[packed(size, int(i))-int(i):]
		for j, place := range places[k:] {
			row[place] += update[j]
		}
		update = update[len(places)-k:]
	}
	return update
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
		local = slices.Grow(local[:0], len(nodes))[:len(nodes)]
		for k, node := range nodes {
			local[k] = x[node]
		}
	}
	for i := range f.fronts {
		front := &f.fronts[i]
		gather(front.nodes)
		substituteDown(local, front.pivots, lower[f.starts[i]:])
		for p, inverse := range f.inverses[f.position[front.nodes[0]]:][:front.pivots] {
			local[p] *= inverse
		}
		for k, node := range front.nodes {
			x[node] = local[k]
		}
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		front := &f.fronts[i]
		gather(front.nodes)
		substituteUp(local, front.pivots, upper[:f.starts[i+1]])
		for k, node := range front.nodes[:front.pivots] {
			x[node] = local[k]
		}
	}
}

// substituteDown applies a front's columns of L⁻¹, two at a time.
func substituteDown(x []complex128, pivots int, columns []complex128) {
	for p := 0; p < pivots; p += 2 {
		first := columns[:len(x)-p-1]
		if p+1 == pivots {
			subtractTwo(x[p+1:], x[p], first, 0, first)
			return
		}
		x[p+1] -= x[p] * first[0]
		subtractTwo(x[p+2:], x[p], first[1:], x[p+1], columns[len(first):])
		columns = columns[2*len(first)-1:]
	}
}

// substituteUp applies its rows of U⁻¹, which end where the slice does.
func substituteUp(x []complex128, pivots int, rows []complex128) {
	for p := pivots - 1; p >= 0; p -= 2 {
		known := x[p+1:]
		second := rows[len(rows)-len(known):]
		if p == 0 {
			sum, _ := dotTwo(known, second, second)
			x[p] -= sum
			return
		}
		first := rows[len(rows)-2*len(known)-1:]
		rows = rows[:len(rows)-len(first)]
		a, b := dotTwo(known, first[1:], second)
		x[p] -= b
		x[p-1] -= a + first[0]*x[p]
	}
}

func dotTwo(x, u, v []complex128) (a, b complex128) {
	u, v = u[:len(x)], v[:len(x)]
	for j, known := range x {
		a, b = a+u[j]*known, b+v[j]*known
	}
	return a, b
}
