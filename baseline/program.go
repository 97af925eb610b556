package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A program is to minimise slope·d + ½ d·hessian·d + Σ prices |u| between the bounds, where d = u − start.
type program struct {
	hessian                            *mat.SymDense
	slope, prices, start, lower, upper []float64
}

// held reports whether a value lies on a bound, or on the kink of its price.
func (p *program) held(i int, u float64) bool {
	return u <= p.lower[i] || u >= p.upper[i] || u == 0 && p.prices[i] > 0
}

// factorise returns the values that are not held, and the Cholesky factor of their Hessian if that is positive definite.
func (p *program) factorise(u []float64) (free []int, factor *mat.Cholesky, ok bool) {
	for i, v := range u {
		if !p.held(i, v) {
			free = append(free, i)
		}
	}
	if free == nil {
		return nil, nil, true
	}
	var part mat.SymDense
	part.SubsetSym(p.hessian, free)
	factor = &mat.Cholesky{}
	return free, factor, factor.Factorize(&part)
}

// convexify raises the diagonal until the Hessian is positive definite: most where the start is held, as that slows Newton's method least.
func (p *program) convexify() {
	var factor mat.Cholesky
	for shift := 1e-16; shift < 1e4 && !factor.Factorize(p.hessian); shift *= 4 {
		for i, u := range p.start {
			h, raise := p.hessian.At(i, i), shift
			if p.held(i, u) {
				raise *= 100
			}
			p.hessian.SetSym(i, i, h+raise*math.Abs(h))
		}
	}
}

func (p *program) gradient(u []float64) []float64 {
	var g mat.VecDense
	g.MulVec(p.hessian, mat.NewVecDense(len(u), floats.SubTo(make([]float64, len(u)), u, p.start)))
	return floats.AddTo(make([]float64, len(u)), g.RawVector().Data, p.slope)
}

// minimise is the primal active set method.
func (p *program) minimise() []float64 {
	p.convexify()
	u := slices.Clone(p.start)
	for range 50 * len(u) { // rounding may make it cycle
		if !p.descend(u) && !p.release(u) {
			break
		}
	}
	return u
}

// descend moves the free values towards their minimum, and reports whether one came to be held on the way.
func (p *program) descend(u []float64) bool {
	free, factor, ok := p.factorise(u)
	if free == nil || !ok {
		return false
	}
	g, d := p.gradient(u), mat.NewVecDense(len(free), nil)
	for k, i := range free {
		d.SetVec(k, -g[i]-math.Copysign(p.prices[i], u[i]))
	}
	_ = factor.SolveVecTo(d, d) // which only warns of the condition
	t, first, stop := 1.0, -1, 0.0
	for k, i := range free {
		for _, kink := range []float64{p.lower[i], 0, p.upper[i]} {
			if reach := (kink - u[i]) / d.AtVec(k); p.held(i, kink) && 0 < reach && reach < t {
				t, first, stop = reach, i, kink
			}
		}
	}
	for k, i := range free {
		u[i] = min(max(u[i]+t*d.AtVec(k), p.lower[i]), p.upper[i])
	}
	if first >= 0 {
		u[first] = stop
	}
	return first >= 0
}

// release moves the held value that gains most to its own minimum, and reports whether any gains.
func (p *program) release(u []float64) bool {
	best, to, most, rounding := -1, 0.0, 0.0, 1e-14*floats.Norm(u, math.Inf(1))
	for i, g := range p.gradient(u) {
		h := p.hessian.At(i, i)
		v := min(max(shrink(u[i]-g/h, p.prices[i]/h), p.lower[i]), p.upper[i])
		if d := math.Abs(v - u[i]); p.held(i, u[i]) && d > rounding && h*d*d > most {
			best, to, most = i, v, h*d*d
		}
	}
	if best >= 0 {
		u[best] = to
	}
	return best >= 0
}

// shrink is the soft threshold.
func shrink(v, threshold float64) float64 { return max(v-threshold, 0) + min(v+threshold, 0) }
