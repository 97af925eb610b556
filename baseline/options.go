package baseline

import (
	"cmp"
	"fmt"
	"math"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/geometry"
)

const (
	// MaxOrder is the highest order of elements that can be asked for.
	MaxOrder = 6
	// MaxUnknowns is the most unknowns of one field on a mesh that is asked for, and
	// MaxHighOrderUnknowns the most from order 3 on, where each takes more memory.
	MaxUnknowns, MaxHighOrderUnknowns = 4_500_000, 1_500_000
	// DefaultTolerance is what automatic choices aim at when Options has no tolerance.
	DefaultTolerance = 1e-5
)

// Options says how finely to solve. The zero value is valid.
type Options struct {
	// Cells is the number of cells along the domain's longer side, and Order that of
	// the elements. Either may be 0, and is then chosen to meet the tolerance.
	Cells, Order int
	// Tolerance is what Solution.Estimate should not exceed. If it is 0 and nothing
	// is left to choose, the error is not estimated.
	Tolerance float64
	Workers   int // 0: all cores
	// InterpolateTarget replaces y_d by its nodal interpolant, which is far less
	// accurate where it jumps. It serves to measure just that.
	InterpolateTarget bool
}

// A SizeError refuses a mesh with too many unknowns.
type SizeError struct {
	Cells, Order    int
	MostCells       int // that the order allows
	unknowns, limit float64
}

func (e *SizeError) Error() string {
	return fmt.Sprintf("%d cells of order %d give about %.3g unknowns a field, over the limit of %.0f", e.Cells, e.Order, e.unknowns, e.limit)
}

// Check refuses options that are out of range or too large for the domain, without allocating.
func (o Options) Check(d *geometry.Domain) error {
	if o.Order < 0 || o.Order > MaxOrder || o.Cells < 0 || !(o.Tolerance >= 0) {
		return fmt.Errorf("the options %+v are out of range", o)
	}
	return checkSize(o.Cells, cmp.Or(o.Order, leastChosenOrder), expectedTriangles(d, o.Cells))
}

func checkSize(cells, order int, triangles float64) error {
	if n, limit := unknowns(triangles, order), mostUnknowns(order); n > limit {
		return &SizeError{cells, order, int(float64(min(cells, math.MaxInt32)) * math.Sqrt(limit/n)), n, limit}
	}
	return nil
}

func mostUnknowns(order int) float64 {
	if order >= 3 {
		return MaxHighOrderUnknowns
	}
	return MaxUnknowns
}

// unknowns is about how many nodes that many triangles have.
func unknowns(triangles float64, order int) float64 { return triangles * float64(order*order) / 2 }

func expectedTriangles(d *geometry.Domain, cells int) float64 {
	cells = min(cells, math.MaxInt32)
	if box, ok := d.Rectangle(); ok {
		columns, rows := mesh.Grid(box, cells)
		return 2 * float64(columns) * float64(rows)
	}
	const perCell = 3.5 // unstructured triangles are smaller, on average, than they may be
	return perCell * d.Area() * math.Pow(float64(cells)/longerSide(d), 2)
}

func longerSide(d *geometry.Domain) float64 {
	size := d.Bounds().Size()
	return max(size.X1, size.X2)
}
