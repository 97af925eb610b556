package main

import "math"

// functionVectors returns the size of a bundle that may take eight registers a vector.
func (p *program) functionVectors() int { return p.registers / 8 }

// rounder returns the number whose addition rounds to an integer n, and leaves
// n + shift in the lowest bits in the form of an exponent.
func (p *program) rounder(shift int) float64 {
	return math.Ldexp(1.5, p.mantissa) + float64(p.exponentBias+shift)
}

// roundedPower returns the integer n nearest to factor·x, and 2^(n+shift).
func (p *program) roundedPower(factor float64, x bundle, shift int) (n, power bundle) {
	n, power = p.constants(len(x), p.rounder(shift)), p.take(len(x))
	p.doConstant(mulAdd, n, factor, x)
	for i := range n {
		p.shiftToExponent(power[i], n[i])
	}
	p.doConstant(add, n, -p.rounder(shift), n)
	return n, power
}

// polynomial returns Σ coefficients[i]·xⁱ by Horner's rule.
func (p *program) polynomial(x bundle, coefficients ...float64) bundle {
	degree := len(coefficients) - 1
	sum := p.constants(1, coefficients[degree])
	for i := degree - 1; i >= 0; i-- {
		next := p.constants(len(x), coefficients[i])
		p.do(mulAdd, next, sum, x)
		p.release(sum)
		sum = next
	}
	return sum
}

// tanh consumes x. With |x| = n·ln(2)/2 + r, Lambert's continued fraction gives
// tanh r = P/Q, so that e^(2|x|) = 2ⁿ(Q+P)/(Q−P), and with a single division
//
//	tanh |x| = e / (e + Q − P),  where e = (2ⁿ⁻¹ − ½)(Q+P) + P.
//
// Nothing cancels near 0, where n = 0 and e = P, and the result never exceeds 1.
func (p *program) tanh(x bundle) bundle {
	const saturated = 20 // tanh rounds to 1 from here on, in either precision
	sign := p.take(len(x))
	p.doConstant(and, sign, math.Copysign(0, -1), x)
	p.do(xor, x, x, sign)
	p.doConstant(minimum, x, saturated, x)

	n, power := p.roundedPower(2/math.Ln2, x, -1)
	p.doConstant(mulSub, x, math.Ln2/2, n)
	p.doConstant(add, power, -0.5, power)
	p.release(n)

	square := p.result(mul, x, x)
	odd := p.polynomial(square, choose(p.precision, []float64{1, 1.0 / 15}, []float64{1, 4.0 / 33, 1.0 / 495})...)
	p.do(mul, odd, odd, x)
	p.release(x)
	even := p.polynomial(square, choose(p.precision, []float64{1, 2.0 / 5}, []float64{1, 5.0 / 11, 2.0 / 99, 1.0 / 10395})...)
	p.release(square)

	sum, e := p.result(add, even, odd), odd
	p.do(sub, even, even, odd)
	p.do(mulAdd, e, power, sum)
	p.do(add, even, even, e)
	p.do(div, e, e, even)
	p.do(xor, e, e, sign)
	p.release(sign, power, even, sum)
	return e
}

// exp consumes x. With x = n·ln 2 + r, it is 2ⁿ times Taylor's series of eʳ.
// The power comes in two factors, so that overflow and underflow come out right.
func (p *program) exp(x bundle) bundle {
	const ln2Head = 355.0 / 512 // so short that its product with n is exact
	limit := choose(p.precision, 110.0, 750.0)
	p.doConstant(minimum, x, limit, x)
	p.doConstant(maximum, x, -limit, x)

	n, unneeded := p.roundedPower(math.Log2E, x, 0)
	p.release(unneeded)
	p.doConstant(mulSub, x, ln2Head, n)
	p.doConstant(mulSub, x, math.Ln2-ln2Head, n)

	taylor := []float64{1}
	for i := range choose(p.precision, 7, 13) {
		taylor = append(taylor, taylor[i]/float64(i+1))
	}
	y := p.polynomial(x, taylor...)
	p.release(x)

	for _, share := range []float64{0.5, 1} {
		part, power := p.roundedPower(share, n, 0)
		p.do(mul, y, y, power)
		p.do(sub, n, n, part)
		p.release(part, power)
	}
	p.release(n)
	return y
}
