// Package harmonic fits harmonic functions to boundary values on any domain, by
// least squares with poles clustered outside the corners (Gopal and Trefethen's
// lightning solver). Models use them to meet their boundary conditions by construction.
package harmonic

import (
	"errors"
	"math"
	"math/cmplx"
)

// Functions are harmonic functions of z = (x − Centre)/Scale. Each combines the
// real and imaginary parts of one basis. Saved models hold them.
type Functions struct {
	Centre       Place       `json:"centre"`
	Scale        float64     `json:"scale"`
	Monomials    int         `json:"monomials"` // 1, z, z², …
	Poles        []Pole      `json:"poles,omitempty"`
	Holes        []Place     `json:"holes,omitempty"` // log|z − hole|
	Branches     []Branch    `json:"branches,omitempty"`
	Coefficients [][]float64 `json:"coefficients"`
	// Error estimates the root mean square error in the domain that comes of missing the boundary values.
	Error float64 `json:"error,omitempty"`
}

// A Place is a point of the complex plane.
type Place [2]float64

// A Pole is the term Strength/(z − At).
type Pole struct {
	At       Place   `json:"at"`
	Strength float64 `json:"strength"`
}

// A Branch is powers of m = (z − From)/(z − To), whose cut runs outside the
// domain from the boundary point From to To. The exponent 0 stands for i arg m.
type Branch struct {
	From      Place     `json:"from"`
	To        Place     `json:"to"`
	Exponents []float64 `json:"exponents"`
	Angle     float64   `json:"angle,omitempty"` // of the domain at From, if arg m is among the terms
}

func (p Place) complex() complex128 { return complex(p[0], p[1]) }
func placeOf(z complex128) Place    { return Place{real(z), imag(z)} }

// Count is the number of functions.
func (f *Functions) Count() int { return len(f.Coefficients) }

// terms is the number of real functions in the basis.
func (f *Functions) terms() int {
	n := f.Monomials + len(f.Poles) + len(f.Holes)
	for _, b := range f.Branches {
		n += len(b.Exponents)
	}
	return 2 * n
}

// Validate checks functions that were read from a file.
func (f *Functions) Validate() error {
	damaged := errors.New("its harmonic functions are malformed")
	if f == nil || f.Scale <= 0 || f.Monomials < 0 || f.Monomials > math.MaxInt16 || f.terms() == 0 || f.Count() == 0 {
		return damaged
	}
	for _, c := range f.Coefficients {
		if len(c) != f.terms() {
			return damaged
		}
	}
	return nil
}

// rounding is how well a jump is placed: to some units in the last place of the coordinates.
func (f *Functions) rounding() float64 { return 0x1p-47 * (1 + cmplx.Abs(f.Centre.complex())/f.Scale) }

// argument is i arg m and its derivative, given log m, (log m)′ and the distance from b.From. Within rounding
// of that point it is 0, midway between the two walls; and rounding does not turn it beyond them.
func (b Branch) argument(logM, dlogM complex128, distance, rounding float64) (value, slope complex128) {
	angle := imag(logM)
	switch {
	case distance <= rounding:
		return 0, 0
	case b.Angle > 0 && distance*distance <= rounding:
		angle = max(-b.Angle/2, min(b.Angle/2, angle))
	}
	return complex(0, angle), dlogM
}

// power is mᵉ and its derivative, given log m and (log m)′.
func power(e float64, logM, dlogM complex128) (value, slope complex128) {
	if math.IsInf(real(logM), -1) {
		return 0, 0
	}
	value = cmplx.Rect(math.Exp(e*real(logM)), e*imag(logM))
	return value, complex(e, 0) * value * dlogM
}
