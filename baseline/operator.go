package baseline

import (
	"slices"

	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/kernel"
)

// The blocks of a sparse.Local.
const trackingBlock, operatorBlock, controlBlock = 0, 1, 2

// elements are the matrices of each element.
type elements []*sparse.Local

// A skeleton tells which nodes the elements share: those of a mesh, or the one element of a reduced basis.
type skeleton struct {
	*solver
	sparse.Connectivity
	total     int
	colours   [][]int // of elements that share no node
	touched   []bool  // for each node, whether any of those has it
	assembler *sparse.Assembler
	analysis  *sparse.Analysis
	windows   []window // for each worker
}

func (s *solver) newSkeleton(c sparse.Connectivity, total int) *skeleton {
	k := &skeleton{solver: s, Connectivity: c, total: total, assembler: sparse.NewAssembler(s.pool, c), windows: make([]window, s.pool.Workers())}
	k.analysis = sparse.Analyse(k.assembler.Matrix)
	left, taken := make([]int, len(c.Nodes)/c.Size), make([]int, total)
	for e := range left {
		left[e] = e
	}
	for colour := 1; len(left) > 0; colour++ {
		var members []int
		left = slices.DeleteFunc(left, func(e int) bool {
			if slices.ContainsFunc(k.nodes(e), func(node int32) bool { return taken[node] == colour }) {
				return false
			}
			for _, node := range k.nodes(e) {
				taken[node] = colour
			}
			members = append(members, e)
			return true
		})
		k.colours = append(k.colours, members)
	}
	k.narrow(func(int) bool { return true })
	return k
}

// narrow leaves out of all later visits the elements that are not wanted.
func (k *skeleton) narrow(wanted func(e int) bool) {
	k.touched = make([]bool, k.total)
	for colour, members := range k.colours {
		k.colours[colour] = slices.DeleteFunc(members, func(e int) bool { return !wanted(e) })
		for _, e := range k.colours[colour] {
			for _, node := range k.nodes(e) {
				k.touched[node] = true
			}
		}
	}
}

func (k *skeleton) nodes(e int) []int32 { return k.Nodes[e*k.Size:][:k.Size] }

// each visits the elements in parallel, so that each node meets its own in one order.
func (k *skeleton) each(visit func(worker, e int)) {
	for _, members := range k.colours {
		k.pool.For(len(members), func(worker, i int) {
			if k.ctx.Err() == nil {
				visit(worker, members[i])
			}
		})
	}
}

// assembled returns the matrix of the free nodes.
func (k *skeleton) assembled(element func(worker, e int) *sparse.Local) *sparse.Matrix {
	_ = k.assembler.Assemble(k.ctx, make([]pair, k.Free), element) // whose callers look at the context
	return k.assembler.Matrix.Clone()
}

// collect keeps some blocks of each element.
func (k *skeleton) collect(element func(worker, e int) *sparse.Local, blocks ...int) elements {
	kept := make(elements, len(k.Nodes)/k.Size)
	k.pool.For(len(kept), func(worker, e int) {
		if k.ctx.Err() != nil {
			return
		}
		whole, part := element(worker, e), &sparse.Local{}
		for _, block := range blocks {
			part.Blocks[block] = slices.Clone(whole.Blocks[block])
		}
		kept[e] = part
	})
	return kept
}

func (m elements) at(_, e int) *sparse.Local { return m[e] }

// addProduct adds a block, or its transpose, times x to dst, with a weight on each column if there are any.
func (k *skeleton) addProduct(dst sheet, m elements, block int, transposed bool, x sheet, weights []float64) {
	n, product := k.Size, kernel.For[float64]().Product
	across, along := n, 1
	if transposed {
		across, along = 1, n
	}
	k.each(func(worker, e int) {
		w, matrix := &k.windows[worker], m[e].Blocks[block]
		if !slices.ContainsFunc(matrix, func(v float64) bool { return v != 0 }) {
			return
		}
		w.slide(x.columns, func() {
			w.local, w.sums = w.gather(w.local, x, k.nodes(e)), resized(w.sums, n*lanes)
			product(n, lanes, n, matrix, across, along, w.local, lanes, w.sums, lanes)
			w.scatter(dst, k.nodes(e), weights)
		})
	})
}
