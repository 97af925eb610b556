package element

import (
	"math"
	"testing"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
	"pinnoc/internal/problem/geometry"
)

// The energy and mass of x₁ᵖ on the unit disc need the numbering, basis, map and matrices all to be right.
func TestIntegralsOfAPowerOnTheDisc(t *testing.T) {
	d, err := geometry.Parse("disc(0,0,1)")
	if err != nil {
		t.Fatal(err)
	}
	m, err := mesh.Generate(d, 0.15)
	if err != nil {
		t.Fatal(err)
	}
	moment := func(p float64) float64 { return math.SqrtPi * math.Gamma(p+0.5) / math.Gamma(p+2) } // ∫ x₁²ᵖ
	for order := 1; order <= MaxOrder; order++ {
		s, p := NewSpace(m, order, nil), float64(order)
		x := make([]sparse.Pair, s.Total)
		s.EachNode(0, func(node int32, t int, r point) { x[node].Y = math.Pow(m.At(t, r).X1, p) })
		c, n := s.NewCell(), s.Size()
		mass, stiffness := make([]float64, n*n), make([]float64, n*n)
		var square, energy float64
		for triangle := range m.Triangles {
			c.Move(triangle)
			clear(mass)
			clear(stiffness)
			c.AddConstant(mass, &Tensor{{1}})
			c.AddConstant(stiffness, &Tensor{1: {1: 1}, 2: {2: 1}})
			for k := range mass {
				product := x[c.Nodes[k/n]].Y * x[c.Nodes[k%n]].Y
				square, energy = square+mass[k]*product, energy+stiffness[k]*product
			}
		}
		tolerance := max(1e-9, 0.2*math.Pow(0.05, p))
		if math.Abs(square/moment(p)-1) > tolerance || math.Abs(energy/(p*p*moment(p-1))-1) > tolerance {
			t.Errorf("order %d: got %.10f and %.10f, want %.10f and %.10f", order, square, energy, moment(p), p*p*moment(p-1))
		}
	}
}
