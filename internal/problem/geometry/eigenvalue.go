package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// besselZero is the first zero of J₀, the root of the unit disc's λ₁.
const besselZero = 2.404825557695773

// Eigenvalue returns λ₁, the least eigenvalue of −Δ with zero boundary values.
// It is exact for rectangles and discs, and otherwise right to a few per cent.
func (d *Domain) Eigenvalue() float64 { return d.eigenvalue() }

// EigenvalueBound returns a number that λ₁ is certainly not below: the larger
// of the eigenvalues of the disc of equal area (Faber and Krahn) and of the
// enclosing rectangles along each wall. For rectangles and discs it is λ₁.
func (d *Domain) EigenvalueBound() float64 {
	bound := math.Pi * besselZero * besselZero / d.Area()
	if outer := d.Loops[0]; !outer.round() {
		for _, w := range outer.Walls {
			size := outer.extent(w.To.Sub(w.From).unit()).Size()
			bound = max(bound, math.Pi*math.Pi*(1/(size.X1*size.X1)+1/(size.X2*size.X2)))
		}
	}
	return bound
}

func (d *Domain) findEigenvalue() float64 {
	oblique := func(c Corner) bool { return math.Abs(c.Angle-math.Pi/2) > 1e-7 }
	if len(d.Loops) == 1 && !slices.ContainsFunc(d.Corners(), oblique) {
		return d.EigenvalueBound()
	}
	l := newLattice(d)
	return max(d.EigenvalueBound(), leastEigenvalue(l.apply, l.depth)/(l.spacing*l.spacing))
}

// leastEigenvalue runs Lanczos's iteration on a symmetric operator from a
// positive start. The least Ritz value needs no reorthogonalisation.
func leastEigenvalue(apply func(dst, v []float64), start []float64) float64 {
	const steps = 120
	v, previous, next := slices.Clone(start), make([]float64, len(start)), make([]float64, len(start))
	var diagonal, beside []float64
	norm := math.Sqrt(floats.Dot(v, v))
	for range steps {
		floats.Scale(1/norm, v)
		apply(next, v)
		floats.AddScaled(next, -norm, previous)
		alpha := floats.Dot(next, v)
		floats.AddScaled(next, -alpha, v)
		norm = math.Sqrt(floats.Dot(next, next))
		diagonal, beside = append(diagonal, alpha), append(beside, norm)
		if norm < 1e-10 {
			break
		}
		previous, v, next = v, next, previous
	}
	gonum.Implementation{}.Dsterf(len(diagonal), diagonal, beside)
	return floats.Min(diagonal)
}
