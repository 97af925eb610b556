package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/network"
	"pinnoc/internal/compute/parallel"
)

var serial = parallel.NewPool(1)

func randomPoints(n int, rng *rand.Rand) (at Points) {
	for range n {
		at.X1, at.X2, at.Weight = append(at.X1, 2*rng.Float64()-1), append(at.X2, 2*rng.Float64()-1), append(at.Weight, 1)
	}
	return at
}

func randomTheta(s network.Shape, rng *rand.Rand) []float64 {
	theta := s.Glorot(rng)
	for i := range theta {
		theta[i] += 0.1 * rng.NormFloat64()
	}
	return theta
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func requireClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if e := floats.Distance(got, want, math.Inf(1)) / floats.Norm(want, math.Inf(1)); !(e <= tolerance) {
		t.Errorf("%s: relative error %.2g, want at most %.2g", what, e, tolerance)
	}
}

// compiled is what the oracle computes, by the product's path.
func compiled[T float](hidden []int, theta []float64, at Points) (y, laplacian, gradient []float64) {
	g := New()
	d := g.X1().Square().Plus(-1).Mul(g.X2().Square().Plus(-1))
	var fields, laplacians, residuals []*Expr
	for _, out := range g.Network([]*Expr{g.X1(), g.X2()}, 2) {
		y := d.Mul(out)
		fields, laplacians = append(fields, y), append(laplacians, Laplacian(y))
		residuals = append(residuals, g.Weight().Mul(Laplacian(y).Add(y)))
	}
	narrow, sum := make([]T, len(theta)), make([]T, len(theta))
	Convert(narrow, theta)
	values, loss := must(Compile(slices.Concat(fields, laplacians)...)), must(CompileResiduals(residuals...))
	columns, forward := make([]float64, 4*at.Len()), NewMachines[T](serial, values, hidden)[0]
	for b, block := range Hoist[T](serial, values, at) {
		results := forward.Values(narrow, block)
		for k := range 4 {
			Convert(columns[k*at.Len()+b*Block:(k+1)*at.Len()], column(results, k))
		}
	}
	backward := NewMachines[T](serial, loss, hidden)[0]
	for _, block := range Hoist[T](serial, loss, at) {
		backward.Gradient(narrow, block, []float64{1, 1}, sum)
	}
	gradient = make([]float64, len(theta))
	Convert(gradient, sum)
	return columns[:2*at.Len()], columns[2*at.Len():], gradient
}

// everyWay runs a test fused on each instruction set, and unfused.
func everyWay(t *testing.T, test func(t *testing.T)) {
	for _, set := range kernel.Available() {
		restore := kernel.Use(set)
		t.Run(set, test)
		restore()
	}
	SetFusion(false)
	defer SetFusion(true)
	t.Run("unfused", test)
}

func TestNetworkMatchesTheOracle(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		hidden []int
		points int
	}{{[]int{3}, 5}, {[]int{7, 5}, 65}, {[]int{17, 33, 9}, 131}, {[]int{40, 40, 20}, 250}} {
		shape := network.Shape{Inputs: 2, Hidden: c.hidden, Outputs: 2}
		theta, at := randomTheta(shape, rng), randomPoints(c.points, rng)
		wantY, wantLaplacian, wantGradient := newOracle(shape, theta, at).run()
		t.Run(fmt.Sprint(c.hidden), func(t *testing.T) {
			everyWay(t, func(t *testing.T) {
				for tolerance, run := range map[float64]func([]int, []float64, Points) (_, _, _ []float64){1e-13: compiled[float64], 2e-5: compiled[float32]} {
					y, laplacian, gradient := run(c.hidden, theta, at)
					requireClose(t, "values", y, wantY, tolerance)
					requireClose(t, "Laplacians", laplacian, wantLaplacian, tolerance)
					requireClose(t, "gradient", gradient, wantGradient, tolerance)
				}
			})
		})
	}
}

// curved is a model with nonlinear inputs, and outputs that are combined nonlinearly.
func curved(g *Graph) *Expr {
	x1, x2 := g.X1(), g.X2()
	out := g.Network([]*Expr{x1.Mul(x2), x1.Times(2).Tanh(), x2.Exp()}, 3)
	return out[0].Mul(out[1].Tanh()).Add(out[2].Mul(x1.Square().Plus(1).Log()))
}

func differenceLaplacian(f func(x1, x2 float64) float64, at Points) []float64 {
	values := make([]float64, at.Len())
	for i := range values {
		values[i] = fd.Laplacian(func(x []float64) float64 { return f(x[0], x[1]) }, []float64{at.X1[i], at.X2[i]}, &fd.Settings{Formula: fd.Central2nd, Step: 1e-4})
	}
	return values
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	for _, hidden := range [][]int{{5, 3}, {1, 1, 2, 1}} {
		everyWay(t, func(t *testing.T) {
			rng, g := rand.New(rand.NewPCG(2, 2)), New()
			y := curved(g)
			values, residual := must(Compile(y)), must(CompileResiduals(Laplacian(y)))
			theta, at := randomTheta(values.Shape(hidden).Shape, rng), randomPoints(7, rng)
			requireClose(t, "Laplacian", residual.Evaluate(serial, at, hidden, theta)[0], differenceLaplacian(func(x1, x2 float64) float64 {
				return values.Evaluate(serial, Points{X1: []float64{x1}, X2: []float64{x2}}, hidden, theta)[0][0]
			}, at), 1e-6)

			machine, block := NewMachines[float64](serial, residual, hidden)[0], Hoist[float64](serial, residual, at)[0]
			rows, seeds, pulled := make([]float64, len(theta)*Block), make([]float64, Block), make([]float64, len(theta))
			machine.Rows(theta, block, rows)
			for i := range at.Len() {
				want := fd.Gradient(nil, func(theta []float64) float64 { return machine.Values(theta, block)[i] }, theta, &fd.Settings{Formula: fd.Central})
				got := make([]float64, len(theta))
				for j := range got {
					got[j] = rows[j*Block+i]
				}
				requireClose(t, "Jacobian row", got, want, 1e-8)
				requireClose(t, "row norm", machine.RowNorms(theta, block)[i:i+1], []float64{floats.Dot(want, want)}, 1e-8)
				clear(seeds)
				clear(pulled)
				seeds[i] = 1
				machine.Pullback(theta, block, seeds, pulled)
				requireClose(t, "pullback", pulled, want, 1e-8)
			}
		})
	}
}

// BenchmarkStockGradient is the paper's network made of stock nodes, for scale.
func BenchmarkStockGradient(b *testing.B) {
	rng, shape := rand.New(rand.NewPCG(1, 1)), network.Shape{Inputs: 2, Hidden: []int{40, 40, 20}, Outputs: 2}
	o := newOracle(shape, shape.Glorot(rng), randomPoints(1000, rng))
	for b.Loop() {
		o.run()
	}
}
