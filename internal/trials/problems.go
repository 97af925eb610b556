package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A known problem has an objective from the literature or a closed form; 0 leaves the baseline as its only judge.
type known struct {
	name      string
	settings  settings
	objective float64
}

func knownProblems() []known {
	const lShape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"
	sines := strings.NewReplacer("S", "(sin(pi*x1)*sin(pi*x2))").Replace
	// In the Poisson example ‖S‖² = 1/4, and J = ½ ‖y_d‖² k/(1 + k) with k = 4γπ⁴.
	k := 4e-6 * math.Pow(math.Pi, 4)
	const paper = 2.83887198
	return []known{
		{"Poisson example of dolfin-adjoint", settings{"domain": "rect(0,1,0,1)", "target": sines("S/(2*pi^2)"), "gamma": "1e-6"}, k / (1 + k) / (32 * math.Pow(math.Pi, 4))},
		{"semilinear with bounds", settings{
			"domain": "rect(0,1,0,1)", "reaction": "y^3", "lower": "0", "upper": "3", "gamma": "0.01",
			"source": sines("2*pi^2*S + S^3 - min(3, 2*pi^2*S)"), "target": sines("(1+4*gamma*pi^4)*S + 6*gamma*pi^2*S^3"),
		}, 0},
		{"the paper's, with 0 ≤ u ≤ 20", settings{"lower": "0", "upper": "20"}, 3.485866},
		{"L-shape", settings{"domain": lShape, "target": "1"}, 0.503897},
		{"L-shape, y_d = 1 + x₁", settings{"domain": lShape, "target": "1+x1"}, 0},
		{"disc target", settings{"target": "(x1-0.2)^2+x2^2 < 0.25", "gamma": "1e-4"}, 0},
		{"channel with a hole, at Péclet 100", settings{"domain": "rect(0,2,0,1)-disc(0.6,0.5,0.15)", "target": "1", "diffusion": "0.02", "velocity": "4*x2*(1-x2), 0", "gamma": "0.1"}, 0},
		{"κ with a contrast of 100", settings{"diffusion": "10^x1", "target": "3*(x1>=0)"}, 0},
		{"the paper's", settings{}, paper},
		{"… moved by 1000", settings{"domain": "rect(999,1001,-1001,-999)", "target": "3*(x1>=1000)"}, paper},
		{"… rotated", settings{"domain": "polygon(-0.2,-1.4, 1.4,-0.2, 0.2,1.4, -1.4,0.2)", "target": "3*(0.8*x1+0.6*x2>=0)"}, paper},
		{"… 1000 times as large", settings{"domain": "rect(-1000,1000,-1000,1000)", "target": "3*(x1>=0)", "gamma": "1e9"}, paper * 1e6},
		{"… 1000 times as small", settings{"domain": "rect(-0.001,0.001,-0.001,0.001)", "target": "3*(x1>=0)", "gamma": "1e-15"}, paper * 1e-6},
		{"… with values × 1000", settings{"target": "3000*(x1>=0)"}, paper * 1e6},
		{"… with values + 293", settings{"target": "293+3*(x1>=0)", "boundary": "293"}, paper},
	}
}

var (
	bolted = settings{"domain": "rect(0,0.3,0,0.2) - disc(0.02,0.02,0.004) - disc(0.28,0.02,0.004) - disc(0.02,0.18,0.004) - disc(0.28,0.18,0.004)",
		"diffusion": "0.835", "reaction": "20*(y-20)", "walls": "outer: flux=-0.05*(y-20); holes: flux=-2.5*(y-20)"}
	heated      = bolted.with(settings{"observe": "rect(0.05,0.25,0.04,0.16)", "target": "80", "lower": "0"})
	fourHeaters = heated.with(settings{"gamma": "1e-7",
		"zones": "west: rect(0.04,0.1,0.03,0.17); middle: rect(0.12,0.18,0.03,0.17); southeast: rect(0.2,0.26,0.03,0.09); northeast: rect(0.2,0.26,0.11,0.17)"})
)

// designProblems have zones, sensors or sparsity, and the default tolerance. Their J is that of FEniCSx.
func designProblems() []known {
	return []known{
		{"four heaters on the plate", fourHeaters.with(settings{"upper": "4000", "tolerance": "1e-3"}), 0.0250816},
		{"35 thermocouples on the plate", bolted.with(settings{"sensors": "internal/trials/thermocouples.csv", "gamma": "1e-4", "tolerance": "1e-3"}), 9.17653},
		{"Stadler's sparse control", settings{"domain": "rect(0,1,0,1)", "target": "exp(2*x1)*sin(2*pi*x1)*sin(2*pi*x2)/6",
			"sparsity": "1e-3", "lower": "-30", "upper": "30", "gamma": "1e-5", "tolerance": "1e-3"}, 0.0168871},
	}
}

// engineeringProblems have walls with a flux, materials or regions. Their J is that of FEniCSx with elements of order 4.
func engineeringProblems() []known {
	const strip = "rect(0,2,0,1)"
	const cooled, regions = "bottom: flux=0; top, right: flux=-2*y", 0.0277563
	return []known{
		{"round insert", settings{"diffusion": "disc(0.2,0,0.4) ? 100 : 1", "target": "1+x2"}, 0.864873},
		{"square insert", settings{"diffusion": "rect(-0.2,0.6,-0.4,0.4) ? 100 : 1", "target": "1+x2"}, 0.889365},
		{"no fixed wall", settings{"domain": strip, "walls": "all: flux=-0.05*y", "control": "disc(0.5,0.5,0.3)", "target": "1"}, 0.00232425},
		{"a value on half a wall", settings{"domain": "rect(-1,1,0,1)", "walls": "all: flux=0; bottom where x1<0: y=0", "target": "1+x1", "gamma": "1e-2"}, 0.0491693},
		{"control through a wall", settings{"domain": strip, "walls": "bottom: flux=u; top, right: flux=-2*y", "target": "1+0.5*(x1>1)"}, 0.326927},
		{"Graetz flow", settings{"domain": "rect(0,2.5,0,1)", "diffusion": "1/15", "velocity": "x2*(1-x2), 0", "boundary": "x1>1 ? 2 : 1", "walls": "right: flux=0",
			"observe": "rect(0.2,0.8,0.3,0.7) + rect(1.2,2.5,0.3,0.7)", "target": "x1>1 ? 1.8 : 0.6", "gamma": "0.01"}, 0.00178416},
		{"radiating rod", settings{"domain": "disc(0,0,0.1)", "diffusion": "20", "walls": "rim: flux=-4e-8*(y^4-300^4)", "control": "disc(0,0,0.06)", "target": "900", "gamma": "1e-8"}, 86.6504},
		{"bolted plate in air", heated.with(settings{"upper": "3000", "gamma": "1e-6"}), 0.0657921},
		{"regions, and three kinds of wall", settings{"domain": strip, "walls": cooled, "control": "x1<1.2", "observe": "rect(0.8,1.8,0.25,0.75)", "target": "1"}, regions},
		{"… moved and rotated", settings{"define": "s=0.8*(x1-10)+0.6*(x2-20); t=0.8*(x2-20)-0.6*(x1-10)", "domain": "polygon(10,20, 11.6,21.2, 11,22, 9.4,20.8)",
			"walls": "side1: flux=0; side2, side3: flux=-2*y", "control": "s<1.2", "observe": "0.8<s<1.8 && 0.25<t<0.75", "target": "1"}, regions},
		{"… 1000 times as small", settings{"domain": "rect(0,0.002,0,0.001)", "walls": "bottom: flux=0; top, right: flux=-2000*y", "control": "x1<0.0012",
			"observe": "rect(0.0008,0.0018,0.00025,0.00075)", "target": "1", "gamma": "1e-15"}, regions * 1e-6},
		{"… with values + 293", settings{"domain": strip, "walls": "bottom: flux=0; top, right: flux=-2*(y-293)", "boundary": "293", "control": "x1<1.2",
			"observe": "rect(0.8,1.8,0.25,0.75)", "target": "294"}, regions},
	}
}

// problems solves each known problem on three seeds, to 1e-4 unless it has a tolerance.
func (l lab) problems() (failures error) {
	const seeds = 3
	all := slices.Concat(knownProblems(), engineeringProblems(), designProblems())
	results, errs := make([]result, seeds*len(all)), make([]error, seeds*len(all))
	each(len(results), func(i int) {
		results[i], errs[i] = l.run(onOneCore.with(settings{"tolerance": "1e-4", "seed": strconv.Itoa(i%seeds + 1)}).with(all[i/seeds].settings))
	})
	if err := errors.Join(errs...); err != nil {
		return err
	}
	fmt.Println("| problem | converged | worst error | steps | longest CPU time | baseline's J | known J |\n|---|---|---|---|---|---|---|")
	for i, p := range all {
		met, worst, longest, steps := 0, 0.0, 0.0, []int{}
		for _, r := range results[i*seeds:][:seeds] {
			if r.Status == "converged" {
				met++
			}
			worst, longest, steps = max(worst, r.worst()), max(longest, r.cpu), append(steps, r.NewtonSteps)
		}
		objective, want := results[i*seeds].Cases[0].BaselineObjective, ""
		if p.objective != 0 {
			want = fmt.Sprintf("%.6g", p.objective)
		}
		fmt.Printf("| %s | %d of %d | %.1e | %v | %.1f s | %.6g | %s |\n", p.name, met, seeds, worst, steps, longest, objective, want)
		if met < seeds || p.objective != 0 && math.Abs(objective/p.objective-1) > 1e-5 {
			failures = errors.Join(failures, fmt.Errorf("%s: missed the tolerance or the known objective", p.name))
		}
	}
	return failures
}

// worst is the largest reported error of state or control.
func (r result) worst() (e float64) {
	for _, c := range r.Cases {
		e = max(e, c.Errors.State.L2, c.Errors.Control.L2)
	}
	return e
}
