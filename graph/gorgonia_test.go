package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/formula"
	"pinnoc/internal/problem"
)

// onStockMachine runs the declared graph as it stands, with nothing hoisted or fused.
func onStockMachine(t *testing.T, e *Expr, at Points) []float64 {
	for _, leaf := range ancestors([]*Expr{e}, nil) {
		values := slices.Repeat([]float64{leaf.value}, Block)
		if leaf.op == opInput {
			values = slices.Clone([...][]float64{at.X1, at.X2}[leaf.index])
		}
		if len(leaf.args) == 0 {
			if err := G.Let(leaf.node, tensor.New(tensor.WithBacking(values))); err != nil {
				t.Fatal(err)
			}
		}
	}
	var result G.Value
	if err := G.NewTapeMachine(e.graph.declared.SubgraphRoots(G.Read(e.node, &result))).RunAll(); err != nil {
		t.Fatal(err)
	}
	return result.Data().([]float64)
}

func TestFormulasAndTheirLaplacians(t *testing.T) {
	at := randomPoints(Block, rand.New(rand.NewPCG(3, 3)))
	for text, stock := range map[string]bool{
		"sin(3*x1)*cos(x2) - tan(x1*x2)":            true,
		"exp(-x1^2)/(2+x2) + log(3+x1)*sqrt(2+x2)":  true,
		"tanh(x1-x2)^3 + (2+x1)^1.5 + (2+x2)^x1":    true,
		"abs(x1)*x1*(x2>0) + (2+x1)^-2 + (x1<=x2)":  true,
		"atan2(x2, 2+x1)*min(x1^2, x2)*max(x1, x2)": false,
		"x1>0 && x2>0 || x1<-0.5 ? x1^3 : x2^4":     false,
	} {
		f, d := must(formula.Parse(text, "x1", "x2")), For(must(problem.New(problem.Paper())))
		plain := func(x1, x2 float64) float64 { return f.Func()(x1, x2, 0) }
		e := d.Formula(f)
		got, want := must(Compile(e, Laplacian(e))).Evaluate(serial, at, nil, nil), make([]float64, Block)
		for i := range want {
			want[i] = plain(at.X1[i], at.X2[i])
		}
		requireClose(t, text, got[0], want, 1e-14)
		requireClose(t, "Δ "+text, got[1], differenceLaplacian(plain, at), 1e-6)
		if stock {
			requireClose(t, "stock Δ "+text, got[1], onStockMachine(t, Laplacian(e), at), 1e-13)
		}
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
	g := New()
	e := g.X1().Times(1).Plus(1).Sub(g.X1().Plus(math.Nextafter(1, 2)))
	if got := onStockMachine(t, e, Points{X1: make([]float64, Block)})[0]; got != -0x1p-52 {
		t.Errorf("got %v, want -2⁻⁵²", got)
	}
}

func TestNodesThatGorgoniaMergesStayApart(t *testing.T) {
	g := New()
	difference := g.X1().Sub(g.X2())
	// Declaring a node twice is how a clash of 32-bit hashes looks from outside: Gorgonia returns the earlier one.
	if again := g.declare(difference); again == difference.node || again.Op().String() != difference.node.Op().String() {
		t.Errorf("got the node %v for %v", again, difference.node)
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
