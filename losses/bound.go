package losses

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// modes is the number of sines along each axis that the bound tells apart.
const modes = 10

// HasBound reports whether ErrorBound's theorem applies: to a linear and coercive state operator with fixed walls
// and one material, to w = 1, and without zones or sensors.
func HasBound(in *problem.Instance) bool {
	_, _, coercive := in.Coercivity()
	return coercive && in.Unweighted() && in.Zones == nil && !in.HasCurveTerms() // a model that jumps at seams has no residual in L²
}

// ErrorBound bounds E² = ‖e_y‖² + γ‖e_u‖² from above, over the domain's area, where e is the error of a model
// with exact boundary values, and with the balanced residuals r₁ and r₂ at the points of a quadrature rule.
func ErrorBound(in *problem.Instance, at graph.Points, r1, r2 []float64) float64 {
	gain, kappa, _ := in.Coercivity()
	if in.Projected() {
		return meanSquare(at, r1)/(in.Gamma*gain*gain) + meanSquare(at, r2)
	}
	strong := (meanSquare(at, r1) + meanSquare(at, r2)) / (1 + in.Gamma*gain*gain)
	// E² ≤ λ/(1 + γκ²λ²) ‖r‖²₋₁, where λ ≥ λ₁ is the error's Rayleigh quotient.
	cost := in.Gamma * kappa * kappa
	worst := max(in.Domain.EigenvalueBound(), 1/math.Sqrt(cost))
	return min(strong, worst/(1+cost*worst*worst)*(weakSquare(in.Domain, at, r1)+weakSquare(in.Domain, at, r2)))
}

func meanSquare(at graph.Points, r []float64) float64 {
	return floats.Dot(at.Weight, floats.MulTo(make([]float64, len(r)), r, r))
}

// weakSquare bounds Σ rₖ²/λₖ, the square of r's H⁻¹ norm, which is small for the
// oscillating residuals that training leaves. That norm only grows if r is extended
// by zero to the bounding box, whose eigenfunctions are products of sines.
func weakSquare(d *geometry.Domain, at graph.Points, r []float64) float64 {
	box := d.Bounds()
	k1, k2 := math.Pi/box.Size().X1, math.Pi/box.Size().X2
	var coefficients [modes][modes]float64
	for i, weight := range at.Weight {
		along1, along2 := sines(k1*(at.X1[i]-box.Min.X1)), sines(k2*(at.X2[i]-box.Min.X2))
		for m, s := range along1 {
			floats.AddScaled(coefficients[m][:], weight*r[i]*s, along2[:])
		}
	}
	eigenvalue := func(m, n int) float64 { return math.Pow(float64(m+1)*k1, 2) + math.Pow(float64(n+1)*k2, 2) }
	beyond := min(eigenvalue(modes, 0), eigenvalue(0, modes))
	sum, normalised := meanSquare(at, r)/beyond, 4*d.Area()/(box.Size().X1*box.Size().X2)
	for m := range modes {
		for n, c := range coefficients[m] {
			sum += normalised * c * c * max(1/eigenvalue(m, n)-1/beyond, 0)
		}
	}
	return sum
}

// sines are sin t, sin 2t, …, by Chebyshev's recurrence.
func sines(t float64) (s [modes]float64) {
	sin, cos := math.Sincos(t)
	s[0], s[1] = sin, 2*cos*sin
	for m := 2; m < modes; m++ {
		s[m] = 2*cos*s[m-1] - s[m-2]
	}
	return s
}
