package sparse

import (
	"slices"

	"pinnoc/internal/compute/kernel"
)

// panel is how many rows one product brings up to date.
const panel = 12

// frontal is a worker's room for one front at a time: the upper triangle of a real symmetric matrix, with two rows
// and columns a node. The kernels take whole blocks of columns. So a row ends with a block, and they leave
// rubbish to the left of the diagonal.
type frontal struct {
	size, width, stride int       // width is the size in whole blocks
	entries             []float64 // row-major; an eliminated row holds D·U
	upper               []float64 // −U, laid out alike
	place               []int32   // the first row of each node in the front
	columns             []int32
	order               []int
	inverse             [4]float64
	spare               [][]float64 // updates that have been used
	room                arena
}

func wholeBlocks(n int) int { return (n + kernel.Block - 1) / kernel.Block * kernel.Block }

func (f *frontal) row(of []float64, i int) []float64 {
	return of[i*f.stride+f.width-f.size:][:f.size]
}

func (f *frontal) grown(s []float64, n int) []float64 {
	if n > len(s) {
		return f.room.take(n + n/2)
	}
	return s
}

// start makes it a front of zeros.
func (f *frontal) start(front *front) {
	f.size = 2 * len(front.nodes)
	f.width = wholeBlocks(f.size)
	f.stride = kernel.RowStride[float64](f.width)
	f.entries, f.upper = f.grown(f.entries, f.size*f.stride), f.grown(f.upper, 2*front.pivots*f.stride)
	for k, node := range front.nodes {
		f.place[node] = int32(2 * k)
		clear(f.row(f.entries, 2*k)[2*k:])
		clear(f.row(f.entries, 2*k+1)[2*k:])
	}
}

// addRows adds the matrix's rows of some pivots.
func (f *frontal) addRows(m *Matrix, a *Analysis, pivots []int32) {
	for k, node := range pivots {
		y, q := f.row(f.entries, 2*k), f.row(f.entries, 2*k+1)
		for e := a.whole.start[node]; e < a.whole.start[node+1]; e++ {
			if other := a.whole.column[e]; a.position[other] >= a.position[node] {
				b := m.blocks[a.whole.stored[e]]
				if other > node {
					b = b.transposed()
				}
				b.addAt(y, q, f.place[other])
			}
		}
	}
}

// addElement adds an element's matrix at those of its nodes that are free.
func (f *frontal) addElement(l *Local, nodes []int32) {
	f.columns = f.columns[:0]
	for _, node := range nodes {
		place := int32(f.size)
		if int(node) < len(f.place) {
			place = f.place[node]
		}
		f.columns = append(f.columns, place)
	}
	f.order = rank(f.order[:0], f.columns, f.size)
	for k, i := range f.order {
		y, q := f.row(f.entries, int(f.columns[i])), f.row(f.entries, int(f.columns[i])+1)
		n := len(nodes)
		a, k1, c := l.Blocks[0][i*n:][:n], l.Blocks[1][i*n:][:n], l.Blocks[2][i*n:][:n]
		for _, j := range f.order[k:] {
			block{a[j], k1[j], l.Blocks[1][j*n+i], c[j]}.addAt(y, q, f.columns[j])
		}
	}
}

func (b block) addAt(y, q []float64, column int32) {
	y, q = y[column:column+2], q[column:column+2]
	y[0], y[1], q[0], q[1] = y[0]+b.yy, y[1]+b.yq, q[0]+b.qy, q[1]+b.qq
}

// extend adds what a child left over its remaining nodes.
func (f *frontal) extend(nodes []int32, update []float64) {
	f.columns = f.columns[:0]
	for _, node := range nodes {
		f.columns = append(f.columns, f.place[node])
	}
	f.spare = append(f.spare, update)
	for k, i := range f.columns {
		y, q, columns := f.row(f.entries, int(i)), f.row(f.entries, int(i)+1), f.columns[k:]
		first, second := update[:2*len(columns)], update[2*len(columns):][:2*len(columns)]
		for j, column := range columns {
			first, second := first[2*j:2*j+2], second[2*j:2*j+2]
			block{first[0], first[1], second[0], second[1]}.addAt(y, q, column)
		}
		update = update[4*len(columns):]
	}
}

// eliminate factorises the first len(inverses) nodes, a panel of rows at a time.
func (f *frontal) eliminate(inverses []block) {
	kernels, pivots := kernel.For[float64](), 2*len(inverses)
	// reduce takes the pivot rows from first up to last out of the rows from one up to another.
	reduce := func(from, to, first, last int) {
		if width := wholeBlocks(f.size - from); first < last {
			kernels.AddProduct(to-from, width, last-first, f.entries[first*f.stride+f.width-f.size+from:], 1, f.stride,
				f.upper[first*f.stride+f.width-width:], f.stride, f.entries[from*f.stride+f.width-width:], f.stride)
		}
	}
	for first := 0; first < pivots; first += panel {
		end := min(first+panel, pivots)
		reduce(first, end, 0, first)
		for i := first; i < end; i += 2 {
			reduce(i, i+2, first, i)
			y, q := f.row(f.entries, i), f.row(f.entries, i+1)
			d, width := block{y[i], y[i+1], y[i+1], q[i+1]}.inverse(), wholeBlocks(f.size-i)
			inverses[i/2], f.inverse = d, [4]float64{-d.yy, -d.yq, -d.qy, -d.qq}
			kernels.Product(2, width, 2, f.inverse[:], 2, 1, f.entries[i*f.stride+f.width-width:], f.stride, f.upper[i*f.stride+f.width-width:], f.stride)
		}
	}
	for from := pivots; from < f.size; {
		to := f.size - wholeBlocks(f.size-from) + kernel.Block // from which on a block less will do
		reduce(from, to, 0, pivots)
		from = to
	}
}

// unload copies the rows of −U into upper, and returns the Schur complement's upper triangle.
func (f *frontal) unload(upper []float64, pivots int) []float64 {
	for i := range 2 * pivots {
		upper = upper[copy(upper, f.row(f.upper, i)[i&^1+2:]):]
	}
	rest := f.size/2 - pivots
	update := f.recycled(2 * rest * (rest + 1))
	for i, next := 2*pivots, update; i < f.size; i++ {
		next = next[copy(next, f.row(f.entries, i)[i&^1:]):]
	}
	return update
}

// recycled returns room for an update.
func (f *frontal) recycled(n int) []float64 {
	i := slices.IndexFunc(f.spare, func(s []float64) bool { return n <= cap(s) && cap(s) <= 4*n })
	if i < 0 {
		return f.room.take(n + n/4)[:n]
	}
	update := f.spare[i][:n]
	f.spare = slices.Delete(f.spare, i, i+1)
	return update
}
