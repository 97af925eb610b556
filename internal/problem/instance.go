package problem

import (
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Func is a function on the domain. It is safe for concurrent use.
type Func func(x1, x2 float64) float64

func (f Func) at(p geometry.Point) float64 { return f(p.X1, p.X2) }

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
	if p.Evolves() && !p.timed {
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
		if r := plane(p.Domain); r.takesSign(curve.Level, 1) && r.takesSign(curve.Level, -1) {
			all = append(all, Interface{function(curve.Level), curve.Jump})
		}
	}
	return all
}

// bind returns the problem with the case's values written into its formulas.
func (p *Problem) bind(c Case) *Problem {
	bound := p.bindValues(p.Values(c))
	bound.Gamma, bound.Params, bound.timed = Range{c.Gamma, c.Gamma}, nil, false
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

// takesSign reports whether level has the given sign somewhere inside the
// domain. Rounding along a wall on which it vanishes does not count.
func (r region) takesSign(level *formula.Expr, sign float64) bool {
	program, s := r.compile(level), r.search(level)
	s.breadth, s.halvings = min(s.breadth, 16), min(s.halvings, 24)
	s.suspect = func(box []formula.Interval) bool {
		v := program.Enclose(box...)
		return max(sign*v.Low, sign*v.High) > 0
	}
	s.examine = func(at []float64) (float64, bool) {
		v := sign * program.At(at...)
		return v, v > 0 && r.domain.Distance(place(at)) > r.domain.Allowance()
	}
	at, _ := s.run()
	return at != nil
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
