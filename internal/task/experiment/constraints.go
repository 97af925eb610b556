package experiment

import (
	"fmt"
	"slices"

	"pinnoc/internal/output/figure"
	"pinnoc/weights"
)

var schemeNames = map[weights.Name]string{weights.None: "unweighted", weights.ReLoBRaLo: "ReLoBRaLo",
	weights.InverseDirichlet: "inverse Dirichlet", weights.NTK: "NTK"}

// weighted returns the run under a scheme, and named after it.
func (r run) weighted(scheme weights.Name) run {
	r.settings.Method.Weights = weights.Defaults(scheme)
	return r.named(schemeNames[scheme])
}

// tweaks are the changes by which the paper tried to improve on a run.
func tweaks(r run) []run {
	longer, wider, faster, slower := r, r, r.named("learning rate 1e-2"), r.named("learning rate 1e-4")
	longer.settings.Method.Epochs *= 5
	wider.settings.Method.Hidden = collect(r.settings.Method.Hidden, func(width int) int { return 2 * width })
	faster.settings.Method.LearningRate, slower.settings.Method.LearningRate = 1e-2, 1e-4
	return []run{longer.named(fmt.Sprintf("%d epochs", longer.settings.Method.Epochs)),
		wider.named("widths " + widths(wider.settings.Method.Hidden)), faster, slower}
}

// combinations are rows 1a to 1d.
func (z size) combinations() []run {
	return []run{z.row("1a").named("full, unweighted"), z.row("1b").named("full, NTK"),
		z.row("1c").named("reduced, unweighted"), z.row("1d").named("reduced, NTK")}
}

func (z size) fullAtOne() run { return z.row("1a").at(1).named("full, unweighted") }

func (z size) fullUnderOtherSchemes() []run {
	return []run{z.row("1a").weighted(weights.InverseDirichlet), z.row("1a").weighted(weights.ReLoBRaLo)}
}

func (z size) constraintRuns() []run {
	runs := slices.Concat(z.combinations(), []run{z.fullAtOne()}, z.fullUnderOtherSchemes(), tweaks(z.row("1a")))
	for _, gamma := range sweptGammas {
		runs = append(runs, z.groundTruths(gamma)...)
	}
	return runs
}

func reportConstraints(s *sheet) {
	rows, a := s.combinations(), s.atlas()
	full, fullNTK, reduced, reducedNTK := rows[0], rows[1], rows[2], rows[3]
	truth := s.judge(criticalGamma).named("finite elements")
	const clipped = "Each column has the scale of its finite element solution; a point on a colour bar means that values pass that end."
	a.compare("2.1-baseline-and-standard-pinn", "The standard PINN at γ = 10⁻³",
		"Finite elements against the five-term loss without weights (row 1a). "+clipped, []run{truth, full})
	s.figure("2.2-architecture", "The network of the reduced system.", figure.Architecture, nil)
	a.baselines()
	a.compare("3.2-weights-and-constraints", "Loss weights and hard constraints at γ = 10⁻³",
		"Finite elements, then rows 1a to 1d. "+clipped, append([]run{truth}, rows...))

	s.claim("§2", "The full system is approximated well near γ = 1.", "It works at γ = 1.",
		pair(s.errors(s.fullAtOne())), s.works(s.fullAtOne()))
	s.claim("§2", "The full system fails at γ = 1e-3.", "Row 1a fails.", pair(s.errors(full)), s.fails(full))
	s.claim("§2", "Longer training, a larger network or another learning rate does not rescue it.", "Each variant of row 1a fails.",
		s.pairs(tweaks(full)...), every(tweaks(full), s.fails))
	before, after := s.errors(full), s.errors(fullNTK)
	s.claim("§3.1", "NTK weights improve its state and adjoint, but the control stays poor.",
		fmt.Sprintf("Row 1b has lower state and adjoint errors than 1a, and a control error above %g.", acceptable),
		fmt.Sprintf("state %s → %s; adjoint %s → %s; control %s", brief(before.State.L2), brief(after.State.L2),
			brief(before.Adjoint.L2), brief(after.Adjoint.L2), brief(after.Control.L2)),
		after.State.L2 < before.State.L2 && after.Adjoint.L2 < before.Adjoint.L2 && after.Control.L2 > acceptable)
	s.claim("§3.1", "The other schemes do as poorly on the full system.", "Each fails.",
		s.pairs(s.fullUnderOtherSchemes()...), every(s.fullUnderOtherSchemes(), s.fails))
	s.claim("§3.1", "Hard constraints alone do not help.", "Row 1c fails.", pair(s.errors(reduced)), s.fails(reduced))
	s.claim("§3.1", "Hard constraints with NTK weights succeed.", "Row 1d works.", pair(s.errors(reducedNTK)), s.works(reducedNTK))
	s.reportGroundTruth()
}
