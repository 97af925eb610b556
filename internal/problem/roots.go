package problem

import "math"

// roots finds where f changes sign, on a grid that is finest at its lower end.
func roots(f func(float64) float64, low, high float64, steps int) (found []float64) {
	at := func(k int) float64 { return low + (high-low)*math.Pow(float64(k)/float64(steps), 2) }
	for k := range steps {
		if a, b := at(k), at(k+1); (f(a) > 0) != (f(b) > 0) {
			found = append(found, bisect(f, a, b))
		}
	}
	return found
}

// bisect finds the change of sign between a and b.
func bisect(f func(float64) float64, a, b float64) float64 {
	positive := f(a) > 0
	for range 60 {
		if middle := (a + b) / 2; (f(middle) > 0) == positive {
			a = middle
		} else {
			b = middle
		}
	}
	return b
}
