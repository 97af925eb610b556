package exact

import (
	"math"

	"pinnoc/internal/problem"
)

// An Evolution is a solution over time. It remembers the rows and columns that it has seen, so it suits one goroutine.
type Evolution struct {
	Statement problem.Statement
	Gamma     float64
	Objective func() float64
	At        func(t float64) Snapshot // which is the costly part, so loop over the times outside
	Rule      Rule
	Times     func(order int) []Node
}

// A Snapshot gives the fields at one time.
type Snapshot func(x1, x2 float64) Values

// Errors judges a state and a control whose values at points[i] and times[k] have the index i*len(times)+k.
// The state's error is relative to y less its mean.
func (e Evolution) Errors(points []Point, times []Node, state, control []float64) Errors {
	var sum squares
	var volume, mean float64
	for k, t := range times {
		at := e.At(t.At)
		for i, x := range points {
			v, weight := at(x.X1, x.X2), x.Weight*t.Weight
			volume += weight
			change := v.State - mean
			mean += change * weight / volume
			// Welford's update, as the mean is not known yet.
			sum.add(weight, state[i*len(times)+k]-v.State, change*math.Sqrt(1-weight/volume), control[i*len(times)+k]-v.Control, v.Control)
		}
	}
	return sum.errors(e.Gamma)
}

// During integrates over a duration. Its breaks are shares of that.
func During(duration float64, breaks []float64) func(order int) []Node {
	return func(order int) []Node {
		nodes := Line(0, 1, breaks, order)
		for i, n := range nodes {
			nodes[i] = Node{n.At * duration, n.Weight * duration}
		}
		return nodes
	}
}

// Decay is the example with bounds of Meidner and Vexler (2008).
func Decay() Evolution {
	const duration, lower, upper, pi2 = 0.1, -70, -1, math.Pi * math.Pi
	a := -math.Sqrt(5)
	last := math.Exp(a * pi2 * duration)
	e := Evolution{
		Statement: problem.Statement{
			Define: "a=-sqrt(5); s=sin(pi*x1)*sin(pi*x2); w=exp(a*pi^2*t)*s; last=exp(a*pi^2*0.1)*s; best=min(-1, max(-70, pi^4*(last - w)))",
			Domain: "rect(0,1,0,1)", Duration: "0.1", Initial: "-pi^2*s/(2+a)", Source: "-pi^4*w - best", Target: "2*pi^2*last",
			Lower: "-70", Upper: "-1", Gamma: "pi^-4", Boundary: "0", Reaction: "0",
		},
		Gamma: 1 / (pi2 * pi2), Rule: Rows(nil, 0, nil), Times: During(duration, Around(1, 0.01)),
		At: func(t float64) Snapshot {
			now := math.Exp(a * pi2 * t)
			return func(x1, x2 float64) Values {
				s := math.Sin(math.Pi*x1) * math.Sin(math.Pi*x2)
				p := (last - now) * s
				return Values{State: -pi2 * now * s / (2 + a), Control: min(upper, max(lower, pi2*pi2*p)), Adjoint: p, Target: 2 * pi2 * last * s}
			}
		},
	}
	// kinks are where peak·sin πx reaches a bound, in the first half of a line.
	kinks := func(peak float64) []float64 {
		return []float64{math.Asin(min(1, -upper/peak)) / math.Pi, math.Asin(min(1, -lower/peak)) / math.Pi}
	}
	reached := func(bound float64) float64 { return math.Log(last-bound*e.Gamma) / (a * pi2 * duration) }
	e.Objective = func() (sum float64) {
		for _, t := range During(duration, []float64{reached(lower), reached(upper)})(objectiveOrder) {
			at := e.At(t.At)
			peak := -at(0.5, 0.5).Adjoint / e.Gamma
			for _, row := range Line(0, 0.5, kinks(peak), objectiveOrder) {
				for _, x := range Line(0, 0.5, kinks(peak*math.Sin(math.Pi*row.At)), objectiveOrder) {
					v := at(x.At, row.At)
					sum += 4 * t.Weight * row.Weight * x.Weight * (square(v.State-v.Target) + e.Gamma*square(v.Control)) / 2
				}
			}
		}
		return sum
	}
	return e
}
