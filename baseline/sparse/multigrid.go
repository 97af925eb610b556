package sparse

import "context"

// multigrid is one level of a W-cycle. Its smoother is symmetric Gauss–Seidel on
// both unknowns of a node at once, which is what makes it indifferent to γ.
type multigrid struct {
	*Matrix
	splits   []split
	inverses []block // of the diagonal
	up, down *Prolongation
	coarse   *Matrix
	next     Preconditioner

	defect                            []Pair
	right, correction, again, further []Pair // on the coarse level
}

// split gives the positions at which a row's entries enter its band, meet the
// diagonal, and leave the band. Between bands the smoother is Jacobi's.
type split struct{ enter, diagonal, leave int32 }

// NewMultigrid coarsens m by first, if that is not nil, and then by smoothed
// aggregation until at most coarsest nodes are left to factorise.
func NewMultigrid(ctx context.Context, m *Matrix, first *Prolongation, coarsest int) (Preconditioner, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if m.Rows() <= coarsest {
		return Analyse(m).Factorise(ctx, m)
	}
	g := &multigrid{Matrix: m, up: first, defect: make([]Pair, m.Rows())}
	if first == nil {
		g.up = aggregation(m)
	}
	g.down = g.up.transposed()
	g.coarse = galerkin(g.down, m, g.up)
	n := g.coarse.Rows()
	g.right, g.correction, g.again, g.further = make([]Pair, n), make([]Pair, n), make([]Pair, n), make([]Pair, n)
	g.splitRows()
	var err error
	g.next, err = NewMultigrid(ctx, g.coarse, nil, coarsest)
	return g, err
}

func (g *multigrid) splitRows() {
	g.splits, g.inverses = make([]split, g.Rows()), make([]block, g.Rows())
	eachBand(g.pool, g.Rows(), func(b band) {
		for i := b.from; i < b.to; i++ {
			at := g.start[i]
			first := func(column int) int32 {
				for at < g.start[i+1] && int(g.column[at]) < column {
					at++
				}
				return at
			}
			g.splits[i] = split{first(b.from), first(i), first(b.to)}
			g.inverses[i] = g.blocks[g.splits[i].diagonal].inverse()
		}
	})
}

// Apply does one cycle from x = 0.
func (g *multigrid) Apply(x, b []Pair) {
	g.sweepForward(x, b)
	clear(g.right)
	g.down.addProduct(g.pool, g.right, g.defect)
	g.next.Apply(g.correction, g.right)
	if _, exact := g.next.(*Factors); !exact {
		g.coarse.residual(g.again, g.right, g.correction)
		g.next.Apply(g.further, g.again)
		g.combine(g.correction, 1, []float64{1}, [][]Pair{g.further})
	}
	g.up.addProduct(g.pool, x, g.correction)
	g.sweepBackward(x, b)
}

// outside is the part of row i's product that lies in other bands.
func (g *multigrid) outside(i int, x []Pair) Pair {
	s := &g.splits[i]
	return g.product(g.start[i], s.enter, x).Plus(1, g.product(s.leave, g.start[i+1], x))
}

// sweepForward smooths from x = 0, and leaves b − m·x in defect. Each half of the matrix is read once.
func (g *multigrid) sweepForward(x, b []Pair) {
	eachBand(g.pool, g.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			s := &g.splits[i]
			x[i] = g.inverses[i].times(b[i].Plus(-1, g.product(s.enter, s.diagonal, x)))
		}
	})
	eachBand(g.pool, g.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			s := &g.splits[i]
			g.defect[i] = g.product(g.start[i], s.enter, x).Plus(1, g.product(s.diagonal+1, g.start[i+1], x)).Times(-1)
		}
	})
}

func (g *multigrid) sweepBackward(x, b []Pair) {
	eachBand(g.pool, g.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			g.defect[i] = b[i].Plus(-1, g.outside(i, x))
		}
	})
	eachBand(g.pool, g.Rows(), func(rows band) {
		for i := rows.to - 1; i >= rows.from; i-- {
			s := &g.splits[i]
			x[i] = x[i].Plus(1, g.inverses[i].times(g.defect[i].Plus(-1, g.product(s.enter, s.leave, x))))
		}
	})
}
