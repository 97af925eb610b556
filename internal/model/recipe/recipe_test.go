package recipe

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

var (
	pool   = parallel.NewPool(1)
	hidden = []int{6}
)

// untrained declares the model for the paper's problem with some settings changed, and draws its parameters.
func untrained(t *testing.T, s problem.Statement) (model.Data, graph.Solution, func(graph.Points, ...*graph.Expr) [][]float64) {
	paper := problem.Paper()
	s.Domain, s.Gamma, s.Target = cmp.Or(s.Domain, paper.Domain), cmp.Or(s.Gamma, paper.Gamma), cmp.Or(s.Target, paper.Target)
	s.Source, s.Boundary, s.Reaction = cmp.Or(s.Source, "0"), cmp.Or(s.Boundary, "0"), "0"
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	d := model.For(p)
	return d, For(p).Balanced(pool, d, Cures{}), func(at graph.Points, results ...*graph.Expr) [][]float64 {
		program, err := graph.Compile(results...)
		if err != nil {
			t.Fatal(err)
		}
		return program.Evaluate(pool, at, hidden, program.Shape(hidden).Glorot(rand.New(rand.NewPCG(1, 1))))
	}
}

func TestBoundaryConditionsHoldWhateverTheParameters(t *testing.T) {
	for _, s := range []problem.Statement{
		{},
		{Domain: "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1) - disc(-0.5,-0.5,0.1)", Diffusion: "0.1+x1^2", Velocity: "a, x1", Params: "a=-5..5"},
		{Domain: "polygon(0,0, 1,-0.1, 2,0, 1,1)", Diffusion: "0.1", Velocity: "5, 1"},
		{Gamma: "1e-6..1", Lower: "-1", Upper: "5+x1"},
		{Domain: "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)", Target: "x1+0.3*x2>0.1", Boundary: "x1^2"},
		{Domain: "disc(0,0,1) - disc(0.2,0.1,0.3)", Boundary: "x1^2+x2^2<0.8 ? 300 : 293", Target: "295"},
		{Domain: "rect(0,3,0,1) - rect(1,1.5,0.3,0.6)", Boundary: "a*x1 + sin(a*x2)", Params: "a=1..3"},
		{Source: "exp(-((x1-a)^2+3*(x1+x2)^2)/0.01)", Target: "(x1-a)^2+x2^2<0.1", Params: "a=-2..2"},
		{Domain: "polygon(0,0, 2,0, 1,2) - disc(1,0.5,0.2)", Source: "exp(-(x1-a)^2/0.01)", Params: "a=0..2"},
	} {
		d, solution, evaluate := untrained(t, s)
		p, rng := d.Problem, rand.New(rand.NewPCG(2, 2))
		c := p.CaseAt(slices.Repeat([]float64{0.3}, p.NumVarying()))
		var at []geometry.Point
		for _, w := range p.Domain.Walls() {
			at = append(at, w.At(0), w.At(1e-5), w.At(rng.Float64()), w.At(rng.Float64()))
		}
		values := evaluate(graph.PointsAt(at, c), solution.State, solution.Adjoint)
		for i, x := range at {
			if y, adjoint, g := values[0][i], values[1][i], p.At(c).Boundary(x.X1, x.X2); !(math.Abs(y-g) < 1e-6 && math.Abs(adjoint) < 1e-6) {
				t.Errorf("%+v at %v: y = %v for g = %v, and p = %v", s, x, y, g, adjoint)
			}
		}
	}
}

// A kink in any input would put a delta into the true Laplacian that no collocation point can see.
// Green's identity ∫ φ Δy = ∫ y Δφ, for a φ that vanishes to high order at the walls, shows that there is none.
func TestLaplacianHidesNoDelta(t *testing.T) {
	const n = 300
	var at graph.Points
	rng := rand.New(rand.NewPCG(3, 3))
	for i := range n * n {
		at.X1, at.X2 = append(at.X1, -1+2*(float64(i/n)+rng.Float64())/n), append(at.X2, -1+2*(float64(i%n)+rng.Float64())/n)
	}
	for _, s := range []problem.Statement{
		{Target: "abs(x1-0.1)<0.4 && abs(x2+0.4*x1)<0.3"},
		{Target: "sqrt((x1-0.2)^2+x2^2)<0.5", Source: "max(x1, x2^2)"},
		{Target: "sqrt(x1^2+x2^2) < 0.5+0.1*atan2(x2,x1)"},
		{Target: "sqrt(x1^2+x2^2) < 0.5+0.1*sin(5*atan2(x2,x1))"},
		{Target: "x2 > 0.2*sin(3*sqrt(abs(x1)+0.1))"},
		{Target: "tanh((x1+0.3*x2-0.1)/1e-5)"},
		{Diffusion: "0.1+abs(x2-0.2)", Velocity: "max(x2, 0)*20, 9", Gamma: "1"},
		{Lower: "-2", Upper: "3"},
		{Upper: "x2>0 ? 1 : 3"},
	} {
		d, solution, evaluate := untrained(t, s)
		phi := d.X1().Square().Plus(-1).Mul(d.X2().Square().Plus(-1)).Pow(3)
		sides := evaluate(at, phi.Mul(graph.Laplacian(solution.State)), solution.State.Mul(graph.Laplacian(phi)))
		if gap := math.Abs(floats.Sum(sides[0])-floats.Sum(sides[1])) / floats.Norm(sides[0], 1); !(gap < 2e-3) {
			t.Errorf("%+v: the two sides differ by %.1e", s, gap)
		}
	}
}

func TestFormFollowsTheProblem(t *testing.T) {
	for _, c := range []struct {
		problem.Statement
		inputs, outputs int
	}{
		{problem.Statement{}, 2 + 4 + 2, 2 * 3},                                                                             // walls and the jump; corners and its ends
		{problem.Statement{Diffusion: "10^x1", Velocity: "100, 0"}, 2 + 4 + 2 + 1 + 2, 2 * 5},                               // two outflow layers, and log κ
		{problem.Statement{Target: "x1>5"}, 2 + 4, 2 * 2},                                                                   // a jump outside the domain
		{problem.Statement{Target: "abs(x1)<0.4 && abs(x2)<0.3"}, 2 + 4 + 4 + 2, 2 * 4},                                     // two potentials, no ends
		{problem.Statement{Target: "(x1>0) + (x2>0)"}, 2 + 4 + 2 + 2, 2 * 5},                                                // the same, with ends
		{problem.Statement{Domain: "disc(0,0,1)", Target: "1", Lower: "0"}, 2 + 1, 2 + 1},                                   // a free boundary
		{problem.Statement{Domain: "polygon(0,0, 2,0, 1,0.5, 1,2)", Target: "1"}, 2 + 4, 2 * 4},                             // two responses at the re-entrant corner
		{problem.Statement{Target: "x1>a", Params: "a=-0.5..0.5", Gamma: "0.1..1"}, 4 + 4 + 2 + 4, 2 * 2},                   // a moving jump, and four times smoothed
		{problem.Statement{Target: "1", Source: "exp(-((x1-a)^2+x2^2)/0.01)", Params: "a=-0.5..0.5"}, 3 + 4 + 4 + 2, 2 * 6}, // four Gaussians, and how near the two walls are
		{problem.Statement{Target: "x1^2+x2^2<a^2", Params: "a=0..0.5"}, 3 + 4 + 2 + 4, 2 * 2},                              // no Gaussian is like a point
		{problem.Statement{Target: "x1<0 ? 1/(x1-a) : 0", Params: "a=0.5..0.6"}, 3 + 4 + 2, 2 * 3},                          // nor is a pole an input
		{problem.Statement{Target: "tanh(3*(x1-a))", Params: "a=-0.5..0.5"}, 3 + 4 + 1, 2 * 2},                              // the front itself
		{problem.Statement{Target: "exp(-(x1-0.3)^2/1e-8)*sin(x2)"}, 2 + 4 + 3, 2 * 3},                                      // a thin strip, and its ends
		{problem.Statement{Target: "sin(200*x1)>0.99"}, 2 + 4 + 3, 2 * 2},                                                   // many strips
	} {
		_, solution, _ := untrained(t, c.Statement)
		ansatz, err := solution.Ansatz()
		shape := graph.Model{Ansatz: ansatz}.Shape()
		if inputs, outputs := shape.Inputs, shape.Outputs; err != nil || inputs != c.inputs || outputs != c.outputs {
			t.Errorf("%+v: %d inputs and %d outputs (%v), want %d and %d", c.Statement, inputs, outputs, err, c.inputs, c.outputs)
		}
	}
}
