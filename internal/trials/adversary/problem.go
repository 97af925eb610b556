// Package adversary draws problems whose solutions are known and whose features are easy to miss.
//
// A problem is drawn on the unit square or disc, in the coordinates X and Y, and then placed in a frame.
// Each formula is written twice, as text for the program and in Go for the truth. Over time, the data of a
// chosen solution are instead derived from its formulas.
package adversary

import "pinnoc/internal/measure/exact"

// A Problem is a set of settings, and the truth about them.
type Problem struct {
	Kind      string
	HalfWidth float64           // of its feature, as a share of the domain's size
	Settings  map[string]string // the names lack their PINN_, and are in lower case
	Cases     []float64         // for a family, values of its parameter mu near the feature
	Truth     func(mu float64) exact.Solution
}

var kinds = []struct {
	name string
	draw func(dice) Problem
}{
	{"strip in target", func(d dice) Problem { return d.onSquare("target", d.strip()) }},
	{"strip in source", func(d dice) Problem { return d.onSquare("source", d.strip()) }},
	{"strip in bounds", func(d dice) Problem { return d.inBound(d.slantedStrip()) }},
	{"strip in reaction", func(d dice) Problem { return d.inReaction(d.slantedStrip()) }},
	{"strip in boundary", dice.patch},
	{"ring in target", func(d dice) Problem { return d.onDisc("target", d.ring) }},
	{"ring in source", func(d dice) Problem { return d.onDisc("source", d.ring) }},
	{"ring in bounds", func(d dice) Problem { return d.inBound(d.chargedRing()) }},
	{"ring in reaction", func(d dice) Problem { return d.inReaction(d.chargedRing()) }},
	{"peak in target", func(d dice) Problem { return d.onDisc("target", d.peak) }},
	{"peak in source", func(d dice) Problem { return d.onDisc("source", d.peak) }},
	{"peak in bounds", func(d dice) Problem { return d.inBound(d.chargedPeak()) }},
	{"peak in reaction", func(d dice) Problem { return d.inReaction(d.chargedPeak()) }},
	{"peak in boundary", dice.peakOnWall},
	{"step or cusp", func(d dice) Problem { return d.onSquare(oneOf(d, "target", "source"), d.stepOrCusp()) }},
	{"oscillation", func(d dice) Problem { return d.onSquare(oneOf(d, "target", "source"), d.oscillation()) }},
	{"kink in state", func(d dice) Problem { return d.inSource(oneOf(d, d.slantedStrip, d.chargedRing, d.chargedPeak)()) }},
	{"bump in state", dice.bump},
	{"straight walls", dice.straightWalls},
	{"round walls", dice.roundWalls},
	{"jump in parameter", func(d dice) Problem { return d.inParameter(steps) }},
	{"peak in parameter", func(d dice) Problem { return d.inParameter(humps) }},
	{"moving strip", dice.movingStrip},
}

// Kinds is how many there are. Problems take them in turn, by their numbers.
var Kinds = len(kinds)

// Draw returns a problem of the seed's endless list.
func Draw(seed uint64, number int) Problem {
	d, kind := newDice(seed, number), kinds[number%Kinds]
	p := kind.draw(d)
	p.Kind, p.HalfWidth, p.Settings["gamma"] = kind.name, d.halfWidth, decimal(d.frame.gamma(d.gamma))
	return d.frame.place(p)
}

// single is a problem without a parameter.
func single(settings map[string]string, truth func() exact.Solution) Problem {
	return Problem{Settings: settings, Truth: func(float64) exact.Solution { return truth() }}
}
