package graph

import (
	"fmt"
	"hash"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/problem/formula"
)

// eitherWay runs a test with fusion and without.
func eitherWay(t *testing.T, test func(t *testing.T)) {
	defer SetFusion(true)
	for _, on := range []bool{true, false} {
		SetFusion(on)
		t.Run(fmt.Sprint("fusion ", on), test)
	}
}

func parse(g *Graph, text string) (*Expr, func(x1, x2 float64) float64) {
	f := must(formula.Parse(text, "x1", "x2"))
	return g.Translate(f, func(name string) *Expr { return map[string]*Expr{"x1": g.X1(), "x2": g.X2()}[name] }), func(x1, x2 float64) float64 { return f.Func()(x1, x2, 0) }
}

func valuesOf(f func(x1, x2 float64) float64, at Points) (values []float64) {
	for i := range at.Len() {
		values = append(values, f(at.X1[i], at.X2[i]))
	}
	return values
}

func TestFormulasAndTheirLaplacians(t *testing.T) {
	at := randomPoints(2*Block+1, rand.New(rand.NewPCG(3, 3)))
	eitherWay(t, func(t *testing.T) {
		for _, text := range []string{
			"sin(3*x1)*cos(x2) - tan(x1*x2)",
			"exp(-x1^2)/(2+x2) + log(3+x1)*sqrt(2+x2)",
			"tanh(x1-x2)^3 + (2+x1)^1.5 + (2+x2)^x1",
			"abs(x1)*x1*x2^2*(x2>0) + (2+x1)^-2 + (x1<=x2)*(x1-x2)^2",
			"atan2(x2, 2+x1)*(min(x1^2, x2) - x2)^2*max(x1, 0)^3",
			"x1>0 && x2>0 ? x1^3*x2^2 : 0",
		} {
			e, plain := parse(New(), text)
			got := must(Compile(e, Laplacian(e))).Evaluate(serial, at, nil, nil)
			requireClose(t, text, got[0], valuesOf(plain, at), 1e-14)
			requireClose(t, "Δ "+text, got[1], differenceLaplacian(plain, at), 1e-6)
		}
	})
}

// Gorgonia's engine has special cases for some numbers, and its machine reuses a dead argument's memory.
func TestOpsAreRightOnAwkwardNumbers(t *testing.T) {
	eitherWay(t, func(t *testing.T) {
		checkOps[float64](t, 1e-14)
		checkOps[float32](t, 1e-5)
	})
}

func checkOps[T float](t *testing.T, tolerance float64) {
	numbers := []float64{0, 1, -1, 2, 0.5, -3, 60, -200}
	for o, spec := range ops {
		if spec.at == nil {
			continue
		}
		g := New()
		a, b := g.seed(0).Neg(), g.seed(1).Neg()
		m := NewMachines[T](serial, must(Compile(g.apply(op(o), []*Expr{a, b, g.Constant(7)}[:spec.arity]...))), nil)[0]
		for range 2 {
			for i := range Block {
				m.seeds[i], m.seeds[Block+i] = -T(numbers[i/8]), -T(numbers[i%8])
			}
			for i, v := range m.Values(nil, nil) {
				got, want := float64(v), float64(T(spec.at(numbers[i/8], numbers[i%8], 7)))
				if !scalar.Same(got, want) && !scalar.EqualWithinAbsOrRel(got, want, 1e-35, tolerance) {
					t.Errorf("%T %s(%v, %v) = %v, want %v", v, spec.name, numbers[i/8], numbers[i%8], got, want)
				}
			}
			slices.Reverse(numbers)
		}
	}
}

// tapeOps counts the nodes of a gradient's tape by op, with Gorgonia's own ops as "stock".
func tapeOps() map[string]int {
	hidden, p := []int{3}, must(CompileResiduals(Laplacian(curved(New()))))
	m, counts := NewMachines[float64](serial, p, hidden)[0], map[string]int{}
	for _, n := range newTape(m, p.roots[gradientTask]).nodes.AllNodes() {
		if own, ok := operatorOf(n).(ownOp); ok {
			counts[own.String()]++
		} else if !n.IsVar() {
			counts["stock"]++
		}
	}
	return counts
}

func TestOnlyFusionReplacesGorgoniasOps(t *testing.T) {
	if got := tapeOps(); !maps.Equal(got, map[string]int{"sweep": 1, "chain": 1, "sweep back": 1}) {
		t.Errorf("the fused tape has the ops %v", got)
	}
	SetFusion(false)
	defer SetFusion(true)
	// Ours only copy, and add the gradient to the caller's sum.
	if got := slices.Sorted(maps.Keys(tapeOps())); !slices.Equal(got, []string{"backward", "part", "stack", "stock"}) {
		t.Errorf("the unfused tape has the ops %v", got)
	}
}

// gorgonia.Grad reuses cached derivatives, which makes its second call wrong.
func TestRepeatedGradIsRight(t *testing.T) {
	g := New()
	e, at := g.X1().Pow(5), Points{X1: []float64{2}}
	for _, want := range []float64{80, 160, 240, 240, 120, 0} {
		e = Grad(e, g.X1())
		if got := must(Compile(e)).Evaluate(serial, at, nil, nil)[0][0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestConstantsThatPrintAlikeStayApart(t *testing.T) {
	eitherWay(t, func(t *testing.T) {
		g := New()
		e := g.X1().Plus(1).Sub(g.X1().Plus(math.Nextafter(1, 2)))
		if got := must(Compile(e)).Evaluate(serial, Points{X1: []float64{0}}, nil, nil)[0][0]; got != -0x1p-52 {
			t.Errorf("got %v, want -2⁻⁵²", got)
		}
	})
}

// clashing is an op whose hash ignores which one it is.
type clashing struct{ ownOp }

func (clashing) WriteHash(hash.Hash) {}
func (clashing) Hashcode() uint32    { return 0 }

func TestNodesWithEqualHashesStayApart(t *testing.T) {
	g := newExprGraph()
	leaf := func(i int) node {
		return g.add(clashing{ownOp{attributes: attributes{index: i}}}, columnType, columnShape)
	}
	hashes := map[uint32]bool{}
	for i := range 3 {
		n := leaf(i)
		if hashes[n.Hashcode()] || operatorOf(n).(clashing).index != i || leaf(i) != n {
			t.Errorf("leaf %d is not one node with a hash of its own", i)
		}
		hashes[n.Hashcode()] = true
	}
}

func TestAdamMatchesTheStockEngineAndResumes(t *testing.T) {
	const n = 70
	rng := rand.New(rand.NewPCG(4, 4))
	theta, gradient := make([]float64, n), make([]float64, n)
	plain := learnable{tensor.New(tensor.WithBacking(theta)), tensor.New(tensor.WithBacking(gradient))}
	stock, straight := G.NewAdamSolver(G.WithLearnRate(0.01)), must(NewAdam[float64](theta, 0.01, Moments{}))
	resumed := must(NewAdam[float64](theta, 0.01, Moments{}))
	for range 30 {
		for i := range gradient {
			gradient[i] = rng.NormFloat64()
		}
		resumed = must(NewAdam[float64](resumed.Theta[:n], 0.01, resumed.Moments()))
		for _, a := range []*Adam[float64]{straight, resumed} {
			copy(a.Gradient, gradient)
			if err := a.Step(); err != nil {
				t.Fatal(err)
			}
		}
		if err := stock.Step([]G.ValueGrad{plain}); err != nil {
			t.Fatal(err)
		}
	}
	requireClose(t, "θ", straight.Theta[:n], theta, 1e-14)
	if !slices.Equal(straight.Theta, resumed.Theta) {
		t.Error("a resumed solver has other bits")
	}
}
