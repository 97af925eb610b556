package problem

import (
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Instance is one case of a problem, with its data as plain functions.
type Instance struct {
	Domain           *geometry.Domain
	Gamma, Sparsity  float64
	Target, Boundary Func
	Acts, Observe    Func // 1 where the control acts in the cells, and w
	Layout
	Equivalent   Equivalent
	Lower, Upper Func        // nil: none
	Interfaces   []Interface // of the data in the domain, as far as they cross it
	Lagrangian   Lagrangian  // with the case's values written in
	// Evolution is nil for a stationary problem, and for a snapshot. With it, the data above are those at T/2,
	// and the interfaces, borders and spots are those of all times, as far as they stay in place.
	Evolution *Evolution

	bound        *Problem // with the case's values written into its formulas
	law          *formula.Program
	boundary     func() *boundary
	spots        func() []Spot
	coefficients func() func(geometry.Point) Coefficients
	typical      func() Coefficients
	lumped       func() *Lumped
	baseState    func() float64
	borders      func() []geometry.Arc
}

// Interface is a curve, the zero set of Level, along which data jump or have a kink.
type Interface struct {
	Level Func
	Jump  bool
}

// At returns the instance for one case.
func (p *Problem) At(c Case) *Instance {
	if p.Evolves() && !p.timeIsParam {
		return p.evolution(c).overTime()
	}
	bound := p.bind(c)
	in := &Instance{
		Domain: p.Domain, Gamma: c.Gamma, Sparsity: function(bound.Sparsity.Formula)(0, 0),
		Target: bound.Target.Func(), Acts: function(bound.Acts()), Observe: bound.Observe.Func(),
		Layout: bound.Layout, Equivalent: p.Equivalent,
		Lower: function(bound.Lower.Formula), Upper: function(bound.Upper.Formula),
		bound:    bound,
		boundary: sync.OnceValue(bound.traceBoundary),
		spots:    sync.OnceValue(bound.findSpots),
	}
	in.lumped, in.borders = sync.OnceValue(in.lump), sync.OnceValue(in.findBorders)
	in.Boundary, in.baseState = in.boundaryAt, func() float64 { return in.boundary().mean }
	if !p.HasFixed() {
		in.baseState = sync.OnceValue(func() float64 { return in.Lumped().State() })
		in.Boundary = func(_, _ float64) float64 { return in.BaseState() }
	} else if g := bound.ConstantValue(); g != nil {
		in.Boundary = function(g)
	}
	in.Lagrangian, in.law = bound.Lagrangian(), bound.ControlLaw().Compile("x1", "x2", Adjoint)
	in.coefficients, in.typical = sync.OnceValue(in.compileCoefficients), sync.OnceValue(in.findTypical)
	in.Interfaces = p.crossing(formula.Interfaces(bound.InnerFormulas()...))
	return in
}

// crossing returns the curves that pass through the domain.
func (p *Problem) crossing(curves []formula.Interface) (all []Interface) {
	for _, curve := range curves {
		if plane(p.Domain).changesSign(curve.Level) {
			all = append(all, Interface{function(curve.Level), curve.Jump})
		}
	}
	return all
}

// bind returns the problem with the case's values written into its formulas.
func (p *Problem) bind(c Case) *Problem {
	bound := p.bindValues(p.Values(c))
	bound.Gamma, bound.Params, bound.timeIsParam = Range{c.Gamma, c.Gamma}, nil, false
	return bound
}

func (p *Problem) bindValues(values map[string]float64) *Problem {
	bound := *p
	bound.Layout = p.Layout.bind(values)
	for _, c := range bound.components() {
		if c.Formula != nil {
			c.Formula = c.Formula.Bind(values)
		}
	}
	return &bound
}

// Control returns the control that the law gives for the adjoint.
func (in *Instance) Control(x1, x2, adjoint float64) float64 { return in.law.At(x1, x2, adjoint) }

// WallLagrangian is the problem's, with the case's values written in.
func (in *Instance) WallLagrangian(condition int) Lagrangian {
	return in.bound.WallLagrangian(condition)
}

// Zoning is the number of the zone in the cells, from 1, or 0 outside them. It is nil unless zones divide the cells.
func (in *Instance) Zoning() *formula.Expr { return in.bound.Zoning.Formula }

// OnWalls is the problem's.
func (in *Instance) OnWalls(e *formula.Expr) *formula.Expr { return in.bound.OnWalls(e) }

// WallLaw is the problem's, with the case's values written in.
func (in *Instance) WallLaw(condition int) *formula.Expr { return in.bound.WallLaw(condition) }

// WithGamma returns the instance with another weight on the control. Data that depend on γ keep their values.
func (in *Instance) WithGamma(gamma float64) *Instance {
	other, bound := *in, *in.bound
	bound.Gamma = Range{gamma, gamma}
	other.Gamma, other.bound = gamma, &bound
	other.Lagrangian, other.law = bound.Lagrangian(), bound.ControlLaw().Compile("x1", "x2", Adjoint)
	if e := in.Evolution; e != nil {
		other.Evolution = &Evolution{new(*e.Problem), e.Breaks}
		other.Evolution.Gamma = bound.Gamma
	}
	return &other
}

// ControlLaw is Control as a formula.
func (in *Instance) ControlLaw() *formula.Expr { return in.bound.ControlLaw() }

// Unweighted reports whether w = 1.
func (in *Instance) Unweighted() bool {
	w, constant := in.bound.Observe.Formula.Constant()
	return constant && w == 1
}

// Projected reports whether the control law projects p/γ: onto bounds, or onto 0 where it is small or outside a region.
func (in *Instance) Projected() bool {
	return in.bound.Kinked() || in.bound.Acts().Op != formula.Const
}
