package view

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
)

func TestSnapshotsFindWhatHappens(t *testing.T) {
	times := measure.EvenTimes(100, 100)
	pick := func(n int, f func(t float64) float64) []float64 {
		var field [][]float64
		for _, at := range times {
			field = append(field, []float64{f(at)})
		}
		return mostUnlike(times, n, field)
	}
	if got := pick(3, func(float64) float64 { return 20 }); !slices.Equal(got, []float64{0, 50, 100}) {
		t.Errorf("a steady solution is shown at %v", got)
	}
	if got := pick(4, func(t float64) float64 { return math.Exp(-(t - 13) * (t - 13)) }); !slices.Equal(got, []float64{0, 13, 50, 100}) {
		t.Errorf("a pulse at 13 is shown at %v", got)
	}
	for between, want := range map[[2]float64]float64{{0.28, 0.33}: 0.3, {0, 0.0042}: 0.002, {1234.1, 1236.9}: 1236, {900, 1800}: 1000} {
		if got := roundest(between[0], between[1]); got != want {
			t.Errorf("the roundest in %v is %v, want %v", between, got, want)
		}
	}
}

func TestSketchOverTimeKeepsTheTime(t *testing.T) {
	p, in := instanceOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "1", Duration: "2", Initial: "20", Capacity: "3",
		Walls: "all: flux=0; left: flux=5*(t<0.5)", FinalTarget: "30", FinalObserve: "x1>0.5"})
	s := sketchOf(p, in, nil)
	got := strings.Join(append(s.Notes, s.Walls[1].Text, s.Observed.Text, s.Final.Text), "; ")
	if want := "ρ = 3; at t = 0, y = 20; given flux (left): flux = 5*(t < 0.5); ; the final target counts here"; got != want {
		t.Errorf("the key has %q, want %q", got, want)
	}
}

func TestWholePeriodsEndInTheLastOne(t *testing.T) {
	_, in := instanceOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "1", Duration: "3", Initial: "0", Define: "on=mod(t,1)<0.25", Target: "on"})
	want := []problem.Instant{{Time: 0.25, Jump: true}, {Time: 1, Jump: true}, {Time: 1.25, Jump: true}, {Time: 2, Jump: true}, {Time: 2.25, Jump: true}}
	if e := in.Evolution; !slices.Equal(e.Breaks, want) || e.Snapshot(3).Target(0, 0) != 0 {
		t.Errorf("the data switch at %v, and end at %v", e.Breaks, e.Snapshot(3).Target(0, 0))
	}
}
