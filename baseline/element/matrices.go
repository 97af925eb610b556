package element

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/compute/kernel"
)

// lanes is the width that kernel products work in. It is at least maxNodes.
const lanes = 64

// reference holds what is known of the basis on the reference triangle.
type reference struct {
	gauss  []float64 // values at the Gauss points, [point][node]
	slopes []point   // gradients, likewise
	// Row-major integrals of φᵢφⱼ, ∂ᵣφᵢ∂ᵣφⱼ, ∂ᵣφᵢ∂ₛφⱼ + ∂ₛφᵢ∂ᵣφⱼ and ∂ₛφᵢ∂ₛφⱼ.
	mass, rr, rs, ss []float64
	inverseMass      func() *mat.Dense
}

func (l *Lagrange) integrateReference() *reference {
	n, rule := l.Size(), l.newBuilder().Gauss()
	r := &reference{gauss: l.tabulate(nil, rule), slopes: make([]point, n*len(rule.Points))}
	r.mass, r.rr, r.rs, r.ss = make([]float64, n*n), make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)
	for q, w := range rule.Weights {
		phi, slopes := r.gauss[q*n:][:n], r.slopes[q*n:][:n]
		l.gradients(slopes, rule.Points[q])
		for i, a := range slopes {
			for j, b := range slopes {
				r.mass[i*n+j] += w * phi[i] * phi[j]
				r.rr[i*n+j] += w * a.X1 * b.X1
				r.rs[i*n+j] += w * (a.X1*b.X2 + a.X2*b.X1)
				r.ss[i*n+j] += w * a.X2 * b.X2
			}
		}
	}
	r.inverseMass = sync.OnceValue(func() *mat.Dense {
		var inverse mat.Dense
		_ = inverse.Inverse(mat.NewDense(n, n, r.mass)) // it is well conditioned up to MaxOrder
		return &inverse
	})
	return r
}

// Laplace sets mass to ∫ φᵢφⱼ and stiffness to factor · ∫ ∇φᵢ·∇φⱼ.
func (c *Cell) Laplace(mass, stiffness []float64, factor float64) {
	if c.Shape.Curved() {
		c.curvedLaplace(mass, stiffness, factor)
		return
	}
	u, v := c.Shape.Jacobian(point{})
	det := u.Cross(v)
	factor /= det
	rr, rs, ss := factor*v.Dot(v), -factor*u.Dot(v), factor*u.Dot(u)
	for k, m := range c.mass {
		mass[k], stiffness[k] = det*m, rr*c.rr[k]+rs*c.rs[k]+ss*c.ss[k]
	}
}

func (c *Cell) curvedLaplace(mass, stiffness []float64, factor float64) {
	n, rule := len(c.Nodes), c.Gauss()
	weights, gradientWeights := make([]float64, len(rule.Points)), make([]float64, 2*len(rule.Points))
	c.table = resized(c.table, 2*n*len(rule.Points)) // [point][∂₁, ∂₂][node], times the determinant
	for q, r := range rule.Points {
		u, v := c.Shape.Jacobian(r)
		weights[q] = rule.Weights[q] * u.Cross(v)
		gradientWeights[2*q] = factor * rule.Weights[q] / u.Cross(v)
		gradientWeights[2*q+1] = gradientWeights[2*q]
		for i, slope := range c.slopes[q*n:][:n] {
			c.table[2*q*n+i], c.table[(2*q+1)*n+i] = v.X2*slope.X1-u.X2*slope.X2, u.X1*slope.X2-v.X1*slope.X1
		}
	}
	clear(mass)
	clear(stiffness)
	c.addGram(mass, c.gauss, weights)
	c.addGram(stiffness, c.table, gradientWeights)
}

// AddMass adds ∫ f φᵢφⱼ to dst, for f given at the points. It overwrites f.
func (c *Cell) AddMass(dst, f []float64) {
	if !c.Shape.Curved() && !slices.ContainsFunc(f, func(v float64) bool { return v != f[0] }) {
		factor := 2 * c.Shape.Area() * f[0]
		for k, m := range c.mass {
			dst[k] += factor * m
		}
		return
	}
	for q, w := range c.Weights {
		f[q] *= w
	}
	c.addGram(dst, c.basis, f)
}

// addGram adds tableᵀ · diag(weights) · table to dst.
func (c *Cell) addGram(dst, table, weights []float64) {
	n := len(c.Nodes)
	c.weighted, c.sums = resized(c.weighted, len(weights)*lanes), resized(c.sums, n*lanes)
	for q, w := range weights {
		row := c.weighted[q*lanes:][:n]
		for j, v := range table[q*n:][:n] {
			row[j] = w * v
		}
	}
	kernel.For[float64]().Product(n, lanes, len(weights), table, 1, n, c.weighted, lanes, c.sums, lanes)
	for i := range n {
		row := dst[i*n:][:n]
		for j, v := range c.sums[i*lanes:][:n] {
			row[j] += v
		}
	}
}
