// Package units notices a file whose coordinates are not the domain's. A domain names no unit, so nothing is
// converted: the evidence is that the file's extent would be the domain's if it were.
package units

import (
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/geometry"
)

type unit struct {
	metres    float64
	spellings []string // the first is for messages
	rare      bool     // in a file or a domain that does not name it
}

// known has the most usual units first.
var known = []unit{
	{metres: 1, spellings: []string{"m", "metre", "meter"}},
	{metres: 1e-3, spellings: []string{"mm", "millimetre", "millimeter"}},
	{metres: 1e-2, spellings: []string{"cm", "centimetre", "centimeter"}},
	{metres: 0.0254, spellings: []string{"inches", "inch", "in", `"`}},
	{metres: 1e-6, spellings: []string{"µm", "μm", "um", "micron", "micrometre", "micrometer"}},
	{metres: 1e3, spellings: []string{"km", "kilometre", "kilometer"}},
	{metres: 1e-9, spellings: []string{"nm", "nanometre", "nanometer"}, rare: true},
	{metres: 0.1, spellings: []string{"dm"}, rare: true},
	{metres: 0.3048, spellings: []string{"feet", "foot", "ft"}, rare: true},
}

// lookUp returns nil for what is no unit of length.
func lookUp(name string) *unit {
	for i, u := range known {
		if slices.Contains(u.spellings, name) || slices.Contains(u.spellings, strings.TrimSuffix(name, "s")) && name != "ms" {
			return &known[i]
		}
	}
	return nil
}

// Extent is where the points of a file lie.
type Extent struct {
	geometry.Box
	Units [2]string // of x1 and x2, as the header gives them; "" if it does not
}

// ExtentOf needs at least one point.
func ExtentOf(x1, x2 []float64, units [2]string) Extent {
	return Extent{geometry.Box{
		Min: geometry.Point{X1: slices.Min(x1), X2: slices.Min(x2)},
		Max: geometry.Point{X1: slices.Max(x1), X2: slices.Max(x2)},
	}, units}
}

// Beside words the file's extent and the domain's.
func (e Extent) Beside(domain geometry.Box) string {
	spans := func(b geometry.Box, units [2]string) string {
		along := func(axis int, low, high float64) string {
			return strings.TrimSpace(fmt.Sprintf("x%d = %.6g..%.6g %.20s", axis+1, low, high, units[axis]))
		}
		return along(0, b.Min.X1, b.Max.X1) + ", " + along(1, b.Min.X2, b.Max.X2)
	}
	return fmt.Sprintf("the file spans %s, and the domain %s", spans(e.Box, e.Units), spans(domain, [2]string{}))
}

// Mistake is a likely reason why a file's extent is not the domain's.
type Mistake struct {
	Cause   string
	Factors [2]float64 // how many times too large x1 and x2 are
}

const (
	// margin is the share of the domain by which a file that is meant to span it may miss a side.
	margin = 0.12
	// striking is the least factor that is no coincidence if it fits one axis alone.
	striking = 20
	// unitSize is the size up to which a domain is taken to be in metres or free of units, as the unit square is.
	unitSize = 2
)

// Mistake looks for a change of units, or a swap of the axes, that gives the file the domain's extent.
func (e Extent) Mistake(domain geometry.Box) (Mistake, bool) {
	u1, u2 := lookUp(e.Units[0]), lookUp(e.Units[1])
	if u1 != nil && u2 != nil && u1 != u2 {
		return Mistake{"x1 and x2 have different units", [2]float64{u2.metres / u1.metres, 1}}, true
	}
	if u1 == nil {
		u1 = u2
	}
	swapped := geometry.Box{Min: geometry.Point{X1: e.Min.X2, X2: e.Min.X1}, Max: geometry.Point{X1: e.Max.X2, X2: e.Max.X1}}
	same := [2]float64{1, 1}
	if off := misfit(swapped, same, domain); off <= margin && misfit(e.Box, same, domain) > 2*off+margin {
		return Mistake{"x1 and x2 seem to be swapped", same}, true
	}
	for _, c := range conversions(u1, domain) {
		k := c.to.metres / c.from.metres
		cause := fmt.Sprintf("to be in %s, and the domain in %s", c.from.spellings[0], c.to.spellings[0])
		// A file may well be 2½ or 10 times as large as the domain, so the smaller the factor, the better it must fit.
		size, both := max(k, 1/k), [2]float64{k, k}
		tolerance := min(0.004*size, margin)
		if c.from == u1 && size > 5 {
			tolerance = margin
		}
		switch {
		case misfit(e.Box, both, domain) <= tolerance,
			c.from == u1 && c.to.metres == 1 && k >= striking && shortfall(e.Box, both, domain) <= margin:
			return Mistake{"the coordinates seem " + cause, both}, true
		case size < striking:
		case misfit(swapped, both, domain) <= tolerance:
			return Mistake{"x1 and x2 seem to be swapped, and " + cause, both}, true
		case misfit(e.Box, [2]float64{k, 1}, domain) <= tolerance:
			return Mistake{"x1 seems " + cause, [2]float64{k, 1}}, true
		case misfit(e.Box, [2]float64{1, k}, domain) <= tolerance:
			return Mistake{"x2 seems " + cause, [2]float64{1, k}}, true
		}
	}
	return Mistake{}, false
}

// A conversion leads from a file's unit to a domain's.
type conversion struct{ from, to *unit }

// conversions lists the likely ones first. named is the unit in the file's header, or nil.
func conversions(named *unit, domain geometry.Box) (list []conversion) {
	small := domain.Side() <= unitSize && (named == nil || named.metres == 1)
	for i := range known {
		for j := range i {
			for _, c := range []conversion{{&known[i], &known[j]}, {&known[j], &known[i]}} {
				if (c.from == named || named == nil && !c.from.rare) && !c.to.rare && (!small || c.to.metres >= 1) {
					list = append(list, c)
				}
			}
		}
	}
	return list
}

// overhangs says how far the file, divided by the factors, reaches beyond each side of the domain, as a share of its size.
func overhangs(file geometry.Box, factors [2]float64, domain geometry.Box) []float64 {
	size := domain.Size()
	return []float64{
		(domain.Min.X1 - file.Min.X1/factors[0]) / size.X1, (file.Max.X1/factors[0] - domain.Max.X1) / size.X1,
		(domain.Min.X2 - file.Min.X2/factors[1]) / size.X2, (file.Max.X2/factors[1] - domain.Max.X2) / size.X2,
	}
}

func shortfall(file geometry.Box, factors [2]float64, domain geometry.Box) float64 {
	return -slices.Min(overhangs(file, factors, domain))
}

func misfit(file geometry.Box, factors [2]float64, domain geometry.Box) float64 {
	return max(shortfall(file, factors, domain), slices.Max(overhangs(file, factors, domain)))
}

// MistakeInProbes is Mistake for points that need not span the domain: they may be a close-up of a tenth
// of it or of a layer along a wall, or a few places in metres within a domain in millimetres.
func (e Extent) MistakeInProbes(domain geometry.Box) (Mistake, bool) {
	if m, found := e.Mistake(domain); found {
		least, most := min(m.Factors[0], m.Factors[1]), max(m.Factors[0], m.Factors[1])
		closeUp := least < 1 && least > 1e-3 && most > 1.0/striking && e.Units == [2]string{}
		return m, !closeUp
	}
	const k = 1e-3
	size, spread := domain.Size(), e.Size().Scale(1/k)
	huddled := slices.Max(overhangs(e.Box, [2]float64{k, k}, domain)) <= margin && max(spread.X1/size.X1, spread.X2/size.X2) > 0.25
	return Mistake{"the coordinates seem to be in m, and the domain in mm", [2]float64{k, k}}, huddled && domain.Side() > 5*unitSize
}
