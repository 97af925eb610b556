package losses

import (
	"slices"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

func valuesOn(t *testing.T, d model.Data, x, normal geometry.Point, left, right int, terms []Term) (values []float64) {
	for _, term := range terms {
		program, err := graph.Compile(term.Residual)
		if err != nil {
			t.Fatal(err)
		}
		at := graph.PointsAt([]geometry.Point{x}, model.OnCurve(d.Problem.Middle(), normal, left, right))
		values = append(values, program.Evaluate(parallel.NewPool(1), at, nil, nil)[0][0])
	}
	return values
}

func TestResidualsOnAWall(t *testing.T) {
	d, declare := dataOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "0.5", Diffusion: "2", Velocity: "3, 0", Target: "0", Upper: "7",
		Walls: "right: flux=5*u - y^3, target=4"})
	// At (1, 0.5): y = 1.5, ∂y/∂n = 2, p = 0.5, ∂p/∂n = 0.5, and u = 5p/γ = 5.
	s := d.Controlled(graph.Solution{State: declare("x1^2 + x2"), Adjoint: declare("x1*x2")}, nil)
	k := d.Problem.Stretches[d.Problem.StretchAt(geometry.Point{X1: 1, X2: 0.5})].Condition
	got := valuesOn(t, d, geometry.Point{X1: 1, X2: 0.5}, geometry.Point{X1: 1}, 0, 0, Full(d, s).Walls[k])
	want := []float64{2*2 - (5*5 - 1.5*1.5*1.5), 2*0.5 + 3*0.5 + 3*1.5*1.5*0.5 + (1.5 - 4), 0}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("%v, want %v", got, want)
	}
	if got := valuesAt(t, d, geometry.Point{X1: 0.5, X2: 0.5}, Reduced(d, s).Interior[:1]); !near(got[0], -2*2+3*1) {
		t.Errorf("the state equation has a control in the cells: %v", got)
	}
}

func TestTheRelaxedFluxHasTheSameZeros(t *testing.T) {
	d, declare := dataOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "0.25", Target: "0", Upper: "3", Walls: "right: flux=2*u"})
	x := geometry.Point{X1: 1, X2: 0.5}
	k := d.Problem.Stretches[d.Problem.StretchAt(x)].Condition
	for _, c := range []struct {
		y, p string
		want float64
	}{
		{"4*x1", "0.25", 0}, {"6*x1", "9", 0}, // u = 2, and u at its bound
		{"4*x1", "0.5", 0.5 * (4 - 2*(0.1*4+0.9*2))}, {"8*x1", "9", 0.5 * (8 - 6)},
	} {
		relaxed := Term{Residual: RelaxedFlux(d, d.Controlled(graph.Solution{State: declare(c.y), Adjoint: declare(c.p)}, nil), k, d.Constant(0.1))}
		if got := valuesOn(t, d, x, geometry.Point{X1: 1}, 0, 0, []Term{relaxed}); !near(got[0], c.want) {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestResidualsOfMaterialsAndRegions(t *testing.T) {
	d, declare := dataOf(t, problem.Statement{Domain: "rect(0,2,0,1)", Gamma: "0.5", Diffusion: "x1<1 ? 10 : 2+x2", Target: "1", Control: "x2<0.5", Observe: "3*(x1>1)"})
	good := d.Problem.MaterialAt(geometry.Point{X1: 0.5, X2: 0.5})
	pieces := func(left, right string) *graph.Expr {
		return d.In(good, declare(left)).Add(d.In(1-good, declare(right)))
	}
	system := Reduced(d, d.Controlled(graph.Solution{State: pieces("x1^2", "3*x1+x2"), Adjoint: pieces("x1", "x1^3")}, nil))
	for x, want := range map[geometry.Point][]float64{
		{X1: 0.5, X2: 0.25}: {-10*2 - 1, 0},
		{X1: 1.5, X2: 0.75}: {-1, -2.75*6*1.5 + 3*(5.25-1)},
	} {
		if got := valuesAt(t, d, x, system.Interior); !slices.EqualFunc(got, want, near) {
			t.Errorf("at %v: %v, want %v", x, got, want)
		}
	}
	got := valuesOn(t, d, geometry.Point{X1: 1, X2: 0.5}, geometry.Point{X1: 1}, good, 1-good, slices.Concat(system.FluxJumps, system.ValueJumps))
	if want := []float64{10*2 - 2.5*3, 10*1 - 2.5*3, 1 - 3.5, 0}; !slices.EqualFunc(got, want, near) {
		t.Errorf("on the seam: %v, want %v", got, want)
	}
}
