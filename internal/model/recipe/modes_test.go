package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

var mixedProblems = []problem.Statement{
	{Walls: "bottom where x1>0: flux=0"},
	{Walls: "bottom where x1*x1<0.2: flux=u; top: flux=-y; left: y=x2", Lower: "0", Upper: "1"},
	{Domain: "disc(0,0,1)", Walls: "rim where x2>0.7: flux=-y", Boundary: "x1>0.2", Velocity: "1, 0"},
	{Domain: "disc(0,0,1) - disc(0.3,0,0.2)", Walls: "all: flux=0; hole1 where x2>0: y=2"},
	{Domain: "polygon(0,0, 2,0, 2,1, 1,1, 1,2, 0,2)", Walls: "all: flux=0; side3: y=0; side5: y=1", Observe: "rect(0.2,0.6,0.2,0.6)"},
	{Domain: "polygon(0,0, 2,0, 1.7,1, 0.4,1.2)", Walls: "side2, side3: flux=0"},
	{Diffusion: "x1+0.3*x2>0 ? 50 : 1", Boundary: "x1"},
	{Diffusion: "rect(-1,0,-0.3,0.3) ? 1000 : rect(0,0.5,-0.5,0.5) ? 30 : 1", Walls: "top: flux=-y"},
	{Diffusion: "x1>0.2 || rect(-0.7,-0.3,0,0.4) ? 5 : 1", Walls: "bottom where x1>0.2: flux=0; top: flux=0"},
	{Diffusion: "x1*x2>0 ? k : 1", Params: "k=2..10"},
	{Domain: "disc(0,0,1)", Diffusion: "disc(1,0,0.5) ? 0.1 : 1"},
}

func TestFixedStretchesKeepTheirValues(t *testing.T) {
	for _, s := range mixedProblems {
		d, solution, evaluate := untrained(t, s)
		in, rng := d.Problem.At(d.Problem.Middle()), rand.New(rand.NewPCG(2, 2))
		var fixed, free []geometry.Point
		for _, stretch := range in.Stretches {
			if a := in.Arc(stretch); in.Conditions[stretch.Condition].Fixed() {
				fixed = append(fixed, a.At(1e-4), a.At(0.02), a.At(rng.Float64()), a.At(rng.Float64()), a.At(0.98))
			} else {
				free = append(free, a.At(0.4))
			}
		}
		values := evaluate(graph.PointsAt(append(fixed, free...), d.Problem.Middle()), solution.State, solution.Adjoint)
		for i, x := range fixed {
			if y, p, g := values[0][i], values[1][i], in.Boundary(x.X1, x.X2); !(math.Abs(y-g) < 1e-5 && math.Abs(p) < 1e-5) {
				t.Errorf("%+v at %v: y = %v for g = %v, and p = %v", s, x, y, g, p)
			}
		}
		for i, x := range free {
			if p := values[1][len(fixed)+i]; !(math.Abs(p) > 1e-5) {
				t.Errorf("%+v: the adjoint is held at %v, which has a flux", s, x)
			}
		}
	}
}

// Close to its junction a mode is harmonic, is continuous with its flux across seams, and has no flux through a free wall.
func TestModesSolveTheirJunctions(t *testing.T) {
	tested := 0
	for _, s := range mixedProblems[:9] {
		d, _, _ := untrained(t, s)
		rec := For(d.Problem).on(d)
		for _, m := range rec.modes {
			if m.logarithmic || !slices.Contains(m.Exponents(), m.Exponent) {
				continue
			}
			const r = 1e-6
			f, direction := rec.modeFunction(m), m.Direction
			flux := d.Diffusion().Mul(graph.Grad(f, d.X1()).Mul(d.Normal(0)).Add(graph.Grad(f, d.X2()).Mul(d.Normal(1))))
			left, right := d.Sides(f)
			leftFlux, rightFlux := d.Sides(flux)
			program, err := graph.Compile(left, right, leftFlux, rightFlux, graph.Laplacian(f).Times(r*r))
			if err != nil {
				t.Fatal(err)
			}
			at := func(angle float64, a, b int) [][]float64 {
				ray := geometry.Heading(angle)
				return program.Evaluate(pool, graph.PointsAt([]geometry.Point{m.At.Add(ray.Scale(r))}, model.OnCurve(d.Problem.Middle(), ray.Left(), a, b)), nil, nil)
			}
			small := 1e-3 * math.Pow(r, m.Exponent)
			for i, sector := range m.Sectors {
				if v := at(direction+sector.Angle/2, sector.Material, sector.Material); !(math.Abs(v[4][0]) < small) {
					t.Errorf("%+v: mode %g at %v has r²Δ = %g", s, m.Exponent, m.At, v[4][0])
				}
				direction += sector.Angle
				v := at(direction, sector.Material, m.Sectors[(i+1)%len(m.Sectors)].Material)
				if i == len(m.Sectors)-1 && m.Walls != nil { // on the wall, one of the two is to vanish
					if v[1][0], v[3][0] = v[0][0], 0; m.Fixed[1] {
						v[1][0], v[3][0] = 0, v[2][0]
					}
				}
				if !(math.Abs(v[0][0]-v[1][0]) < small && r*math.Abs(v[2][0]-v[3][0]) < small) {
					t.Errorf("%+v: mode %g at %v has values and fluxes %v after sector %d", s, m.Exponent, m.At, v[:4], i)
				}
			}
			tested++
		}
	}
	if tested < 20 {
		t.Errorf("only %d modes", tested)
	}
}
