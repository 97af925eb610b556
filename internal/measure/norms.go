// Package measure compares a model with the finite element baseline: the paper's error norms,
// the objective, and the judge that decides whether a tolerance is met.
package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Norms holds one field's error in the L² norm and in the maximum norm.
type Norms struct {
	L2  float64 `json:"l2"`
	Max float64 `json:"max"`
}

// Errors holds the paper's six error measures.
type Errors struct {
	State   Norms `json:"state"`
	Control Norms `json:"control"`
	Adjoint Norms `json:"adjoint"`
}

// Relative returns ‖values − truth‖ / ‖truth − offset‖, by the quadrature rule with these weights and
// by the maximum. If truth − offset is zero everywhere, the error is absolute.
func Relative(values, truth, weights []float64, offset float64) Norms {
	scale := size(truth, weights, offset)
	if scale.L2 == 0 {
		scale = Norms{1, 1}
	}
	return distance(values, truth, weights).over(scale)
}

func (n Norms) over(scale Norms) Norms { return Norms{n.L2 / scale.L2, n.Max / scale.Max} }

func size(values, weights []float64, offset float64) Norms {
	return norms(weights, func(i int) float64 { return values[i] - offset })
}

func distance(values, truth, weights []float64) Norms {
	return norms(weights, func(i int) float64 { return values[i] - truth[i] })
}

// norms returns the root mean square of f, which does not depend on the domain's area, and max |f|.
func norms(weights []float64, f func(i int) float64) Norms {
	var squares, area, largest float64
	for i, w := range weights {
		v := f(i)
		squares += w * v * v
		area += w
		largest = max(largest, math.Abs(v))
	}
	return Norms{math.Sqrt(squares / area), largest}
}

// Norm returns the L² norm of values − offset, by the quadrature rule with these weights.
func Norm(values, weights []float64, offset float64) float64 {
	return size(values, weights, offset).L2 * math.Sqrt(floats.Sum(weights))
}
