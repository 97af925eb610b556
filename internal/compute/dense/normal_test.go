package dense

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
)

func newPool(t testing.TB, workers int) *parallel.Pool {
	pool := parallel.NewPool(workers)
	t.Cleanup(pool.Close)
	return pool
}

func randomMatrix(rows, columns int) *mat.Dense {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	data := make([]float64, rows*columns)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	return mat.NewDense(rows, columns, data)
}

func checkClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if relative := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(relative <= tolerance) {
		t.Errorf("%s: relative error %.2g, want at most %.2g", what, relative, tolerance)
	}
}

// build gives m the Jacobian whose transpose is jt.
func build(m *Normal, jt *mat.Dense, panels int) { buildWith(m.Build, jt, panels) }

func buildWith(build func(context.Context, int, int, func(int, int, []float64)), jt *mat.Dense, panels int) {
	n, points := jt.Dims()
	build(context.Background(), points/(panels*kernel.Block), panels, func(_, block int, dst []float64) {
		for row := range panels * n {
			copy(dst[row*kernel.Block:][:kernel.Block], jt.RawRowView(row % n)[(block*panels+row/n)*kernel.Block:])
		}
	})
}

func TestNormalAgainstGonum(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {63, 3, 1}, {64, 9, 3}, {65, 17, 2}, {333, 3, 2}} {
		n, blocks, panels := size[0], size[1], size[2]
		jt, shift, b := randomMatrix(n, blocks*panels*kernel.Block), make([]float64, n), randomMatrix(1, n).RawRowView(0)
		var a mat.SymDense
		a.SymOuterK(1, jt)
		diagonal := make([]float64, n)
		for i := range n {
			diagonal[i], shift[i] = a.At(i, i), float64(1+i%5)
			a.SetSym(i, i, diagonal[i]+shift[i])
		}
		var want mat.VecDense
		if err := want.SolveVec(&a, mat.NewVecDense(n, b)); err != nil {
			t.Fatal(err)
		}
		for _, name := range kernel.Available() {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				defer kernel.Use(name)()
				m := NewNormal(newPool(t, 2), n)
				// Neither an earlier matrix nor a failed factor may leave a trace.
				m.Build(context.Background(), 1, 1, func(_, _ int, dst []float64) { floats.AddConst(math.NaN(), dst) })
				if m.Factor(shift) {
					t.Error("factored a matrix of NaNs")
				}
				build(m, jt, panels)
				if !m.Factor(diagonal) || !m.Factor(shift) {
					t.Fatal("not positive definite")
				}
				x := slices.Clone(b)
				m.Solve(x)
				checkClose(t, "diagonal", m.diagonal(), diagonal, 1e-14)
				checkClose(t, "solution", x, want.RawVector().Data, 1e-12)
			})
		}
	}
}

func TestARoughMatrixIsCloseAndStaysDefinite(t *testing.T) {
	const n = 200
	jt := mat.NewDense(n, 38*kernel.Block, nil)
	jt.Apply(func(i, p int, _ float64) float64 { return math.Tanh(float64(10*i-p)/500) * float64(1+i%7) }, jt) // of low rank
	exact, rough := NewNormal(newPool(t, 1), n), NewNormal(newPool(t, 2), n)
	build(exact, jt, 2)
	buildWith(rough.BuildRoughly, jt, 2)
	checkClose(t, "diagonal", rough.diagonal(), exact.diagonal(), 1e-6)
	if rough.Factor(make([]float64, n)) || !rough.Factor(floats.ScaleTo(make([]float64, n), 10, rough.Rounding())) {
		t.Error("the rounding should make it indefinite, and its shifts definite")
	}
	shift, x, want := floats.ScaleTo(make([]float64, n), 0.01, exact.diagonal()), mat.Col(nil, 9, jt), mat.Col(nil, 9, jt)
	if !rough.Factor(shift) || !exact.Factor(shift) {
		t.Fatal("not positive definite")
	}
	rough.Solve(x)
	exact.Solve(want)
	checkClose(t, "solution", x, want, 1e-3)
}

func TestFactorRefuses(t *testing.T) {
	const n = 150
	m := NewNormal(newPool(t, 2), n)
	build(m, randomMatrix(n, 4*kernel.Block), 2)
	for _, i := range []int{0, 70, n - 1} {
		for _, bad := range []float64{-m.diagonal()[i], math.NaN(), math.Inf(1)} {
			shift := make([]float64, n)
			if shift[i] = bad; m.Factor(shift) {
				t.Errorf("factored with a shift of %v at %d", bad, i)
			}
		}
	}
}

func TestSingularMatrixWithTinyShift(t *testing.T) {
	const n = 200
	m, jt := NewNormal(newPool(t, 2), n), mat.NewDense(n, 4*kernel.Block, nil)
	jt.Apply(func(i, p int, _ float64) float64 { return math.Tanh(float64(i-p) / 100) }, jt)
	build(m, jt, 1)
	shift := floats.ScaleTo(make([]float64, n), 1e-13, m.diagonal())
	if !m.Factor(shift) {
		t.Fatal("not positive definite")
	}
	x := mat.Col(nil, 9, jt)
	m.Solve(x)
	var jx, ax mat.VecDense
	jx.MulVec(jt.T(), mat.NewVecDense(n, x))
	ax.MulVec(jt, &jx)
	floats.Mul(shift, x)
	floats.Add(ax.RawVector().Data, shift)
	residual := floats.Distance(ax.RawVector().Data, mat.Col(nil, 9, jt), 2)
	if backward := residual / (floats.Sum(m.diagonal()) * floats.Norm(x, 2)); !(backward <= 0x1p-52) {
		t.Errorf("the backward error is %.2g, more than rounding", backward)
	}
}

func TestNormalIgnoresWorkers(t *testing.T) {
	const n = 401
	jt := randomMatrix(n, 19*kernel.Block)
	solve := func(workers int) []float64 {
		m, x := NewNormal(newPool(t, workers), n), mat.Col(nil, 0, jt)
		build(m, jt, 1)
		if !m.Factor(make([]float64, n)) {
			t.Fatal("not positive definite")
		}
		m.Solve(x)
		return x
	}
	want := solve(1)
	for _, workers := range []int{2, 11} {
		if !slices.Equal(solve(workers), want) {
			t.Errorf("%d workers give other bits than one", workers)
		}
	}
}

// diagonal returns the diagonal of JᵀJ.
func (m *Normal) diagonal() []float64 {
	diagonal := make([]float64, m.n)
	for i := range diagonal {
		diagonal[i] = m.gram[i/side][i*ld+i%side]
	}
	return diagonal
}
