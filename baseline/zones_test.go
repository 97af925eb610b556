package baseline

import (
	"math"
	"testing"
)

func plateWith(change func(*statement)) statement {
	s := statement{Domain: cooledPlate.Domain, Diffusion: cooledPlate.Diffusion, Reaction: cooledPlate.Reaction, Walls: cooledPlate.Walls}
	change(&s)
	return s
}

var (
	heaters = plateWith(func(s *statement) {
		s.Zones = "west: rect(0.04,0.1,0.03,0.17); middle: rect(0.12,0.18,0.03,0.17); southeast: rect(0.2,0.26,0.03,0.09); northeast: rect(0.2,0.26,0.11,0.17)"
		s.Observe, s.Target, s.Lower, s.Upper, s.Gamma = cooledPlate.Observe, "80", "0", "4000", "1e-7"
	})
	stadler = statement{Domain: "rect(0,1,0,1)", Target: "exp(2*x1)*sin(2*pi*x1)*sin(2*pi*x2)/6", Sparsity: "1e-3", Lower: "-30", Upper: "30", Gamma: "1e-5"}
)

func TestHeaters(t *testing.T) {
	s := solve(t, heaters, Options{})
	for i, want := range []float64{3673.41, 3035.50, 4000, 4000} { // from FEniCSx
		size := []float64{0.0084, 0.0036}[i/2]
		if z := s.Zones[i]; math.Abs(z.Value-want) > 0.01 || z.AtUpper != (i >= 2) || z.AtLower || math.Abs(z.Integral/(want*size)-1) > 1e-5 {
			t.Errorf("zone %d is %+v, want %v", i, z, want)
		}
	}
}
