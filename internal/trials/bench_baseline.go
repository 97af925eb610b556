package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem/table"
)

// peerProblems pairs the names in peers/problems.py with those of the known problems.
var peerProblems = [][2]string{
	{"paper", "the paper's"}, {"bounded", "the paper's, with 0 ≤ u ≤ 20"}, {"l-shape", "L-shape, y_d = 1 + x₁"},
	{"inclusion", "round insert"}, {"square-inclusion", "square insert"}, {"regions", "regions, and three kinds of wall"},
	{"floating", "no fixed wall"}, {"junction", "a value on half a wall"}, {"wall-control", "control through a wall"},
	{"channel", "Graetz flow"}, {"radiating", "radiating rod"}, {"plate", "bolted plate in air"},
	{"heaters", "four heaters on the plate"}, {"thermocouples", "35 thermocouples on the plate"}, {"sparse", "Stadler's sparse control"},
}

// baselineMatches compare on one core, by the best of three. FEniCSx is told its cheapest order and mesh for an error, and
// estimates nothing. The baseline finds its own, and its time includes the estimate that shows that error.
func (l lab) baselineMatches() (all []match) {
	const within, peer = 1e-4, "`fem.py`"
	problems := slices.Concat(knownProblems(), engineeringProblems(), designProblems())
	for _, names := range peerProblems {
		p := problems[slices.IndexFunc(problems, func(p known) bool { return p.name == names[1] })]
		work, file := fmt.Sprintf("baseline-peer: %s to %.0e", names[0], within), cached(fmt.Sprintf("fem-%s-%.0e.json", names[0], within))
		theirs := sync.OnceValue(func() float64 {
			return python(fmt.Sprintf("taskset -c 0 fem.py %s %s --tolerance %g", names[0], file, within))
		})
		ours := func() float64 {
			theirs() // which writes the file
			return l.quickestWithin(within, p.settings.with(round{"baseline", within}.settings()), file)
		}
		all = append(all, match{work, peer, "s", ours, theirs})
	}
	return all
}

// quickestWithin returns the baseline's seconds, provided that its estimate is within an error, and that it passes the test by which the peer chose its mesh.
func (l lab) quickestWithin(within float64, s settings, file string) float64 {
	var truth fineSolution
	must(0, json.Unmarshal(must(os.ReadFile(file)), &truth))
	s = s.with(settings{"at": l.csv([]string{"x1", "x2"}, truth.X1, truth.X2)})
	seconds := math.Inf(1)
	for range 3 {
		r := must(l.run(s, "taskset", "-c", "0"))
		if e, estimate := truth.errorOf(r), *r.elements.Cases[0].Estimate; !(max(e, estimate) <= within) {
			panic(fmt.Sprintf("%s: the error is %.1e, and its estimate %.1e", s, e, estimate))
		}
		seconds = min(seconds, r.Seconds.Baseline)
	}
	return seconds
}

// A fineSolution is the peer's on a mesh far finer than the error needs, at random points. It has either the adjoint or the zones' values.
type fineSolution struct{ X1, X2, State, Adjoint, Zones []float64 }

func (f fineSolution) errorOf(r result) float64 {
	values := must(table.Read(filepath.Join(r.dir, store.ValuesFile)))
	errorIn := func(name string, truth []float64, offset float64) float64 {
		column, _ := values.Column(name)
		var own, theirs []float64
		for i, v := range column {
			if !math.IsNaN(v) { // the peer draws its points in a polygon, so a few lie just inside a hole
				own, theirs = append(own, v), append(theirs, truth[i])
			}
		}
		if 100*len(own) < 99*len(truth) {
			return math.NaN()
		}
		return relative(own, theirs, offset)
	}
	state := errorIn("state", f.State, stat.Mean(f.State, nil))
	if f.Zones == nil {
		return max(state, errorIn("adjoint", f.Adjoint, 0))
	}
	var zones []float64
	for zone := range strings.SplitSeq(r.Settings["PINN_ZONES"], ";") {
		name, _, _ := strings.Cut(zone, ":")
		zones = append(zones, r.Cases[0].Zones[strings.TrimSpace(name)].Value)
	}
	return max(state, relative(zones, f.Zones, 0))
}
