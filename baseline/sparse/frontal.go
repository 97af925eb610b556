package sparse

import (
	"slices"

	"pinnoc/internal/compute/kernel"
)

const (
	lanes = 64 // kernel products are a multiple of this wide
	panel = 8  // rows brought up to date by one product
)

// frontal is a worker's room for one front at a time: the upper triangle of a real
// symmetric matrix, with two rows and columns a node.
type frontal struct {
	size, stride int
	entries      []float64 // row-major; an eliminated row holds D·U
	upper        []float64 // U, laid out alike
	product      []float64
	place        []int32 // the first row of each node in the front
	columns      []int32
}

func (f *frontal) row(of []float64, i int) []float64 { return of[i*f.stride:][:f.size] }

func grown(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }

// load starts a front from its pivots' rows of the matrix.
func (f *frontal) load(m *Matrix, a *Analysis, front *front) {
	f.size = 2 * len(front.nodes)
	f.stride = f.size | 2 // no multiple of a large power of two, which would crowd the cache
	f.entries, f.upper = grown(f.entries, f.size*f.stride), grown(f.upper, 2*front.pivots*f.stride+lanes)
	f.product = grown(f.product, panel*(f.size+lanes))
	if f.place == nil {
		f.place = make([]int32, m.Rows())
	}
	for k, node := range front.nodes {
		f.place[node] = int32(2 * k)
		clear(f.row(f.entries, 2*k)[2*k:])
		clear(f.row(f.entries, 2*k+1)[2*k:])
	}
	for k, node := range front.nodes[:front.pivots] {
		y, q := f.row(f.entries, 2*k), f.row(f.entries, 2*k+1)
		for e := a.whole.start[node]; e < a.whole.start[node+1]; e++ {
			if other := a.whole.column[e]; a.position[other] >= a.position[node] {
				j, b := f.place[other], m.blocks[a.whole.stored[e]]
				if other > node {
					b = b.transposed()
				}
				y[j], y[j+1], q[j], q[j+1] = b.yy, b.yq, b.qy, b.qq
			}
		}
	}
}

// extend adds what a child left over its remaining nodes.
func (f *frontal) extend(nodes []int32, update []float64) {
	f.columns = f.columns[:0]
	for _, node := range nodes {
		f.columns = append(f.columns, f.place[node], f.place[node]+1)
	}
	for k, i := range f.columns {
		row, columns := f.row(f.entries, int(i)), f.columns[k:]
		for j, v := range update[:len(columns)] {
			row[columns[j]] += v
		}
		update = update[len(columns):]
	}
}

// eliminate factorises the first len(inverses) nodes, a panel of rows at a time.
func (f *frontal) eliminate(inverses []block) {
	multiply, pivots := kernel.For[float64]().Product, 2*len(inverses)
	for first := 0; first < f.size; {
		end := min(first+panel, f.size)
		if first < pivots {
			end = min(end, pivots)
		}
		if done := min(first, pivots); done > 0 {
			width := (f.size - first + lanes - 1) / lanes * lanes
			multiply(end-first, width, done, f.entries[first:], 1, f.stride, f.upper[first:], f.stride, f.product, width)
			for i := first; i < end; i++ {
				row := f.row(f.entries, i)[first:]
				for j, v := range f.product[(i-first)*width:][:len(row)] {
					row[j] -= v
				}
			}
		}
		for i := first; i < min(end, pivots); i += 2 {
			inverses[i/2] = f.pivot(i, end)
		}
		first = end
	}
}

// pivot eliminates rows i and i+1 from the rows before end, and returns the pivot's inverse.
func (f *frontal) pivot(i, end int) block {
	y, q := f.row(f.entries, i), f.row(f.entries, i+1)
	uy, uq := f.row(f.upper, i), f.row(f.upper, i+1)
	inverse := block{y[i], y[i+1], y[i+1], q[i+1]}.inverse()
	for j := i + 2; j < len(y); j++ {
		u := inverse.times(Pair{y[j], q[j]})
		uy[j], uq[j] = u.Y, u.Q
	}
	for r := i + 2; r < end; r++ {
		row, a, b := f.row(f.entries, r), y[r], q[r]
		for j := r; j < len(row); j++ {
			row[j] -= a*uy[j] + b*uq[j]
		}
	}
	return inverse
}

// unload copies out the rows of U, and the Schur complement's upper triangle.
func (f *frontal) unload(pivots int) (upper []Pair, update []float64) {
	rest := f.size - 2*pivots
	upper, update = make([]Pair, 0, pivots*(f.size-pivots-1)), make([]float64, 0, rest*(rest+1)/2)
	for i := range 2 * pivots {
		row := f.row(f.upper, i)
		for j := i&^1 + 2; j < len(row); j += 2 {
			upper = append(upper, Pair{row[j], row[j+1]})
		}
	}
	for i := 2 * pivots; i < f.size; i++ {
		update = append(update, f.row(f.entries, i)[i:]...)
	}
	return upper, update
}
