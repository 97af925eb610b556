package experiment

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/train"
)

// balance describes row 2's variance quotient at one γ, over all seeds.
type balance struct {
	first, typical float64 // geometric means: at epoch 0, and over training
	low, high      float64 // the 10th and 90th percentile of the records
	even           float64 // the percentage of records within a factor 2 of 1
	last           float64 // of the entries that figure 3.4 pools
	losses         float64 // L_state / L_adjoint, as a geometric mean over training
}

func (s *sheet) balance(gamma float64) balance {
	records, entries := s.records(gamma), s.pooled(gamma)
	if len(records) == 0 {
		nan := math.NaN()
		return balance{nan, nan, nan, nan, nan, nan, nan}
	}
	sorted := slices.Sorted(slices.Values(collect(records, varianceQuotient)))
	return balance{
		first: s.quotient(gamma).Y[0], typical: geometricMean(sorted),
		low: stat.Quantile(0.1, stat.Empirical, sorted, nil), high: stat.Quantile(0.9, stat.Empirical, sorted, nil),
		even:   100 * (stat.CDF(2, stat.Empirical, sorted, nil) - stat.CDF(0.5, stat.Empirical, sorted, nil)),
		last:   stat.Variance(entries[stateTerm], nil) / stat.Variance(entries[adjointTerm], nil),
		losses: geometricMean(collect(records, func(r train.Record) float64 { return r.Losses[stateTerm] / r.Losses[adjointTerm] })),
	}
}

// reportBalance shows how much the quotient depends on when it is taken.
func (s *sheet) reportBalance() {
	one, critical, least := s.balance(1), s.balance(criticalGamma), s.balance(sweptGammas[0])
	s.say("**When the quotient is taken matters**, and the paper does not say at which epochs it takes its histograms. At epoch 0 the "+
		"quotient is %s at γ = 1 and %s at 1e-3. From there to 1e-5 it grows like 1/γ to the power %.1f; the p/γ in the state "+
		"residual predicts 4. As a geometric mean over training it is %s at γ = 1 and %s at 1e-3, a factor of %s apart.",
		brief(one.first), brief(critical.first), math.Log(least.first/critical.first)/math.Log(criticalGamma/sweptGammas[0]),
		brief(one.typical), brief(critical.typical), brief(critical.typical/one.typical))
	s.say("Two things move it during training. Wherever training comes to rest the two gradients cancel, so that their cosine is −1 and "+
		"the quotient is 1, however wrong the model: at γ = 1e-3, %.0f%% of the records are within a factor 2 of 1, and the middle 80%% "+
		"range from %s to %s. And a term's gradient shrinks with its residual, of which only the adjoint's holds the target's jump: "+
		"at γ = 1 the state's loss is typically %s times the adjoint's.",
		critical.even, brief(critical.low), brief(critical.high), brief(one.losses))

	t := table{{"γ", "quotient at epoch 0", "over training", "10th percentile", "90th percentile", "% within a factor 2 of 1",
		"in figure 3.4", "last cosine", "quotient of the losses", "mean errors"}}
	for _, gamma := range sweptGammas {
		b := s.balance(gamma)
		t = append(t, slices.Concat(collect([]float64{gamma, b.first, b.typical, b.low, b.high}, brief), []string{fmt.Sprintf("%.0f", b.even)},
			collect([]float64{b.last, s.alignment(gamma), b.losses}, brief), []string{pair(s.mean(s.unweighted(gamma)))}))
	}
	s.show("table-gradient-balance", t)
}
