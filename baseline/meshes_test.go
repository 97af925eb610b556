package baseline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

// randomInserts draws discs and squares on a coarse grid, so that many touch, and then turns and scales it all.
func randomInserts(rng *rand.Rand) statement {
	scale := math.Pow(10, 4*rng.Float64()-2)
	turn := geometry.Heading(float64(rng.IntN(2)) * rng.Float64()).Scale(scale / 10)
	place := func(i, j int) string {
		p := turn.Scale(float64(i)).Add(turn.Left().Scale(float64(j)))
		return fmt.Sprintf("%v,%v", p.X1, p.X2)
	}
	shape := func(i, j, n int) string {
		if rng.IntN(2) == 0 {
			return fmt.Sprintf("disc(%s,%v)", place(i, j), scale*float64(n)/10)
		}
		return "polygon(" + strings.Join([]string{place(i-n, j-n), place(i+n, j-n), place(i+n, j+n), place(i-n, j+n)}, ",") + ")"
	}
	insert := func() string { return shape(3+rng.IntN(5), 3+rng.IntN(5), 1+rng.IntN(3)) }
	s := statement{Domain: shape(5, 5, 5), Target: insert(), Diffusion: "1", Gamma: fmt.Sprint(math.Pow(scale, 4) * math.Pow10(-2-rng.IntN(4)))}
	for range 1 + rng.IntN(3) {
		s.Diffusion = fmt.Sprintf("%s ? 1e%d : %s", insert(), rng.IntN(5)-3, s.Diffusion)
	}
	return s
}

func TestNoTriangleStraddlesTwoMaterials(t *testing.T) {
	for seed := range uint64(20) {
		problem := randomInserts(rand.New(rand.NewPCG(seed, 7)))
		s := newSolver(t.Context(), instance(t, problem), Options{})
		s.pool.Close()
		m, err := s.startingMesh(1e-2)
		if err != nil {
			t.Fatalf("%+v: %v", problem, err)
		}
		area := 0.0
		for i := range m.Triangles {
			shape := m.Shape(i)
			area += shape.Area()
			for _, r := range []point{{X1: 0.05, X2: 0.05}, {X1: 0.9, X2: 0.05}, {X1: 0.05, X2: 0.9}, {X1: 0.49, X2: 0.49}, {X1: 0.02, X2: 0.49}, {X1: 0.49, X2: 0.02}} {
				u, v := shape.Jacobian(r)
				// Within its resolution of a wall, a problem takes the wall's material.
				resolved := u.Cross(v)/shape.Diameter() > 100*s.Domain.Resolution()
				if !(u.Cross(v) > 0) || resolved && s.MaterialAt(shape.At(r)) != s.MaterialAt(shape.Centre()) {
					t.Fatalf("%+v: the triangle at %v is inverted, or of two materials", problem, shape.Centre())
				}
			}
		}
		if math.Abs(area/s.Domain.Area()-1) > 1e-9 {
			t.Errorf("%+v: the triangles cover %g of %g", problem, area, s.Domain.Area())
		}
	}
}

func TestTheMeshFollowsManyRoundRegions(t *testing.T) {
	var discs []string
	for k := range 36 {
		discs = append(discs, fmt.Sprintf("disc(%d/3-5/6,%d/3-5/6,0.08)", k%6, k/6))
	}
	s := newSolver(t.Context(), instance(t, statement{Observe: strings.Join(discs, " || "), Target: "1"}), Options{Workers: 1})
	m, err := s.startingMesh(DefaultTolerance)
	if err != nil {
		t.Fatal(err)
	}
	observed := 0.0
	for i := range m.Triangles {
		shape := m.Shape(i)
		centre := shape.Centre()
		observed += shape.Area() * s.Observe(centre.X1, centre.X2)
	}
	if want := 36 * math.Pi * 0.08 * 0.08; math.Abs(observed/want-1) > 1e-9 {
		t.Errorf("whole triangles cover %g of the discs' %g", observed, want)
	}
}
