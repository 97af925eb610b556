package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A goal is a tolerance for a family, and the rivals that are timed beside it.
type goal struct {
	tolerance float64
	rivals    []rival
}

// A rival is told our time. It returns what it is, its time, and how the two compare.
type rival func(f *family, tolerance float64, ours result) (name, seconds, ratio string)

func (l lab) families() []*family {
	const square = "rect(0,1,0,1)"
	moving := []goal{{1e-2, []rival{earlier, snapshots}}, {1e-3, []rival{earlier}}}
	levels := []goal{{1e-3, []rival{singleCases}}}
	return []*family{
		l.family("moving-source", moving, settings{"domain": square, "params": "a=0.25..0.75,b=0.25..0.75,s=0.08..0.2",
			"source": "100*exp(-((x1-a)^2+(x2-b)^2)/s^2)", "target": "0", "gamma": "1e-4"}),
		l.family("moving-disc", moving, settings{"domain": square, "params": "a=0.35..0.65,b=0.35..0.65,r=0.1..0.25",
			"target": "(x1-a)^2+(x2-b)^2<r^2", "gamma": "1e-4"}),
		l.family("limited-cooling", moving, settings{"domain": square, "params": "a=0.25..0.75,b=0.25..0.75,s=50..200",
			"source": "s*exp(-((x1-a)^2+(x2-b)^2)/0.01)", "target": "0", "lower": "-20", "gamma": "1e-4"}),
		l.family("six-levels", levels, settings{"domain": "rect(0,3,0,2)", "params": "a=0..1,b=0..1,c=0..1,d=0..1,e=0..1,f=1..2",
			"target": "x2<1 ? (x1<1 ? a : (x1<2 ? b : c)) : (x1<1 ? d : (x1<2 ? e : f))"}),
		l.family("twelve-levels", levels, settings{"domain": "rect(0,4,0,3)",
			"params": "a=0..1,b=0..1,c=0..1,d=0..1,e=0..1,f=0..1,g=0..1,h=0..1,i=0..1,j=0..1,k=0..1,l=1..2",
			"target": "x2<1 ? (x1<1 ? a : x1<2 ? b : x1<3 ? c : d) : x2<2 ? (x1<1 ? e : x1<2 ? f : x1<3 ? g : h) : (x1<1 ? i : x1<2 ? j : x1<3 ? k : l)"}),
		l.family("gamma", []goal{{1e-4, []rival{earlier}}}, settings{"gamma": "1e-4..1"}),
		l.family("heaters", []goal{{1e-3, nil}}, fourHeaters.with(settings{"upper": "4000", "params": "goal=60..90,air=5..15,room=10..30",
			"target": "goal", "reaction": "2*air*(y-room)", "walls": "outer: flux=-0.005*air*(y-room); holes: flux=-2.5*(y-room)"})),
		l.family("break-even", []goal{{1e-3, []rival{queries, snapshots}}}, settings{"domain": "rect(0,2,0,1) - disc(0.5,0.5,0.2)",
			"target": "1 + tilt*(x1-1)", "params": "tilt=0..1", "gamma": "1e-4..1e-2"}),
	}
}

// overFamilies prints a row for each family and tolerance whose name has the word in it, and under it one for each rival.
func (l lab) overFamilies(word string) (failures error) {
	header := sync.OnceFunc(func() {
		fmt.Println("\n| work | whole command | ratio | its training | slowest | converged | worst reported error | worst true error | peak memory |\n|---|---|---|---|---|---|---|---|---|")
	})
	for _, f := range l.families() {
		for _, g := range f.goals {
			if name := fmt.Sprintf("family: %s to %.0e", f.name, g.tolerance); strings.Contains(name, word) {
				header()
				failures = errors.Join(failures, f.rows(name, g))
			}
		}
	}
	return failures
}

// rows trains on three seeds, or on as many as SEEDS says. It stops at one that misses, which takes the whole time limit.
func (f *family) rows(name string, g goal) (falsehood error) {
	seeds, _ := strconv.Atoi(os.Getenv("SEEDS"))
	var runs []result
	var met int
	var reported, truly, peak float64
	for seed := 1; seed <= cmp.Or(seeds, 3) && met == len(runs); seed++ {
		r, err := f.run(f.to(g.tolerance).with(settings{"seed": fmt.Sprint(seed)}))
		if err != nil || len(r.Cases) == 0 {
			return errors.Join(fmt.Errorf("%s has no answer: %s", name, r.Reason), err)
		}
		worst := f.trueError(r)
		if r.Status == "converged" {
			if met++; !(worst <= g.tolerance) {
				falsehood = fmt.Errorf("%s converged on seed %d with an error of %.2g", name, seed, worst)
			}
		}
		runs, reported, truly, peak = append(runs, r), max(reported, r.worst()), max(truly, worst), max(peak, r.megabytes)
	}
	slices.SortFunc(runs, func(a, b result) int { return cmp.Compare(a.wall, b.wall) })
	ours := runs[len(runs)/2]
	fmt.Printf("| %s | %.3g s | | %.3g s | %.3g s | %d of %d | %.1e | %.1e | %.0f MB |\n",
		name, ours.wall, ours.Seconds.Training, runs[len(runs)-1].wall, met, len(runs), reported, truly, peak)
	if met == len(runs) && os.Getenv("RIVALS") != "none" {
		for _, rival := range g.rivals {
			name, seconds, ratio := rival(f, g.tolerance, ours)
			fmt.Printf("| … %s | %s | %s | | | | | | |\n", name, seconds, ratio)
		}
	}
	return falsehood
}
