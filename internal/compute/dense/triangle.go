// Package dense solves dense least-squares problems on the vector kernels: by
// normal equations for Gauss–Newton steps, and by QR where the conditioning
// forbids them. Results are the same, bit for bit, for any number of workers.
package dense

import "pinnoc/internal/compute/kernel"

// side is the number of rows and of columns in a tile.
const side = kernel.Block

// ld is the distance between the rows of a tile.
var ld = kernel.RowStride[float64](side)

// A triangle holds the tiles on and above the diagonal of a square matrix.
// Each element is a column of tiles: a row-major matrix, side wide, that
// reaches from the top down to the diagonal.
type triangle [][]float64

func newTriangle(n int) triangle {
	t := make(triangle, pieces(n, side))
	for j := range t {
		t[j] = kernel.Aligned[float64]((j + 1) * side * ld)
	}
	return t
}

func (t triangle) tile(i, j int) []float64 { return t[j][i*side*ld:][:side*ld] }

// A span is a range of indices.
type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

// A strip is neighbouring tiles in one row. They share an operand, which stays
// in the cache of the worker that takes them.
type strip struct {
	row     int
	columns span
}

// strips covers a triangle of that many tiles a side. Strips shorten towards the
// end, so that the workers finish together.
func strips(tiles, workers int) (all []strip) {
	const longest = 8
	left := tiles * (tiles + 1) / 2
	for i := range tiles {
		for j := i; j < tiles; {
			length := min(longest, tiles-j, pieces(left, 3*workers))
			all = append(all, strip{i, span{j, j + length}})
			j, left = j+length, left-length
		}
	}
	return all
}

// pieces returns how many pieces of that size cover n.
func pieces(n, size int) int { return (n + size - 1) / size }

// extent returns the length of piece i, when n is cut into pieces of that size.
func extent(n, size, i int) int { return min(size, n-i*size) }
