package graph

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"pinnoc/internal/model/harmonic"
)

func divergence(kappa1, kappa2, y *Expr) *Expr {
	x1, x2 := y.graph.X1(), y.graph.X2()
	return Grad(kappa1.Mul(Grad(y, x1)), x1).Add(Grad(kappa2.Mul(Grad(y, x2)), x2))
}

func TestWhatCannotBeDoneRightIsAnError(t *testing.T) {
	const delta, second = "delta", "no second derivative"
	step := func(g *Graph) *Expr { return g.apply(opLess, g.X1(), g.Constant(0)) }
	for name, c := range map[string]struct {
		declare func(g *Graph, y *Expr) *Expr
		want    string
	}{
		"pure second":  {func(g *Graph, y *Expr) *Expr { return Grad(Grad(y, g.X1()), g.X1()) }, second},
		"mixed second": {func(g *Graph, y *Expr) *Expr { return Grad(Grad(y, g.X1()), g.X2()) }, second},
		"third":        {func(g *Graph, y *Expr) *Expr { return Laplacian(Grad(y, g.X1())) }, second},
		"anisotropy":   {func(g *Graph, y *Expr) *Expr { return divergence(g.Constant(1), g.Constant(2), y) }, second},
		"anisotropy in a part": {func(g *Graph, y *Expr) *Expr {
			return divergence(g.Constant(1), g.X1().Max(g.Constant(0.99)).Plus(0.01), y)
		}, second},
		"sign of a pure second":  {func(g *Graph, y *Expr) *Expr { return g.apply(opSign, Grad(Grad(y, g.X1()), g.X1())) }, delta},
		"jump in κ":              {func(g *Graph, y *Expr) *Expr { return divergence(step(g).Plus(1), step(g).Plus(1), y) }, delta},
		"step in y":              {func(g *Graph, y *Expr) *Expr { return Grad(g.apply(opSign, y), g.X2()) }, delta},
		"Laplacian of a clip":    {func(g *Graph, y *Expr) *Expr { return Laplacian(y.Min(g.Constant(1))) }, delta},
		"by an expression":       {func(g *Graph, y *Expr) *Expr { return Grad(y, g.X1().Times(2)) }, "must be by"},
		"by γ":                   {func(g *Graph, y *Expr) *Expr { return Grad(y, g.input(inputGamma)) }, "coordinates only"},
		"the same network twice": {func(g *Graph, y *Expr) *Expr { return y.Sub(curved(g)) }, "second network"},
		"another network":        {func(g *Graph, y *Expr) *Expr { return y.Add(g.Network([]*Expr{g.X1()}, 1)[0]) }, "second network"},
		"two graphs":             {func(_ *Graph, y *Expr) *Expr { return y.Add(New().X1()) }, "two graphs"},
		"no network":             {func(g *Graph, _ *Expr) *Expr { return g.X1() }, "do not depend"},
	} {
		g := New()
		y := curved(g)
		Laplacian(y) // what it leaves behind must not be mistaken for the answer
		if _, err := CompileResiduals(c.declare(g, y)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want one with %q", name, err, c.want)
		}
	}
}

func TestKinkInAnInputOfTheNetworkIsAnError(t *testing.T) {
	g := New()
	if _, err := CompileResiduals(Laplacian(g.Network([]*Expr{g.X1().Abs()}, 1)[0])); err == nil {
		t.Error("it compiled")
	}
}

func TestSavedModelCannotLoseADerivative(t *testing.T) {
	g := New()
	y := curved(g)
	if _, err := (Solution{State: y, Control: Grad(y, g.X1()), Adjoint: y}).Ansatz(); err == nil {
		t.Error("it was saved")
	}
}

func TestDerivativesByX1StopAtTheFirstJump(t *testing.T) {
	for text, want := range map[string]int{
		"x1>0":                          0,
		"x1==x2":                        0,
		"(x1>0)*(2*x1>0)":               0,
		"x1>0 && x2>0 ? x2 : 0":         0,
		"x1>0.5 ? x1 : 0":               0,
		"(x1>0) + x1 > 0.5":             0,
		"max(x1, 0) ? 1 : 2":            0,
		"min(x1>0, x2)":                 0,
		"abs(x1)":                       1,
		"x1>0.5 ? x1-0.5 : 0":           1,
		"min(max(x1*x2, -0.5), x1^2)":   1,
		"x1>0 ? sin(x1) : 0":            1,
		"tanh(x1-x2)*abs(tanh(x1-x2))":  2,
		"max(1-x1^2-x2^2, 0)^2":         2,
		"x1^2*abs(x1)":                  3,
		"(x2>0)*exp(x1) + abs(x2) + x1": 4,
	} {
		d := New()
		e, _ := parse(d, text)
		got := 0
		for e = Grad(e, d.X1()); d.err == nil && got < 4; got++ {
			e = Grad(e, d.X1())
		}
		if got != want {
			t.Errorf("%s has %d derivatives, want %d", text, got, want)
		}
	}
}

// An op that Gorgonia lacks has no derivative but 0 until share has a rule for it.
func TestEveryOpHasItsDerivative(t *testing.T) {
	const x1 = 0.7
	for o, spec := range ops {
		if spec.at == nil || op(o) == opPiece {
			continue
		}
		for _, x2 := range []float64{0, 0.4} { // so that a choice goes both ways
			g := New()
			a := g.X2().Mul(g.X1())
			if op(o) != opSelect {
				a = a.Plus(0.2)
			}
			f := g.apply(op(o), []*Expr{a, g.X1().Square(), g.X1().Exp()}[:spec.arity]...)
			p := must(Compile(f, derive(derivative{of: f, by: g.X1()})))
			at := func(x1 float64) [][]float64 {
				return p.Evaluate(serial, Points{X1: []float64{x1}, X2: []float64{x2}}, nil, nil)
			}
			want := fd.Derivative(func(x1 float64) float64 { return at(x1)[0][0] }, x1, &fd.Settings{Formula: fd.Central})
			if got := at(x1)[1][0]; !(math.Abs(got-want) < 1e-8) {
				t.Errorf("%s has the derivative %v, want %v", spec.name, got, want)
			}
		}
	}
}

func TestSmoothVouchesForPiecesInASavedModelToo(t *testing.T) {
	d, at := New(), randomPoints(9, rand.New(rand.NewPCG(6, 6)))
	pieces, plain := parse(d, "x1>x2 ? x1^2+x2^2-2*x1*x2 : 0")
	saved := must(Solution{State: pieces.Smooth(), Control: pieces, Adjoint: pieces}.Ansatz())
	if _, err := Compile(Laplacian(saved.Declare(New()).Adjoint)); err == nil {
		t.Fatal("these pieces need no word")
	}
	eitherWay(t, func(t *testing.T) {
		got := must(Compile(Laplacian(saved.Declare(New()).State))).Evaluate(serial, at, nil, nil)[0]
		requireClose(t, "Laplacian", got, differenceLaplacian(plain, at), 1e-6)
	})
}

// randomModel combines the leaves in a C¹ way.
func randomModel(leaves []*Expr, depth int, rng *rand.Rand) *Expr {
	if depth == 0 {
		return leaves[rng.IntN(len(leaves))]
	}
	a, b := randomModel(leaves, depth-1, rng), randomModel(leaves, rng.IntN(depth), rng)
	return [...]*Expr{a.Add(b), a.Sub(b), a.Mul(b), a.Div(b.Square().Plus(1)), a.Neg(), a.Tanh(), a.Mul(a.Abs()), a.Times(0.3)}[rng.IntN(8)]
}

func TestDivergenceObeysTheProductRule(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	corner := harmonic.Branch{From: harmonic.Place{2, 2}, To: harmonic.Place{3, 3}, Exponents: []float64{2.0 / 3}}
	modes, at := &harmonic.Functions{Scale: 1, Branches: []harmonic.Branch{corner}, Coefficients: [][]float64{{1, 0.5}}}, randomPoints(9, rng)
	for range 150 {
		g := New()
		x1, x2 := g.X1(), g.X2()
		leaves := append(g.Network([]*Expr{x1, x2}, 2), x1, x2, g.Harmonic(modes)[0])
		y, kappa := randomModel(leaves, 4, rng).Add(leaves[0].Exp()), randomModel(leaves, 2, rng).Square().Plus(1)
		want := kappa.Mul(Laplacian(y)).Add(Grad(kappa, x1).Mul(Grad(y, x1))).Add(Grad(kappa, x2).Mul(Grad(y, x2)))
		p, err := Compile(divergence(kappa, kappa, y), want)
		if err != nil {
			t.Error(err)
			continue
		}
		values := p.Evaluate(serial, at, []int{3}, randomTheta(p.Shape([]int{3}).Shape, rng))
		requireClose(t, "∇·(κ∇y)", values[0], values[1], 1e-12)
	}
}
