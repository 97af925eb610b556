package quadrature

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

// legendre returns the Gauss rule on (0, 1).
func legendre(n int) (nodes, weights []float64) {
	nodes, weights = make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
}

// conical returns Stroud's n × n rule of degree 2n − 1. Across the lines it is the
// Gauss rule for the weight 1 − s, by Golub and Welsch's method.
func conical(n int) (r Rule) {
	recurrence := mat.NewSymDense(n, nil)
	for i := range n {
		k := float64(i)
		recurrence.SetSym(i, i, (1-1/((2*k+1)*(2*k+3)))/2)
		if i > 0 {
			recurrence.SetSym(i-1, i, math.Sqrt(k*(k+1))/(4*k+2))
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(recurrence, true)
	eigen.VectorsTo(&vectors)
	nodes, weights := legendre(n)
	for i, s := range eigen.Values(nil) {
		for j, t := range nodes {
			r.Points = append(r.Points, whole.at(s, t))
			r.Weights = append(r.Weights, vectors.At(0, i)*vectors.At(0, i)/2*weights[j])
		}
	}
	return r
}
