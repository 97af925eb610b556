package element

import (
	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/kernel"
)

// A Table has a row for each node, and a column for each point of a rule. Its rows are
// filled up to whole blocks of the vector kernels, with numbers that are finite and mean nothing.
type Table struct {
	Entries []float64
	Width   int
}

// tables hold Dₖφ for each k.
type tables [Derivatives]Table

// resize makes room for that many rows and points, and keeps no values.
func (t *Table) resize(rows, points int) {
	t.Width = max(1, (points+kernel.Block-1)/kernel.Block) * kernel.Block
	if n := rows * t.Width; n > cap(t.Entries) {
		t.Entries = kernel.Aligned[float64](max(n, 2*cap(t.Entries)))
	}
	t.Entries = t.Entries[:rows*t.Width]
}

// reset is resize, with zeros.
func (t *Table) reset(rows, points int) {
	t.resize(rows, points)
	clear(t.Entries)
}

func (t *Table) row(i int) []float64 { return t.Entries[i*t.Width:][:t.Width] }

// scratch is the room for work on tables.
type scratch struct {
	tabulated         tables   // on the reference triangle, for a rule that is not Gauss's
	mapped            [2]Table // the gradients on a triangle
	columns, weighted Table
	// For each barycentric coordinate in turn: the linear factors of its binomials and their slopes, the binomials, and their slopes.
	linear, binomials, slopes Table
}

// tabulateValues is Values at many points.
func (s *scratch) tabulateValues(t *Table, l *Lagrange, points []point) {
	s.columns.reset(3, len(points))
	ones, x1, x2 := s.columns.row(0), s.columns.row(1), s.columns.row(2)
	for q, r := range points {
		ones[q], x1[q], x2[q] = 1, r.X1, r.X2
	}
	kernels, factors := kernel.For[float64](), len(l.affine)/3
	s.linear.resize(factors, len(points))
	kernels.Product(factors, s.linear.Width, 3, l.affine, 3, 1, s.columns.Entries, s.columns.Width, s.linear.Entries, s.linear.Width)
	s.binomials.resize(3*(l.Order+1), len(points))
	for c := range 3 {
		copy(s.binomials.row(l.binomial(c, 0)), ones)
		for k := range l.Order {
			kernels.Mul(s.binomials.row(l.binomial(c, k+1)), s.binomials.row(l.binomial(c, k)), s.linear.row(2*(c*l.Order+k)))
		}
	}
	t.resize(l.Size(), len(points))
	for i, n := range l.nodes {
		kernels.Mul(t.row(i), s.binomials.row(l.binomial(0, n[0])), s.binomials.row(l.binomial(1, n[1])))
		kernels.Mul(t.row(i), t.row(i), s.binomials.row(l.binomial(2, n[2])))
	}
}

// binomial is the row of the k-th binomial of barycentric coordinate c.
func (l *Lagrange) binomial(c, k int) int { return c*(l.Order+1) + k }

// tabulateGradients gives the derivatives along the two reference coordinates, at the points of the last tabulateValues.
func (s *scratch) tabulateGradients(along, across *Table, l *Lagrange) {
	kernels, width := kernel.For[float64](), s.binomials.Width
	s.columns.resize(1, width)
	s.slopes.reset(3*(l.Order+1), width)
	term := s.columns.row(0)
	for c := range 3 {
		for k := range l.Order {
			i, factor := l.binomial(c, k), 2*(c*l.Order+k)
			kernels.Mul(s.slopes.row(i+1), s.slopes.row(i), s.linear.row(factor))
			kernels.Mul(term, s.binomials.row(i), s.linear.row(factor+1))
			kernels.Add(s.slopes.row(i+1), s.slopes.row(i+1), term)
		}
	}
	along.resize(l.Size(), width)
	across.resize(l.Size(), width)
	for i, n := range l.nodes {
		for c, dst := range [3][]float64{term, along.row(i), across.row(i)} {
			a, b := (c+1)%3, (c+2)%3
			kernels.Mul(dst, s.binomials.row(l.binomial(a, n[a])), s.binomials.row(l.binomial(b, n[b])))
			if kernels.Mul(dst, dst, s.slopes.row(l.binomial(c, n[c]))); c > 0 {
				kernels.Sub(dst, dst, term)
			}
		}
	}
}

// combine sets dst to the sum of the table's rows, each times a coefficient.
func (s *scratch) combine(dst []sparse.Pair, t *Table, coefficients []sparse.Pair) {
	s.columns.resize(2, t.Width)
	s.weighted.resize(1, 2*len(coefficients))
	flat := s.weighted.Entries
	for i, v := range coefficients {
		flat[2*i], flat[2*i+1] = v.Y, v.Q
	}
	kernel.For[float64]().Product(2, t.Width, len(coefficients), flat, 1, 2, t.Entries, t.Width, s.columns.Entries, t.Width)
	y, q := s.columns.row(0)[:len(dst)], s.columns.row(1)[:len(dst)]
	for i := range dst {
		dst[i] = sparse.Pair{Y: y[i], Q: q[i]}
	}
}

// test adds the weighted sum of f times row i to dst[i].
func (s *scratch) test(dst, f []sparse.Pair, t *Table, weights []float64) {
	s.columns.reset(2, t.Width)
	y, q := s.columns.row(0)[:len(f)], s.columns.row(1)[:len(f)]
	for i, w := range weights[:len(f)] {
		y[i], q[i] = w*f[i].Y, w*f[i].Q
	}
	s.weighted.reset(1, 2*len(dst))
	sums := s.weighted.Entries
	kernel.For[float64]().AddDots(len(dst), 2, kernel.Contiguous(t.Width), t.Entries, t.Width, s.columns.Entries, t.Width, sums, 2)
	for i := range dst {
		dst[i] = dst[i].Plus(1, sparse.Pair{Y: sums[2*i], Q: sums[2*i+1]})
	}
}

// addGram adds test · diag(weights) · trialᵀ to dst.
func (s *scratch) addGram(dst []float64, test, trial *Table, weights []float64) {
	kernels, n := kernel.For[float64](), len(test.Entries)/test.Width
	s.columns.reset(1, test.Width)
	copy(s.columns.Entries, weights)
	s.weighted.resize(n, test.Width)
	for j := range n {
		kernels.Mul(s.weighted.row(j), trial.row(j), s.columns.Entries)
	}
	kernels.AddDots(n, n, kernel.Contiguous(test.Width), test.Entries, test.Width, s.weighted.Entries, test.Width, dst, n)
}
