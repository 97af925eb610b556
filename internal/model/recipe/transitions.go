package recipe

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
)

const mostTransitionInputs = 8

// transitionInputs are the parts of the data that have a kink or change fast along γ or a parameter, mapped
// to [−1, 1]. The solution is a smooth function of them, and for a linear problem often a linear one.
func (rec onGraph) transitionInputs() (inputs []*graph.Expr) {
	var taken []string
	for _, t := range rec.transitions {
		if t.Part == nil || slices.Contains(taken, t.Part.String()) || len(taken) == mostTransitionInputs {
			continue
		}
		taken = append(taken, t.Part.String())
		inputs = append(inputs, model.Centred(rec.Formula(t.Part), t.Values))
	}
	return inputs
}
