package recipe

import (
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// layerResponse, times √γ, is about the state that a source leaves when it is as narrow as a layer.
const layerResponse = 0.4

// scales are the expected sizes of y − G and of the equivalent problem's q = p/√γ, at each point's γ.
type scales struct {
	state, adjoint *graph.Expr
	shortfall      *graph.Expr // what q gains where bounds keep the state from its target
	damping        *graph.Expr // 1 + γλ²
	gain           *graph.Expr // λ
	source         float64
}

// scales solves the problem as if the state operator were multiplication by its gain λ on the first
// eigenfunction. With t = y_d − G, that gives y − G = (t + γλf)/(1 + γλ²). At small γ the layers keep q as large as t.
// Heat that leaves away from the control adds the slope that conducts it. Over time y lags behind G, whatever γ is.
func (rec onGraph) scales() scales {
	gain := rec.gain()
	gamma, lambda := rec.Gamma().Times(rec.problem.Equivalent.Gamma()).Plus(rec.problem.Equivalent.Floor), rec.Formula(gain)
	target, source, denied := rec.sizes(rec.cases)
	conducted, lag := 0.0, 0.0
	if p := rec.problem; p.Evolves() {
		lag = 0.5 * math.Hypot(rec.departureSize(), rec.swingOfWalls())
		target = math.Hypot(target, lag)
		if states := p.States(); !p.HasFixed() && !p.TracksCells() && !p.TracksEnd() { // then G does not follow the target
			target = math.Hypot(target, (states.High-states.Low)/2)
		}
		if p.TracksEnd() {
			target = math.Hypot(target, rec.deviation(p.FinalTarget, p.Duration)/2)
		}
	}
	for _, c := range rec.cases {
		if c.HasFlux() {
			conducted += 1.5 * c.weight * c.Lumped().Conducted(c.BaseState()) / rec.domain.Area() / rec.problem.Value(gain, c.Case) / float64(len(rec.cases))
		}
	}
	if rec.problem.WallControl() && rec.problem.Kinked() { // which can make up for little of that slope
		denied += 0.3 * conducted * rec.problem.Value(gain, rec.cases[0].Case)
	}
	damping := gamma.Mul(lambda.Square()).Plus(1)
	excess := rec.Constant(1) // zones far from what is tracked must overshoot, as far as γ lets them
	if e := rec.problem.Equivalent; e.Felt < 1 {
		curvature := e.Curvature * e.Felt * e.Felt / e.Gamma()
		excess = excess.Max(rec.Gamma().Plus(curvature).Inverse().Times(curvature / e.Felt))
	}
	state := gamma.Mul(lambda).Add(gamma.Sqrt().Times(layerResponse)).Times(source).Plus(target).Div(damping).Mul(excess).Plus(conducted)
	if lag > 0 {
		state = state.Max(rec.Constant(lag))
	}
	trend := rec.trend()
	return scales{
		state:     state.Mul(trend),
		adjoint:   damping.Sqrt().Inverse().Times(target).Add(gamma.Sqrt().Times(source).Div(damping)).Mul(trend),
		shortfall: gamma.Sqrt().Mul(damping).Mul(lambda.Square()).Inverse().Times(denied).Mul(trend),
		damping:   damping,
		gain:      lambda,
		source:    source,
	}
}

// gain is the state operator's on the first eigenfunction.
func (rec *Recipe) gain() *formula.Expr {
	if rec.problem.HasFlux() {
		return rec.operator.Gain(max(rec.problem.Eigenvalue(), rec.cases[0].Cooling()))
	}
	return rec.operator.Gain(rec.problem.Eigenvalue())
}

// outputScales are the factors S_y and S_q of the network's outputs. Their headroom keeps the outputs small, where the network
// is nearly linear and Gauss–Newton steps can be long. A last layer that starts at zero, as with fluxes or materials, can have more.
// Over time there is none: G and the fixed shapes leave the network little, and tiny outputs would keep its hidden layers from learning.
func (rec onGraph) outputScales(s scales) (state, adjoint *graph.Expr, headroom float64) {
	e, headroom := rec.problem.Equivalent, 2.0
	if rec.problem.Evolves() {
		headroom = 1
	} else if rec.problem.HasCurveTerms() {
		headroom = 6
	}
	threshold := rec.Formula(rec.problem.Sparsity.Formula).Div(rec.Gamma().Sqrt()).Times(headroom) // which q must pass for any control
	return s.state.Times(headroom), s.adjoint.Add(s.shortfall).Times(headroom).Times(e.Weight * math.Sqrt(e.Gamma())).Mul(rec.Stiffening().Sqrt()).Add(threshold), headroom
}

// sizes are root mean squares: of the target about the mean boundary value, of
// what drives the state without any control, and of the control that the bounds deny.
func (rec *Recipe) sizes(cases []sampledCase) (target, source, denied float64) {
	gain, count, rng := rec.gain(), 0.0, rand.New(rand.NewPCG(0, 1))
	for _, p := range cases {
		offset, swing := p.BaseState(), 0.0
		for _, w := range p.Arcs(problem.Condition.Fixed) {
			for _, t := range [...]float64{0.1, 0.37, 0.63, 0.9} {
				swing = max(swing, math.Abs(p.Boundary(w.At(t).X1, w.At(t).X2)-offset)/2)
			}
		}
		lambda, forcing, drift := rec.problem.Value(gain, p.Case), p.forcing, rec.drift(p.Case)
		mixed := p.HasFlux() || !p.Unweighted() // then the lumped problem says what is tracked, and what the walls take
		if l, n := p.Lumped(), p.weight*float64(len(p.at)); mixed {
			target += n * (l.Variance + (l.Target-offset)*(l.Target-offset))
			source += n * math.Pow(l.Loss(offset)/rec.domain.Area(), 2)
		}
		add := func(x1, x2, weight float64) {
			t, f := p.Target(x1, x2)-offset, forcing(x1, x2, offset)
			carried := drift(x1, x2) * swing / rec.domain.Inradius() // about (b − ∇κ)·∇G
			clip := func(u float64) float64 { return p.Control(x1, x2, p.Instance.Gamma*u+math.Copysign(p.Sparsity, u)) }
			wanted := lambda*t - f
			if target += weight * swing * swing; !mixed {
				target += weight * t * t
			}
			source += weight * (math.Pow(f+clip(0), 2) + carried*carried)
			if p.Acts(x1, x2) == 0 { // a control near by makes up for most of it
				wanted *= 0.1 * min(1, p.Observe(x1, x2)/rec.problem.Equivalent.Weight)
			}
			denied += weight * math.Pow(wanted-clip(wanted), 2)
		}
		at := graph.PointsAt(p.at, p.Case)
		at.Weight = slices.Repeat([]float64{p.weight}, at.Len())
		rec.Crowd(at, rng)
		for i, weight := range at.Weight {
			add(at.X1[i], at.X2[i], weight)
		}
		for _, s := range p.Spots() {
			add(s.Centre.X1, s.Centre.X2, p.weight*float64(len(p.at))*s.Radius*s.Radius/p.Domain.Area())
		}
		count += p.weight * float64(len(p.at))
	}
	// Without a floor, a solution that is zero would have no network at all.
	return max(math.Sqrt(target/count), 1e-30), math.Sqrt(source / count), math.Sqrt(denied / count)
}
