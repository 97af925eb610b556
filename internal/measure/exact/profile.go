package exact

import (
	"math"
	"slices"
)

// A Profile is a target and a source that depend on one coordinate, and are smooth between the breaks.
type Profile struct {
	Target, Source func(float64) float64
	Breaks         []float64
}

// load is the right side y_d − i√γ f.
func (p Profile) load(gamma, x float64) complex128 {
	return complex(p.Target(x), -math.Sqrt(gamma)*p.Source(x))
}

// varyParameters returns x ↦ falling(x) ∫ rising·load over (first end, x) + rising(x) ∫ falling·load over (x, last end),
// for two homogeneous solutions. The load includes the reciprocal of their Wronskian, and is smooth between the ends.
func varyParameters(ends []float64, homogeneous func(float64) (rising, falling complex128), load func(float64) complex128) func(float64) complex128 {
	unit := gauss(objectiveOrder)
	integrals := func(from, to float64) (ofRising, ofFalling complex128) {
		for _, n := range unit {
			x := from + (to-from)*n.At
			rising, falling := homogeneous(x)
			weighted := load(x) * complex((to-from)*n.Weight, 0)
			ofRising, ofFalling = ofRising+rising*weighted, ofFalling+falling*weighted
		}
		return ofRising, ofFalling
	}
	last := len(ends) - 1
	below, above := make([]complex128, len(ends)), make([]complex128, len(ends))
	for i := range last {
		below[i+1], above[i] = integrals(ends[i], ends[i+1])
		below[i+1] += below[i]
	}
	for i := last - 1; i >= 0; i-- {
		above[i] += above[i+1]
	}
	return func(x float64) complex128 {
		next, _ := slices.BinarySearch(ends[:last], x)
		ofRising, ofFalling := integrals(x, ends[next])
		rising, falling := homogeneous(x)
		return falling*(below[next]-ofRising) + rising*(above[next]+ofFalling)
	}
}
