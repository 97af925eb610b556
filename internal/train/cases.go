package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// gammaMargin widens the trained range of γ at both ends, where a family is least accurate.
const gammaMargin = 1.5

// Hard cases get at most so many strata of their own, which reach this far for each dimension of the family.
const mostHardStrata, hardReach = 8, 1.0 / 32

// A caseBox is a box of the unit cube from which a family's γ and parameters are drawn.
type caseBox struct {
	problem   *problem.Problem
	low, high []float64
	weight    float64            // as a stratum
	gamma     float64            // if positive, the γ of every case
	only      *problem.Case      // if set, the one case, and the box has no extent
	hard      []problem.Case     // near which to draw more densely
	densities map[string]density // by the case, as each takes a search of the data
	moment    *float64           // if set, the one time
}

func allCases(p *problem.Problem) caseBox {
	return caseBox{problem: p, weight: 1, low: make([]float64, p.NumVarying()), high: slices.Repeat([]float64{1}, p.NumVarying()), densities: map[string]density{}}
}

// A density says how closely to place one case's points.
type density struct {
	inSpace func(x geometry.Point, radius, spread float64) float64
	clock   *recipe.Clock // nil for a stationary problem
}

func (b caseBox) density(c problem.Case) density {
	key := fmt.Sprint(c)
	d, known := b.densities[key]
	if !known {
		in := b.problem.At(c)
		if d.inSpace = recipe.Density(in); in.Evolution != nil {
			d.clock = recipe.NewClock(in)
		}
		b.densities[key] = d
	}
	return d
}

// when returns the box for one time alone.
func (b caseBox) when(t float64) caseBox {
	b.moment = &t
	return b
}

func (b caseBox) at(gamma float64) caseBox {
	b.gamma = gamma
	return b
}

// draw returns a case of the problem's snapshots, at a time that is uniformly random unless the box has one.
func (b caseBox) draw(rng *rand.Rand) problem.Case {
	switch c := b.caseAt(rng.Float64); {
	case b.moment != nil:
		return c.At(*b.moment)
	case b.problem.Evolves():
		return c.At(rng.Float64() * b.problem.Duration)
	default:
		return c
	}
}

func (b caseBox) middle() problem.Case { return b.caseAt(func() float64 { return 0.5 }) }

// caseAt crowds the parameters towards their ends: unlike γ, they may make no sense beyond them.
func (b caseBox) caseAt(fraction func() float64) problem.Case {
	if b.only != nil {
		return *b.only
	}
	unit, crowded := make([]float64, len(b.low)), make([]float64, len(b.low))
	for k := range unit {
		unit[k] = b.low[k] + fraction()*(b.high[k]-b.low[k])
		crowded[k] = (1 - math.Cos(math.Pi*unit[k])) / 2
	}
	c := b.problem.CaseAt(crowded)
	if r := b.problem.Gamma; b.gamma > 0 {
		c.Gamma = b.gamma
	} else if !r.Fixed() {
		c.Gamma = r.Low / gammaMargin * math.Pow(r.High/r.Low*gammaMargin*gammaMargin, unit[0])
	}
	return c
}

// CanLearn reports whether enough training points fall within a transition, for a network to follow it.
func CanLearn(t problem.Transition) bool {
	const shortestStep = 1.0 / 400
	crowding := 1.0
	if v := t.Input; v.Name != "gamma" {
		toEnd := min(t.High-v.Low, v.High-t.Low, (v.High-v.Low)/2) / (v.High - v.Low)
		crowding = 0.5 / math.Sqrt(toEnd*(1-toEnd))
	}
	return !t.Jump() && crowding*t.Step >= shortestStep
}

// single returns the box of the middle case alone.
func (b caseBox) single() caseBox {
	return caseBox{problem: b.problem, weight: 1, only: new(b.middle()), densities: b.densities}
}

// around returns the small box round a case. It undoes what caseAt does.
func (b caseBox) around(c problem.Case) caseBox {
	unit, reach := b.problem.Unit(c), hardReach*float64(len(b.low))
	b.low, b.high = make([]float64, len(unit)), make([]float64, len(unit))
	for k, t := range unit {
		if r := b.problem.Gamma; k == 0 && !r.Fixed() {
			t = math.Log(c.Gamma*gammaMargin/r.Low) / math.Log(r.High/r.Low*gammaMargin*gammaMargin)
		} else {
			t = math.Acos(1-2*t) / math.Pi
		}
		b.low[k], b.high[k] = max(t-reach, 0), min(t+reach, 1)
	}
	return b
}

// cornerStrata returns small boxes in the corners, where a network errs most, as it has cases to one side only.
// They are at most as many as the strata that they join, and weigh a share of those.
func (b caseBox) cornerStrata(others int, rng *rand.Rand) (boxes []caseBox) {
	const share = 0.15
	dimensions := len(b.low)
	if dimensions == 0 || others < 4 {
		return nil
	}
	corners, reach := rng.Perm(1<<dimensions), hardReach*float64(dimensions)
	corners = corners[:min(len(corners), others)]
	for _, corner := range corners {
		box := b
		box.low, box.high, box.weight = make([]float64, dimensions), make([]float64, dimensions), share*float64(others)/float64(len(corners))
		for k := range dimensions {
			box.low[k] = float64(corner>>k&1) * (1 - reach)
			box.high[k] = box.low[k] + reach
		}
		boxes = append(boxes, box)
	}
	return boxes
}

// hardStrata returns boxes round the latest hard cases, at most n, none with its centre in another.
func (b caseBox) hardStrata(n int) (boxes []caseBox) {
	for _, c := range slices.Backward(b.hard) {
		next := b.around(c)
		if len(b.low) > 0 && len(boxes) < n && !slices.ContainsFunc(boxes, next.centredIn) {
			boxes = append(boxes, next)
		}
	}
	return boxes
}

func (b caseBox) centredIn(other caseBox) bool {
	for k := range b.low {
		if centre := (b.low[k] + b.high[k]) / 2; centre < other.low[k] || centre > other.high[k] {
			return false
		}
	}
	return true
}

// strata halves the box, along each axis in turn, into at most n parts.
func (b caseBox) strata(n int) []caseBox {
	boxes, first := []caseBox{b}, 0
	if b.gamma > 0 {
		first = 1
	}
	for cut := 0; first < len(b.low) && 2*len(boxes) <= n; cut++ {
		axis := first + cut%(len(b.low)-first)
		for i, box := range boxes {
			upper := box
			upper.low, boxes[i].high = slices.Clone(box.low), slices.Clone(box.high)
			middle := (box.low[axis] + box.high[axis]) / 2
			upper.low[axis], boxes[i].high[axis] = middle, middle
			boxes = append(boxes, upper)
		}
	}
	return boxes
}
