package sparse

// smoother is Gauss–Seidel on both unknowns of a node at once, which is what makes
// multigrid indifferent to γ. Between bands it is Jacobi's method.
type smoother struct {
	*Matrix
	splits   []split
	inverses []block    // of the diagonal
	borders  [][]border // for each band
}

// relaxation shortens each correction a little, which saves elements of order 2 an iteration.
const relaxation = 0.93

// split gives the positions at which a row's entries enter its band, meet the diagonal, and leave the band.
type split struct{ enter, diagonal, leave int32 }

// border is a row with entries in other bands, and their product with x.
type border struct {
	row     int
	product Pair
}

func newSmoother(m *Matrix) smoother {
	s := smoother{m, make([]split, m.Rows()), Large[block](m.Rows()), make([][]border, bandCount(m.Rows()))}
	eachBand(m.pool, m.Rows(), func(b band) {
		for i := b.from; i < b.to; i++ {
			at, end := m.start[i], m.start[i+1]
			first := func(column int) int32 {
				for at < end && int(m.column[at]) < column {
					at++
				}
				return at
			}
			split := split{first(b.from), first(i), first(b.to)}
			s.splits[i], s.inverses[i] = split, block{}.plus(relaxation, m.blocks[split.diagonal].inverse())
			if split.enter > m.start[i] || split.leave < end {
				s.borders[b.index] = append(s.borders[b.index], border{row: i})
			}
		}
	})
	return s
}

func (s *smoother) multiplyBorders(x []Pair) {
	eachBand(s.pool, s.Rows(), func(b band) {
		for k, border := range s.borders[b.index] {
			i := border.row
			s.borders[b.index][k].product = s.product(s.start[i], s.splits[i].enter, x).Plus(1, s.product(s.splits[i].leave, s.start[i+1], x))
		}
	})
}

// forward sweeps from x = 0, and sets defect to b − m·x. It reads only the lower half of the matrix.
func (s *smoother) forward(x, defect, b []Pair) {
	eachBand(s.pool, s.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			split := &s.splits[i]
			before := b[i].Plus(-1, s.product(split.enter, split.diagonal, x))
			x[i] = s.inverses[i].times(before)
			// By symmetry, the same entries carry x[i] into the defects of the earlier rows.
			v, blocks := x[i], s.blocks[split.enter:split.diagonal]
			for e, j := range s.column[split.enter:split.diagonal] {
				defect[j] = defect[j].Plus(-1, blocks[e].transposed().times(v))
			}
			defect[i] = before.Times(1 - relaxation)
		}
	})
	s.multiplyBorders(x)
	for _, borders := range s.borders {
		for _, border := range borders {
			defect[border.row] = defect[border.row].Plus(-1, border.product)
		}
	}
}

// backward sweeps in the other direction, from any x.
func (s *smoother) backward(x, b []Pair) {
	s.multiplyBorders(x)
	eachBand(s.pool, s.Rows(), func(rows band) {
		borders := s.borders[rows.index]
		for i := rows.to - 1; i >= rows.from; i-- {
			defect := b[i].Plus(-1, s.product(s.splits[i].enter, s.splits[i].leave, x))
			if last := len(borders) - 1; last >= 0 && borders[last].row == i {
				defect, borders = defect.Plus(-1, borders[last].product), borders[:last]
			}
			x[i] = x[i].Plus(1, s.inverses[i].times(defect))
		}
	})
}
