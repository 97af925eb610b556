package element

// NewLagrange returns the nodal basis of an order, apart from any mesh.
func NewLagrange(order int) *Lagrange { return new(newLagrange(order)) }

// Lattice returns node i's reference coordinates, times the order.
func (l *Lagrange) Lattice(i int) (along, across int) { return l.nodes[i][1], l.nodes[i][2] }
