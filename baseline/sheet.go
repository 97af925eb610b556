package baseline

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/sparse"
	"pinnoc/baseline/steps"
	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
)

// lanes is how many times the kernels take at once.
const lanes = kernel.Block

// A sheet has a row for each node and a column for each time. One that is tested, as a residual is, includes the times' weights.
type sheet struct {
	columns int
	values  []float64
}

// sheets are those of y and q, or of the adjoint and the state equation.
type sheets [2]sheet

func newSheet(rows, columns int) sheet { return sheet{columns, sparse.Large[float64](rows * columns)} }

func newSheets(rows, columns int) sheets {
	return sheets{newSheet(rows, columns), newSheet(rows, columns)}
}

func (s sheet) rows() int           { return len(s.values) / s.columns }
func (s sheet) row(i int) []float64 { return s.values[i*s.columns:][:s.columns] }
func (s sheet) zeros() sheet        { return newSheet(s.rows(), s.columns) }
func (s sheet) clone() sheet        { return sheet{s.columns, slices.Clone(s.values)} }
func (s sheet) dot(t sheet) float64 { return kernel.For[float64]().Dot(s.values, t.values) }

// add adds a·t.
func (s sheet) add(a float64, t sheet) { floats.AddScaled(s.values, a, t.values) }

func (s sheets) add(a float64, t sheets) {
	s[state].add(a, t[state])
	s[adjoint].add(a, t[adjoint])
}

// mapRows returns a sheet of that many columns, each row of which is made from the same row of s.
func (s sheet) mapRows(pool *parallel.Pool, columns int, fill func(dst, row []float64)) sheet {
	mapped := newSheet(s.rows(), columns)
	inBands(pool, s.rows(), func(from, to int) {
		for i := from; i < to; i++ {
			fill(mapped.row(i), s.row(i))
		}
	})
	return mapped
}

// sampled interpolates a sheet on a grid at some times.
func (s sheet) sampled(pool *parallel.Pool, g *steps.Grid, times []float64) sheet {
	instants := make([]steps.Instant, len(times))
	for j, t := range times {
		instants[j] = g.At(t)
	}
	return s.mapRows(pool, len(times), func(dst, row []float64) {
		for j := range dst {
			dst[j] = g.Value(row, &instants[j])
		}
	})
}

// times returns s·t.
func (s sheet) times(pool *parallel.Pool, t sheet) sheet {
	padded, product := append(slices.Clip(t.values), make([]float64, lanes)...), newSheet(s.rows(), t.columns)
	inBands(pool, s.rows(), func(from, to int) {
		sums := make([]float64, (to-from)*lanes)
		for first := 0; first < t.columns; first += lanes {
			kernel.For[float64]().Product(to-from, lanes, s.columns, s.values[from*s.columns:], s.columns, 1, padded[first:], t.columns, sums, lanes)
			for i := from; i < to; i++ {
				copy(product.row(i)[first:], sums[(i-from)*lanes:][:lanes])
			}
		}
	})
	return product
}

func (s sheet) transposed() sheet {
	t := newSheet(s.columns, s.rows())
	for i := range s.rows() {
		for j, v := range s.row(i) {
			t.values[j*t.columns+i] = v
		}
	}
	return t
}

func inBands(pool *parallel.Pool, rows int, body func(from, to int)) {
	const band = 256
	pool.For((rows+band-1)/band, func(_, k int) { body(k*band, min(rows, (k+1)*band)) })
}

// A window is the columns that the kernels have in hand, with room for an element's part of some sheets.
type window struct {
	from, width int
	local, sums []float64 // with rows that are lanes apart
}

// slide visits each window of that many columns.
func (w *window) slide(columns int, visit func()) {
	for w.from = 0; w.from < columns; w.from += lanes {
		w.width = min(lanes, columns-w.from)
		visit()
	}
}

// gather returns the nodes' rows.
func (w *window) gather(dst []float64, s sheet, nodes []int32) []float64 {
	dst = resized(dst, len(nodes)*lanes)
	for i, node := range nodes {
		copy(dst[i*lanes:][:w.width], s.row(int(node))[w.from:])
	}
	return dst
}

// scatter adds the sums to the nodes' rows, times each column's weight if there are any.
func (w *window) scatter(dst sheet, nodes []int32, weights []float64) {
	for i, node := range nodes {
		row, sums := dst.row(int(node))[w.from:][:w.width], w.sums[i*lanes:][:w.width]
		if weights == nil {
			floats.Add(row, sums)
			continue
		}
		for j, weight := range weights[w.from:][:w.width] {
			row[j] += weight * sums[j]
		}
	}
}
