package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
)

// MaxParams is the most parameters that may vary, besides γ.
const MaxParams = 12

// Param is a named constant of the formulas. Its name is in lower case.
type Param struct {
	Name string
	Range
}

// halve cuts a piece of the variable's range in two, γ's in its logarithm.
func (v Param) halve(piece formula.Interval) (low, high formula.Interval) {
	cut := min(max(v.between(piece.Low, piece.High, 0.5), piece.Low), piece.High)
	return formula.Interval{Low: piece.Low, High: cut}, formula.Interval{Low: cut, High: piece.High}
}

// between returns the value at the fraction t of the way from a to b, which is logarithmic for γ.
func (v Param) between(a, b, t float64) float64 {
	if v.Name == "gamma" {
		return a * math.Pow(b/a, t)
	}
	return a + t*(b-a)
}

// share returns the signed distance from a to b, as a share of the variable's range.
func (v Param) share(a, b float64) float64 {
	if v.Name == "gamma" {
		return math.Log(b/a) / math.Log(v.High/v.Low)
	}
	return (b - a) / v.width()
}

// shifted moves a value by a share of the variable's range, but not out of it.
func (v Param) shifted(a, share float64) float64 {
	b := a + share*v.width()
	if v.Name == "gamma" {
		b = a * math.Pow(v.High/v.Low, share)
	}
	return min(max(b, v.Low), v.High)
}

func (p *Problem) readGamma() (err error) {
	if p.Gamma, err = p.parseRange(p.Statement.Gamma); err != nil {
		return err
	}
	switch {
	case p.Gamma.Low < 0:
		return fmt.Errorf("γ must be positive, not %g, which would reward a large control; try 1e-3, or a range such as 1e-4..1", p.Gamma.Low)
	case p.Gamma.Low == 0:
		return errors.New("γ must be positive, not 0, as both solvers get the control by dividing the adjoint by γ; try a small one such as 1e-6, " +
			"which between two bounds comes near the bang-bang control, or a range such as 1e-4..1")
	}
	return nil
}

func (p *Problem) checkGamma() error {
	eigenvalue := p.At(p.Middle()).Typical().Diffusion * p.Domain.EigenvalueBound()
	for _, gamma := range []float64{p.Gamma.Low, p.Gamma.High} {
		if size := scaledGamma(gamma*p.Equivalent.Gamma(), eigenvalue); size < 1/maxScaledGamma || size > maxScaledGamma {
			return fmt.Errorf("γ = %g is out of all proportion to the domain: γλ₁² must lie between %g and %g, and is 1 near γ = %.1g",
				gamma, 1/maxScaledGamma, maxScaledGamma, 1/scaledGamma(p.Equivalent.Gamma(), eigenvalue))
		}
	}
	return nil
}

// scaledGamma returns γλ₁², the unit-free size of γ.
func scaledGamma(gamma, eigenvalue float64) float64 { return gamma * eigenvalue * eigenvalue }

// parseRange reads a number, or low..high.
func (p *Problem) parseRange(text string) (Range, error) {
	if strings.Contains(text, "...") || strings.Contains(text, "…") || strings.Count(text, "..") > 1 {
		return Range{}, fmt.Errorf("%.40q is not a range; write low..high with two points, as in 0.5..3", text)
	}
	lowText, highText, isRange := strings.Cut(text, "..")
	low, err := p.defined.ParseNumber(lowText)
	if err != nil {
		return Range{}, fmt.Errorf("give a number, or a range low..high: %w", err)
	}
	if !isRange {
		return Range{low, low}, nil
	}
	high, err := p.defined.ParseNumber(highText)
	switch {
	case err != nil:
		return Range{}, fmt.Errorf("the upper end of the range: %w", err)
	case low > high:
		return Range{}, fmt.Errorf("the range %g..%g is reversed; write %[2]g..%[1]g", low, high)
	}
	return Range{low, high}, nil
}

// reservedNames lists the names that mean something else in formulas or as columns of values.csv.
var reservedNames = []string{"x1", "x2", "x", "y", "gamma", "state", "control", "adjoint"}

// paramItems also cuts at a comma that no name follows, so that the decimal comma in a=0,5 gets its own message.
func paramItems(text string) (items []string) {
	for _, assignment := range formula.Assignments(text) {
		items = append(items, formula.Split(formula.Plain(assignment), ',')...)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// readParams reads a list such as mu=0.5..3,top=2.
func (p *Problem) readParams() error {
	for _, item := range paramItems(p.Statement.Params) {
		param, err := p.parseParam(item)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(p.Params, func(other Param) bool { return other.Name == param.Name }) {
			return fmt.Errorf("%s is given twice (letter case does not count); rename or remove one", param.Name)
		}
		p.Params = append(p.Params, param)
	}
	if n := len(slices.DeleteFunc(slices.Clone(p.Params), Param.Fixed)); n > MaxParams {
		return fmt.Errorf("%d parameters vary, and the limit is %d; give some of them one value", n, MaxParams)
	}
	return nil
}

func (p *Problem) parseParam(text string) (Param, error) {
	name, values, ok := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	switch {
	case !ok:
		return Param{}, fmt.Errorf("%.40q has no =; write name=low..high or name=value, with decimal points, and commas between parameters", text)
	case name == "gamma":
		return Param{}, errors.New("gamma is no parameter; give its range in PINN_GAMMA")
	case slices.Contains(reservedNames, name):
		return Param{}, fmt.Errorf("%s already names a coordinate or a field; choose another name", name)
	}
	if err := formula.CheckName(name); err != nil {
		return Param{}, err
	}
	r, err := p.parseRange(values)
	if err == nil && r.magnitude() > maxValue {
		err = fmt.Errorf("it is beyond %g; choose larger units", maxValue)
	}
	if err != nil {
		return Param{}, fmt.Errorf("%s: %w", name, err)
	}
	return Param{name, r}, nil
}

// inputNames returns gamma and the parameters' names, without reading their ranges, which may use definitions.
func inputNames(s Statement) []string {
	names := []string{"gamma"}
	for _, item := range paramItems(s.Params) {
		name, _, _ := strings.Cut(item, "=")
		names = append(names, strings.TrimSpace(name))
	}
	if s.hasDuration() {
		names = append(names, Time)
	}
	return names
}

func (p *Problem) checkParamsUsed() error {
	for _, param := range p.Whole().Params {
		inDatum := func(c component) bool { return c.Formula != nil && c.Formula.Uses(param.Name) }
		inWhere := func(c clause) bool { return c.selector != nil && c.selector.Uses(param.Name) }
		if !slices.ContainsFunc(p.components(), inDatum) && !slices.ContainsFunc(p.clauses, inWhere) {
			return fmt.Errorf("no formula depends on %s; use it in one of the problem's data, or remove it", param.Name)
		}
	}
	return nil
}
