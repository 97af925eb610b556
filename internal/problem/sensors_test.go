package problem

import (
	"math"
	"strings"
	"testing"
)

func sensed(t SensorTable) Statement {
	return Statement{Domain: unitSquare, Gamma: "1e-3", Walls: "all: flux=-y; bottom: y=1", Diffusion: "x1<0.5 ? 1 : 5", Sensors: "s.csv", SensorTable: &t}
}

func TestSensorsKnowTheirStretches(t *testing.T) {
	p, err := New(sensed(SensorTable{X1: []float64{0, 1, 0.3, 1, 0.5}, X2: []float64{0.3, 1, 0, 0, 0.5}, Readings: make([]float64, 5)}))
	if err != nil {
		t.Fatal(err)
	}
	for i, pinned := range []bool{false, false, true, true} {
		if s := p.Sensors[i]; p.Arc(p.Stretches[s.Stretch]).Distance(s.At) > 1e-15 || p.Pinned(s) != pinned {
			t.Errorf("the sensor at %v lies on %+v", s.At, p.Stretches[s.Stretch])
		}
	}
	if p.Sensors[4].Stretch != -1 {
		t.Error("an inner sensor has a stretch")
	}
}

func TestRepeatedReadingsKeepTheirCost(t *testing.T) {
	table := SensorTable{X1: []float64{0.2, 0.2, 0.2}, X2: []float64{0.4, 0.4, 0.4}, Readings: []float64{1, 2, 7}, Sigma: []float64{0.5, 1, 3}}
	p, err := New(sensed(table))
	if err != nil || len(p.Sensors) != 1 {
		t.Fatal(err)
	}
	for _, y := range []float64{-1, 0.3, 5} {
		want, s := 0.0, p.Sensors[0]
		for row, reading := range table.Readings {
			misfit := (y - reading) / table.Sigma[row]
			want += misfit * misfit / 2
		}
		if got := SensorTracking().Compile(State, Reading, Weight).At(y, s.Reading, s.Weight) + s.Scatter; math.Abs(got-want) > 1e-12 {
			t.Errorf("at y = %g the cost is %g, want %g", y, got, want)
		}
	}
}

func TestSensorsAreRefusedWithTheirLine(t *testing.T) {
	for want, table := range map[string]SensorTable{
		`line 9 ("far"): the sensor at (1.001, 0.5) lies 0.001 outside`: {X1: []float64{0.5, 1.001}, X2: []float64{0.5, 0.5}, Readings: []float64{1, 1}, Names: []string{"", "far"}, Lines: []int{3, 9}},
		"line 3: sigma is 0": {X1: []float64{0.5}, X2: []float64{0.5}, Readings: []float64{1}, Sigma: []float64{0}, Lines: []int{3}},
		"state is fixed":     {X1: []float64{0.7}, X2: []float64{0}, Readings: []float64{1}},
	} {
		if _, err := New(sensed(table)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
