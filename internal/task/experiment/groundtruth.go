package experiment

import (
	"fmt"
	"slices"

	"pinnoc/internal/output/figure"
)

// judge is the baseline against which the paper's rows are measured here.
func (z size) judge(gamma float64) run {
	return z.elements(2, paperCells, gamma).named("order 2, target integrated")
}

// groundTruths are the paper's mesh with the target interpolated and integrated, as
// the paper does not say which, and then the judge.
func (z size) groundTruths(gamma float64) []run {
	integrated := z.elements(1, paperCells, gamma).named("order 1, target integrated")
	interpolated := integrated.named("order 1, target interpolated")
	interpolated.interpolate = true
	return []run{interpolated, integrated, z.judge(gamma)}
}

// baselines is figure 3.1.
func (a atlas) baselines() {
	var states, controls []figure.Field
	for _, gamma := range []float64{1e-5, 1e-3, 1e-2, 1} {
		fields := a.solution(a.judge(gamma).named("γ = " + figure.Number(gamma)))
		states, controls = append(states, fields[0]), append(controls, fields[1])
	}
	on := func(scale figure.Scale) func(figure.Field) figure.Map {
		return func(f figure.Field) figure.Map { return figure.Map{Field: f, Scale: scale} }
	}
	rows := [][]figure.Map{
		collect(states, on(figure.ScaleOf(states...))),
		collect(controls, on(figure.SignedScale(controls...))),
		collect(controls, func(f figure.Field) figure.Map {
			f.Name += ", own scale"
			return on(figure.SignedScale(f))(f)
		}),
	}
	a.maps("3.1-baseline-over-gamma", "Finite element solutions",
		"Order 2 on the paper's mesh. The states share one scale, and so do the controls; the last row shows each control again on its own scale.", rows, 2)
}

func (s *sheet) reportGroundTruth() {
	s.say("**How true is the ground truth?** Finite elements on %d × %[1]d cells against the problem's exact Fourier series, on the "+
		"paper's vertices. The paper does not say whether it integrates the step or takes its nodal values. The last column is "+
		"what Experiments 1 to 4 are judged against.", s.judge(1).settings.Mesh)
	t := table{slices.Insert(collect(s.groundTruths(1), func(r run) string { return r.name }), 0, "γ")}
	for _, gamma := range sweptGammas {
		t = append(t, slices.Insert(collect(s.groundTruths(gamma), func(r run) string { return pair(s.errors(r)) }), 0, brief(gamma)))
	}
	s.show("table-ground-truth", t)

	const reliable = 0.01 // the size of the errors that the paper reports
	critical, least := s.groundTruths(criticalGamma), s.groundTruths(1e-5)
	worst := func(r run) float64 { return worse(s.errors(r)) }
	s.claim("§3", "The 64 × 64 ground truth is reliable at γ = 1e-3, and no longer at 1e-5.",
		fmt.Sprintf("With order 1 and the target integrated, both errors are below %g at 1e-3, and not at 1e-5.", reliable),
		fmt.Sprintf("%s and %s (interpolated: %s and %s)", pair(s.errors(critical[1])), pair(s.errors(least[1])),
			pair(s.errors(critical[0])), pair(s.errors(least[0]))),
		worst(critical[1]) < reliable && worst(least[1]) >= reliable)
}
