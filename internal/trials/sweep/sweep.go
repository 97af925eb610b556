// Package sweep draws random problems from all that can be stated.
//
// A problem is drawn free of units, in the coordinates s1 and s2, the time s and the state v. Its definitions then give it
// units of any size, so that a peer can solve it in natural ones.
package sweep

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/problem/geometry"
)

// A Problem has the settings, named without PINN_ and in lower case, and the CSV files that some of them stand for.
type Problem struct {
	Settings map[string]string
	Files    map[string]Table
	Features []string

	// Bounds and a price of sparsity should bite somewhere but not everywhere. They wait for the solution without them: see Restrain.
	upper, lower, sparsity string
}

// A Table is the content of a CSV file.
type Table struct {
	Names   []string
	Columns [][]float64
}

// A draft is a problem that is being drawn.
type draft struct {
	dice
	Problem
	length, rise, zero float64
	domain             *geometry.Domain // in the unit of length
	walls, clauses     []string
	params             []string
	storage            string // the factor by which the capacity varies in space
}

// Draw returns the problem of a number.
func Draw(seed uint64, number int) Problem {
	d := &draft{dice: dice{rand.New(rand.NewPCG(seed, uint64(number)))}, Problem: Problem{Settings: map[string]string{}, Files: map[string]Table{}}}
	d.length, d.rise = rounded(d.logarithmic(1e-3, 1e3)), rounded(d.logarithmic(1e-2, 1e3))
	d.zero = []float64{0, 0, 20, 293}[d.IntN(4)]
	for err := d.drawDomain(); err != nil; err = d.drawDomain() {
	}
	d.draws("time", 0.15)
	d.draws("family", 0.15)
	d.drawWalls()
	d.drawEquation()
	d.drawTracking()
	d.drawControl()
	if d.has("time") {
		d.drawTime()
	}
	d.Settings["walls"] = strings.Join(d.clauses, "; ")
	d.dropUnusedParams()
	d.drawGamma()
	d.Settings["params"] = strings.Join(d.params, ",")
	d.Settings["define"] = d.definitions()
	return d.Problem
}

// rounded keeps two digits.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", v), 64)
	return v
}

// draws gives the problem a feature, by chance.
func (d *draft) draws(feature string, chance float64) bool {
	if !d.chance(chance) {
		return false
	}
	d.Features = append(d.Features, feature)
	return true
}

func (d *draft) has(feature string) bool { return slices.Contains(d.Features, feature) }

// varies is a factor of about 1. In a family it may be a parameter, of which there are up to three.
func (d *draft) varies() string {
	if !d.has("family") || len(d.params) == 3 || !d.chance(0.3) {
		return ""
	}
	return d.parameter(0.5, 1.5) + "*"
}

func (d *draft) parameter(low, high float64) (name string) {
	name = fmt.Sprint("mu", len(d.params)+1)
	d.params = append(d.params, fmt.Sprintf("%s=%.2f..%.2f", name, low, high))
	return name
}

// dropUnusedParams drops those of terms that were drawn and then replaced.
func (d *draft) dropUnusedParams() {
	stated := fmt.Sprint(d.Settings)
	d.params = slices.DeleteFunc(d.params, func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		return !strings.Contains(stated, name)
	})
}

func (d *draft) drawDomain() (err error) {
	d.Settings["domain"], d.walls = d.outline()
	d.domain, err = geometry.Parse(strings.ReplaceAll(d.Settings["domain"], "*length", ""))
	return err
}

func (d *draft) drawGamma() {
	gamma := d.logarithmic(1e-5, 1)
	d.Settings["gamma"] = fmt.Sprintf("%.2g*price", gamma)
	if d.has("family") && (len(d.params) == 0 || d.chance(0.3)) {
		d.Settings["gamma"] += fmt.Sprintf("..%.2g*price", 10*gamma)
	}
}

// definitions name the units. That of the control is drive, and those of p, J and γ are worth, cost and price.
func (d *draft) definitions() string {
	text := fmt.Sprintf("length=%g; rise=%g; zero=%g; conduction=%.2g; ", d.length, d.rise, d.zero, d.logarithmic(1e-2, 1e3))
	if d.has("time") {
		text += fmt.Sprintf("period=%.2g; s=t/period; ", d.logarithmic(1e-3, 1e5))
	}
	drive, extent, cost := "power", "length^2", "(rise*length)^2"
	if d.has("wall-control") {
		drive, extent = "heat", "length"
	}
	if d.has("sensors") {
		cost = "1"
	} else if d.has("wall-target") {
		cost = "rise^2*length"
	}
	return text + fmt.Sprintf("s1=x1/length; s2=x2/length; v=(y-zero)/rise; heat=conduction*rise/length; power=heat/length; "+
		"drive=%s; cost=%s; worth=cost/(drive*%s); price=worth/drive", drive, cost, extent)
}

// Restrained reports whether the problem still lacks its bounds or its price of sparsity.
func (p Problem) Restrained() bool { return p.upper != "" || p.sparsity != "" }

// Restrain adds them, as shares of the largest |u| and |p| of the solution without them.
func (p Problem) Restrain(control, adjoint float64) {
	for name, share := range map[string]string{"upper": p.upper, "lower": p.lower} {
		if share != "" {
			p.Settings[name] = fmt.Sprintf("%.2g*%s", control, share)
		}
	}
	if p.sparsity != "" {
		p.Settings["sparsity"] = fmt.Sprintf("%.2g*%s", adjoint, p.sparsity)
	}
}
