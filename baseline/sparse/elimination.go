package sparse

import (
	"context"

	"pinnoc/internal/compute/parallel"
)

// An Elimination factorises a sum of elements without assembling it: each goes straight into the first front that needs it.
// The nodes inside an element come first, so that front condenses it.
type Elimination struct {
	*Factors
	pool  *parallel.Pool
	nodes Connectivity
	parts []Pair // each element's right side
}

// Release gives the factors' memory to later ones. They must not be used again.
func (e *Elimination) Release() {
	e.upper = nil
	e.room.release()
}

// NewElimination orders the nodes. The caller is to release it.
func NewElimination(pool *parallel.Pool, c Connectivity) *Elimination {
	return &Elimination{orderOfElements(c).analysis(pool).newFactors(arena{borrows: true}), pool, c, Large[Pair](len(c.Nodes))}
}

// Factorise overwrites the factors by those of the sum of the elements, and adds their right sides to right.
func (e *Elimination) Factorise(ctx context.Context, right []Pair, element func(worker, e int) *Local) error {
	err := e.compute(ctx, e.pool, func(worker int, space *frontal, front *front) {
		for _, k := range front.elements {
			local := element(worker, int(k))
			space.addElement(local, e.nodes.element(k))
			copy(e.parts[int(k)*e.nodes.Size:], local.Right)
		}
	})
	e.nodes.Sum(right, e.parts)
	return err
}
