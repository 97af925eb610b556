package losses

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

const wavesPerAxis = 8 // so that each set of tests fills one block of columns

// Tests are functions φ/(2√γ a), for the first eigenfunctions φ of the domain's bounding box and the
// state operator's gains a on them. Where the control is held by a bound or does not act, nothing damps a smooth
// r₁, and its moments with them measure the error that it leaves in y; likewise r₂ and p. Pointwise least
// squares would trade such an r₁ for a better fit of the steep parts, so the
// moments are further residuals. A family takes each test also times two
// polynomials in γ and in each parameter. Like the residuals, they carry the root of the quadrature weight.
// With a flux on some wall, the waves are cosines, times a function that vanishes on the others.
// Over time there are fewer of them, each times some cosines in t.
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
	perAxis, periods, varying := wavesPerAxis, 1, inputs[problem.Dimensions:]
	if p.Evolves() {
		perAxis, periods, varying = 4, 12, varying[:len(varying)-1]
	}
	for _, t := range varying {
		factors = append(factors, factors[0].Mul(t), factors[0].Mul(t.Square().Times(2).Plus(-1)))
	}
	for f, factor := range factors {
		if f > 0 {
			periods = graph.Block / (perAxis * perAxis)
		}
		for i := range perAxis * perAxis * periods {
			m, n, k := first+i/perAxis%perAxis, first+i%perAxis, float64(i/(perAxis*perAxis))
			mu := math.Pow(math.Pi*float64(m)/size.X1, 2) + math.Pow(math.Pi*float64(n)/size.X2, 2) + shift
			test, gain := wave(m, inputs[0]).Mul(wave(n, inputs[1])).Times(0.5), d.Formula(operator.Gain(mu))
			if frequency := math.Pi * k / p.Duration; k > 0 {
				test = test.Mul(d.Time().Times(frequency).Plus(math.Pi / 2).Sin().Times(math.Sqrt2))
				gain = gain.Square().Add(d.Formula(operator.Capacity()).Times(frequency).Square()).Sqrt()
			}
			tests = append(tests, test.Div(gain).Mul(factor))
		}
	}
	return tests
}
