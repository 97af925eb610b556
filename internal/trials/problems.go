package main

import (
	"errors"
	"fmt"
	"math"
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

// problems solves each known problem to 1e-4 on three seeds.
func (l lab) problems() (failures error) {
	const seeds = 3
	all := knownProblems()
	results, errs := make([]result, seeds*len(all)), make([]error, seeds*len(all))
	each(len(results), func(i int) {
		results[i], errs[i] = l.run(all[i/seeds].settings.with(onOneCore).with(settings{"tolerance": "1e-4", "seed": strconv.Itoa(i%seeds + 1)}))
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
