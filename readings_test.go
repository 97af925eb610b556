package main

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
)

func (u user) baselineReport(dir string) (r store.BaselineReport) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.read(dir+"/report.json")), &r); err != nil {
		u.Fatal(err)
	}
	return r
}

func (u user) near(what string, got, want, within float64) {
	u.Helper()
	if !(math.Abs(got-want) <= within) {
		u.Errorf("%s is %.10g, want %.10g ± %g", what, got, want, within)
	}
}

// printed checks that the number after a phrase is right to one unit of its last digit, and has some digits.
func (u user) printed(output, phrase string, want float64) {
	u.Helper()
	m := regexp.MustCompile(regexp.QuoteMeta(phrase) + `(-?\d+\.(\d+))`).FindStringSubmatch(output)
	if m == nil {
		u.Fatalf("no number after %q in:\n%s", phrase, output)
	}
	got, _ := strconv.ParseFloat(m[1], 64)
	u.near(phrase, got, want, math.Pow10(-len(m[2])))
}

// A rod of length 2 and width ½ is heated through its left end, and cooled at its right one by h = 2. Its halves
// have κ = 1 and 4. The control is one number, the state is 20 + u·resistance(x), and J is a parabola in u.
const rod = `PINN_DOMAIN=rect(0,2,0,0.5) PINN_DIFFUSION=x1<1?1:4 PINN_WALLS=all:flux=0;left:flux=u;right:flux=-2*(y-20) PINN_TARGET=23 PINN_GAMMA=0.1 `

func resistance(x float64) float64 { return 0.5 + (2-max(x, 1))/4 + max(1-x, 0) }

func TestRodOfTwoMaterialsWithAHeatedAndACooledEnd(t *testing.T) {
	const (
		first  = 1.25 + 0.625                                                   // ∫ resistance
		second = (1.75*1.75*1.75-0.75*0.75*0.75)/3 + 4*(0.75*0.75*0.75-0.125)/3 // ∫ resistance²
		heat   = 3 * first / (second + 0.1)
	)
	rms := math.Sqrt((heat*heat*second - 6*heat*first + 18) / 2)
	for task, tolerance := range map[string]float64{"baseline": 1e-6, "solve": 3e-3} {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write("at.csv", "x1,x2\n0,0.2\n0.01,0.2\n2,0.2\n1,0.5\n")
			output := u.run(0, rod+"PINN_AT=at.csv PINN_TASK="+task, "converged", "on left", "on right")
			c := u.baselineReport("out").Cases[0] // both reports have these fields
			u.near("J", c.Objective, rms*rms/2+0.1*heat*heat/4, tolerance)
			u.near("rms_misfit", c.RMSMisfit, rms, tolerance)
			u.near("max_misfit", c.MaxMisfit, 3-0.5*heat, tolerance)
			u.near("state_min", c.StateMin, 20+0.5*heat, tolerance)
			u.near("state_max", c.StateMax, 20+1.75*heat, tolerance)
			u.near("control_integral", c.ControlIntegral, heat/2, tolerance)
			for name, want := range map[string]float64{"left": heat / 2, "right": -heat / 2, "top": 0, "bottom": 0} {
				u.near(name, *c.Walls[name], want, 1e-6)
			}
			u.printed(output, "hottest ", 20+1.75*heat)
			u.printed(output, "∫u = ", heat/2)
			u.printed(output, "right ", -heat/2)

			checkValues := func(dir string) {
				for row, x := range u.column(dir+"/values.csv", "x1") {
					u.near("the state", u.column(dir+"/values.csv", "state")[row], 20+heat*resistance(x), tolerance)
				}
				control := u.column(dir+"/values.csv", "control")
				if u.near("the wall's control", control[0], heat, tolerance); !slices.Equal(control[1:], []float64{0, 0, 0}) {
					t.Errorf("the control is %v", control)
				}
			}
			checkValues("out")
			if task == "solve" {
				u.run(0, "PINN_TASK=evaluate PINN_MODEL=out PINN_AT=at.csv PINN_OUT=again")
				checkValues("again")
			}

			g, length := u.viewed("out/solution.vtu"), 0.0
			control := gridArray[float64](g, "control")
			for _, cell := range g.cells {
				if len(cell) == 2 {
					length += g.nodes[cell[1]].Sub(g.nodes[cell[0]]).Norm()
					u.near("the control on a line", control[cell[0]], heat, 3*tolerance)
				} else if slices.ContainsFunc(cell, func(node int32) bool { return control[node] != 0 }) {
					t.Fatalf("a triangle at %v has a control", g.nodes[cell[0]])
				}
			}
			if u.near("the lines' length", length, 0.5, 1e-4); strings.Contains(output, "Note") {
				t.Errorf("a needless note:\n%s", output)
			}
		})
	}
}

// With u = 0, −y″ + 2y′ + 3y = 3 has the solution 1 − A e³ˣ − B e⁻ˣ between two cold walls.
func TestHeatBalancesWithEveryTerm(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "PINN_TASK=baseline PINN_DOMAIN=rect(0,1,0,1) PINN_WALLS=top,bottom:flux=0;right:y=0.1 PINN_VELOCITY=2,0 PINN_REACTION=3*y "+
		"PINN_SOURCE=2 PINN_LOWER=1 PINN_UPPER=1 PINN_TARGET=0 PINN_OBSERVE=2*(x1+x2<0.5)", "(source) − ", "(convection)", "(walls) = 0\n")
	a := (0.9 - math.Exp(-1)) / (math.Exp(3) - math.Exp(-1))
	b := 1 - a
	y := func(x float64) float64 { return 1 - a*math.Exp(3*x) - b*math.Exp(-x) }
	c, peak := u.baselineReport("out").Cases[0], math.Log(b/(3*a))/4
	squares := 0.0
	for x := 0.5e-4; x < 0.5; x += 1e-4 {
		squares += 1e-4 * (0.5 - x) * y(x) * y(x)
	}
	u.near("rms_misfit", c.RMSMisfit, math.Sqrt(8*squares), 1e-6)
	u.near("max_misfit, in a corner of the observed region", c.MaxMisfit, y(0.5), 1e-5)
	u.near("state_max", c.StateMax, y(peak), 1e-7)
	u.near("its place", c.StateMaxAt[0], peak, 1e-3)
	u.near("left", *c.Walls["left"], 3*a-b, 1e-6)
	u.near("right", *c.Walls["right"], b*math.Exp(-1)-3*a*math.Exp(3), 1e-6)
	u.near("reaction", c.Balance.Reaction, 3*(1-a*(math.Exp(3)-1)/3-b*(1-math.Exp(-1))), 1e-6)
	u.near("convection", c.Balance.Convection, 0.2, 1e-6)
	u.near("the balance", c.Balance.Sum(), 0, 1e-8)
	u.printed(output, "left ", 3*a-b)
}

func TestInfiniteHeatIsNotANumber(t *testing.T) {
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline PINN_TOLERANCE=1e-2 PINN_WALLS=left:y=1;right:flux=0", "bottom + top + left ", "infinite")
	if walls := u.baselineReport("out").Cases[0].Walls; walls["left"] != nil || walls["top"] != nil || walls["right"] == nil {
		t.Errorf("the walls' heat is %v", walls)
	}
}

func TestSummaryOfManyWallsIsShort(t *testing.T) {
	var corners []string
	for k := range 60 {
		corners = append(corners, fmt.Sprintf("%.6f,%.6f", math.Cos(float64(k)*math.Pi/30), math.Sin(float64(k)*math.Pi/30)))
	}
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline PINN_MESH=4 PINN_ORDER=2 PINN_TARGET=1 PINN_DOMAIN=polygon("+strings.Join(corners, ",")+")", "the other 56 together")
	if walls := u.baselineReport("out").Cases[0].Walls; len(walls) != 60 {
		t.Errorf("the report has %d walls", len(walls))
	}
}

func TestSummaryNamesAGammaThatActs(t *testing.T) {
	const plate = "PINN_DOMAIN=rect(0,0.3,0,0.2) PINN_DIFFUSION=0.8 PINN_REACTION=20*(y-293) PINN_WALLS=all:flux=0 PINN_TARGET=353 PINN_CONTROL=x1<0.2 "
	for settings, hardly := range map[string]bool{
		plate + "PINN_GAMMA=1":                                                   true,
		plate + "PINN_GAMMA=1e9 PINN_LOWER=0":                                    true,
		plate + "PINN_GAMMA=1e-4":                                                false,
		plate + "PINN_GAMMA=1e-4 PINN_UPPER=10":                                  false, // the bound is the cause
		plate + "PINN_GAMMA=1 PINN_UPPER=10":                                     false, // and would be at any γ
		plate + "PINN_GAMMA=1 PINN_TARGET=293":                                   false, // no control is needed
		rod + "PINN_GAMMA=1e3":                                                   true,
		rod + "PINN_GAMMA=1e-4":                                                  false, // the rest of the misfit is out of reach
		"PINN_DOMAIN=rect(-1e3,1e3,-1e3,1e3) PINN_TARGET=1 PINN_GAMMA=1e9":       false,
		"PINN_DOMAIN=rect(-1e-3,1e-3,-1e-3,1e-3) PINN_TARGET=1 PINN_GAMMA=1e-12": true,
	} {
		u := newUser(t)
		output := u.run(0, "PINN_TASK=baseline PINN_TOLERANCE=1e-2 "+settings)
		named := regexp.MustCompile(`hardly acts: (PINN_GAMMA=\S+)`).FindStringSubmatch(output)
		if (named != nil) != hardly {
			t.Errorf("%s:\n%s", settings, output)
		} else if hardly {
			again := u.run(0, "PINN_TASK=baseline PINN_TOLERANCE=1e-2 "+settings+" PINN_OUT=cheaper "+named[1])
			before, after := u.baselineReport("out"), u.baselineReport("cheaper").Cases[0].RMSMisfit
			if u.near("the promised misfit", before.ActingGamma.RMSMisfit, after, after/50); after > 0.7*before.Cases[0].RMSMisfit || strings.Contains(again, "hardly") {
				t.Errorf("%s does not help:\n%s\n%s", named[1], output, again)
			}
		}
	}
}

func TestProblemFileRepeatsTheRunAndSparesTheUsersOwn(t *testing.T) {
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline "+rod)
	u.wait(u.start("PINN_OUT=again", "out/problem.env"), 0)
	readings := func(dir string) measure.Readings { return u.baselineReport(dir).Cases[0].Readings }
	if first, second := readings("out"), readings("again"); first.RMSMisfit != second.RMSMisfit || u.read("out/run.json") != u.read("again/run.json") {
		t.Errorf("%v is repeated as %v", first, second)
	}
	for _, other := range []string{"PINN_WALLS=left:flux=u", "PINN_OBSERVE=x1>1", "PINN_DIFFUSION=x1<1?1:5"} {
		u.run(2, "PINN_TASK=baseline "+rod+other, "holds another run")
	}
	const own = "PINN_TASK=baseline # mine\n"
	u.write("problem.env", own)
	if u.wait(u.start("PINN_OUT=.", "problem.env"), 0); u.read("problem.env") != own {
		t.Error("the user's file was replaced")
	}
}
