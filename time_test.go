package main

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem/geometry"
)

type frame struct {
	Time float64 `xml:"timestep,attr"`
	File string  `xml:"file,attr"`
}

func (u user) frames(dir string) []frame {
	u.Helper()
	var series struct {
		Frames []frame `xml:"Collection>DataSet"`
	}
	if err := xml.Unmarshal([]byte(u.read(dir+"/solution.pvd")), &series); err != nil {
		u.Fatal(err)
	}
	return series.Frames
}

// requireNumbers looks for a NaN or an infinity in every table, report and mesh.
func (u user) requireNumbers(dir string) {
	u.Helper()
	_ = filepath.WalkDir(u.path(dir), func(path string, _ fs.DirEntry, _ error) error { // it cannot fail
		name, _ := filepath.Rel(u.dir, path)
		switch filepath.Ext(name) {
		case ".csv", ".json":
			if text := u.read(name); strings.Contains(text, "NaN") || strings.Contains(text, "+Inf") {
				u.Errorf("%s has what is no number", name)
			}
		case ".vtu":
			g := u.viewed(name)
			for _, field := range []string{"state", "control", "adjoint", "target"} {
				if slices.ContainsFunc(gridArray[float32](g, field), func(v float32) bool { return !(math.Abs(float64(v)) < math.MaxFloat32) }) {
					u.Errorf("%s has what is no number in its %s", name, field)
				}
			}
		}
		return nil
	})
}

func TestHeatingOverTimeAgreesWithTheSeries(t *testing.T) {
	const settings = "PINN_DOMAIN=rect(0,1,0,1) PINN_DURATION=0.3 PINN_INITIAL=0 PINN_TARGET=x1>0.5 PINN_GAMMA=0.01 PINN_AT=at.csv PINN_TOLERANCE=0.02 "
	h := exact.StepInTime()
	h.Gamma = 0.01
	truth := h.Solve()
	points, times := exact.Rows([]float64{0.5}, 0, nil)(2), exact.During(0.3, nil)(2)
	var at strings.Builder
	at.WriteString("t,x1,x2\n")
	for _, x := range points {
		for _, t := range times {
			fmt.Fprintf(&at, "%v,%v,%v\n", t.At, x.X1, x.X2)
		}
	}
	for task, within := range map[string]float64{"baseline": 2e-3, "solve": 2e-2} {
		t.Run(task, func(t *testing.T) {
			u := newUser(t)
			u.write("at.csv", at.String())
			u.run(0, settings+"PINN_TASK="+task, "converged", "over the duration", "(stored)")
			u.requireNumbers("out")
			if header, _, _ := strings.Cut(u.read("out/values.csv"), "\n"); header != "x1,x2,t,gamma,state,control,adjoint" {
				t.Errorf("the columns are %s", header)
			}
			e := truth.Errors(points, times, u.column("out/values.csv", "state"), u.column("out/values.csv", "control"))
			u.near("the error", max(e.State, e.Control), 0, within)

			power := func(t float64) (sum float64) {
				now := truth.At(t)
				for _, x := range points {
					sum += x.Weight * now(x.X1, x.X2).Control
				}
				return sum
			}
			var energy float64
			for _, t := range times {
				energy += t.Weight * power(t.At)
			}
			c, moments := u.baselineReport("out").Cases[0], u.column("out/curves.csv", "t")
			u.near("J", c.Objective/truth.Objective(), 1, within)
			u.near("control_integral", c.ControlIntegral/energy, 1, within)
			u.near("the balance", c.Balance.Sum()/energy, 0, 2e-3)
			u.near("the power's integral", integrate.Trapezoidal(moments, u.column("out/curves.csv", "power"))/energy, 1, within)
			u.near("the first misfit", u.column("out/curves.csv", "rms_misfit")[0], math.Sqrt(0.5), 1e-3)
			u.near("state_max", c.StateMax/truth.At(*c.StateMaxTime)(c.StateMaxAt[0], c.StateMaxAt[1]).State, 1, within)
			u.near("the hottest on the curve", slices.Max(u.column("out/curves.csv", "state_max"))/c.StateMax, 1, 0.01)

			frames := u.frames("out")
			middle, x := frames[len(frames)/3], geometry.Point{X1: 0.7, X2: 0.4}
			g, shown := u.viewed("out/"+middle.File), 0.0
			cell, weights := g.locate(x)
			for k, node := range cell {
				shown += weights.AtVec(k) * float64(gridArray[float32](g, "state")[node])
			}
			u.near("a frame's state", shown, truth.At(middle.Time)(x.X1, x.X2).State, within*c.StateMax)
			if frames[0].Time != 0 || frames[len(frames)-1].Time != 0.3 {
				t.Errorf("the frames are %v", frames)
			}
			if task == "baseline" {
				return
			}
			reported := u.report("out").Cases[0].Errors
			u.near("the reported error of the state", reported.State.L2/e.State, 1, 0.1)
			u.near("that of the control", reported.Control.L2/e.Control, 1, 0.1)

			const evaluate = "PINN_TASK=evaluate PINN_MODEL=out PINN_AT=at.csv PINN_OUT=again"
			if u.run(0, evaluate); u.read("again/values.csv") != u.read("out/values.csv") {
				t.Error("evaluate gives other values")
			}
			u.write("at.csv", "x1,x2,t\n0.5,0.5,0.3\n0.5,0.5,0.31\n")
			u.run(2, evaluate, "t = 0.31", "PINN_DURATION")

			u.write("out/solution-frames/frame-99.vtu", "stale")
			u.write("out/solution-frames/mine.vtu", "kept")
			if err := os.Remove(u.path("out/" + middle.File)); err != nil {
				t.Fatal(err)
			}
			u.run(0, settings+"PINN_AT=", "written again: solution-frames", "nothing was trained")
			if !u.has("out/"+middle.File) || u.has("out/solution-frames/frame-99.vtu") || !u.has("out/solution-frames/mine.vtu") {
				t.Error("the series was not renewed, or the user's file is gone")
			}
		})
	}
}

// An insulated square with ρ = 2 is to reach mu at T = 1. Its heater is limited to 0.2 for half the time, and then
// has the u = (mu − y(T))/(2γ) that it would like to have throughout, where y(T) = 0.05 + u/4.
const block = `PINN_DOMAIN=rect(0,1,0,1) PINN_WALLS=all:flux=0 PINN_CAPACITY=2 PINN_DURATION=1 PINN_INITIAL=0 PINN_ZONES=west:x1<0.5;east:x1>0.5
	PINN_UPPER=t<0.5?0.2:9 PINN_TOLERANCE=0.03 `

// settingsOf gives the block no larger a network and mesh than it needs.
func settingsOf(task string) string {
	if task == "solve" {
		return "PINN_HIDDEN=6,6 PINN_POINTS=512 PINN_NEWTON_STEPS=16 PINN_MESH=2 PINN_ORDER=2"
	}
	return "PINN_TASK=" + task
}

func lateHeat(mu, gamma float64) float64 { return (mu - 0.05) / (2*gamma + 0.25) }

func TestSchedulesReachAFinalTarget(t *testing.T) {
	late := lateHeat(1, 0.125)
	for task, within := range map[string]float64{"baseline": 1e-4, "solve": 0.06} {
		t.Run(task, func(t *testing.T) {
			u := newUser(t)
			u.run(0, block+"PINN_FINAL_TARGET=1 PINN_GAMMA=0.125 "+settingsOf(task), "converged", "at the end", "energy")
			u.requireNumbers("out")
			c := u.baselineReport("out").Cases[0]
			u.near("the final misfit", *c.FinalMisfit, 0.95-late/4, within)
			u.near("rms_misfit", c.RMSMisfit, *c.FinalMisfit, 1e-6)
			u.near("the energy", c.ControlIntegral, 0.1+late/2, within)
			u.near("a zone's", c.Zones["east"].Integral, 0.05+late/4, within)
			u.near("the stored heat", c.Balance.Stored, 0.1+late/2, 1e-4)
			times := u.column("out/zones.csv", "t")
			for row, value := range u.column("out/zones.csv", "west") {
				want := late
				if times[row] < 0.5 {
					want = 0.2
				}
				u.near(fmt.Sprint("west at ", times[row]), value, want, 2*within)
			}
			if after, _ := slices.BinarySearch(times, 0.5); !slices.IsSorted(times) || times[after]-times[after-1] > 1e-8 || !u.has("out/zones.png") {
				t.Errorf("the jump is not between two close rows: %v", times)
			}
			if task == "solve" {
				if u.run(0, "PINN_TASK=evaluate PINN_MODEL=out PINN_OUT=again", "mean u"); u.read("again/zones.csv") != u.read("out/zones.csv") {
					t.Error("evaluate gives other schedules")
				}
			}
		})
	}
}

func TestSchedulesOfAFamilyAreLookedUp(t *testing.T) {
	for task, within := range map[string]float64{"baseline": 1e-4, "solve": 0.2} {
		u := newUser(t)
		u.write("at.csv", "mu,t\n1.2,0.9\n1.1,0.7\n1.2,0.1\n")
		u.run(0, block+"PINN_FINAL_TARGET=mu PINN_PARAMS=mu=1..1.2 PINN_GAMMA=0.125 PINN_TOLERANCE=0 PINN_AT=at.csv "+settingsOf(task), "finished")
		for row, want := range []float64{lateHeat(1.2, 0.125), lateHeat(1.1, 0.125), 0.2} {
			u.near(task, u.column("out/zones.csv", "east")[row], want, within)
		}
	}
}

func TestMisfitChoosesGammaOverTime(t *testing.T) {
	u := newUser(t)
	u.run(0, block+"PINN_FINAL_TARGET=1 PINN_MISFIT=0.475 PINN_TASK=baseline", "was chosen")
	u.near("γ", u.baselineReport("out").Cases[0].Gamma, 0.125, 5e-4)
}

// y′ = y² + u from y = 2 has no solution beyond t = 0.55, even with all the cooling that is allowed.
func TestStateThatBlowsUpEndsTheRun(t *testing.T) {
	u := newUser(t)
	u.run(1, "PINN_DOMAIN=rect(0,1,0,1) PINN_WALLS=all:flux=0 PINN_REACTION=-y^2 PINN_DURATION=1 PINN_INITIAL=2 PINN_TARGET=0 PINN_LOWER=-1", "blows up", "PINN_DURATION")
	u.requireNumbers("out")
}

func TestNetworkThatDivergesOverTimeLeavesNoNaN(t *testing.T) {
	u := newUser(t)
	u.run(1, "PINN_DURATION=0.3 PINN_INITIAL=0 PINN_PRESET=1d PINN_LEARNING_RATE=1e30 PINN_EPOCHS=50 PINN_MESH=2 PINN_ORDER=3 PINN_TOLERANCE=0.5", "diverged")
	u.requireNumbers("out")
}

// The heater of a bar that conducts well is cut off at t = 0.25, so y(T) = u/4 with u = (1 − y(T))/γ.
func TestWallControlThatIsSwitchedOff(t *testing.T) {
	u := newUser(t)
	u.run(0, `PINN_TASK=baseline PINN_DOMAIN=rect(0,1,0,1) PINN_DIFFUSION=1e4 PINN_WALLS=all:flux=0;left:flux=u*(t<0.25)
		PINN_DURATION=1 PINN_INITIAL=0 PINN_FINAL_TARGET=1 PINN_GAMMA=0.25 PINN_TOLERANCE=0.03`, "converged")
	c := u.baselineReport("out").Cases[0]
	u.near("∬u", c.ControlIntegral, 0.5, 1e-3)
	u.near("the heat through the controlled walls", c.Balance.ControlledWalls, 0.5, 1e-3)
}

func TestOnlyARunOverTimeClaimsTheCurves(t *testing.T) {
	const coarse = "PINN_TASK=baseline PINN_MESH=2 PINN_ORDER=1"
	u := newUser(t)
	if err := os.MkdirAll(u.path("out/solution-frames"), 0o777); err != nil {
		t.Fatal(err)
	}
	u.write("out/curves.csv", "x1,x2\n0,0\n")
	u.run(2, coarse+" PINN_DURATION=1 PINN_INITIAL=0", "not this run's")
	if u.run(0, coarse+" PINN_AT=out/curves.csv"); u.read("out/curves.csv") != "x1,x2\n0,0\n" {
		t.Error("the user's file was replaced")
	}
}

func TestHeatIsInfiniteAtACornerThatJumpsForAWhile(t *testing.T) {
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline PINN_MESH=2 PINN_ORDER=1 PINN_WALLS=left:y=t<0.3 PINN_DURATION=1 PINN_INITIAL=0 PINN_TARGET=0", "only their sum")
	if walls := u.baselineReport("out").Cases[0].Walls; walls["left"] != nil || walls["top"] != nil || walls["right"] == nil {
		t.Errorf("the heat through the walls is %v", walls)
	}
}
