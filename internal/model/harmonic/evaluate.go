package harmonic

import (
	"math"
	"math/cmplx"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/problem/geometry"
)

const block = kernel.Block

// An Evaluator computes functions at a block of points, on one goroutine.
type Evaluator struct {
	f              *Functions
	coefficients   []float64 // a row for each function, then for each ∂/∂x₁ and each ∂/∂x₂
	z              [block]complex128
	values, slopes []float64 // the basis and its complex derivative: real and imaginary rows in turn
}

// Evaluator returns an evaluator of f.
func (f *Functions) Evaluator() *Evaluator {
	n := f.terms()
	e := &Evaluator{f: f, coefficients: make([]float64, 3*f.Count()*n), values: make([]float64, n*block), slopes: make([]float64, n*block)}
	for k, c := range f.Coefficients {
		value, along1, along2 := e.coefficients[k*n:], e.coefficients[(f.Count()+k)*n:], e.coefficients[(2*f.Count()+k)*n:]
		for j := 0; j < n; j += 2 {
			a, b := c[j], c[j+1]
			value[j], value[j+1] = a, b
			along1[j], along1[j+1] = a/f.Scale, b/f.Scale // Cauchy–Riemann
			along2[j], along2[j+1] = b/f.Scale, -a/f.Scale
		}
	}
	return e
}

// Jets writes a column for each function and then, with slopes, for each ∂/∂x₁ and each ∂/∂x₂.
func (e *Evaluator) Jets(dst, x1, x2 []float64, slopes bool) {
	e.basis(x1, x2, slopes)
	count, n, product := e.f.Count(), e.f.terms(), kernel.For[float64]().Product
	product(count, block, n, e.coefficients, n, 1, e.values, block, dst, block)
	if slopes {
		product(2*count, block, n, e.coefficients[count*n:], n, 1, e.slopes, block, dst[count*block:], block)
	}
}

// basis evaluates every term at the points.
func (e *Evaluator) basis(x1, x2 []float64, slopes bool) {
	f := e.f
	for i := range e.z {
		e.z[i] = complex((x1[i]-f.Centre[0])/f.Scale, (x2[i]-f.Centre[1])/f.Scale)
	}
	term := 0
	for ; term < f.Monomials; term++ {
		value, slope, lower := row(e.values, term), row(e.slopes, term), row(e.values, max(term-1, 0))
		for i, z := range &e.z {
			if term == 0 {
				value.set(i, 1)
				continue
			}
			value.set(i, z*lower.at(i))
			slope.set(i, complex(float64(term), 0)*lower.at(i))
		}
	}
	for _, p := range f.Poles {
		e.pole(term, p, slopes)
		term++
	}
	for _, hole := range f.Holes {
		for i, z := range &e.z {
			d := z - hole.complex()
			row(e.values, term).set(i, complex(math.Log(cmplx.Abs(d)), 0))
			row(e.slopes, term).set(i, 1/d)
		}
		term++
	}
	rounding := f.rounding()
	for _, b := range f.Branches {
		for i, z := range &e.z {
			near, far := z-b.From.complex(), z-b.To.complex()
			logM, dlogM := cmplx.Log(near/far), 1/near-1/far
			for j, exponent := range b.Exponents {
				var value, slope complex128
				if exponent == 0 {
					value, slope = b.argument(logM, dlogM, cmplx.Abs(near), rounding)
				} else {
					value, slope = power(exponent, logM, dlogM)
				}
				row(e.values, term+j).set(i, value)
				row(e.slopes, term+j).set(i, slope)
			}
		}
		term += len(b.Exponents)
	}
}

func (e *Evaluator) pole(term int, p Pole, slopes bool) {
	value := row(e.values, term)
	for i, z := range &e.z {
		a, b := real(z)-p.At[0], p.At[1]-imag(z)
		s := p.Strength / (a*a + b*b)
		value.set(i, complex(a*s, b*s))
	}
	if slopes {
		slope, factor := row(e.slopes, term), complex(-1/p.Strength, 0)
		for i := range block {
			slope.set(i, factor*value.at(i)*value.at(i))
		}
	}
}

// A complexRow is one term's real parts, then its imaginary parts.
type complexRow [2 * block]float64

func row(rows []float64, term int) *complexRow { return (*complexRow)(rows[2*block*term:]) }

func (r *complexRow) at(i int) complex128     { return complex(r[i], r[block+i]) }
func (r *complexRow) set(i int, v complex128) { r[i], r[block+i] = real(v), imag(v) }

// slopesAlong replaces the basis at one point by its gradient times a vector.
func (e *Evaluator) slopesAlong(i int, v geometry.Point) {
	f := e.f
	for term := range f.terms() / 2 {
		row(e.values, term).set(i, row(e.slopes, term).at(i)*complex(v.X1/f.Scale, v.X2/f.Scale))
	}
	// A logarithm has no imaginary part, and an argument no real one.
	term := f.Monomials + len(f.Poles)
	for range f.Holes {
		row(e.values, term)[block+i], term = 0, term+1
	}
	for _, b := range f.Branches {
		if b.Exponents[0] == 0 {
			row(e.values, term)[i] = 0
		}
		term += len(b.Exponents)
	}
}
