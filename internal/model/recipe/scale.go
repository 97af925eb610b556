package recipe

import (
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/losses"
)

// headroom keeps the network's outputs small, where it is nearly linear and Gauss–Newton steps can be long.
const headroom = 2

// scales are the expected sizes of y − G and of q = p/√γ, at each point's γ.
type scales struct {
	state, adjoint *graph.Expr
	shortfall      *graph.Expr // what q gains where bounds keep the state from its target
	damping        *graph.Expr // 1 + γλ²
}

// scales solves the problem as if the state operator were multiplication by its gain λ on the first
// eigenfunction. With t = y_d − G, that gives y − G = (t + γλf)/(1 + γλ²). At small γ the layers keep q as large as t.
func (rec onGraph) scales() scales {
	gain := rec.operator.Gain(rec.problem.Eigenvalue())
	gamma, lambda := rec.Gamma().Times(rec.problem.Equivalent.Gamma()), rec.Formula(gain)
	target, source, denied := rec.sizes(gain)
	damping := gamma.Mul(lambda.Square()).Plus(1)
	return scales{
		state:     gamma.Mul(lambda).Times(source).Plus(target).Div(damping),
		adjoint:   damping.Sqrt().Inverse().Times(target).Add(gamma.Sqrt().Times(source).Div(damping)),
		shortfall: gamma.Sqrt().Mul(damping).Mul(lambda.Square()).Inverse().Times(denied),
		damping:   damping,
	}
}

// outputs are the factors S_y and S_q of the network's outputs.
func (s scales) outputs() (state, adjoint *graph.Expr) {
	return s.state.Times(headroom), s.adjoint.Add(s.shortfall).Times(headroom)
}

// adjointUnit takes the equivalent problem's q to this one's.
func (rec *Recipe) adjointUnit() float64 {
	return rec.problem.Equivalent.Weight * math.Sqrt(rec.problem.Equivalent.Gamma())
}

// Normalise divides the balanced residuals by their sizes in an untrained model. The loss is then free of the user's
// units, and a residual counts as much as the relative error that it causes, which is more where a family's layers are thin.
func (rec *Recipe) Normalise(d model.Data, system losses.System) {
	on, e := rec.on(d), rec.problem.Equivalent
	s := on.scales()
	factor := s.damping.Sqrt().Mul(on.width.Times(1 / rec.middleWidth))
	units := [2]*graph.Expr{s.state.Mul(factor).Times(1 / math.Sqrt(e.Gamma())), s.adjoint.Mul(factor).Times(e.Weight)}
	divide := func(terms []losses.Term, by *graph.Expr) {
		for k := range terms {
			terms[k].Residual = terms[k].Residual.Mul(units[k%2].Mul(by).Inverse())
		}
	}
	divide(system.Interior, d.Constant(1))
	// A flux acts as a source in a strip along its curve.
	strip := on.width.Times(Tune("W", 0.25))
	spread := func(arcs []geometry.Arc) *graph.Expr {
		return strip.Times(rec.domain.Area() / geometry.Length(arcs)).Sqrt()
	}
	for k, c := range rec.problem.Conditions {
		if !c.Fixed() { // but a wall that conducts well takes up most of it
			conductance := d.At(graph.Solution{State: d.Constant(rec.cases[0].BaseState()), Control: d.Constant(0)}, c.Flux.Formula.Derivative(problem.State)).Abs()
			divide(system.Walls[k], spread(rec.problem.ArcsOf(k)).Mul(conductance.Mul(strip).Div(d.Diffusion()).Plus(1)))
		}
	}
	if system.Seams != nil { // a jump in a value drives a flux through the worse conductor
		left, right := d.Sides(d.Diffusion())
		divide(system.Seams[:2], spread(rec.problem.SeamArcs()))
		divide(system.Seams[2:], spread(rec.problem.SeamArcs()).Mul(strip).Div(left.Min(right)).Times(Tune("J", 1)))
	}
}

// sizes are root mean squares: of the target about the mean boundary value, of
// what drives the state without any control, and of the control that the bounds deny.
func (rec *Recipe) sizes(gain *formula.Expr) (target, source, denied float64) {
	count, rng := 0.0, rand.New(rand.NewPCG(0, 1))
	for _, p := range rec.cases {
		offset, swing := p.BaseState(), 0.0
		for _, w := range p.Arcs(problem.Condition.Fixed) {
			for _, t := range [...]float64{0.1, 0.37, 0.63, 0.9} {
				swing = max(swing, math.Abs(p.Boundary(w.At(t).X1, w.At(t).X2)-offset)/2)
			}
		}
		lambda, forcing, drift := rec.problem.Value(gain, p.Case), p.Forcing(), rec.drift(p.Case)
		mixed := p.HasFlux() || rec.problem.Observe.Formula.Op != formula.Const
		if l, n := p.Lumped(), float64(len(p.at)); mixed {
			target += n * (l.Variance + math.Pow(l.Target-offset, 2))
			source += n * math.Pow(l.Loss(offset)/rec.domain.Area(), 2)
			if !p.HasFixed() {
				target += n * math.Pow(l.Loss(offset)/rec.domain.Area()/lambda, 2)
			}
		}
		add := func(x1, x2, weight float64) {
			t, f := p.Target(x1, x2)-offset, forcing(x1, x2, offset)
			carried := drift(x1, x2) * swing / rec.domain.Inradius() // about (b − ∇κ)·∇G
			clip := func(u float64) float64 { return p.Control(x1, x2, p.Instance.Gamma*u) }
			wanted := lambda*t - f
			if mixed {
				t = 0
			}
			target += weight * (t*t + swing*swing)
			source += weight * (math.Pow(f+clip(0), 2) + carried*carried)
			denied += weight * math.Pow(wanted-clip(wanted), 2)
		}
		at := graph.PointsAt(p.at, p.Case)
		at.Weight = slices.Repeat([]float64{1}, at.Len())
		rec.Crowd(at, rng)
		for i, weight := range at.Weight {
			add(at.X1[i], at.X2[i], weight)
		}
		for _, s := range p.Spots() {
			add(s.Centre.X1, s.Centre.X2, float64(len(p.at))*s.Radius*s.Radius/p.Domain.Area())
		}
		count += float64(len(p.at))
	}
	// Without a floor, a solution that is zero would have no network at all.
	return max(math.Sqrt(target/count), 1e-30), math.Sqrt(source / count), math.Sqrt(denied / count)
}
