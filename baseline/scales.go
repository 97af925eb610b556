package baseline

import (
	"math"

	"pinnoc/baseline/mesh"
)

// slowestDecay is κλ₁, about the least by which the state operator multiplies a wave. Convection
// does not add to it along closed streamlines, nor does a reaction everywhere.
func (s *solver) slowestDecay() float64 { return s.Typical().Diffusion * s.Domain.EigenvalueBound() }

// layerWidth is the length over which the solution feels a wall or a jump at p: that at which
// diffusion balances the control and the reaction, or convection if that is shorter.
func (s *solver) layerWidth(p point) float64 {
	a := s.CoefficientsAt(p)
	return min(math.Sqrt(a.Diffusion/math.Hypot(1/s.root, a.Reaction)), a.Diffusion/a.Velocity.Norm())
}

// pointResponse is the L² norm of the response to a unit point load, (∫ dλ / 4π(1 + γκ²λ²))^½ from λ₁ on by Weyl's
// law. The field that the load reaches only through the other one is damped by a further factor.
func (s *solver) pointResponse() (response, damping float64) {
	k := s.root * s.slowestDecay()
	return math.Sqrt(math.Atan(1/k) / (4 * math.Pi * s.root * s.Typical().Diffusion)), 1 / math.Hypot(1, k)
}

// nodesForConvection is how many nodes bring the cells' Péclet number |b|h/κ down to 1. On far fewer, Gauss–Seidel diverges.
func (s *solver) nodesForConvection(m *mesh.Mesh) float64 {
	const samples = 997
	steepest := 0.0
	for v := 0; v < len(m.Vertices); v += 1 + len(m.Vertices)/samples {
		a := s.CoefficientsAt(m.Vertices[v])
		steepest = max(steepest, a.Velocity.Norm()/a.Diffusion)
	}
	return s.Domain.Area() * steepest * steepest
}
