package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinnoc/internal/output/store"
)

// Each sine of the target and of the source is answered by itself, and the walls' value by a constant.
func TestALinearFamilyIsTheSumOfItsSummands(t *testing.T) {
	u := newUser(t)
	const settings = "PINN_DOMAIN=rect(0,1,0,1) PINN_PARAMS=a=-1..2,b=10..30,c=1..2 PINN_BOUNDARY=c PINN_AT=at.csv " +
		"PINN_TARGET=c+a*sin(pi*x1)*sin(pi*x2) PINN_SOURCE=b*sin(2*pi*x1)*sin(pi*x2) "
	cases, rows := [][3]float64{{-1, 30, 1}, {2, 10, 2}, {0.3, 17, 1.4}}, "x1,x2,a,b,c\n"
	for _, c := range cases {
		rows += fmt.Sprintf("0.25,0.5,%v,%v,%v\n", c[0], c[1], c[2])
	}
	u.write("at.csv", rows)
	check := func(dir string, gamma, tolerance float64) {
		t.Helper()
		first, second := 2*math.Pi*math.Pi, 5*math.Pi*math.Pi
		for i, got := range u.column(dir+"/values.csv", "state") {
			a, b, c := cases[i][0], cases[i][1], cases[i][2]
			if want := c + a*math.Sqrt(0.5)/(1+gamma*first*first) + b*gamma*second/(1+gamma*second*second); !(math.Abs(got-want) < 2*tolerance) {
				t.Errorf("%s: the state is %v in the case %v, want %v", dir, got, cases[i], want)
			}
		}
		if saved, err := store.LoadModel(filepath.Join(u.dir, dir)); err != nil || len(saved.Network.Blocks) != 4 {
			t.Errorf("%s is no sum of four networks (%v)", dir, err)
		}
	}
	u.run(0, settings+"PINN_TOLERANCE=1e-2")
	check("out", 1e-3, 1e-2)
	if err := os.Remove(filepath.Join(u.dir, "out", store.CheckpointFile)); err != nil {
		t.Fatal(err)
	}
	u.run(0, settings+"PINN_TOLERANCE=1e-3") // from the blocks of model.json
	check("out", 1e-3, 1e-3)
	if r := u.run(0, settings+"PINN_TOLERANCE=1e-2 PINN_GAMMA=2e-3 PINN_MODEL=out PINN_OUT=next"); strings.Contains(r, "a new one was trained") {
		t.Errorf("the saved summands were not used:\n%s", r)
	}
	check("next", 2e-3, 1e-2)
	u.run(0, settings+"PINN_TOLERANCE=3e-2 PINN_UPPER=1e3 PINN_MODEL=out PINN_OUT=bounded", "a new one was trained")
}
