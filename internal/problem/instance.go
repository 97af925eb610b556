package problem

import (
	"sync"

	"pinnoc/internal/formula"
	"pinnoc/internal/geometry"
)

// Func is a function on the domain. It is safe for concurrent use.
type Func func(x1, x2 float64) float64

func (f Func) at(p geometry.Point) float64 { return f(p.X1, p.X2) }

// Instance is one case of a problem, with its data as plain functions.
type Instance struct {
	Domain                          *geometry.Domain
	Gamma                           float64
	Target, Source, Boundary        Func
	Lower, Upper                    Func                            // nil: none
	Reaction, ReactionY, ReactionYY func(x1, x2, y float64) float64 // nil when c ≡ 0
	Interfaces                      []Interface                     // of target, source, bounds and reaction, as far as they cross the domain

	bound        *Problem // with the case's values written into its formulas
	lower, upper Func     // Lower and Upper, free of rounding on the walls
	boundary     func() *boundary
	spots        func() []Spot
}

// Interface is a curve, the zero set of Level, along which data jump or have a kink.
type Interface struct {
	Level Func
	Jump  bool
}

// At returns the instance for one case.
func (p *Problem) At(c Case) *Instance {
	bound := p.bind(c)
	in := &Instance{
		Domain: p.Domain, Gamma: c.Gamma,
		Target: bound.Target.function(), Source: bound.Source.function(), Boundary: function(bound.Boundary),
		Lower: function(bound.Lower), Upper: function(bound.Upper),
		bound:    bound,
		boundary: sync.OnceValue(bound.traceBoundary),
		spots:    sync.OnceValue(bound.findSpots),
	}
	if spatial(bound.Boundary) {
		in.Boundary = in.boundaryAt
	}
	in.lower, in.upper = function(bound.OnWalls(bound.Lower)), function(bound.OnWalls(bound.Upper))
	if !p.Linear() {
		slope := bound.Reaction.Derivative("y")
		in.Reaction, in.ReactionY, in.ReactionYY = bound.Reaction.Func(), slope.Func(), slope.Derivative("y").Func()
	}
	curves := formula.Interfaces(present(bound.Target.Formula, bound.Source.Formula, bound.Lower, bound.Upper, bound.Reaction)...)
	for _, curve := range curves {
		if r := plane(p.Domain); r.takesSign(curve.Level, 1) && r.takesSign(curve.Level, -1) {
			in.Interfaces = append(in.Interfaces, Interface{function(curve.Level), curve.Jump})
		}
	}
	return in
}

// bind returns the problem with the case's values written into its formulas.
func (p *Problem) bind(c Case) *Problem {
	bound, values := *p, p.Values(c)
	bound.Gamma, bound.Params = Range{c.Gamma, c.Gamma}, nil
	for _, e := range []**formula.Expr{&bound.Target.Formula, &bound.Source.Formula, &bound.Boundary, &bound.Lower, &bound.Upper, &bound.Reaction} {
		if *e != nil {
			*e = (*e).Bind(values)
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

func (f Field) function() Func {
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

// Control returns u = clip(p/γ, a, b) for the adjoint p.
func (in *Instance) Control(x1, x2, adjoint float64) float64 {
	u := adjoint / in.Gamma
	if in.Lower != nil {
		u = max(u, in.lower(x1, x2))
	}
	if in.Upper != nil {
		u = min(u, in.upper(x1, x2))
	}
	return u
}
