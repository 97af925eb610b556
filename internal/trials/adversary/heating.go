package adversary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/measure/exact"
)

// heating has no data yet. Its series has true singularities, of which the data show nothing.
func (c timeDice) heating(gamma float64) exact.Heating {
	return exact.Heating{Width: 1, Height: 1, Diffusion: 1, Capacity: 1, Gamma: gamma, Duration: c.duration}
}

// block reaches from one wall to the other, or has corners.
func (c timeDice) block() *exact.Block {
	b := &exact.Block{From1: c.between(0.2, 0.5), To1: oneOf(c.dice, 1, c.between(0.6, 0.8)), To2: 1, Value: c.between(0.5, 3)}
	if c.chance(0.4) {
		b.To2 = c.between(0.3, 0.7)
	}
	return b
}

func (c timeDice) blockInTarget() exact.Evolution {
	h := c.heating(c.effectiveGamma())
	h.Target = c.block()
	return h.Solve()
}

func (c timeDice) clashingStart() exact.Evolution {
	h := c.heating(c.effectiveGamma())
	h.Target, h.Initial = c.block(), oneOf(c.dice, -1.0, 1)*c.decades(-1, 1)
	return h.Solve()
}

func (c timeDice) finalBlock() exact.Evolution {
	h := c.heating(c.gamma)
	if h.FinalTarget = c.block(); c.chance(0.5) {
		h.Target = &exact.Block{To1: 1, To2: 1, Value: c.between(0.5, 2)}
	}
	return h.Solve()
}

// switchedWalls has the walls' value jump. Only the final state is tracked, so the control may be one mode that fades backwards in time.
func (c timeDice) switchedWalls() exact.Evolution {
	share, jump, size := c.between(0.1, 0.6), c.decades(-1, 0.5), c.between(2, 5)*(1+1/c.duration)
	on := rounded(share*c.duration, 3)
	fade := func(t float64) float64 { return math.Exp(-eigenvalue * t) }
	amplitude := func(t float64) float64 { return size * (fade(c.duration-t) - fade(c.duration+t)) / (2 * eigenvalue) }

	cooled := []string{"0"} // the sine series of exact.Cooled, at the end
	for k := math.Pi; k*k*(c.duration-on) < 30; k += 2 * math.Pi {
		cooled = append(cooled, fmt.Sprintf("%s*sin(%.0f*pi*S)", decimal(4/k*math.Exp(-k*k*(c.duration-on))), k/math.Pi))
	}
	along := func(x string) string { return "(" + strings.ReplaceAll(strings.Join(cooled, "+"), "S", x) + ")" }
	s := c.statement(c.gamma)
	s.Boundary = c.write(heaviside, band{now, on, on}).scaled(jump).text
	s.FinalTarget = fmt.Sprintf("%g*(1-%s*%s)+%s*%s", jump, along("x1"), along("x2"), decimal(amplitude(c.duration)+c.gamma*size), firstMode)

	walls, first := slices.Concat(exact.Around(0, 4e-3), exact.Around(1, 4e-3)), min(1, 1/c.duration)
	return exact.Evolution{
		Statement: s, Gamma: c.gamma, Rule: exact.Rows(walls, 0, walls),
		Times:     exact.During(c.duration, slices.Concat(exact.Around(on/c.duration, 1e-4*first), exact.Around(1, 0.03*first))),
		Objective: func() float64 { return c.gamma * square(size) * ((1-fade(2*c.duration))/(2*eigenvalue) + c.gamma) / 8 },
		At: func(t float64) exact.Snapshot {
			y, u := amplitude(t), size*fade(c.duration-t)
			return func(x1, x2 float64) exact.Values {
				m := mode.at(x1, x2)
				v := exact.Values{State: y * m, Control: u * m, Adjoint: c.gamma * u * m}
				if t > on {
					v.State += jump * (1 - exact.Cooled(t-on, x1)*exact.Cooled(t-on, x2))
				}
				return v
			}
		},
	}
}
