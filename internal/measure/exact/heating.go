package exact

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

// heatingModes is the most each way. Only the first and the last instants need more than a few dozen.
const heatingModes = 1024

// Heating is the problem on (0, Width) × (0, Height) with y = 0 on the walls, no source, and a constant initial state.
// Its series is good to 1e-7 in L² while no layer is thinner than a thirtieth of the rectangle.
type Heating struct {
	Width, Height                                 float64
	Gamma, Duration, Diffusion, Capacity, Initial float64
	Target, FinalTarget                           *Block // nil for none
}

// StepInTime heats the right half of the unit square from rest. Change its fields for other cases.
func StepInTime() Heating {
	return Heating{Width: 1, Height: 1, Gamma: 1e-3, Duration: 0.3, Diffusion: 1, Capacity: 1, Target: &Block{From1: 0.5, To1: 1, To2: 1, Value: 1}}
}

// Solve sums the sine series. What converges slowly is taken out and summed in closed form: the stationary solution,
// the cooling of the initial state, and that of the final target backwards in time.
func (h Heating) Solve() Evolution {
	s := heatingSeries{h, h.shape(h.Target), h.shape(&Block{0, h.Width, 0, h.Height, h.Initial}), h.shape(h.FinalTarget)}
	stationary := s.target.stationary(h.Gamma, h.Diffusion)
	sines1 := remembered(func(x float64) []float64 { return sines(x / h.Width) })
	sines2 := remembered(func(x float64) []float64 { return sines(x / h.Height) })
	first := 1e-4 * min(1, h.Capacity*h.Width*h.Height/(h.Diffusion*h.Duration))
	return Evolution{
		Statement: h.statement(), Gamma: h.Gamma, Objective: s.objective, Rule: s.rule,
		Times: During(h.Duration, slices.Concat(Around(0, first), Around(1, first))),
		At: func(t float64) Snapshot {
			rate := h.Diffusion / h.Capacity
			initial, final := s.initial.cooled(rate*t), s.final.cooled(rate*(h.Duration-t))
			states, controls := s.transient(t)
			columns := remembered(func(x2 float64) (sums [2][]float64) {
				sine := sines2(x2)
				for m := range states {
					sums[0] = append(sums[0], floats.Dot(states[m], sine[:len(states[m])]))
					sums[1] = append(sums[1], floats.Dot(controls[m], sine[:len(states[m])]))
				}
				return sums
			})
			return func(x1, x2 float64) Values {
				v, sums, sine := stationary(x1, x2), columns(x2), sines1(x1)[:len(states)]
				v.State += initial(x1, x2) + floats.Dot(sums[0], sine)
				v.Control += final(x1, x2)/(h.Gamma*h.Capacity) + floats.Dot(sums[1], sine)
				v.Adjoint = h.Gamma * v.Control
				return v
			}
		},
	}
}

func (h Heating) statement() problem.Statement {
	return problem.Statement{
		Domain: fmt.Sprintf("rect(0,%v,0,%v)", h.Width, h.Height), Source: "0", Boundary: "0", Reaction: "0",
		Gamma: fmt.Sprint(h.Gamma), Duration: fmt.Sprint(h.Duration), Diffusion: fmt.Sprint(h.Diffusion), Capacity: fmt.Sprint(h.Capacity),
		Initial: fmt.Sprint(h.Initial), Target: h.shape(h.Target).formula(), FinalTarget: h.shape(h.FinalTarget).formula(),
	}
}

type heatingSeries struct {
	Heating
	target, initial, final shape
}

// A history is the amplitude of one mode: y = steady + early·exp(−ωt) + late·exp(−ω(T − t)), and u = ρy′ + λy.
type history struct {
	lambda, omega, steady, early, late float64
	target, initial, final             float64
}

func (s heatingSeries) eigenvalue(m, n int) float64 {
	return s.Diffusion * (square(s.target.along1.wave(m)) + square(s.target.along2.wave(n)))
}

// history solves ρ²y″ = λ²y + w(y − y_d)/γ, with y(0) = y₀ and ργu(T) = w_T (y_T − y(T)).
func (s heatingSeries) history(m, n int) history {
	c := history{lambda: s.eigenvalue(m, n), target: s.target.amplitude(m, n), initial: s.initial.amplitude(m, n), final: s.final.amplitude(m, n)}
	root := math.Sqrt(square(c.lambda) + s.target.weight/s.Gamma)
	c.omega, c.steady = root/s.Capacity, c.target/(s.Gamma*square(root))
	pull, faded := s.final.weight/(s.Capacity*s.Gamma), math.Exp(-c.omega*s.Duration)
	start, cross := c.initial-c.steady, faded*(c.lambda-root+pull)
	c.late = (pull*(c.final-c.steady) - c.lambda*c.steady - cross*start) / (c.lambda + root + pull - cross*faded)
	c.early = start - c.late*faded
	return c
}

// at returns the state and the control, less their steady parts.
func (s heatingSeries) at(c history, t float64) (state, control float64) {
	early, late := c.early*math.Exp(-c.omega*t), c.late*math.Exp(-c.omega*(s.Duration-t))
	return early + late, c.lambda*(early+late) + s.Capacity*c.omega*(late-early)
}

// transient returns the amplitudes of what has no closed form.
func (s heatingSeries) transient(t float64) (states, controls [][]float64) {
	alive := func(m, n int) bool {
		return max(m, n) < heatingModes && s.eigenvalue(m, n)*min(t, s.Duration-t) < faint*s.Capacity
	}
	for m := 0; alive(m, 0); m++ {
		var ys, us []float64
		for n := 0; alive(m, n); n++ {
			c := s.history(m, n)
			y, u := s.at(c, t)
			ys = append(ys, y-c.initial*math.Exp(-c.lambda*t/s.Capacity))
			us = append(us, u-c.final*math.Exp(-c.lambda*(s.Duration-t)/s.Capacity)/(s.Gamma*s.Capacity))
		}
		states, controls = append(states, ys), append(controls, us)
	}
	return states, controls
}

// objective is ½ [(y_d, y_d − y) + (y_T, y_T − y(T)) − (ρy₀, p(0))], by the adjoint equation.
func (s heatingSeries) objective() float64 {
	var overlap float64
	for m := heatingModes - 1; m >= 0; m-- {
		for n := heatingModes - 1; n >= 0; n-- {
			c := s.history(m, n)
			_, first := s.at(c, 0)
			last, _ := s.at(c, s.Duration)
			integral := c.steady*s.Duration - (c.early+c.late)*math.Expm1(-c.omega*s.Duration)/c.omega
			overlap += c.target*integral + c.final*(c.steady+last) + s.Capacity*c.initial*s.Gamma*(c.lambda*c.steady+first)
		}
	}
	return (s.Duration*s.target.squaredNorm() + s.final.squaredNorm() - overlap*s.Width*s.Height/4) / 2
}

func (s heatingSeries) rule(order int) []Point {
	points := Rows(slices.Concat(s.target.along1.breaks(), s.final.along1.breaks()), 0, slices.Concat(s.target.along2.breaks(), s.final.along2.breaks()))(order)
	for i, x := range points {
		points[i] = Point{x.X1 * s.Width, x.X2 * s.Height, x.Weight * s.Width * s.Height}
	}
	return points
}
