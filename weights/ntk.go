package weights

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ntk gives the terms equal rates of convergence under the neural tangent kernel K:
//
//	λ_k = trace K / trace K_k.
//
// That λ_k belongs to the summed loss m_k L_k of equation (2.7). The weight of the
// mean loss L_k is therefore λ_k m_k, here divided by the largest m_k throughout.
func ntk(weights, traces []float64, counts []int) {
	total, most := floats.Sum(traces), float64(slices.Max(counts))
	for k, trace := range traces {
		if trace == 0 {
			continue // the term does not depend on θ
		}
		weights[k] = total / trace * (float64(counts[k]) / most)
	}
}
