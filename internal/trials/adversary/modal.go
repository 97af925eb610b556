package adversary

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/measure/exact"
)

// A signal is a term of time that is constant between its jumps.
type signal struct {
	term
	jumps []float64 // in order
}

// switches are a few steps, or a square wave.
func (c timeDice) switches() (s signal) {
	if c.chance(0.3) {
		k := rounded(math.Pi*c.between(2.2, 9.8)/c.duration, 3)
		for j := 1.0; j*math.Pi/k < c.duration; j++ {
			s.jumps = append(s.jumps, j*math.Pi/k)
		}
		s.term = now.scaled(k).apply("(sin(S)>0)", func(phase float64) float64 { return indicator(math.Sin(phase) > 0) })
		return s
	}
	s.term = constant(0)
	for j := range 1 + c.IntN(3) {
		at := rounded((float64(j)+c.between(0.02, 0.98))*c.duration/3, 3)
		s = signal{s.plus(c.write(heaviside, band{now, at, at}).scaled(c.between(-2, 2))), append(s.jumps, at)}
	}
	return s
}

// pulse is high enough to count, however short it is.
func (c timeDice) pulse() signal {
	b := band{now, rounded(c.between(0.15, 0.85)*c.duration, 3), rounded(c.halfWidth*c.duration, 2)}
	height := max(1, rounded(c.mass()*min(c.duration, 0.1)/b.halfWidth, 2))
	return signal{c.write(box, b).scaled(height), []float64{b.centre - b.halfWidth, b.centre + b.halfWidth}}
}

// An eigenfunction of −Δ with its walls' condition, for a state that rests at some base.
type eigenfunction struct {
	term
	value float64
	walls string
}

func (c timeDice) eigenfunction(base float64) eigenfunction {
	if c.chance(0.4) {
		return eigenfunction{term{firstMode, mode.at}, eigenvalue, ""}
	}
	k := oneOf(c.dice, c.between(0.3, 3), c.between(0.3, 3), 2*math.Pi)
	e := eigenfunction{term{
		fmt.Sprintf("cos(%[1]v*(x1-0.5))*cos(%[1]v*(x2-0.5))", k),
		func(x1, x2 float64) float64 { return math.Cos(k*(x1-0.5)) * math.Cos(k*(x2-0.5)) },
	}, 2 * k * k, "all: flux=0"}
	if k < math.Pi {
		e.walls = fmt.Sprintf("all: flux=(-%s*(y-%g))", decimal(k*math.Tan(k/2)), base)
	}
	return e
}

// modal puts a signal into the target or the source of one eigenfunction. The layers beside its jumps leave no trace in the data.
func (c timeDice) modal(s signal) exact.Evolution {
	base, loss := oneOf(c.dice, 0.0, 0, 293), oneOf(c.dice, 0, c.decades(0, 2))
	shape := c.eigenfunction(base)
	a := amplitude{gamma: c.effectiveGamma(), lambda: shape.value + loss, duration: c.duration, initial: c.between(-1, 1), jumps: s.jumps, target: s.term, source: constant(0)}
	if c.chance(0.5) {
		a.target, a.source = constant(1), s.scaled(rounded(a.lambda+1/c.duration, 2))
	}
	stated := c.statement(a.gamma)
	stated.Target, stated.Source = constant(base).plus(a.target.times(shape.term)).text, a.source.times(shape.term).text
	stated.Initial, stated.Reaction = constant(base).plus(shape.scaled(a.initial)).text, fmt.Sprintf("%g*(y-%g)", loss, base)
	if stated.Walls = shape.walls; shape.walls == "" {
		stated.Boundary = decimal(base)
	}

	var breaks []float64
	for _, t := range slices.Concat(s.jumps, []float64{0, c.duration}) {
		breaks = append(breaks, exact.Around(t/c.duration, 0.3/(a.omega()*c.duration))...)
	}
	solved := a.solve()
	e := exact.Evolution{Statement: stated, Gamma: a.gamma, Rule: exact.Rows(nil, 0, nil), Times: exact.During(c.duration, breaks),
		At: func(t float64) exact.Snapshot {
			y, u := solved(t)
			target := a.target.at(t, 0)
			return func(x1, x2 float64) exact.Values {
				m := shape.at(x1, x2)
				return exact.Values{State: base + y*m, Control: u * m, Adjoint: a.gamma * u * m, Target: base + target*m}
			}
		}}
	e.Objective = func() float64 { return integrated(e, 0) }
	return e
}

// An amplitude solves y′ + λy = u + f and γ(λu − u′) = y_d − y, with y(0) given and u(T) = 0, for data that only jump.
type amplitude struct {
	gamma, lambda, duration, initial float64
	target, source                   term
	jumps                            []float64
}

func (a amplitude) omega() float64 { return math.Sqrt(square(a.lambda) + 1/a.gamma) }

// steady is the solution for data that keep their values at t.
func (a amplitude) steady(t float64) (y, u float64) {
	f := a.source.at(t, 0)
	y = (a.target.at(t, 0) + a.gamma*a.lambda*f) / (1 + a.gamma*square(a.lambda))
	return y, a.lambda*y - f
}

// solve adds to the steady solutions (y, u) = (1, λ ± ω) exp(±ωt), which fade away from each jump and from both ends.
func (a amplitude) solve() func(t float64) (y, u float64) {
	omega, knots := a.omega(), slices.Concat([]float64{0}, a.jumps, []float64{a.duration})
	rising, falling := a.lambda+omega, a.lambda-omega
	// Each interval has a wave that fades from its start, and one that grows to its end.
	n := len(knots) - 1
	early, late, ys, us := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for k := range n {
		if ys[k], us[k] = a.steady((knots[k] + knots[k+1]) / 2); k > 0 {
			early[k] = (us[k] - us[k-1] - rising*(ys[k]-ys[k-1])) / (2 * omega)
			late[k-1] = early[k] + ys[k] - ys[k-1]
		}
	}
	at := func(t float64) (y, u float64) {
		current, _ := slices.BinarySearch(a.jumps, t)
		y, u = ys[current], us[current]
		for k := range current + 1 {
			wave := early[k] * math.Exp(omega*(knots[k]-t))
			y, u = y+wave, u+falling*wave
		}
		for k := current; k < n; k++ {
			wave := late[k] * math.Exp(omega*(t-knots[k+1]))
			y, u = y+wave, u+rising*wave
		}
		return y, u
	}
	first, _ := at(0)
	_, last := at(a.duration)
	faded := math.Exp(-omega * a.duration)
	late[n-1] = -(last + falling*faded*(a.initial-first)) / (rising - falling*faded*faded)
	early[0] = a.initial - first - faded*late[n-1]
	return at
}
