package losses

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/model"
)

const sinesPerAxis = 8 // so that each set of tests fills one block of columns

// StateTests are functions φ/(2√γ a), for the first eigenfunctions φ of the domain's
// bounding box and the state operator's gains a on them. Where a bound holds the control, nothing damps a smooth
// r₁, and its moments with them measure the error that it leaves in y. Pointwise least
// squares would trade such an r₁ for a better fit of the steep parts, so the
// moments are further residuals. A family takes each test also times two
// polynomials in γ and in each parameter. Like the residuals, they carry the root of the quadrature weight.
func StateTests(d model.Data) (tests []*graph.Expr) {
	inputs, size, operator := d.PlainInputs(), d.Problem.Domain.Bounds().Size(), d.Problem.MeanOperator()
	sine := func(k int, x *graph.Expr) *graph.Expr { return x.Plus(1).Times(float64(k) * math.Pi / 2).Sin() }
	factors := []*graph.Expr{d.Weight().Div(d.Gamma()).Times(4 * d.Problem.Domain.Area() / (size.X1 * size.X2)).Sqrt()}
	for _, t := range inputs[2:] {
		factors = append(factors, factors[0].Mul(t), factors[0].Mul(t.Square().Times(2).Plus(-1)))
	}
	for _, factor := range factors {
		for i := range sinesPerAxis * sinesPerAxis {
			m, n := 1+i/sinesPerAxis, 1+i%sinesPerAxis
			mu := math.Pow(math.Pi*float64(m)/size.X1, 2) + math.Pow(math.Pi*float64(n)/size.X2, 2)
			tests = append(tests, sine(m, inputs[0]).Mul(sine(n, inputs[1])).Times(0.5).Div(d.Formula(operator.Gain(mu))).Mul(factor))
		}
	}
	return tests
}
