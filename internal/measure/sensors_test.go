package measure

import (
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Two readings at the centre of the unit disc give p = −c log r/(2π), and y = c (r² log r − r² + 1)/(8πγ).
// If the logarithm is cut off at r = a, the control's relative error is a.
func TestLogarithmAtASensorIsJudged(t *testing.T) {
	const gamma, weight, mean = 0.1, 1/0.25 + 1/4.0, (1/0.25 + 3/4.0) / (1/0.25 + 1/4.0)
	r := referenceOf(t, func(s *problem.Statement) {
		s.Domain, s.Target, s.Gamma, s.Sensors = "disc(0,0,1)", "", "0.1", "readings.csv"
		s.SensorTable = &problem.SensorTable{X1: []float64{0, 0}, X2: []float64{0, 0}, Readings: []float64{1, 3}, Sigma: []float64{0.5, 2}, Names: []string{"hub", "hub"}}
	})
	c := weight * mean / (1 + weight/(8*math.Pi*gamma))
	cutOff := func(a float64) evaluator {
		return func(points []geometry.Point, _ []float64) (f graph.Fields, _ error) {
			for _, x := range points {
				r := max(x.Norm(), 1e-100)
				p := -c * math.Log(max(r, a)) / (2 * math.Pi)
				f.State, f.Control, f.Adjoint = append(f.State, c*(r*r*math.Log(r)-r*r+1)/(8*math.Pi*gamma)), append(f.Control, p/gamma), append(f.Adjoint, p)
			}
			return f, nil
		}
	}
	exact := must(r.compare(cutOff(0)))
	if e := exact.Errors; exact.Worst() > r.Estimate || !r.CanCertify(1e-2) || max(e.Control.Max, e.Adjoint.Max) > 1e-2 {
		t.Errorf("the exact solution has the errors %+v, and the estimate is %v", e, r.Estimate)
	}
	for _, a := range []float64{1e-3, 0.03} {
		if got := must(r.compare(cutOff(a))).Errors.Control.L2; math.Abs(got/a-1) > 0.1 {
			t.Errorf("an error of %v is measured as %v", a, got)
		}
	}
	y := c / (8 * math.Pi * gamma)
	first, second := (y-1)/0.5, (y-3)/2
	if want := (first*first+second*second)/2 + c*c/(16*math.Pi*gamma); math.Abs(exact.Cost.Objective/want-1) > 1e-5 {
		t.Errorf("J = %v, want %v", exact.Cost.Objective, want)
	}
	for _, got := range []Readings{exact.Readings, r.Readings} {
		if math.Abs(got.RMSMisfit-math.Hypot(first, second)/math.Sqrt2) > r.Uncertainties.RMSMisfit || math.Abs(got.MaxMisfit+second) > r.Uncertainties.MaxMisfit ||
			got.WorstSensors[0] != (SensorMisfit{Name: "hub", Misfit: -got.MaxMisfit}) || r.Uncertainties.MaxMisfit > 1e-3 {
			t.Errorf("the misfits are %v and %v, but the readings %+v ± %+v", first, second, got, r.Uncertainties)
		}
	}
}

func TestVanishingFieldsAreScaledInTheUnitOfTheState(t *testing.T) {
	var sizes []float64
	for gamma, sigma := range map[string]float64{"1": 1, "1e6": 1e-3} { // the same problem
		r := referenceOf(t, func(s *problem.Statement) {
			s.Target, s.Gamma, s.Lower, s.Sensors = "", gamma, "0", "readings.csv"
			s.SensorTable = &problem.SensorTable{X1: []float64{0.4}, X2: []float64{0.5}, Readings: []float64{-2}, Sigma: []float64{sigma}}
		})
		if sizes = append(sizes, r.size.Control.L2); len(r.Zero) != 2 || math.Abs(r.size.State.L2-2) > 1e-9 {
			t.Errorf("%v vanish, and the state's errors are relative to %v", r.Zero, r.size.State.L2)
		}
	}
	if math.Abs(sizes[0]/sizes[1]-1) > 1e-9 {
		t.Errorf("the control's errors are relative to %v", sizes)
	}
}

// The control lies within 0.09 of the sensor, where no maximum is taken.
func TestControlWhollyAtASensorHasFiniteErrors(t *testing.T) {
	r := referenceOf(t, func(s *problem.Statement) {
		s.Domain, s.Target, s.Gamma, s.Sparsity, s.Sensors = "disc(0,0,1)", "", "0.01", "0.4", "readings.csv"
		s.SensorTable = &problem.SensorTable{X1: []float64{0}, X2: []float64{0}, Readings: []float64{1}}
	})
	c := must(r.compare(func(points []geometry.Point, _ []float64) (graph.Fields, error) {
		zeros := make([]float64, len(points))
		return graph.Fields{State: zeros, Control: zeros, Adjoint: zeros}, nil
	}))
	if math.Abs(c.Errors.Control.L2-1) > 1e-9 || c.Errors.Control.Max != 0 || c.Vertices.Control.Max != 0 {
		t.Errorf("no control has the errors %+v and %+v", c.Errors, c.Vertices)
	}
}
