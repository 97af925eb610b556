package problem

import (
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// Case is one member of a family.
type Case struct {
	Gamma  float64
	Params []float64 // in the order of Problem.Params, fixed ones included
}

// Family reports whether γ or a parameter varies.
func (p *Problem) Family() bool { return p.NumVarying() > 0 }

// inputs returns γ and the parameters.
func (p *Problem) inputs() []Param { return append([]Param{{"gamma", p.Gamma}}, p.Params...) }

// Varying returns those of γ and the parameters that vary, in the order of CaseAt.
func (p *Problem) Varying() []Param { return slices.DeleteFunc(p.inputs(), Param.Fixed) }

// NumVarying returns how many of γ and the parameters vary.
func (p *Problem) NumVarying() int { return len(p.Varying()) }

// VaryingIn returns the name of an input that varies and stands in e, or "".
func (p *Problem) VaryingIn(e *formula.Expr) string {
	for _, input := range p.Varying() {
		if e.Uses(input.Name) {
			return input.Name
		}
	}
	return ""
}

// CaseAt returns the case at a point of [0,1]^NumVarying. The first coordinate
// is log γ if that varies, and 0 and 1 give the ends of a range exactly.
func (p *Problem) CaseAt(unit []float64) Case {
	c := Case{Gamma: p.Gamma.Low}
	if !p.Gamma.Fixed() {
		c.Gamma, unit = p.Gamma.logarithmic(unit[0]), unit[1:]
	}
	for _, param := range p.Params {
		v := param.Low
		if !param.Fixed() {
			v, unit = param.linear(unit[0]), unit[1:]
		}
		c.Params = append(c.Params, v)
	}
	return c
}

// Unit is the inverse of CaseAt.
func (p *Problem) Unit(c Case) (unit []float64) {
	values := p.Values(c)
	for _, v := range p.Varying() {
		unit = append(unit, min(max(v.share(v.Low, values[v.Name]), 0), 1))
	}
	return unit
}

// Shifted moves a case along one axis of the unit cube, but not out of it. Its other values keep their bits.
func (p *Problem) Shifted(c Case, axis int, share float64) Case {
	v := p.Varying()[axis]
	if math.Abs(share) >= 1 { // rounding must not keep it from the end
		share *= 2
	}
	c.Params = slices.Clone(c.Params)
	if k := slices.Index(p.Params, v); k >= 0 {
		c.Params[k] = v.shifted(c.Params[k], share)
	} else {
		c.Gamma = v.shifted(c.Gamma, share)
	}
	return c
}

// Middle returns the case at the centre of the ranges.
func (p *Problem) Middle() Case {
	return p.CaseAt(slices.Repeat([]float64{0.5}, p.NumVarying()))
}

// LandmarkCases are the middle of a family and both its ends.
func (p *Problem) LandmarkCases() []Case {
	cases := []Case{p.Middle()}
	if n := p.NumVarying(); n > 0 {
		cases = append(cases, p.CaseAt(make([]float64, n)), p.CaseAt(slices.Repeat([]float64{1}, n)))
	}
	return cases
}

// Values returns γ and the parameters by name, for Expr.Bind.
func (p *Problem) Values(c Case) map[string]float64 {
	values := map[string]float64{"gamma": c.Gamma}
	for i, param := range p.Params {
		values[param.Name] = c.Params[i]
	}
	return values
}

// Value is that of a formula in γ and the parameters.
func (p *Problem) Value(e *formula.Expr, c Case) float64 { return e.Bind(p.Values(c)).Func()(0, 0, 0) }
