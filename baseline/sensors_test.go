package baseline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/internal/problem"
)

// sensing gives a statement sensors: x1, x2 and the reading.
func sensing(s statement, rows ...[3]float64) statement {
	t := &problem.SensorTable{}
	for _, r := range rows {
		t.X1, t.X2, t.Readings = append(t.X1, r[0]), append(t.X2, r[1]), append(t.Readings, r[2])
	}
	s.Sensors, s.SensorTable = "sensors.csv", t
	return s
}

var thermocouples = sensing(plateWith(func(s *statement) { s.Gamma = "1e-4" }), [][3]float64{
	{0.027, 0.0239, 23.81}, {0.0288, 0.0668, 24.66}, {0.0175, 0.0994, 26.23}, {0.0314, 0.1338, 27.14}, {0.0245, 0.1759, 24.60},
	{0.0589, 0.0155, 23.69}, {0.0631, 0.0667, 27.37}, {0.0714, 0.0942, 30.15}, {0.0685, 0.134, 31.48}, {0.062, 0.1754, 27.11},
	{0.1161, 0.026, 24.28}, {0.109, 0.0628, 28.19}, {0.1036, 0.1071, 31.15}, {0.1146, 0.1368, 29.83}, {0.1061, 0.1747, 27.71},
	{0.1468, 0.0216, 24.48}, {0.1421, 0.0628, 26.44}, {0.1551, 0.0997, 27.71}, {0.1471, 0.1397, 27.44}, {0.1576, 0.1724, 24.97},
	{0.1957, 0.0255, 26.72}, {0.1895, 0.0613, 27.51}, {0.1838, 0.0927, 27.18}, {0.1868, 0.1441, 25.38}, {0.1985, 0.1871, 23.22},
	{0.2337, 0.0244, 26.59}, {0.2271, 0.064, 28.18}, {0.2259, 0.1071, 25.31}, {0.2268, 0.1375, 23.60}, {0.2308, 0.1868, 22.69},
	{0.2757, 0.017, 24.19}, {0.2683, 0.0544, 25.77}, {0.278, 0.1079, 24.09}, {0.2828, 0.1405, 23.36}, {0.2735, 0.1758, 22.59},
}...)

// scattered has n noisy readings at random places.
func scattered(n int, gamma string) statement {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	var rows [][3]float64
	for range n {
		x1, x2 := rng.Float64(), rng.Float64()
		rows = append(rows, [3]float64{x1, x2, 3*math.Sin(math.Pi*x1)*math.Sin(math.Pi*x2)*(1+x1) + 0.1*rng.NormFloat64()})
	}
	return sensing(statement{Domain: unitSquare, Gamma: gamma}, rows...)
}

// The adjoint is c times Green's function, whose square has the integral 1/8π. The readings are 1 ± 0.5 and 2.5 ± 1.
func TestOneSensorAtTheCentreOfADisc(t *testing.T) {
	const gamma, reading, weight, scatter = 0.01, 1.3, 5, 0.9
	s := sensing(statement{Domain: unitDisc, Gamma: fmt.Sprint(gamma)}, [3]float64{0, 0, 1}, [3]float64{0, 0, 2.5})
	s.SensorTable.Sigma = []float64{0.5, 1}
	c := reading / (1.0/weight + 1/(8*math.Pi*gamma))
	for _, o := range []Options{{Tolerance: 1e-3}, {Tolerance: 1e-5}, {Cells: 12, Order: 1, Tolerance: 1e-3}} {
		r := solve(t, s, o)
		state, control := errorsAgainst(r, func(p point) (y, u float64) {
			r := p.Norm()
			return c / gamma * (r*r*math.Log(r) + 1 - r*r) / (8 * math.Pi), -c / gamma * math.Log(r) / (2 * math.Pi)
		})
		if max(state, control) > r.Estimate || o.Cells == 0 && r.Estimate > o.Tolerance || math.Abs(r.Objective-c*reading/2-scatter) > r.ObjectiveEstimate {
			t.Errorf("%+v: the errors are %.2e and %.2e, the estimate is %.2e and J = %v", o, state, control, r.Estimate, r.Objective)
		}
		if math.Abs(r.Sensors[0]-(reading-c/weight)) > r.Estimate || math.Abs(r.RMSMisfit-math.Sqrt(c*c/weight/2+scatter)) > r.Estimate {
			t.Errorf("%+v: the sensor has %v, with the misfit %v", o, r.Sensors, r.RMSMisfit)
		}
	}
}

// With bounds and sparsity the adjoint is still c times Green's function, and c solves one equation.
func TestOneSensorWithAKinkedLaw(t *testing.T) {
	const gamma, beta, upper = 0.01, 0.03, 12.0
	green := func(r float64) float64 { return -math.Log(r) / (2 * math.Pi) }
	control := func(c, r float64) float64 { return min(max(c*green(r)-beta, 0)/gamma, upper) }
	low, c := 0.0, 1.0
	for range 40 {
		middle := (low + c) / 2
		if quad.Fixed(func(r float64) float64 { return control(middle, r) * green(r) * 2 * math.Pi * r }, 0, 1, 5000, nil, 0) > 1-middle {
			c = middle
		} else {
			low = middle
		}
	}
	r := solve(t, sensing(statement{Domain: unitDisc, Gamma: fmt.Sprint(gamma), Sparsity: fmt.Sprint(beta), Upper: fmt.Sprint(upper)}, [3]float64{0, 0, 1}), Options{Tolerance: 1e-4})
	_, miss := errorsAgainst(r, func(p point) (y, u float64) { return 1, control(c, p.Norm()) })
	if miss > r.Estimate || r.Estimate > 1e-4 || math.Abs(r.Sensors[0]-(1-c)) > 1e-5 {
		t.Errorf("the error is %.1e, the estimate %.1e, and the sensor has %v for %v", miss, r.Estimate, r.Sensors, 1-c)
	}
}

// Inside a fixed rim the control is a sum of Green's functions, which images give, times the sensors' misfits.
func TestSensorsNearAWallAndEachOther(t *testing.T) {
	rows := [][3]float64{{0.995, 0.03, 1}, {0.2, 0.3, 1}, {0.2001, 0.3, 1.2}, {-0.5, -0.1, 0}, {0, -1, 3}}
	r := solve(t, sensing(statement{Domain: unitDisc, Gamma: "1e-5"}, rows...), Options{Tolerance: 1e-4})
	_, miss := errorsAgainst(r, func(p point) (y, u float64) {
		for i, row := range rows {
			x := point{X1: row[0], X2: row[1]}
			u += (row[2] - r.Sensors[i]) / 1e-5 * math.Log(p.Scale(x.Norm()).Sub(x.Scale(1/x.Norm())).Norm()/p.Sub(x).Norm()) / (2 * math.Pi)
		}
		return 1, u
	})
	if miss > r.Estimate || r.Estimate > 1e-4 || r.Sensors[4] != 0 {
		t.Errorf("the error is %.1e, the estimate %.1e, and the sensors have %v", miss, r.Estimate, r.Sensors)
	}
}

func TestEstimatesHoldAtAwkwardSensors(t *testing.T) {
	type row = [3]float64
	for name, s := range map[string]statement{
		"on a controlled wall": sensing(statement{Domain: unitSquare, Gamma: "1e-2", Walls: "bottom: flux=u-y"}, row{0.31, 0.42, 1}, row{0.6, 0, 1}),
		"at a region's edge":   sensing(statement{Domain: unitSquare, Gamma: "1e-4", Control: "x1<0.31"}, row{0.31, 0.42, 1}, row{0.73, 0.55, -0.5}),
		"in an inner corner":   sensing(statement{Domain: lShape, Walls: "all: flux=-3*y"}, row{0, 0, 1}, row{0.3, -0.01, 0}),
		"round an insert":      sensing(statement{Domain: unitSquare, Gamma: "1e-4", Diffusion: "disc(0.5,0.5,0.25) ? 100 : 1"}, row{0.75, 0.5, 1}, row{0.5, 0.24, 2}, row{0.26, 0.5, 0}),
		"with a reaction":      sensing(statement{Domain: unitSquare, Gamma: "1e-4", Reaction: "20*y^3", Target: "x1"}, row{0.31, 0.42, 1}),
	} {
		r := solve(t, s, Options{Tolerance: 1e-2})
		fine := solve(t, s, Options{Tolerance: r.Estimate / 8})
		if state, control := errorsAgainst(fine, r.truth); max(state, control) > r.Estimate || fine.Estimate > r.Estimate/5 || math.Abs(r.Objective-fine.Objective) > r.ObjectiveEstimate {
			t.Errorf("%s: the errors are %.1e and %.1e, and the estimate is %.1e", name, state, control, r.Estimate)
		}
	}
}

func TestSensorsTakeFewUnknowns(t *testing.T) {
	if r := solve(t, scattered(100, "1e-4"), Options{Tolerance: 1e-4}); r.Estimate > 1e-4 || r.Unknowns > 150*100 {
		t.Errorf("%d unknowns give the estimate %.1e", r.Unknowns, r.Estimate)
	}
}

func TestQuickLog(t *testing.T) {
	for x := 1e-30; x < 1e30; x *= 1.0137 {
		if math.Abs(quickLog(x)-math.Log(x)) > 1e-15*(1+math.Abs(math.Log(x))) {
			t.Fatalf("log %v = %v, not %v", x, math.Log(x), quickLog(x))
		}
	}
}

// The control is (c G − β)/γ within r = exp(−2πβ/c) of the sensor, and its integrals have closed forms.
func TestSpecksOfControlAreResolved(t *testing.T) {
	for _, k := range []struct{ gamma, beta float64 }{{1e-2, 0.5}, {1e-4, 1}} {
		low, c, radius := 0.0, 1.0, 0.0
		for range 60 {
			middle := (low + c) / 2
			radius = math.Exp(-2 * math.Pi * k.beta / middle)
			if middle/k.gamma*radius*radius*(1-math.Log(radius))/(8*math.Pi) > 1-middle {
				c = middle
			} else {
				low = middle
			}
		}
		want := c / k.gamma * radius / math.Sqrt(8*math.Pi)
		r := solve(t, sensing(statement{Domain: unitDisc, Gamma: fmt.Sprint(k.gamma), Sparsity: fmt.Sprint(k.beta)}, [3]float64{0, 0, 1}), Options{Tolerance: 1e-2})
		if math.Abs(r.ControlNorm/want-1) > r.Estimate || r.Estimate > 1e-2 {
			t.Errorf("%+v: ‖u‖ = %v for %v, and the estimate is %.1e", k, r.ControlNorm, want, r.Estimate)
		}
	}
}

// Nearly no control acts, so p = 2 G(x, 0.1) − 0.7 G(x, 0), which is negative within r = 0.1^(2/0.7).
func TestSpecksLeaveABound(t *testing.T) {
	r := solve(t, sensing(statement{Domain: unitDisc, Gamma: "1", Upper: "0"}, [3]float64{0, 0, -0.7}, [3]float64{0.1, 0, 2}), Options{Tolerance: 1e-2})
	if want := 0.7 * math.Pow(0.1, 2/0.7) / math.Sqrt(8*math.Pi); math.Abs(r.ControlNorm/want-1) > 1e-2 || r.Estimate > 1e-2 {
		t.Errorf("‖u‖ = %v for %v, and the estimate is %.1e", r.ControlNorm, want, r.Estimate)
	}
}

// Green's function of the disc, for a source at the radius a, has ∫G² = −(1 − a²)² log(1 − a²)/8πa².
func TestASensorAHairFromAFixedWall(t *testing.T) {
	for _, k := range []struct{ a, gamma, tolerance float64 }{{0.9999, 1e-8, 1e-2}, {0.999, 1e-6, 1e-2}, {0.99999, 1e-6, 1e-2}, {0.9, 1e-2, 1e-6}, {0.997, 1e-10, 1e-5}} {
		b := 1 - k.a*k.a
		square := -b * b * math.Log(b) / (8 * math.Pi * k.a * k.a)
		want := math.Sqrt(square) / (k.gamma + square)
		r := solve(t, sensing(statement{Domain: unitDisc, Gamma: fmt.Sprint(k.gamma)}, [3]float64{0.6 * k.a, 0.8 * k.a, 1}), Options{Tolerance: k.tolerance})
		if math.Abs(r.ControlNorm/want-1) > r.Estimate || r.Estimate > k.tolerance {
			t.Errorf("%+v: ‖u‖ = %v for %v, and the estimate is %.1e", k, r.ControlNorm, want, r.Estimate)
		}
	}
}
