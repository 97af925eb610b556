package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
)

// scales are those of the equivalent problem, so that neither the unknowns nor the meshes depend on units.
type scales struct {
	weight     float64 // of the tracking, by which the Lagrangian is divided
	everywhere bool    // whether the state is tracked and the control acts evenly in all cells
	stiffness  float64 // how much better some part conducts than it is cooled
	diffusion  float64 // a typical κ of the material that conducts least
	capacity   float64 // the mean of ρ
	wave, flat float64 // about the least by which the state operator multiplies a wave, and a constant
}

func (s *solver) measureScales() scales {
	m := scales{weight: s.Equivalent.Weight, diffusion: s.Typical().Diffusion, flat: math.Inf(1)}
	m.everywhere = !s.WallControl() && len(s.Zones)+len(s.Sensors) == 0 && !slices.ContainsFunc(s.Conditions, problem.Condition.Tracked) &&
		!slices.ContainsFunc(s.Integrands(), func(d problem.Integrand) bool { return d.Role == problem.AsRegion || d.Role == problem.AsWeight })
	best := m.diffusion
	if len(s.Seams) > 0 {
		for _, material := range s.Materials {
			kappa := s.CoefficientsAt(material.Inside).Diffusion
			m.diffusion, best = min(m.diffusion, kappa), max(best, kappa)
		}
	}
	// Convection does not add to the decay along closed streamlines, nor does a reaction everywhere.
	if m.wave = m.diffusion * s.Domain.EigenvalueBound(); s.HasFlux() {
		m.wave = m.diffusion * s.Eigenvalue()
	}
	if e := s.Evolution; e != nil { // the slowest wave in time is a quarter of a sine
		m.capacity = e.Value(e.MeanOperator().Capacity(), e.Middle())
		m.wave += m.capacity * math.Pi / 2 / e.Duration
	}
	if !s.HasFixed() {
		const least = 1e-6 // radiation at 0 K loses nothing
		if m.flat = s.Lumped().Conductance(s.offset) / s.Domain.Area(); !(m.flat > least*m.wave) {
			m.flat = least * m.wave
		}
	}
	m.stiffness = best / m.diffusion * max(1, m.wave/m.flat)
	return m
}

// misfit is about how far the targets are from the offset.
func (s *solver) misfit() float64 {
	return math.Hypot(s.Lumped().Target-s.offset, math.Sqrt(max(0, s.Lumped().Variance)))
}

// slowestDecay is about the least by which the state operator multiplies anything.
func (s *solver) slowestDecay() float64 { return min(s.wave, s.flat) }

// controlUnit brings the control's norm to the unit of the state's.
func (s *solver) controlUnit() float64 { return s.root / math.Sqrt(s.weight*s.Equivalent.Gamma()) }

// layerWidth is the length over which the solution feels a wall or a jump at p: that at which
// diffusion balances the control and the reaction, or convection if that is shorter.
func (s *solver) layerWidth(p point) float64 {
	a := s.CoefficientsAt(p)
	return min(math.Sqrt(a.Diffusion/math.Hypot(1/s.root, a.Reaction)), a.Diffusion/a.Velocity.Norm())
}

// pointResponse is the L² norm of the response to a unit point load, (∫ dλ / 4π(1 + γκ²λ²))^½ from λ₁ on by Weyl's
// law. The field that the load reaches only through the other one is damped by a further factor.
// Unless the control acts and the state is tracked everywhere, neither the 1 nor that factor can be relied on.
func (s *solver) pointResponse(everywhere bool) (response, damping float64) {
	k, flat := s.root*s.wave, s.root*s.flat
	waves, constant, damping := 1/k, 1/(flat*flat), 1.0
	if everywhere {
		waves, constant, damping = math.Atan(1/k), 1/(1+flat*flat), 1/math.Hypot(1, min(k, flat))
	}
	return math.Sqrt(waves/(4*math.Pi*s.root*s.diffusion) + constant/s.Domain.Area()), damping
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
