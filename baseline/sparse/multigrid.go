package sparse

import (
	"context"
	"runtime"
)

// multigrid is one level of a W-cycle.
type multigrid struct {
	smoother
	up, down *Prolongation
	coarse   *Matrix
	next     Preconditioner

	defect                            []Pair
	right, correction, again, further []Pair // on the coarse level
}

// NewMultigrid coarsens m by first, if that is not nil, and then by smoothed aggregation until at most coarsest
// nodes are left to factorise. The kept nodes come on top of those: they are on every level, so their equations
// are solved exactly. They should lie along curves, as they then cost little.
func NewMultigrid(ctx context.Context, m *Matrix, first *Prolongation, kept []int32, coarsest int) (Preconditioner, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if m.Rows() <= coarsest+2*len(kept) {
		return Analyse(m).Factorise(ctx, m)
	}
	g := &multigrid{smoother: newSmoother(m), up: first, defect: Large[Pair](m.Rows())}
	if first == nil {
		g.up = aggregation(m, kept)
	}
	if g.up, kept = g.up.keeping(kept); g.up.Columns == m.Rows() { // no node has a neighbour to join
		return Analyse(m).Factorise(ctx, m)
	}
	g.down = g.up.transposed()
	g.coarse = galerkin(g.down, m, g.up)
	if m.Rows() > 200_000 {
		runtime.GC() // the product leaves as much garbage as the rest of the solve needs
	}
	n := g.coarse.Rows()
	g.right, g.correction, g.again, g.further = Large[Pair](n), Large[Pair](n), Large[Pair](n), Large[Pair](n)
	var err error
	g.next, err = NewMultigrid(ctx, g.coarse, nil, kept, coarsest)
	return g, err
}

// Apply does one cycle from x = 0.
func (g *multigrid) Apply(x, b []Pair) {
	g.forward(x, g.defect, b)
	clear(g.right)
	g.down.addProduct(g.pool, g.right, g.defect)
	g.next.Apply(g.correction, g.right)
	if _, exact := g.next.(*Factors); !exact {
		g.coarse.residual(g.again, g.right, g.correction)
		g.next.Apply(g.further, g.again)
		g.combine(g.correction, 1, []float64{1}, [][]Pair{g.further})
	}
	g.up.addProduct(g.pool, x, g.correction)
	g.backward(x, g.defect, b)
}
