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

// Range is the closed interval over which an input of a family varies.
type Range struct{ Low, High float64 }

// Param is a named constant of the formulas. Its name is in lower case.
type Param struct {
	Name string
	Range
}

// Fixed reports whether the range is a single value.
func (r Range) Fixed() bool { return r.Low == r.High }

// Contains reports whether v lies in the range, or misses an end only in its last digits.
func (r Range) Contains(v float64) bool {
	const rounding = 1e-12
	return r.Low-rounding*math.Abs(r.Low) <= v && v <= r.High+rounding*math.Abs(r.High)
}

func (r Range) linear(t float64) float64 { return (1-t)*r.Low + t*r.High }

func (r Range) logarithmic(t float64) float64 {
	if t == 1 {
		return r.High
	}
	return r.Low * math.Pow(r.High/r.Low, t)
}

// noValues is the range that with extends from nothing.
var noValues = Range{math.Inf(1), math.Inf(-1)}

// with returns the range extended to hold v, unless v is not finite.
func (r Range) with(v float64) Range {
	if !finite(v) {
		return r
	}
	return Range{min(r.Low, v), max(r.High, v)}
}

func (r Range) width() float64 { return max(0, r.High-r.Low) }

func (r Range) magnitude() float64 { return max(0, -r.Low, r.High) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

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

// taken lists the names that mean something else in formulas or as columns of values.csv.
var taken = []string{"x1", "x2", "x", "y", "gamma", "state", "control", "adjoint"}

// paramItems also cuts at a comma that no name follows, so that the decimal comma in a=0,5 gets its own message.
func paramItems(text string) (items []string) {
	for _, assignment := range formula.Assignments(text) {
		items = append(items, formula.Split(formula.Plain(assignment), ',')...)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// parseParams reads a list such as mu=0.5..3,top=2.
func (p *Problem) parseParams(text string) ([]Param, error) {
	var params []Param
	for _, item := range paramItems(text) {
		param, err := p.parseParam(item)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(params, func(other Param) bool { return other.Name == param.Name }) {
			return nil, fmt.Errorf("%s is given twice (letter case does not count); rename or remove one", param.Name)
		}
		params = append(params, param)
	}
	if n := len(slices.DeleteFunc(slices.Clone(params), Param.Fixed)); n > MaxParams {
		return nil, fmt.Errorf("%d parameters vary, and the limit is %d; give some of them one value", n, MaxParams)
	}
	return params, nil
}

func (p *Problem) parseParam(text string) (Param, error) {
	name, values, ok := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	switch {
	case !ok:
		return Param{}, fmt.Errorf("%.40q has no =; write name=low..high or name=value, with decimal points, and commas between parameters", text)
	case name == "gamma":
		return Param{}, errors.New("gamma is no parameter; give its range in PINN_GAMMA")
	case slices.Contains(taken, name):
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
