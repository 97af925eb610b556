package adversary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

const firstMode = "sin(pi*x1)*sin(pi*x2)"

// A choice is a state and an adjoint over time, as formulas, with the coefficients for which they are to be optimal.
type choice struct {
	problem.Statement
	gamma, size       float64 // of the control
	state             string
	schedule, profile string                   // their product is p/γ
	law               func(free string) string // the control, from p/γ
	sparsity          float64
	finalWeight       float64   // 0 for no final target
	across, up        []float64 // the breaks of its rule
	instants          []float64 // the same in time, as shares of the duration
}

// choose has layers at both ends of time, and may have a final target and a capacity that varies.
func (c timeDice) choose() choice {
	gamma, layer := c.effectiveGamma(), c.decades(-3, -0.5)
	tau := decimal(layer * c.duration)
	h := choice{Statement: c.statement(gamma), gamma: gamma, size: rounded(c.between(2, 5)*(1+0.05/c.duration), 2),
		law: func(free string) string { return free }, instants: slices.Concat(exact.Around(0, layer/2), exact.Around(1, layer/2))}
	h.state = fmt.Sprintf("(1+%g*exp(-t/%s)+0.5*%s)*%s+%g*%s*cos(x1+2*x2)", c.between(0.2, 1), tau, c.wave(), firstMode, c.between(0.1, 0.5), c.wave())
	h.schedule, h.profile = fmt.Sprintf("%g*%s", h.size, c.wave()), fmt.Sprintf("%s*exp(%g*x1)", firstMode, c.between(-1, 0))
	if c.chance(0.4) {
		h.finalWeight = rounded(math.Sqrt(gamma)*c.decades(-0.5, 1.5), 2)
	} else {
		h.schedule += fmt.Sprintf("*(1-exp((t-%s)/%s))", h.Duration, tau)
	}
	h.Diffusion, h.Capacity = "1", oneOf(c.dice, "1", "1", "1+2*x1*x2")
	return h
}

// wave has up to two periods in the duration.
func (c timeDice) wave() string {
	return fmt.Sprintf("sin(%g*t+%g)", rounded(c.between(3, 12)/c.duration, 2), c.between(0, 6))
}

// solve takes the source from the state equation, and the targets from the adjoint equation and its final value.
func (h choice) solve(duration float64) exact.Evolution {
	free := fmt.Sprintf("(%s)*(%s)", h.schedule, h.profile)
	y, p, u := "("+h.state+")", "("+decimal(h.gamma)+"*"+free+")", "("+h.law(free)+")"
	rho, kappa, b := "("+h.Capacity+")*", "("+h.Diffusion+")*", formula.Components(cmp.Or(h.Velocity, "0, 0"))
	atState := func(text string) string { return "(" + substituted(text, map[string]string{"y": y}) + ")" }
	source := rho + derivative("t", y) + "+" + atState(h.Reaction) + "-" + u
	gap := "-" + rho + derivative("t", p) + "+" + atState(derivative("y", h.Reaction)) + "*" + p // y_d − y
	for k, x := range []string{"x1", "x2"} {
		source += "-" + derivative(x, kappa+derivative(x, y)) + "+(" + b[k] + ")*" + derivative(x, y)
		gap += "-" + derivative(x, kappa+derivative(x, p)+"+("+b[k]+")*"+p)
	}
	s := h.Statement
	s.Initial, s.Boundary, s.Source, s.Target = h.state, h.state, parsed(source).String(), parsed(y+"+("+gap+")").String()
	finalGap := "0" // y_T − y(T)
	if h.finalWeight > 0 {
		finalGap = rho + p + "/" + decimal(h.finalWeight)
		s.FinalTarget, s.FinalObserve = y+"+"+finalGap, decimal(h.finalWeight)
	}

	state, adjoint, control, misfit, finalMisfit := compiled(y), compiled(p), compiled(u), compiled(gap), compiled(finalGap)
	e := exact.Evolution{Statement: s, Gamma: h.gamma, Rule: exact.Rows(h.across, 0, h.up), Times: exact.During(duration, h.instants),
		At: func(t float64) exact.Snapshot {
			return func(x1, x2 float64) exact.Values {
				y := state.At(x1, x2, t)
				return exact.Values{State: y, Control: control.At(x1, x2, t), Adjoint: adjoint.At(x1, x2, t), Target: y + misfit.At(x1, x2, t)}
			}
		}}
	e.Objective = func() float64 {
		sum := integrated(e, h.sparsity)
		for _, x := range e.Rule(4) {
			sum += x.Weight * h.finalWeight * square(finalMisfit.At(x.X1, x.X2, duration)) / 2
		}
		return sum
	}
	return e
}

func parsed(text string) *formula.Expr {
	e, err := formula.Parse(text, "x1", "x2", "t", "y")
	if err != nil {
		panic(err) // the text is this package's own
	}
	return e
}

func compiled(text string) *formula.Program { return parsed(text).Compile("x1", "x2", "t") }

// derivative is that of a formula by a variable.
func derivative(name, text string) string { return "(" + parsed(text).Derivative(name).String() + ")" }

// burst gives the state a short hump or a steep ramp.
func (c timeDice) burst() exact.Evolution {
	h, b := c.choose(), band{now, rounded(c.between(0.15, 0.85)*c.duration, 3), rounded(c.halfWidth*c.duration, 2)}
	s, height := ramp, c.mass()
	if c.chance(0.6) {
		s, height = oneOf(c.dice, gaussian, sechSquared, tanhBox(0.2)), rounded(height/math.Sqrt(c.halfWidth), 2)
	}
	h.state += "+" + c.write(s, b).scaled(height).text + "*sin(2*pi*x1)*sin(pi*x2)"
	h.instants = append(h.instants, band{now, b.centre / c.duration, b.halfWidth / c.duration}.breaks(s)...)
	return h.solve(c.duration)
}

func (c timeDice) movingSpot() exact.Evolution {
	h := c.choose()
	h.state += fmt.Sprintf("+%g*exp(-((x1-0.25-%g*t)^2+(x2-%g)^2)/%g^2)", c.between(0.5, 3), rounded(0.5/c.duration, 2), c.between(0.3, 0.7), c.between(0.04, 0.15))
	h.across, h.up, h.instants = exact.Evenly(24), exact.Evenly(24), append(h.instants, exact.Evenly(24)...)
	return h.solve(c.duration)
}

// fluxWall cools the bottom by radiation, or by a coefficient that varies in time.
func (c timeDice) fluxWall() exact.Evolution {
	h := c.choose()
	h.state = "2+" + h.state
	loss := oneOf(c.dice, "0.02*y^4", fmt.Sprintf("%g*(1.5+%s)*y", c.decades(-1, 0.5), c.wave()))
	atState := map[string]string{"y": "(" + h.state + ")"}
	h.Walls = fmt.Sprintf("bottom: flux=(%s-%s-%s)", substituted(loss, atState), loss, derivative("x2", h.state))
	h.profile = fmt.Sprintf("0.5*sin(pi*x1)*(1-x2)*(1+(1+%s)*x2)", substituted(derivative("y", loss), atState)) // ∂p/∂n = −loss′ p
	return h.solve(c.duration)
}

// bounds has a lower one that jumps in time and an upper one that drifts, and may have sparsity.
func (c timeDice) bounds() exact.Evolution {
	h, on := c.choose(), rounded(c.between(0.2, 0.8)*c.duration, 3)
	size := func(low, high float64) float64 { return rounded(h.size*c.between(low, high), 2) }
	h.Lower = fmt.Sprintf("t<%g ? -%g : -%g", on, size(0.02, 0.2), size(0.2, 0.5))
	h.Upper = fmt.Sprintf("%g*(1+x2*t/%g)", size(0.05, 0.3), c.duration)
	shrink := oneOf(c.dice, 0, size(0.02, 0.15))
	if h.sparsity = shrink * h.gamma; shrink > 0 {
		h.Sparsity = decimal(h.sparsity)
	}
	h.law = func(free string) string {
		return fmt.Sprintf("min(%s, max(%s, max(%[3]s-%[4]g, 0)+min(%[3]s+%[4]g, 0)))", h.Upper, h.Lower, free, shrink)
	}
	h.instants = slices.Concat(h.instants, exact.Evenly(24), []float64{on / c.duration})
	return h.solve(c.duration)
}

// zones are two blocks, whose schedules may be bounded.
func (c timeDice) zones() exact.Evolution {
	h, schedule := c.choose(), "S"
	if c.chance(0.6) {
		h.Lower, h.Upper = "0", decimal(rounded(h.size*c.between(0.15, 0.4), 2))
		schedule = "min(" + h.Upper + ", max(0, S))"
		h.instants = append(h.instants, exact.Evenly(48)...)
	}
	profile := compiled(h.profile)
	var zones, controls []string
	for k, name := range []string{"west", "east"} {
		left := 0.5 * float64(k)
		from1, to1, from2, to2 := c.between(left+0.05, left+0.2), c.between(left+0.3, left+0.45), c.between(0.1, 0.4), c.between(0.6, 0.9)
		var mean float64
		for _, x := range exact.Rows(nil, 0, nil)(4) {
			mean += x.Weight * profile.At(from1+x.X1*(to1-from1), from2+x.X2*(to2-from2), 0)
		}
		inside := fmt.Sprintf("(%g<x1<%g && %g<x2<%g)", from1, to1, from2, to2)
		zones = append(zones, name+": "+inside)
		controls = append(controls, inside+"*"+strings.ReplaceAll(schedule, "S", decimal(mean)+"*"+h.schedule))
		h.across, h.up = append(h.across, from1, to1), append(h.up, from2, to2)
	}
	h.Zones, h.law = strings.Join(zones, "; "), func(string) string { return strings.Join(controls, "+") }
	return h.solve(c.duration)
}

// convection is a stream with a layer where it leaves, or an eddy that turns back and forth.
func (c timeDice) convection() exact.Evolution {
	h, peclet := c.choose(), c.decades(0.5, 2)
	if c.chance(0.5) {
		turn := decimal(peclet) + "*" + c.wave()
		h.Velocity = fmt.Sprintf("%s*(0.5-x2), %[1]s*(x1-0.5)", turn)
		return h.solve(c.duration)
	}
	h.Velocity, h.across = decimal(peclet)+", 0", exact.Around(1, 1/peclet)
	h.state += fmt.Sprintf("+(1.5+%s)*(x1-exp(%g*(x1-1)))*sin(pi*x2)", c.wave(), peclet)
	return h.solve(c.duration)
}

func (c timeDice) reaction() exact.Evolution {
	h := c.choose()
	h.Reaction = oneOf(c.dice, "y^3", "y^3-10*y", "exp(y)", fmt.Sprintf("%g*(1+%s)*y", c.decades(1, 3), c.wave()))
	return h.solve(c.duration)
}

// materials stretches x1 by 1/κ, so that the flux is continuous.
func (c timeDice) materials() exact.Evolution {
	h, seam, contrast := c.choose(), c.between(0.3, 0.7), c.decades(-1, 1.5)
	h.Diffusion, h.Capacity = fmt.Sprintf("x1<%g ? 1 : %g", seam, contrast), fmt.Sprintf("x1<%g ? %g : 1", seam, c.decades(-1, 1))
	stretched := map[string]string{"x1": fmt.Sprintf("((x1<%g ? x1 : %[1]g+(x1-%[1]g)/%g)/%s)", seam, contrast, decimal(seam+(1-seam)/contrast))}
	h.state, h.profile, h.across = substituted(h.state, stretched), substituted(h.profile, stretched), []float64{seam}
	return h.solve(c.duration)
}
