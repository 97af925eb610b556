package problem

import (
	"cmp"

	"pinnoc/internal/formula"
)

// A Role is the way in which a datum enters the optimality system.
type Role int

// The roles. All but the target have the unit of the control.
const (
	AsTarget Role = iota
	AsSource
	AsBound
	AsReaction
)

// A Datum is a function of x1 and x2 that the solvers integrate over the domain.
type Datum struct {
	Field
	Role Role
}

// Data returns the instance's data. The reaction stands there by its value and its
// change at both ends of the states that are within reach.
func (in *Instance) Data() []Datum {
	p := in.bound
	data := []Datum{{p.Target, AsTarget}, {p.Source, AsSource}}
	for _, bound := range present(p.Lower, p.Upper) {
		data = append(data, Datum{Field{Formula: bound}, AsBound})
	}
	if spatial(p.Reaction) {
		states := p.states()
		change := p.Reaction.Derivative("y").Times(cmp.Or(states.width(), states.magnitude(), 1))
		for _, y := range []float64{states.Low, states.High} {
			for _, e := range []*formula.Expr{p.Reaction, change} {
				data = append(data, Datum{Field{Formula: e.Bind(map[string]float64{"y": y})}, AsReaction})
			}
		}
	}
	return data
}

// InnerFormulas returns the formulas that are integrated over the domain.
func (p *Problem) InnerFormulas() []*formula.Expr {
	return present(p.Target.Formula, p.Source.Formula, p.Lower, p.Upper, p.Reaction)
}

// Enclose holds the values of a formula on the domain's bounding box, in every case.
func (p *Problem) Enclose(e *formula.Expr) formula.Interval {
	r := p.region()
	return r.compile(e).Enclose(r.box()...)
}
