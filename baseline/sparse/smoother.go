package sparse

// smoother is Gauss–Seidel on both unknowns of a node at once, which is what makes
// multigrid indifferent to γ. Between bands it is Jacobi's method.
type smoother struct {
	*Matrix
	inverses []block // of the diagonal, times the relaxation
}

// relaxation shortens each correction a little, which saves elements of order 2 an iteration.
const relaxation = 0.93

func newSmoother(m *Matrix) smoother {
	s := smoother{m, Large[block](m.Rows())}
	eachBand(m.pool, m.Rows(), func(b band) {
		for i := b.from; i < b.to; i++ {
			s.inverses[i] = block{}.plus(relaxation, m.diagonal(i).inverse())
		}
	})
	return s
}

// forward sweeps from x = 0, and sets defect to b − m·x.
func (s *smoother) forward(x, defect, b []Pair) {
	eachBand(s.pool, s.Rows(), func(rows band) {
		for i := rows.from; i < rows.to; i++ {
			columns, blocks := s.inBand(i)
			before := b[i].Plus(-1, gather(columns, blocks, x))
			x[i], defect[i] = s.inverses[i].times(before), before.Times(1-relaxation)
			scatter(columns, blocks, x[i].Times(-1), defect)
		}
	})
	s.addBorders(defect, -1, x)
}

// backward sweeps in the other direction, from any x. It overwrites room.
func (s *smoother) backward(x, room, b []Pair) {
	eachBand(s.pool, s.Rows(), func(rows band) { copy(room[rows.from:rows.to], b[rows.from:]) })
	s.addBorders(room, -1, x)
	eachBand(s.pool, s.Rows(), func(rows band) {
		for i := rows.to - 1; i >= rows.from; i-- {
			columns, blocks := s.inBand(i)
			rest := room[i]
			for e := len(columns) - 1; e >= 0; e-- { // the processor fetches ahead only while memory is read one way
				rest = rest.Plus(-1, blocks[e].times(x[columns[e]]))
			}
			x[i] = s.inverses[i].times(rest).Plus(1-relaxation, x[i])
			scatter(columns, blocks, x[i].Times(-1), room)
		}
	})
}
