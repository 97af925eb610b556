package tessellation

import (
	"hash/maphash"
	"slices"
)

// Viewers find a point by walking from cell to cell, so neighbours must share their nodes. Two triangles do not compute
// a node on their common side to the same bits, and so a node is known by how it came about.

var seed = maphash.MakeSeed()

// nameBetween names the node that was made in this way between two others.
func nameBetween(a, b uint64, way int) uint64 {
	return maphash.Comparable(seed, [3]uint64{min(a, b), max(a, b), uint64(way)})
}

// numbering gathers Cells.
type numbering struct {
	Cells
	numbers map[[2]uint64]int32 // by name and side
	names   []uint64            // of each node
	first   map[uint64]int32    // the first node of each name
	twins   map[int32]bool      // the nodes that have another across a jump
}

// number lists the cells of the patches.
func number(patches []*patch, order int) Cells {
	n := numbering{Cells: Cells{ByOrder: make([][]int32, order+1)},
		numbers: make(map[[2]uint64]int32, len(patches)), first: make(map[uint64]int32, len(patches)), twins: map[int32]bool{}}
	for _, p := range patches {
		for _, piece := range p.pieces {
			for _, node := range piece.nodes {
				n.ByOrder[p.basis.Order] = append(n.ByOrder[p.basis.Order], n.add(p, piece, node))
			}
		}
	}
	n.bridge()
	return n.Cells
}

func (n *numbering) add(p *patch, c piece, at node) int32 {
	key := [2]uint64{at.name, c.side}
	number, known := n.numbers[key]
	if !known {
		number = int32(len(n.Nodes))
		n.numbers[key], n.names = number, append(n.names, at.name)
		n.Nodes, n.Inside, n.Active = append(n.Nodes, p.shape.At(at.at)), append(n.Inside, p.shape.At(at.inside)), append(n.Active, 0)
		if twin, ok := n.first[at.name]; ok {
			n.twins[twin], n.twins[number] = true, true
		} else {
			n.first[at.name] = number
		}
	}
	if c.active != 0 { // the active set is closed
		n.Active[number] = c.active
	}
	return number
}

// bridge moves the two sides of each jump a hair apart, and joins them by linear cells.
func (n *numbering) bridge() {
	for twin := range n.twins {
		n.Nodes[twin] = n.Inside[twin]
	}
	var bridges []int32
	open := map[[2]uint64][2]int32{} // sides of cells, by their ends' names
	for order, nodes := range n.ByOrder {
		for cell := range slices.Chunk(nodes, (order+1)*(order+2)/2) {
			for k, a := range cell[:3] {
				b := cell[(k+1)%3]
				if !n.twins[a] && !n.twins[b] {
					continue
				}
				across, found := open[[2]uint64{n.names[b], n.names[a]}]
				if !found {
					open[[2]uint64{n.names[a], n.names[b]}] = [2]int32{a, b}
					continue
				}
				if across[1] != a {
					bridges = append(bridges, b, a, across[1])
				}
				if across[0] != b {
					bridges = append(bridges, b, across[1], across[0])
				}
			}
		}
	}
	n.ByOrder[1] = append(n.ByOrder[1], bridges...)
}
