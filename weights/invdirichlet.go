package weights

import (
	"math"
	"slices"
)

// inverseDirichlet gives the terms' gradients equal variance, by equation (2.3):
//
//	λ̂_k = √(max_i Var ∇L_i / (Var ∇L_k + ε)),   λ_k ← α λ_k + (1 − α) λ̂_k.
//
// ε is absolute, so it caps λ̂_k once a gradient's deviation falls below √ε.
func (s Settings) inverseDirichlet(weights, variances []float64) {
	largest := slices.Max(variances)
	for k, variance := range variances {
		if largest == 0 || variance+s.Epsilon == 0 {
			continue // no gradient to balance
		}
		balanced := math.Sqrt(largest / (variance + s.Epsilon))
		weights[k] = s.Alpha*weights[k] + (1-s.Alpha)*balanced
	}
}
