package problem

import (
	"cmp"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// Field is data given by a formula or by samples. The zero Field is none.
type Field struct {
	Formula *formula.Expr
	Samples *samples.Field
}

// Func is a function on the domain. It is safe for concurrent use.
type Func func(x1, x2 float64) float64

func (f Func) at(p geometry.Point) float64 { return f(p.X1, p.X2) }

func function(e *formula.Expr) Func {
	if e == nil {
		return nil
	}
	if v, ok := e.Constant(); ok {
		return func(_, _ float64) float64 { return v }
	}
	program := e.Compile("x1", "x2")
	return func(x1, x2 float64) float64 { return program.At(x1, x2) }
}

// At returns the field as a function, for these values of γ and the parameters.
func (f Field) At(values map[string]float64) Func {
	if f.Formula != nil {
		f.Formula = f.Formula.Bind(values)
	}
	return f.Func()
}

// Func returns the field of an instance as a function.
func (f Field) Func() Func {
	if f.Samples != nil {
		return f.Samples.At
	}
	return function(f.Formula)
}

func spatial(e *formula.Expr) bool { return e.Uses("x1") || e.Uses("x2") }

func (f Field) text() string { return cmp.Or(f.Formula, formula.Variable("")).String() }

// Mean is that of a datum over the domain, as a formula in the parameters.
func (p *Problem) Mean(f Field) *formula.Expr {
	switch {
	case f.Samples != nil:
		return formula.Number(roughCells(p.Domain, nil).sum(f.Func()) / p.Domain.Area())
	case spatial(f.Formula):
		return p.average(f.Formula)
	}
	return f.Formula
}

// average is a formula's mean over a few points of the domain.
func (p *Problem) average(e *formula.Expr) *formula.Expr {
	const points = 32
	sum, count := formula.Number(0), 0.0
	add := func(x geometry.Point) {
		sum, count = formula.Call(formula.Add, sum, e.Bind(map[string]float64{"x1": x.X1, "x2": x.X2})), count+1
	}
	add(p.Domain.Incentre())
	plane(p.Domain).sample(func(at ...float64) float64 {
		if count < points && p.Domain.Distance(place(at)) > p.Domain.Allowance() {
			add(place(at))
		}
		return 0
	})
	return sum.Times(1 / count)
}
