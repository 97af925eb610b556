package adversary

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// units turn a drawn problem over time into a user's: a frame, and factors on κ and ρ. The state keeps its values.
type units struct {
	frame
	diffusion, capacity float64
}

// period is the unit of time, and power that of the control.
func (u units) period() float64 { return u.capacity / u.power() }
func (u units) power() float64  { return u.diffusion / square(u.scale) }

func (u units) place(e exact.Evolution) exact.Evolution {
	period, power := u.period(), u.power()
	return exact.Evolution{
		Statement: u.restate(e.Statement), Gamma: e.Gamma / square(power), Rule: u.rule(e.Rule),
		Objective: func() float64 { return e.Objective() * square(u.scale) * period },
		Times: func(order int) []exact.Node {
			nodes := e.Times(order)
			for i, n := range nodes {
				nodes[i] = exact.Node{At: n.At * period, Weight: n.Weight * period}
			}
			return nodes
		},
		At: func(t float64) exact.Snapshot {
			local := e.At(t / period)
			return func(x1, x2 float64) exact.Values {
				const grid = 1e13 // on which a turned row is a row again, as a series needs to be quick
				x, y := u.inward(x1, x2)
				v := local(math.Round(x*grid)/grid, math.Round(y*grid)/grid)
				v.Control, v.Adjoint = v.Control*power, v.Adjoint/power
				return v
			}
		},
	}
}

// restate needs each flux in brackets.
func (u units) restate(s problem.Statement) problem.Statement {
	period, power := u.period(), u.power()
	s.Diffusion, s.Capacity = cmp.Or(s.Diffusion, "1"), cmp.Or(s.Capacity, "1")
	if s.FinalTarget != "" {
		s.FinalObserve = cmp.Or(s.FinalObserve, "1")
	}
	for text, factor := range map[*string]float64{
		&s.Source: power, &s.Reaction: power, &s.Lower: power, &s.Upper: power, &s.Sparsity: 1 / power, &s.Gamma: 1 / square(power),
		&s.Duration: period, &s.FinalObserve: period, &s.Diffusion: u.diffusion, &s.Capacity: u.capacity,
	} {
		if factor != 1 && *text != "" && *text != "0" {
			*text = fmt.Sprintf("%s*(%s)", decimal(factor), *text)
		}
	}
	speed := u.diffusion / u.scale
	if s.Velocity != "" {
		b := formula.Components(s.Velocity)
		s.Velocity = fmt.Sprintf("%[3]s*(%[1]s)-%[4]s*(%[2]s), %[4]s*(%[1]s)+%[3]s*(%[2]s)", b[0], b[1], literal(speed*u.cos), literal(speed*u.sin))
	}
	s.Walls = strings.ReplaceAll(s.Walls, "flux=", "flux="+decimal(speed)+"*")

	meanings := map[string]string{"x1": u.coordinate(0), "x2": u.coordinate(1)}
	if period != 1 {
		meanings["t"] = "(t/" + decimal(period) + ")"
	}
	if u.sin != 0 {
		meanings["bottom"] = "side1"
	}
	for _, d := range problem.Data() {
		*d.Text(&s) = substituted(*d.Text(&s), meanings)
	}
	s.Domain = u.square()
	return s
}

var word = regexp.MustCompile(`\b[A-Za-z]\w*`)

// substituted replaces whole words.
func substituted(text string, meanings map[string]string) string {
	return word.ReplaceAllStringFunc(text, func(w string) string { return cmp.Or(meanings[w], w) })
}
