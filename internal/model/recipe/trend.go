package recipe

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"pinnoc/graph"
	"pinnoc/internal/problem"
)

// findTrend fits the logarithm of the data's size by a linear function of the parameters, and returns its slopes.
// Errors are relative to each case's own size, so the outputs and the residuals have to be too.
func (rec *Recipe) findTrend() []float64 {
	const (
		points = 2048
		least  = 0.05 // of the whole family's size: a case may have no data at all
	)
	p, gain, rng := rec.problem, rec.gain(), rand.New(rand.NewPCG(1, 1))
	size := func(cases ...sampledCase) float64 {
		target, source, _ := rec.sizes(cases)
		gamma := rec.cases[0].Case.Gamma*p.Equivalent.Gamma() + p.Equivalent.Floor
		return target + (gamma*p.Value(gain, rec.cases[0].Case)+layerResponse*math.Sqrt(gamma))*source
	}
	inputs, logs, floor := mat.NewDense(len(rec.cases), 1+p.NumVarying(), nil), mat.NewVecDense(len(rec.cases), nil), least*size(rec.cases...)
	at := Uniform(p.Domain, points, rng)
	for i, c := range rec.cases {
		c.at = at
		logs.SetVec(i, math.Log(max(size(c), floor)))
		inputs.Set(i, 0, 1)
		for k, t := range p.Unit(c.Case) {
			inputs.Set(i, 1+k, 2*t-1)
		}
	}
	var slopes mat.VecDense
	if err := slopes.SolveVec(inputs, logs); err != nil {
		return nil
	}
	return slopes.RawVector().Data[1:]
}

// trend is each case's size over that of the middle one.
func (rec onGraph) trend() *graph.Expr {
	sum := rec.Constant(0)
	for k, slope := range rec.slopes {
		sum = sum.Add(rec.PlainInputs()[problem.Dimensions+k].Times(slope))
	}
	return sum.Exp()
}
