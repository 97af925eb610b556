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
// Where no wall is fixed, it takes the constant test times many more.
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
	if p.Family() && !p.HasFixed() { // each case has a level of its own
		for _, f := range chebyshev(d, inputs[2:], min(len(inputs[2:]), 2)*graph.Block) {
			tests = append(tests, tests[0].Mul(f))
		}
	}
	return tests
}

// chebyshev returns n products of Chebyshev's polynomials in the variables, from degree 1 upwards. Their mean squares are 1.
// They are constant outside [−1, 1], where γ is trained too and the polynomials explode.
func chebyshev(d model.Data, variables []*graph.Expr, n int) (products []*graph.Expr) {
	table := make([][]*graph.Expr, len(variables))
	var add func(product *graph.Expr, k, degree int)
	add = func(product *graph.Expr, k, degree int) {
		if k == len(variables) && degree == 0 && len(products) < n {
			products = append(products, product)
		} else if k < len(variables) {
			add(product, k+1, degree)
			for j := 1; j <= degree; j++ {
				add(product.Mul(table[k][j].Times(math.Sqrt2)), k+1, degree-j)
			}
		}
	}
	for degree := 1; len(products) < n; degree++ {
		for k, t := range variables {
			if t = t.Max(d.Constant(-1)).Min(d.Constant(1)); degree == 1 {
				table[k] = []*graph.Expr{d.Constant(1), t}
			} else {
				table[k] = append(table[k], t.Mul(table[k][degree-1]).Times(2).Sub(table[k][degree-2]))
			}
		}
		add(d.Constant(1), 0, degree)
	}
	return products
}
