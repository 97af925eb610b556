package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A plate of 0.3 by 0.2 m loses heat through its faces, and has sources of 60 W in all.
const plate = "PINN_DOMAIN=rect(0,0.3,0,0.2) PINN_DIFFUSION=0.835 PINN_REACTION=20*(y-20) PINN_WALLS=all:flux=0;left:y=20 "

var sources = []struct{ x1, x2, watts float64 }{{0.19, 0.12, 35}, {0.09, 0.06, 15}, {0.25, 0.05, 10}}

// plateAt sums the Fourier series of the temperature, for Gaussian sources.
func plateAt(x1, x2 float64) float64 {
	const spread = 0.012
	y := 20.0
	for m := range 50 {
		for n := range 35 {
			a, b := (float64(m)+0.5)*math.Pi/0.3, float64(n)*math.Pi/0.2
			gain := float64(2+2*min(n, 1)) / 0.06 * math.Exp(-spread*spread*(a*a+b*b)/2) / (0.835*(a*a+b*b) + 20)
			for _, s := range sources {
				y += s.watts * gain * math.Sin(a*s.x1) * math.Cos(b*s.x2) * math.Sin(a*x1) * math.Cos(b*x2)
			}
		}
	}
	return y
}

func TestSourcesAreRecoveredFromNoisyReadings(t *testing.T) {
	t.Parallel()
	u, rng := newUser(t), rand.New(rand.NewPCG(0, 0))
	readings, grid := "x1,x2,temperature\n", "x1,x2\n"
	for k := range 35 {
		x1, x2 := (float64(k/5)+0.2+0.6*rng.Float64())*0.3/7, (float64(k%5)+0.2+0.6*rng.Float64())*0.2/5
		readings += fmt.Sprintf("%v,%v,%.2f\n", x1, x2, plateAt(x1, x2)+0.3*rng.NormFloat64())
	}
	for k := range 61 * 41 {
		grid += fmt.Sprintf("%g,%g\n", float64(k/41)/200, float64(k%41)/200)
	}
	u.write("readings.csv", readings)
	u.write("grid.csv", grid)
	output := u.run(0, plate+"PINN_TASK=baseline PINN_TOLERANCE=3e-2 PINN_SENSORS=readings.csv PINN_LOWER=0 PINN_MISFIT=0.3 PINN_AT=grid.csv", "was chosen")
	c, brightest := u.baselineReport("out").Cases[0], floats.MaxIdx(u.column("out/values.csv", "control"))
	away := math.Hypot(u.column("grid.csv", "x1")[brightest]-sources[0].x1, u.column("grid.csv", "x2")[brightest]-sources[0].x2)
	t.Logf("γ = %g gives %.4f K, %.1f W, and the brightest point %.0f mm from the strongest source", c.Gamma, c.RMSMisfit, c.ControlIntegral, 1000*away)
	u.near("rms_misfit", c.RMSMisfit, 0.3, 1e-3)
	if strings.Contains(output, "by its own error") != (c.RMSMisfit > 0.3) {
		t.Errorf("the rms misfit is %v, and the summary says:\n%s", c.RMSMisfit, output)
	}
	u.near("the power", c.ControlIntegral, 60, 6)
	u.near("the brightest point's distance, within the sensors' spacing,", away, 0, 0.04)
}

// One zone heats all of an insulated square with c = y, so that y = u = Σ(reading/σ²)/(Σ1/σ² + γ).
const (
	uniform  = "PINN_DOMAIN=rect(0,1,0,1) PINN_REACTION=y PINN_WALLS=all:flux=0 PINN_ZONES=all:x1>-1 PINN_SENSORS=log.csv PINN_TOLERANCE=1e-2 PINN_TIME_LIMIT=1m "
	readings = "probe,x1,x2,temperature,sigma\n=1+1,0.3,0.4,1,0.5\n\"b, east\",0.7,0.6,2,1\n=1+1,0.3,0.4,4,0.5\n"
)

func TestEveryRowOfTheSensorsCounts(t *testing.T) {
	const y = 22.0 / (9 + 2)
	for task, within := range map[string]float64{"baseline": 1e-6, "solve": 0.03} {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write("log.csv", readings)
			u.run(0, uniform+"PINN_GAMMA=2 PINN_TASK="+task, "standard deviations", `at "=1+1" (0.3, 0.4)`)
			c := u.baselineReport("out").Cases[0]
			u.near("rms_misfit", c.RMSMisfit, math.Sqrt(20.0/3), within)
			u.near("max_misfit", c.MaxMisfit, 4, within)
			u.near("J", c.Objective, 10+y*y, 5*within)
			for row, misfit := range []float64{2, 0, -4} {
				u.near("a fitted state", u.column("out/sensors.csv", "state")[row], y, within)
				u.near("a misfit", u.column("out/sensors.csv", "misfit")[row], misfit, within)
			}
			if rows, err := csv.NewReader(strings.NewReader(u.read("out/sensors.csv"))).ReadAll(); err != nil || rows[1][0] != "'=1+1" || rows[2][0] != "b, east" {
				t.Errorf("sensors.csv is %q: %v", rows, err)
			}
			u.write("log.csv", strings.Replace(readings, ",4,", ",5,", 1))
			u.run(2, uniform+"PINN_GAMMA=2 PINN_TASK="+task, "holds another run")
			if err := os.Remove(u.path("log.csv")); err != nil {
				t.Fatal(err)
			}
			u.run(0, uniform+"PINN_GAMMA=2 PINN_TASK=baseline PINN_SENSORS=out/sensors.csv PINN_OUT=copy")
			if u.near("J from the run's own table", u.baselineReport("copy").Cases[0].Objective, 10+y*y, 1e-6); task == "solve" {
				u.run(0, "PINN_MODEL=out PINN_TOLERANCE=1e-2", "complete already")
				u.run(0, "PINN_TASK=evaluate PINN_MODEL=out PINN_OUT=again")
				u.near("the zone", u.column("again/zones.csv", "all")[0], y, within)
			}
		})
	}
}

// The target 1 of an insulated square with c = y leaves the misfit γ/(1 + γ).
const level = "PINN_DOMAIN=rect(0,1,0,1) PINN_REACTION=y PINN_WALLS=all:flux=0 PINN_TARGET=1 PINN_TOLERANCE=1e-2 PINN_TIME_LIMIT=1m "

func TestChosenGammaIsAsIfTyped(t *testing.T) {
	for _, task := range []string{"baseline", "solve"} {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			u, settings := newUser(t), level+"PINN_TASK="+task
			typed := regexp.MustCompile(`(PINN_GAMMA=[\d.]{1,7}) was chosen`).FindStringSubmatch(u.run(0, settings+" PINN_MISFIT=0.2"))
			if gamma := u.report("out").Cases[0].Gamma; typed == nil || gamma > 0.25 || gamma < 0.2495 {
				t.Fatalf("γ = %v, printed as %v", gamma, typed)
			}
			for i, gamma := range u.column("out/tradeoff.csv", "gamma") {
				u.near("the curve", u.column("out/tradeoff.csv", "rms_misfit")[i], gamma/(1+gamma), 1e-4)
			}
			u.run(0, settings+" PINN_OUT=typed "+typed[1])
			for _, file := range []string{"run.json", "problem.env", "solution.vtu"} {
				if u.read("out/"+file) != u.read("typed/"+file) {
					t.Errorf("%s differs", file)
				}
			}
			if task == "solve" {
				u.run(0, settings+" PINN_MISFIT=0.2 PINN_TOLERANCE=0.05", "complete already", "was chosen")
				u.write("at.csv", "x1,x2\n0.5,0.5\n")
				u.run(0, level+"PINN_TOLERANCE= PINN_TIME_LIMIT= PINN_MISFIT=0.2 PINN_TASK=evaluate PINN_MODEL=out PINN_AT=at.csv")
				u.near("the state", u.column("out/values.csv", "state")[0], 0.8, 0.01)
			}
		})
	}
}

func TestMisfitThatNoGammaGivesIsRefusedWithOneThatWorks(t *testing.T) {
	t.Parallel()
	for settings, phrases := range map[string][]string{
		"PINN_MISFIT=1.5":                {"needs no control", "already 1,"},
		"PINN_MISFIT=0.2 PINN_UPPER=0.6": {"cannot be reached", "is 0.4,"},
	} {
		u := newUser(t)
		output := u.run(2, level+"PINN_TASK=baseline "+settings, phrases...)
		u.run(0, level+"PINN_TASK=baseline "+settings+" "+regexp.MustCompile(`such as (PINN_MISFIT=[\d.]+)`).FindStringSubmatch(output)[1])
	}
	for _, misfit := range []string{"0.5", "1.5"} {
		newUser(t).run(2, level+"PINN_SPARSITY=100 PINN_MISFIT="+misfit, "misfit is 1,", "no γ", "lower PINN_SPARSITY")
	}
	newUser(t).run(2, level+"PINN_MISFIT=0.2 PINN_DEFINE=price=gamma/9 PINN_SPARSITY=price", "has gamma in it")
}

func TestChosenGammaFollowsTheUnits(t *testing.T) {
	t.Parallel()
	var gammas []float64
	for _, side := range []float64{1, 1e-9} {
		u := newUser(t)
		u.run(0, fmt.Sprintf("PINN_TASK=baseline PINN_TOLERANCE=1e-2 PINN_TARGET=1 PINN_MISFIT=0.7 PINN_DOMAIN=rect(0,%g,0,%[1]g)", side))
		gammas = append(gammas, u.report("out").Cases[0].Gamma/math.Pow(side, 4))
	}
	if slices.Max(gammas) > 1.002*slices.Min(gammas) {
		t.Errorf("γ over the side's fourth power is %v", gammas)
	}
}
