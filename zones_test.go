package main

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// The rod of readings_test.go, with its heater in two equal zones. They act as one, but for their limit.
func TestZonesOnAWall(t *testing.T) {
	const heat = 3 * 1.875 / ((1.75*1.75*1.75-0.75*0.75*0.75)/3 + 4*(0.75*0.75*0.75-0.125)/3 + 0.1)
	u := newUser(t)
	const zones = rod + "PINN_TASK=baseline PINN_ZONES=low:x2<0.25;gamma:x2>0.25 "
	output := u.run(0, zones, "power ∫u")
	for name, z := range u.baselineReport("out").Cases[0].Zones {
		u.near(name, z.Value, heat, 1e-5)
		u.near("its power", z.Integral, heat/4, 1e-5)
	}
	u.printed(strings.Join(strings.Fields(output), " "), " low ", heat)
	u.near("a zone with the name of another column", u.column("out/zones.csv", "zone:gamma")[0], heat, 1e-5)

	u.run(0, zones+"PINN_UPPER=x2<0.25?1:9 PINN_OUT=limited", "at its upper limit")
	z := u.baselineReport("limited").Cases[0].Zones
	if z["low"].Value != 1 || z["low"].Limit != "upper" || z["gamma"].Limit != "" {
		t.Errorf("the zones are %+v", z)
	}
	g := u.viewed("limited/solution.vtu")
	zone, control, active := gridArray[float64](g, "zone"), gridArray[float64](g, "control"), gridArray[float64](g, "active")
	for _, cell := range g.cells {
		for _, node := range cell {
			want := []float64{0, 0, 0}
			if x2 := g.nodes[node].X2; len(cell) == 2 && x2 < 0.25 {
				want = []float64{1, 1, 1}
			} else if len(cell) == 2 {
				want = []float64{2, z["gamma"].Value, 0}
			}
			if got := []float64{zone[node], control[node], active[node]}; !slices.Equal(got, want) && math.Abs(g.nodes[node].X2-0.25) > 1e-12 {
				t.Fatalf("at %v the zone, control and limit are %v", g.nodes[node], got)
			}
		}
	}
}

// Two like zones heat an insulated square with c = y, so that each has u = target/(1 + γ).
func TestZonesAreLookedUpByTheParameters(t *testing.T) {
	const family = level + "PINN_ZONES=west:x1<0.5;east:x1>0.5 PINN_GAMMA=0.25 PINN_TARGET=mu PINN_PARAMS=mu=1..2 PINN_TOLERANCE=0.04 "
	for task, within := range map[string]float64{"baseline": 1e-6, "solve": 0.07} {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			check := func(dir string, mus ...float64) {
				got := u.column(dir+"/zones.csv", "mu")
				if !slices.Equal(got, mus) || u.has(dir+"/values.csv") {
					t.Fatalf("%s has the rows %v, want %v, and no points", dir, got, mus)
				}
				for row, mu := range mus {
					u.near("west", u.column(dir+"/zones.csv", "west")[row], mu/1.25, within)
					u.near("east", u.column(dir+"/zones.csv", "east")[row], mu/1.25, within)
				}
			}
			u.write("cases.csv", "mu\n1.9\n1.1\n1.9\n")
			if task == "baseline" {
				u.run(0, family+"PINN_TASK=baseline PINN_AT=cases.csv")
				check("out", 1.9, 1.1, 1.9)
				return
			}
			u.run(0, family, "converged")
			var reported []float64
			for _, c := range u.report("out").Cases {
				reported = append(reported, c.Params["mu"])
			}
			check("out", reported...)
			const evaluate = "PINN_TASK=evaluate PINN_MODEL=out "
			u.run(0, evaluate+"PINN_AT=cases.csv PINN_OUT=rows")
			check("rows", 1.9, 1.1, 1.9)
			u.run(0, evaluate+"PINN_PARAMS=mu=1.3 PINN_OUT=one", "mu = 1.3", "west")
			check("one", 1.3)
			u.run(2, evaluate, "needs a value of mu")
			u.run(2, evaluate+"PINN_PARAMS=mu=3", "outside")
			u.run(2, evaluate+"PINN_PARAMS=mu=1.3 PINN_TARGET=2*mu", "another problem")
		})
	}
}
