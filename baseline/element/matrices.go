package element

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Derivative is one of the operators D₀ = 1, D₁ = ∂₁ and D₂ = ∂₂.
type Derivative int

// Value is D₀, and Derivatives is their number.
const Value, Derivatives Derivative = 0, 3

// A Tensor holds the coefficients of the bilinear form ∫ Σ tₖₗ Dₖv Dₗw.
type Tensor [Derivatives][Derivatives]float64

// reference holds what is known of the basis on the reference triangle.
type reference struct {
	gauss       tables
	products    []float64 // ∫ Dₖφᵢ Dₗφⱼ, as [k][l][i][j]
	inverseMass func() *mat.Dense
}

// references holds that of each order.
var references = func() (all [MaxOrder + 1]func() *reference) {
	for order := range all {
		all[order] = sync.OnceValue(func() *reference { return NewLagrange(order).integrateReference() })
	}
	return all
}()

func (l *Lagrange) integrateReference() *reference {
	n, rule := l.Size(), l.newBuilder().Gauss()
	r := &reference{products: make([]float64, n*n*int(Derivatives*Derivatives))}
	var room scratch
	room.tabulateValues(&r.gauss[Value], l, rule.Points)
	room.tabulateGradients(&r.gauss[1], &r.gauss[2], l)
	for k := range r.gauss {
		for m := range r.gauss {
			room.addGram(r.products[(k*len(r.gauss)+m)*n*n:], &r.gauss[k], &r.gauss[m], rule.Weights)
		}
	}
	r.inverseMass = sync.OnceValue(func() *mat.Dense {
		var inverse mat.Dense
		_ = inverse.Inverse(mat.NewDense(n, n, r.products[:n*n])) // it is well conditioned up to MaxOrder
		return &inverse
	})
	return r
}

// AddConstant adds the matrix of a form with constant coefficients to dst. It may change the rule in use.
func (c *Cell) AddConstant(dst []float64, t *Tensor) {
	var pulled Tensor // back to the reference triangle
	for k := range Derivatives {
		for l, coefficient := range &t[k] {
			switch {
			case coefficient == 0:
			case c.Shape.Curved():
				if c.rule != c.Gauss() {
					c.Use(c.Gauss())
				}
				c.scaled = floats.ScaleTo(resized(c.scaled, len(c.Weights)), coefficient, c.Weights)
				c.room.addGram(dst, c.Table(k), c.Table(Derivative(l)), c.scaled)
			default:
				for a, first := range &c.chain[k] {
					first *= coefficient * c.determinant
					pulled[a][0], pulled[a][1], pulled[a][2] = pulled[a][0]+first*c.chain[l][0], pulled[a][1]+first*c.chain[l][1], pulled[a][2]+first*c.chain[l][2]
				}
			}
		}
	}
	for a := range pulled {
		for b, factor := range &pulled[a] {
			if factor != 0 {
				floats.AddScaled(dst, factor, c.products[(a*len(pulled)+b)*len(dst):][:len(dst)])
			}
		}
	}
}

// setChainRule sets t to the Dₖ as combinations of the reference triangle's, for a map whose Jacobian has these columns.
func (t *Tensor) setChainRule(u, v point) (determinant float64) {
	s := 1 / u.Cross(v)
	t[0][0], t[1][1], t[1][2], t[2][1], t[2][2] = 1, s*v.X2, -s*u.X2, -s*v.X1, s*u.X1
	return u.Cross(v)
}

// AddProduct adds ∫ f Dₖφᵢ Dₗφⱼ to dst, for f given at the points. It overwrites f.
func (c *Cell) AddProduct(dst []float64, k, l Derivative, f []float64) {
	if !c.Shape.Curved() && !c.rule.OnSide && !slices.ContainsFunc(f, func(v float64) bool { return v != f[0] }) {
		var t Tensor
		t[k][l] = f[0]
		c.AddConstant(dst, &t)
		return
	}
	for q, w := range c.Weights {
		f[q] *= w
	}
	c.room.addGram(dst, c.Table(k), c.Table(l), f)
}
