package baseline

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

var (
	oneZone   = statement{Domain: unitDisc, Target: "1", Zones: "all: x1<2"}
	oneSensor = sensing(statement{Domain: unitDisc}, [3]float64{0, 0, 1})
)

func TestFitFindsKnownGammas(t *testing.T) {
	// The zone's value u has the squared misfit 1 − u/4 + u²/48, and γ = 1/8u − 1/48. The sensor's misfit is 8πγ/(1 + 8πγ).
	for _, c := range []struct {
		statement
		misfit, gamma float64
	}{{oneZone, math.Sqrt(7.0 / 12), 1.0 / 24}, {oneSensor, 0.2, 1 / (32 * math.Pi)}, {oneSensor, 1e-5, 1 / (8 * math.Pi * 99999)}} {
		f, err := Fit(t.Context(), instance(t, c.statement), c.misfit, Options{Tolerance: 1e-4})
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(f.Gamma/c.gamma-1) > 2e-4 || math.Abs(f.RMSMisfit/c.misfit-1) > 1e-5 {
			t.Errorf("γ = %v gives %v, want %v and %v", f.Gamma, f.RMSMisfit, c.gamma, c.misfit)
		}
		ordered := slices.IsSortedFunc(f.Curve, func(a, b Tradeoff) int {
			return int(math.Copysign(1, max(a.RMSMisfit-b.RMSMisfit, b.ControlNorm-a.ControlNorm)))
		})
		if !ordered || f.Curve[0].Gamma > f.Gamma/100 || f.Curve[len(f.Curve)-1].Gamma < 100*f.Gamma {
			t.Errorf("the curve round %v is %v", f.Gamma, f.Curve)
		}
	}
}

func TestFitGivesWhatItsGammaGives(t *testing.T) {
	for name, c := range map[string]struct {
		statement
		misfit float64
		Options
	}{
		"sparse":     {stadler, 0.17, Options{Tolerance: 1e-3}},
		"radiating":  {engineering["radiating"].statement, 50, Options{Tolerance: 1e-3}},
		"given mesh": {engineering["wall-control"].statement, 0.6, Options{Cells: 8, Order: 1}},
	} {
		f, err := Fit(t.Context(), instance(t, c.statement), c.misfit, c.Options)
		if err != nil {
			t.Fatal(name, err)
		}
		c.Gamma = fmt.Sprint(f.Gamma)
		if again := solve(t, c.statement, c.Options); math.Abs(again.RMSMisfit/c.misfit-1) > 2e-4 {
			t.Errorf("%s: γ = %v gives %v", name, f.Gamma, again.RMSMisfit)
		}
	}
}

func TestFitNamesTheNearestMisfit(t *testing.T) {
	bounded, scatter := oneZone, sensing(statement{Domain: unitDisc}, [3]float64{0, 0, 1}, [3]float64{0, 0, 1.4})
	bounded.Upper, bounded.Zones = "2", "" // which then holds everywhere
	for name, c := range map[string]struct {
		statement
		asked, nearest float64
	}{"few zones": {oneZone, 0.3, 0.5}, "a bound": {bounded, 0.3, math.Sqrt(7.0 / 12)}, "scatter": {scatter, 0.1, 0.2}, "no control": {oneSensor, 2, 1}} {
		_, err := Fit(t.Context(), instance(t, c.statement), c.asked, Options{})
		if e, ok := errors.AsType[*MisfitError](err); !ok || math.Abs(e.Nearest/c.nearest-1) > 1e-3 {
			t.Errorf("%s: %v, want %v", name, err, c.nearest)
		}
	}
}

// Only a spike can warm the first sensor without the second, which is too warm already.
func TestFitFollowsSpikesAtTheSensors(t *testing.T) {
	s, o := sensing(statement{Domain: unitSquare, Walls: "all: flux=-y", Lower: "0"}, [3]float64{0, 0, 1}, [3]float64{1, 1, -1}), Options{Tolerance: 1e-2}
	_, err := Fit(t.Context(), instance(t, s), 0.1, o)
	e, ok := errors.AsType[*MisfitError](err)
	if !ok {
		t.Fatal(err)
	}
	s.Gamma = fmt.Sprint(e.Gamma)
	if r := solve(t, s, o); !e.Falling || math.Abs(r.RMSMisfit/e.Nearest-1) > 2e-3 {
		t.Errorf("%+v, but that γ gives %v", *e, r.RMSMisfit)
	}
	if f, err := Fit(t.Context(), instance(t, s), 1.002*e.Nearest, o); err != nil || math.Abs(f.RMSMisfit/e.Nearest-1.002) > 1e-3 {
		t.Errorf("just above %v: %v", e.Nearest, err)
	}
}

// In millimetres γ is 1e6 times as large, whatever the unit and the zero of the state.
func TestFitDoesNotDependOnUnits(t *testing.T) {
	fit := func(length, unit, zero float64, zones string) *Fitted {
		s := sensing(statement{Define: fmt.Sprint("L=", length), Domain: "rect(0,L,0,L)", Walls: fmt.Sprintf("all: flux=-2/L*(y-%v)", zero), Zones: zones},
			[3]float64{0.3 * length, 0.4 * length, zero + unit}, [3]float64{length, 0.7 * length, zero + 2*unit})
		f, err := Fit(t.Context(), instance(t, s), 0.6*unit, Options{Tolerance: 1e-3})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	for _, zones := range []string{"", "a: x1<L/2; b: x1>0.6*L"} {
		a, b := fit(1, 1, 0, zones), fit(1000, 1000, 273, zones)
		if math.Abs(b.Gamma/a.Gamma/1e6-1) > 1e-6 || a.Unknowns != b.Unknowns {
			t.Errorf("%q: γ = %v and %v, from %d and %d unknowns", zones, a.Gamma, b.Gamma, a.Unknowns, b.Unknowns)
		}
	}
}
