package losses

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/model"
)

const wavesPerAxis = 8 // so that each set of tests fills one block of columns

// Tests are functions φ/(2√γ a), for the first eigenfunctions φ of the domain's bounding box and the
// state operator's gains a on them. Where the control is held by a bound or does not act, nothing damps a smooth
// r₁, and its moments with them measure the error that it leaves in y; likewise r₂ and p. Pointwise least
// squares would trade such an r₁ for a better fit of the steep parts, so the
// moments are further residuals. A family takes each test also times two
// polynomials in γ and in each parameter. Like the residuals, they carry the root of the quadrature weight.
// With a flux on some wall, the waves are cosines, times a function that vanishes on the others.
func Tests(d model.Data, vanishing *graph.Expr) (tests []*graph.Expr) {
	p, first, shift := d.Problem, 1, 0.0
	inputs, size, operator := d.PlainInputs(), p.Domain.Bounds().Size(), p.MeanOperator()
	wave := func(k int, x *graph.Expr) *graph.Expr { return x.Plus(1).Times(float64(k) * math.Pi / 2).Sin() }
	factors := []*graph.Expr{d.Weight().Div(d.Gamma().Mul(d.Stiffening())).Times(4 * p.Domain.Area() / (size.X1 * size.X2) / p.Equivalent.Gamma()).Sqrt()}
	if p.HasFlux() {
		first, shift, factors[0] = 0, p.At(p.Middle()).Cooling(), factors[0].Mul(vanishing)
		wave = func(k int, x *graph.Expr) *graph.Expr {
			return x.Plus(1).Times(float64(k) * math.Pi / 2).Plus(math.Pi / 2).Sin().Times(math.Sqrt(float64(min(k+1, 2)) / 2))
		}
	}
	for _, t := range inputs[2:] {
		factors = append(factors, factors[0].Mul(t), factors[0].Mul(t.Square().Times(2).Plus(-1)))
	}
	for _, factor := range factors {
		for i := range wavesPerAxis * wavesPerAxis {
			m, n := first+i/wavesPerAxis, first+i%wavesPerAxis
			mu := math.Pow(math.Pi*float64(m)/size.X1, 2) + math.Pow(math.Pi*float64(n)/size.X2, 2) + shift
			tests = append(tests, wave(m, inputs[0]).Mul(wave(n, inputs[1])).Times(0.5).Div(d.Formula(operator.Gain(mu))).Mul(factor))
		}
	}
	return tests
}
