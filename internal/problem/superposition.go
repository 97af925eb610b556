package problem

import (
	"cmp"
	"slices"

	"pinnoc/internal/problem/formula"
)

// A Summand is a problem whose solution, times a factor that depends on the parameters alone, is a part of a family's.
type Summand struct {
	*Problem
	Factor *formula.Expr
}

// Superposition splits a family with a linear optimality system along the parameters that enter its data linearly:
//
//	y(μ) = y(μ⁰) + Σₖ (μₖ − μ⁰ₖ) ∂y/∂μₖ.
//
// Those parameters are fixed in every summand, and γ and the others vary as before. It returns nil if there is no such parameter.
func (p *Problem) Superposition() (summands []Summand) {
	linear := p.linearParams()
	if linear == nil {
		return nil
	}
	// The origin μ⁰ is the case nearest to no data at all, so that the summands cancel as little as they can.
	origin, zero, offsets := map[string]float64{}, map[string]float64{}, 0
	for _, v := range linear {
		if origin[v.Name], zero[v.Name] = min(max(0, v.Low), v.High), 0; origin[v.Name] != 0 {
			offsets++
		}
	}
	if offsets == 1 && p.fixing(zero).unforced() { // then y(μ⁰) is a multiple of another summand
		origin = zero
	}
	if base := p.fixing(origin); !base.unforced() {
		summands = append(summands, Summand{base, formula.Number(1)})
	}
	for _, v := range linear {
		slope := p.fixing(nil)
		for _, f := range slope.affineFields() {
			*f = Field{Formula: linearised(cmp.Or(f.Formula, formula.Number(0)), v)}
		}
		summands = append(summands, Summand{slope.fixing(origin), formula.Variable(v.Name).Minus(origin[v.Name]).Times(1 / (v.High - v.Low))})
	}
	return summands
}

// linearised keeps a datum's terms in the state and the control, and replaces the rest by its change over a parameter's range.
func linearised(e *formula.Expr, v Param) *formula.Expr {
	sum := e.Derivative(v.Name).Times(v.High - v.Low)
	for _, field := range []string{State, Control} {
		sum = formula.Call(formula.Add, sum, formula.Call(formula.Mul, e.Derivative(field), formula.Variable(field)))
	}
	return sum
}

// linearParams are parameters in all of which together the solution is affine.
func (p *Problem) linearParams() (linear []Param) {
	if !p.Linear() || p.Kinked() || p.Sensors != nil {
		return nil
	}
	affine := p.affineFields()
	for _, v := range p.Params {
		spoils := func(c component) bool {
			if c.Formula == nil || !c.Formula.Uses(v.Name) {
				return false
			}
			slope := c.Formula.Derivative(v.Name)
			return !slices.Contains(affine, c.Field) || c.Formula.Bends(v.Name) || slope.Uses(State) || slope.Uses(Control) ||
				slices.ContainsFunc(linear, func(other Param) bool { return slope.Uses(other.Name) })
		}
		if !v.Fixed() && !slices.ContainsFunc(p.components(), spoils) {
			linear = append(linear, v)
		}
	}
	return linear
}

// affineFields are the data that hold the right-hand sides of a linear optimality system.
func (p *Problem) affineFields() []*Field {
	all := []*Field{&p.Target, &p.Source, &p.Boundary, &p.Reaction, &p.Initial, &p.FinalTarget}
	for i := range p.Conditions {
		c := &p.Conditions[i]
		all = append(all, &c.Value, &c.Flux, &c.Target)
	}
	return slices.DeleteFunc(all, func(f *Field) bool { return *f == Field{} })
}

// unforced reports whether the formulas show that all right-hand sides are 0, and so is the solution.
func (p *Problem) unforced() bool {
	return !slices.ContainsFunc(p.affineFields(), func(f *Field) bool {
		return f.Samples != nil || f.Formula.Bind(map[string]float64{State: 0, Control: 0}).String() != "0"
	})
}

// fixing returns a copy of the problem in which these parameters are constants.
func (p *Problem) fixing(values map[string]float64) *Problem {
	q := p.bindValues(values)
	q.Params = slices.Clone(p.Params)
	for k, v := range q.Params {
		if value, fixed := values[v.Name]; fixed {
			q.Params[k].Range = Range{value, value}
		}
	}
	return q
}
