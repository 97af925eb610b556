package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
)

// A feature states a problem that has n of something.
type feature struct {
	name  string
	few   int
	state func(n int) settings
}

func (l lab) features() []feature {
	plate := settings{"domain": "rect(0,1,0,0.6)", "target": "1+x1*x2", "gamma": "1e-4"}
	cooled := plate.with(settings{"walls": "all: flux=-2*y"})
	warming := cooled.with(settings{"duration": "1", "initial": "0", "target": "t*(1+x1*x2)"})
	return []feature{
		{"holes", 3, func(n int) settings {
			return plate.with(settings{"domain": plate["domain"] + " - " + strings.Join(discs(n), " - "), "walls": "holes: flux=-5*y"})
		}},
		{"inserts", 3, func(n int) settings {
			return plate.with(settings{"diffusion": strings.Join(discs(n), " || ") + " ? 8 : 1"})
		}},
		{"parts of a wall", 4, func(n int) settings {
			return plate.with(settings{"walls": fmt.Sprintf("top: flux=3*mod(floor(x1*%d), 2)", n)})
		}},
		{"observed regions", 3, func(n int) settings { return plate.with(settings{"observe": strings.Join(discs(n), " || ")}) }},
		{"as Péclet number", 20, func(n int) settings {
			return plate.with(settings{"velocity": fmt.Sprintf("%d*x2*(0.6-x2)/0.09, 0", n)})
		}},
		{"samples", 2000, func(n int) settings { return plate.with(settings{"target": l.smoothSamples(n)}) }},
		{"bounded zones", 3, func(n int) settings {
			return cooled.with(settings{"zones": named(discs(n)), "lower": "0", "upper": "150"})
		}},
		{"switches in time", 4, func(n int) settings {
			return warming.with(settings{"source": fmt.Sprintf("10*x1*mod(floor(t*%d), 2)", n)})
		}},
		{"zones over time", 3, func(n int) settings { return warming.with(settings{"zones": named(discs(n))}) }},
	}
}

// discs lie in rows on the plate, and cover the same share of it for any n.
func discs(n int) (all []string) {
	across := int(math.Ceil(math.Sqrt(float64(n) / 0.6)))
	up := (n + across - 1) / across
	for k := range n {
		x1, x2 := (float64(k%across)+0.5)/float64(across), 0.6*(float64(k/across)+0.5)/float64(up)
		all = append(all, fmt.Sprintf("disc(%.3f,%.3f,%.3f)", x1, x2, 0.18/math.Sqrt(float64(n))))
	}
	return all
}

func named(shapes []string) string {
	var zones []string
	for k, shape := range shapes {
		zones = append(zones, fmt.Sprintf("z%d: %s", k, shape))
	}
	return strings.Join(zones, "; ")
}

func (l lab) smoothSamples(n int) string {
	rng, x1, x2, values := rand.New(rand.NewPCG(5, 5)), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		x1[i], x2[i] = rng.Float64(), 0.6*rng.Float64()
		values[i] = math.Sin(5*x1[i]) * math.Exp(x2[i])
	}
	return l.csv([]string{"x1", "x2", "value"}, x1, x2, values)
}

// overFeatures prints a row for each solver and feature whose name has the word in it: the whole command with a few of the feature, and with ten times as many.
func (l lab) overFeatures(word string) {
	header := sync.OnceFunc(func() {
		fmt.Println("\n| work | 1× | 10× | ratio of times | of memory |\n|---|---|---|---|---|")
	})
	cell := func(r result) string { return fmt.Sprintf("%s, %.2g s, %.0f MB", r.Status, r.wall, r.megabytes) }
	for _, task := range []string{"baseline", "solve"} {
		for _, f := range l.features() {
			if name := fmt.Sprintf("feature-%s: %d %s", task, f.few, f.name); strings.Contains(name, word) {
				header()
				run := settings{"task": task, "time_limit": "1m"}
				few, many := must(l.run(f.state(f.few).with(run))), must(l.run(f.state(10*f.few).with(run)))
				fmt.Printf("| %s | %s | %s | %.1f | %.1f |\n", name, cell(few), cell(many), many.wall/few.wall, many.megabytes/few.megabytes)
			}
		}
	}
}
