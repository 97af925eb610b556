// Package steps is the discontinuous Galerkin method in time. A function is held by its values at each step's Gauss points,
// so the mass matrix is diagonal, and the adjoint's derivative is the transpose of the state's.
package steps

import (
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

// MaxNodes is the most nodes of one step.
const MaxNodes = 8

// Basis is the Lagrange polynomials ℓᵢ of one degree on [0, 1].
type Basis struct {
	Degree         int
	Nodes, Weights []float64
	Start, End     []float64 // ℓᵢ(0) and ℓᵢ(1)
	Poles          []Pole

	derivative *mat.Dense // G, which is ∫ ℓᵢ ℓⱼ′ + ℓᵢ(0) ℓⱼ(0)
}

// A Pole is an eigenvalue of a step's derivative, with its conjugate. With the weights Ω,
// (G + aΩ)⁻¹ is the real part of Σ Out Inᵀ / (Rate + a), so a step takes one stationary solve for each pole.
type Pole struct {
	Rate    complex128
	In, Out []complex128
}

// Gauss returns the rule of n ascending points on [0, 1].
func Gauss(n int) (nodes, weights []float64) {
	nodes, weights = make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	slices.Sort(nodes) // the weights are symmetric
	return nodes, weights
}

// NewBasis returns the basis of a degree.
func NewBasis(degree int) *Basis {
	n := degree + 1
	b := &Basis{Degree: degree, Start: make([]float64, n), End: make([]float64, n), derivative: mat.NewDense(n, n, nil)}
	b.Nodes, b.Weights = Gauss(n)
	b.Values(b.Start, 0)
	b.Values(b.End, 1)
	b.derivative.Apply(func(i, j int, _ float64) float64 { return b.Weights[i]*b.slope(j, i) + b.Start[i]*b.Start[j] }, b.derivative)
	b.findPoles()
	return b
}

// Values writes each ℓᵢ(s).
func (b *Basis) Values(dst []float64, s float64) {
	for i, own := range b.Nodes {
		above, below := 1.0, 1.0
		for j, node := range b.Nodes {
			if j != i {
				above, below = above*(s-node), below*(own-node)
			}
		}
		dst[i] = above / below
	}
}

// slope is ℓⱼ′ at node i.
func (b *Basis) slope(j, i int) float64 {
	sum, product := 0.0, 1.0
	for k, node := range b.Nodes {
		if k != i {
			sum, product = sum+1/(b.Nodes[i]-node), product*(b.Nodes[i]-node)
		}
		if k != j {
			product /= b.Nodes[j] - node
		}
	}
	if i == j {
		return sum
	}
	return product / (b.Nodes[i] - b.Nodes[j])
}

// findPoles gets the left eigenvectors by reversing the right ones, as transposing G reverses time.
func (b *Basis) findPoles() {
	var rates mat.Dense
	var eigen mat.Eigen
	var vectors mat.CDense
	rates.Apply(func(i, _ int, g float64) float64 { return g / b.Weights[i] }, b.derivative)
	eigen.Factorize(&rates, mat.EigenRight)
	eigen.VectorsTo(&vectors)
	for m, rate := range eigen.Values(nil) {
		if imag(rate) < 0 {
			continue
		}
		p, product := Pole{Rate: rate}, complex128(0)
		for i, w := range b.Weights {
			p.In, p.Out = append(p.In, vectors.At(b.Degree-i, m)), append(p.Out, vectors.At(i, m))
			product += p.In[i] * complex(w, 0) * p.Out[i]
		}
		if imag(rate) > 0 {
			product /= 2
		}
		for i := range p.In {
			p.In[i] /= product
		}
		b.Poles = append(b.Poles, p)
	}
}

// Truncation returns the matrix that projects a step's values onto a lower degree, in L².
func (b *Basis) Truncation(degree int) *mat.Dense {
	n, lower := len(b.Nodes), NewBasis(degree)
	values := mat.NewDense(n, degree+1, nil)
	for i, node := range b.Nodes {
		lower.Values(values.RawRowView(i), node)
	}
	var moments, projection mat.Dense
	moments.Apply(func(k, i int, v float64) float64 { return v * b.Weights[i] / lower.Weights[k] }, values.T())
	projection.Mul(values, &moments)
	return &projection
}
