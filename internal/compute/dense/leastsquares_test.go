package dense

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/compute/kernel"
)

func columnsOf(a *mat.Dense) [][]float64 {
	columns := make([][]float64, a.RawMatrix().Cols)
	for j := range columns {
		columns[j] = mat.Col(nil, j, a)
	}
	return columns
}

func TestLeastSquaresAgainstGonum(t *testing.T) {
	for _, c := range []struct {
		rows, n int
		ridge   float64
	}{{1, 1, 0}, {70, 5, 0}, {301, 131, 0}, {301, 131, 3}, {20, 50, 0.1}} {
		a, b := randomMatrix(c.rows, c.n), randomMatrix(c.rows, 3)
		var stackedA, stackedB, want mat.Dense
		stackedA.Stack(a, mat.NewDiagDense(c.n, slices.Repeat([]float64{c.ridge}, c.n)))
		stackedB.Stack(b, mat.NewDense(c.n, 3, nil))
		if err := want.Solve(&stackedA, &stackedB); err != nil {
			t.Fatal(err)
		}
		for _, name := range kernel.Available() {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				defer kernel.Use(name)()
				solve := func(workers int) []float64 {
					return slices.Concat(LeastSquares(newPool(t, workers), columnsOf(a), columnsOf(b), c.ridge)...)
				}
				got := solve(3)
				checkClose(t, "solutions", got, slices.Concat(columnsOf(&want)...), 1e-12)
				if !slices.Equal(got, solve(1)) {
					t.Error("three workers give other bits than one")
				}
			})
		}
	}
}

// Monomials up to degree 99 are dependent to working precision.
func TestLeastSquaresFitsWithADependentBasis(t *testing.T) {
	const rows, n = 500, 100
	a, b := mat.NewDense(rows, n, nil), make([]float64, rows)
	for i, x := range floats.Span(make([]float64, rows), 0, 1) {
		b[i] = 1 / (1 + x*x)
		for j := range n {
			a.Set(i, j, math.Pow(x, float64(j)))
		}
	}
	x := LeastSquares(newPool(t, 2), columnsOf(a), [][]float64{slices.Clone(b)}, 1e-15)[0]
	var fit mat.VecDense
	fit.MulVec(a, mat.NewVecDense(n, x))
	checkClose(t, "fit", fit.RawVector().Data, b, 1e-13)
}

func TestLeastSquaresSkipsAZeroColumn(t *testing.T) {
	x := LeastSquares(newPool(t, 1), [][]float64{{0, 0}, {1, 1}}, [][]float64{{1, 3}}, 0)[0]
	checkClose(t, "solution", x, []float64{0, 2}, 1e-15)
}
