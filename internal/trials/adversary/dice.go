package adversary

import (
	"math"
	"math/rand/v2"
	"strconv"
)

// A dice draws one problem. It holds what every kind needs. Its numbers are short, as a user's are.
type dice struct {
	*rand.Rand
	gamma, halfWidth float64
	frame            frame
}

func newDice(seed uint64, number int) dice {
	d := dice{Rand: rand.New(rand.NewPCG(seed, uint64(number)))}
	d.gamma, d.halfWidth, d.frame = d.decades(-3.5, -2), d.decades(-6, -1), d.anyFrame()
	return d
}

func (d dice) between(low, high float64) float64 { return rounded(low+(high-low)*d.Float64(), 3) }

func (d dice) decades(low, high float64) float64 {
	return rounded(math.Pow(10, d.between(low, high)), 2)
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

// mass is a feature's integral: from what the tolerances barely feel to what rules the solution.
func (d dice) mass() float64 { return d.decades(-2, 0) }

func oneOf[V any](d dice, choices ...V) V { return choices[d.IntN(len(choices))] }

func rounded(x float64, digits int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it parses whatever it prints
	return v
}
