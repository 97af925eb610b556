package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/table"
)

// coarse is a finite element run that is quick, and good enough where the state is linear.
const coarse = " PINN_TASK=baseline PINN_MESH=4 PINN_ORDER=2 "

// linear has the state 1 + x1 + 2 x2.
const linear = coarse + "PINN_TARGET=1+x1+2*x2 PINN_BOUNDARY=1+x1+2*x2 PINN_AT=at.csv "

// lattice is a file of 11 × 11 rows that span a box from the origin. Each row ends in tail.
func lattice(header string, width, height float64, tail string) string {
	text := header + "\n"
	for i := range 121 {
		text += fmt.Sprintf("%.6g,%.6g%s\n", width*float64(i/11)/10, height*float64(i%11)/10, tail)
	}
	return text
}

func TestFilesInOtherUnitsAreRefused(t *testing.T) {
	u := newUser(t)
	u.write("mm.csv", lattice("X [mm],Y [mm],T", 300, 200, ",20"))
	u.write("m.csv", lattice("x,y,T", 0.3, 0.2, ",20"))
	u.write("swapped.csv", lattice("x,y,T", 0.2, 0.3, ",20"))
	u.write("probes.csv", "x,y\n0.1,0.1\n0.25,0.12\n")
	const metres, millimetres = " PINN_DOMAIN=rect(0,0.3,0,0.2) ", " PINN_DOMAIN=rect(0,300,0,200) "
	for _, setting := range []string{"PINN_TARGET=", "PINN_TARGET=1 PINN_SOURCE=", "PINN_TARGET=1 PINN_AT="} {
		u.run(2, setting+"mm.csv"+metres, "in mm", "x1 = 0..300 mm, x2 = 0..200 mm", "x1 = 0..0.3, x2 = 0..0.2")
		u.run(2, setting+"m.csv"+millimetres, "the domain in mm", "x1 = 0..300, x2 = 0..200", "x1 = 0..0.3, x2 = 0..0.2")
		u.run(2, setting+"swapped.csv"+metres, "swapped")
	}
	u.run(2, "PINN_TARGET=1 PINN_AT=probes.csv"+millimetres, "the domain in mm")
	u.write("at.csv", lattice("x,y", 0.01, 0.01, ""))
	u.run(0, linear+"PINN_DOMAIN=rect(0,1,0,1)", "at 121 points") // a close-up of a corner
}

func TestRowsOutsideTheDomainStayEmpty(t *testing.T) {
	u := newUser(t)
	u.write("at.csv", lattice("x1,x2", 1, 1, ""))
	u.run(0, linear+"PINN_DOMAIN=rect(0,1,0,1)-disc(0.5,0.5,0.22)", "108 points", "13 of the 121 rows")
	values, err := table.Read(u.path("out/values.csv"))
	if err != nil || len(values.Lines) != 121 {
		t.Fatalf("%v:\n%s", err, u.read("out/values.csv"))
	}
	x1, x2 := u.column("at.csv", "x1"), u.column("at.csv", "x2")
	state, _ := values.Column("state")
	for i, y := range state {
		if inHole := math.Hypot(x1[i]-0.5, x2[i]-0.5) < 0.22; inHole != math.IsNaN(y) || math.Abs(y-1-x1[i]-2*x2[i]) > 1e-3 {
			t.Errorf("the state at (%v, %v) is %v", x1[i], x2[i], y)
		}
	}
	u.run(0, linear+"PINN_OUT=triangle PINN_DOMAIN=polygon(0,0,1,0,0.5,0.5,0,1,0.2,0.2)", "of the 121 rows")
}

func TestRoundedPointsOfAWallAreOnIt(t *testing.T) {
	u := newUser(t)
	text := `"Points:0","Points:1","Points:2",gamma` + "\n"
	for k := range 60 {
		text += fmt.Sprintf("%.[1]*[2]g,%.[1]*[3]g,0,0.00066667\n", 3+k%3, math.Cos(float64(k)), math.Sin(float64(k)))
	}
	u.write("at.csv", text)
	u.run(0, linear+"PINN_DOMAIN=disc(0,0,1) PINN_GAMMA=1e-4..2e-3/3", "at 60 points\n")
	for _, name := range []string{"x1", "x2", "gamma"} {
		if !slices.Equal(u.column("out/values.csv", name), u.column("at.csv", name)) {
			t.Errorf("%s is not as it was given", name)
		}
	}
	for k, y := range u.column("out/values.csv", "state") {
		if want := 1 + math.Cos(float64(k)) + 2*math.Sin(float64(k)); math.Abs(y-want) > 2e-3 {
			t.Errorf("row %d: the state is %v, want %v", k+1, y, want)
		}
	}
}

func TestRefusalsGiveTheTrueCause(t *testing.T) {
	u := newUser(t)
	u.run(2, "PINN_DOMAIN=disc(0.5,0.5,r) PINN_PARAMS=r=0.2..0.4 PINN_TARGET=r", "the domain cannot depend on parameters")
	if output := u.run(2, "PINN_DOMAIN=disc(0.5,0.5,r) PINN_TARGET=1", "unknown name r"); strings.Contains(output, "sqrt") {
		t.Errorf("a radius is taken for a coordinate: %s", output)
	}
	u.run(2, "PINN_GAMMA=0 PINN_LOWER=-1 PINN_UPPER=1", "dividing the adjoint by γ", "bang-bang")
}

// The model's statement has samples in millimetres, and formulas that can be read in two ways.
func TestAModelOpensThoughItsProblemIsNowRefused(t *testing.T) {
	u := newUser(t)
	model, err := os.ReadFile("testdata/models/v1-ambiguous/model.json")
	if err != nil {
		t.Fatal(err)
	}
	u.write("model.json", string(model))
	u.write("at.csv", "x1,x2,mu\n0.1,0.1,10\n")
	u.run(0, "PINN_TASK=evaluate PINN_MODEL=model.json PINN_AT=at.csv", "g   = x1^4", "mu  = 1..10")
	const again = "PINN_OUT=again PINN_MODEL=model.json PINN_DOMAIN=rect(0,0.3,0,0.2) PINN_PARAMS=mu=1..10 "
	u.run(2, again, "PINN_TARGET", "two ways")
	u.run(2, again+"PINN_TARGET=mu", "PINN_SOURCE", "in mm")
}
