package baseline

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// linearElements assembles order 1 on the free vertices of the paper's square, from
// the textbook formulas. The step lies on mesh lines, so the load is exact.
func linearElements(s *Solution) (free []int32, mass, stiffness *mat.Dense, load *mat.VecDense) {
	for v, p := range s.Vertices {
		if max(math.Abs(p.X1), math.Abs(p.X2)) < 1 {
			free = append(free, int32(v))
		}
	}
	n := len(free)
	mass, stiffness, load = mat.NewDense(n, n, nil), mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for _, corners := range s.Triangles {
		a, b, c := s.Vertices[corners[0]], s.Vertices[corners[1]], s.Vertices[corners[2]]
		sides := [3]point{c.Sub(b), a.Sub(c), b.Sub(a)}
		area := sides[0].Cross(sides[1]) / 2
		for k, v := range corners {
			i := slices.Index(free, v)
			if i < 0 {
				continue
			}
			if a.X1+b.X1+c.X1 > 0 {
				load.SetVec(i, load.AtVec(i)+area)
			}
			mass.Set(i, i, mass.At(i, i)+area/12)
			for l, w := range corners {
				if j := slices.Index(free, w); j >= 0 {
					mass.Set(i, j, mass.At(i, j)+area/12)
					stiffness.Set(i, j, stiffness.At(i, j)+sides[k].Dot(sides[l])/(4*area))
				}
			}
		}
	}
	return free, mass, stiffness, load
}

// The paper's ground truth minimises J over the control alone, by L-BFGS.
func TestSameSolutionAsLBFGSOnTheReducedProblem(t *testing.T) {
	const gamma, halfTargetSquared = 1e-3, 9
	s := solve(t, statement{}, Options{Cells: 12, Order: 1})
	free, mass, stiffness, load := linearElements(s)
	var response, hessian mat.Dense // y = response · u
	if err := response.Solve(stiffness, mass); err != nil {
		t.Fatal(err)
	}
	hessian.Product(response.T(), mass, &response)
	hessian.Apply(func(i, j int, v float64) float64 { return v + gamma*mass.At(i, j) }, &hessian)
	var pull mat.VecDense
	pull.MulVec(response.T(), load)
	vector := func(x []float64) *mat.VecDense { return mat.NewVecDense(len(x), x) }
	found, err := optimize.Minimize(optimize.Problem{
		Func: func(u []float64) float64 {
			return mat.Inner(vector(u), &hessian, vector(u))/2 - mat.Dot(&pull, vector(u))
		},
		Grad: func(gradient, u []float64) {
			g := vector(gradient)
			g.MulVec(&hessian, vector(u))
			g.SubVec(g, &pull)
		},
	}, make([]float64, len(free)), &optimize.Settings{GradientThreshold: 2e-9}, &optimize.LBFGS{})
	if err != nil {
		t.Fatal(err)
	}
	var state mat.VecDense
	state.MulVec(&response, vector(found.X))
	var m misses
	for i, v := range free {
		m.add(1, s.State[v], s.Control[v], state.AtVec(i), found.X[i])
	}
	if y, u := m.relative(); !(y < 1e-6 && u < 1e-5 && math.Abs(found.F+halfTargetSquared-s.Objective) < 1e-7) {
		t.Errorf("differences %.1e and %.1e; J = %.9f against %.9f", y, u, s.Objective, found.F+halfTargetSquared)
	}
}
