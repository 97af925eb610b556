package adversary

import (
	"math"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
)

// now is the time, as the coordinate of a band.
var now = term{"t", abscissa.at}

// An Evolution is a problem over time, and the truth about it.
type Evolution struct {
	exact.Evolution
	Kind string
	Span float64 // the duration over the diffusion time, ρ/(κλ₁)
	// Slack is above the relative error of its Objective.
	Slack float64
}

var kindsOverTime = []struct {
	name  string
	draw  func(timeDice) exact.Evolution
	slack float64
}{
	{"block in target", timeDice.blockInTarget, 1e-5},
	{"clashing start", timeDice.clashingStart, 1e-5},
	{"final target", timeDice.finalBlock, 1e-5},
	{"steps in time", func(c timeDice) exact.Evolution { return c.modal(c.switches()) }, 1e-7},
	{"pulse in time", func(c timeDice) exact.Evolution { return c.modal(c.pulse()) }, 1e-7},
	{"switched walls", timeDice.switchedWalls, 1e-7},
	{"burst in state", timeDice.burst, 1e-7},
	{"moving spot", timeDice.movingSpot, 1e-7},
	{"flux wall", timeDice.fluxWall, 1e-7},
	{"bounds", timeDice.bounds, 1e-4},
	{"zones", timeDice.zones, 1e-4},
	{"convection", timeDice.convection, 1e-7},
	{"reaction", timeDice.reaction, 1e-7},
	{"materials", timeDice.materials, 1e-7},
}

// KindsOverTime is how many there are. Problems take them in turn, by their numbers.
var KindsOverTime = len(kindsOverTime)

// A timeDice is a dice that also holds a duration. It draws on the unit square, in x1, x2 and t, and in units that make κ and ρ about 1.
type timeDice struct {
	dice
	duration float64
}

// DrawOverTime returns a problem of the seed's second endless list.
func DrawOverTime(seed uint64, number int) Evolution {
	c, kind := timeDice{dice: newDice(^seed, number)}, kindsOverTime[number%KindsOverTime]
	// From a hundredth of 1/λ₁ to a hundred times the squared side: users may mean either by the diffusion time.
	c.duration = c.decades(-3.3, 2)
	u := units{c.frame, oneOf(c.dice, 1, 1, 0.02, 160), oneOf(c.dice, 1, 1, 0.05, 12500)}
	return Evolution{u.place(kind.draw(c)), kind.name, c.duration * eigenvalue, kind.slack}
}

// effectiveGamma lowers γ until the control can follow a target within the duration.
func (c timeDice) effectiveGamma() float64 {
	return min(c.gamma, rounded(square(c.duration)*c.decades(-0.5, 1), 2))
}

// statement has what every kind needs.
func (c timeDice) statement(gamma float64) problem.Statement {
	return problem.Statement{Gamma: decimal(gamma), Duration: decimal(c.duration), Initial: "0", Source: "0", Boundary: "0", Reaction: "0"}
}

// integrated is J by quadrature, but for a final term.
func integrated(e exact.Evolution, sparsity float64) (sum float64) {
	points := e.Rule(4)
	for _, t := range e.Times(6) {
		at := e.At(t.At)
		for _, x := range points {
			v := at(x.X1, x.X2)
			sum += t.Weight * x.Weight * ((square(v.State-v.Target)+e.Gamma*square(v.Control))/2 + sparsity*math.Abs(v.Control))
		}
	}
	return sum
}
