package recipe

import (
	"math"

	"pinnoc/graph"
)

// scales are the expected sizes of y − G and of q = p/√γ, at each point's γ.
type scales struct{ state, adjoint *graph.Expr }

// scalesOf solves the problem as if −Δ were multiplication by its first
// eigenvalue λ. With t = y_d − G, that gives y − G = (t + γλf)/(1 + γλ²).
func scalesOf(d graph.Data, probes []probe) scales {
	lambda := d.Problem.Domain.Eigenvalue()
	target, source, excess := sizes(probes, lambda)
	gamma := d.Gamma()
	damping := gamma.Times(lambda * lambda).Plus(1)
	state := gamma.Times(lambda * source).Plus(target).Div(damping)
	// At small γ the layers keep q as large as t. Where bounds bite, p must make up for the state's shortfall.
	adjoint := damping.Sqrt().Inverse().Times(target).
		Add(gamma.Sqrt().Times(source).Div(damping)).
		Add(gamma.Sqrt().Mul(damping).Inverse().Times(excess / (lambda * lambda)))
	return scales{state.Times(Knob("S", 2)), adjoint.Times(Knob("S", 2))}
}

// sizes are root mean squares: of the target about the mean boundary value, of
// what drives the state without any control, and of the control that the bounds deny.
func sizes(probes []probe, lambda float64) (target, source, excess float64) {
	count := 0.0
	for _, p := range probes {
		offset, swing := p.BoundaryMean(), 0.0
		for _, w := range p.Domain.Walls() {
			for _, t := range [...]float64{0.1, 0.37, 0.63, 0.9} {
				swing = max(swing, math.Abs(p.Boundary(w.At(t).X1, w.At(t).X2)-offset)/2)
			}
		}
		add := func(x1, x2, weight float64) {
			t, f := p.Target(x1, x2)-offset, p.Source(x1, x2)
			if p.Reaction != nil {
				f -= p.Reaction(x1, x2, offset)
			}
			clip := func(u float64) float64 { return p.Control(x1, x2, p.Instance.Gamma*u) }
			wanted := lambda*t - f
			target += weight * (t*t + swing*swing)
			source += weight * math.Pow(f+clip(0), 2)
			excess += weight * math.Pow(wanted-clip(wanted), 2)
		}
		for _, x := range p.at {
			add(x.X1, x.X2, 1)
		}
		for _, s := range p.Spots() {
			add(s.Centre.X1, s.Centre.X2, float64(len(p.at))*s.Radius*s.Radius/p.Domain.Area())
		}
		count += float64(len(p.at))
	}
	// Without a floor, a solution that is zero would have no network at all.
	return max(math.Sqrt(target/count), 1e-30), math.Sqrt(source / count), math.Sqrt(excess / count)
}

// Units returns the sizes of the balanced residuals r₁ and r₂ of an untrained
// model. Divided by them, the loss is free of the user's units, and a residual
// counts as much as the relative error that it causes.
func Units(d graph.Data) []*graph.Expr {
	lambda := d.Problem.Domain.Eigenvalue()
	target, source, _ := sizes(outlineOf(d).probes, lambda)
	damping := d.Gamma().Times(lambda * lambda).Plus(1)
	state := d.Gamma().Times(lambda * source).Plus(target).Div(damping)
	adjoint := damping.Sqrt().Inverse().Times(target).Add(d.Gamma().Sqrt().Times(source).Div(damping))
	thin := layerWidth(d.Gamma(), d.Problem.Domain).Times(1/LayerWidth(d.Problem.Middle().Gamma, d.Problem.Domain)).Pow(Knob("WK", 1))
	return []*graph.Expr{state.Mul(damping.Sqrt()).Mul(thin).Times(Knob("U1", 1)), adjoint.Mul(damping.Sqrt()).Mul(thin)}
}
