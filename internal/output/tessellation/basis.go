package tessellation

import (
	"hash/maphash"
	"slices"

	"pinnoc/baseline/element"
)

// basis is a Lagrange element with its nodes in VTK's order, and the places at which its interpolation is checked.
type basis struct {
	*element.Lagrange
	own     []int // the element's number for each node
	nodes   []node
	lattice [][2]int
	// checks are the nodes of the small triangles that point the same way as the whole.
	checks [][3]int
}

func newBasis(order int) *basis {
	b := &basis{Lagrange: element.NewLagrange(order)}
	own, vtk := map[[2]int]int{}, map[[2]int]int{}
	for i := range b.Size() {
		along, across := b.Lattice(i)
		own[[2]int{along, across}] = i
	}
	b.lattice = vtkLattice(0, order)
	for i, at := range b.lattice {
		b.own, b.nodes, vtk[at] = append(b.own, own[at]), append(b.nodes, node{at: b.Node(own[at])}), i
	}
	for i, at := range b.lattice {
		if at[0]+at[1] < order {
			b.checks = append(b.checks, [3]int{i, vtk[[2]int{at[0] + 1, at[1]}], vtk[[2]int{at[0], at[1] + 1}]})
		}
	}
	return b
}

// vtkLattice lists a triangle's corners, then its sides anticlockwise, and then the triangle inside in the same way.
func vtkLattice(from, order int) [][2]int {
	switch {
	case order < 0:
		return nil
	case order == 0:
		return [][2]int{{from, from}}
	}
	to := from + order
	var bottom, slope, left [][2]int
	for k := 1; k < order; k++ {
		bottom, slope, left = append(bottom, [2]int{from + k, from}), append(slope, [2]int{to - k, from + k}), append(left, [2]int{from, to - k})
	}
	return slices.Concat([][2]int{{from, from}, {to, from}, {from, to}}, bottom, slope, left, vtkLattice(from+1, order-3))
}

// named returns the nodes on a triangle with these vertices. Each one's name depends on the vertices that it lies between.
func (b *basis) named(vertices [3]int32, hair float64) []node {
	nodes := slices.Clone(b.nodes)
	for i, at := range b.lattice {
		nodes[i].inside = between(nodes[i].at, centroid, hair)
		for k, share := range [3]int{b.Order - at[0] - at[1], at[0], at[1]} {
			if share > 0 {
				nodes[i].name += maphash.Comparable(seed, [2]float64{float64(vertices[k]), float64(share) / float64(b.Order)})
			}
		}
	}
	return nodes
}

// interpolate returns the polynomial with these nodal values at reference point r.
func (b *basis) interpolate(nodal []float64, r point) (sum float64) {
	values := make([]float64, b.Size(), (highestOrder+1)*(highestOrder+2)/2)
	b.Values(values, r)
	for i, own := range b.own {
		sum += values[own] * nodal[i]
	}
	return sum
}
