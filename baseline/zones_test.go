package baseline

import (
	"fmt"
	"math"
	"strings"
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

// tiled has n zones with gaps between them.
func tiled(n int) statement {
	var zones []string
	side := int(math.Ceil(math.Sqrt(float64(n))))
	for i := range n {
		zones = append(zones, fmt.Sprintf("z%d: rect(%[2]d.1/%[4]d, %[2]d.9/%[4]d, %[3]d.1/%[4]d, %[3]d.9/%[4]d)", i, i%side, i/side, side))
	}
	return statement{Domain: unitSquare, Gamma: "1e-6", Target: "1+x1*x2", Walls: "all: flux=-5*y", Zones: strings.Join(zones, "; ")}
}

// On the whole disc u gives the state u(1 − r²)/4. Through the whole rim it gives a constant one.
func TestOneZone(t *testing.T) {
	const gamma, all = 0.01, "all: x1<2"
	for name, c := range map[string]struct {
		statement
		value, size float64
	}{
		"free":      {statement{}, 1.0 / 8 / (1.0/48 + gamma), math.Pi},
		"sparse":    {statement{Sparsity: "0.1"}, (1.0/8 - 0.1) / (1.0/48 + gamma), math.Pi},
		"too dear":  {statement{Sparsity: "0.13"}, 0, math.Pi},
		"bounded":   {statement{Upper: "3+x1"}, 2, math.Pi},
		"on a wall": {statement{Walls: "rim: flux=2*(u-y)"}, 1 / (1 + 2*gamma), 2 * math.Pi},
		// y³ = u, and J is least where 6γy⁵ is the misfit.
		"radiating": {statement{Walls: "rim: flux=u-y^3", Target: "2 + 6*0.01*32"}, 8, 2 * math.Pi},
		// u (y − 2) + y = 0, and J is stationary at u = 1/2 for this target.
		"a fan": {statement{Walls: "rim: flux=-u*(y-2)-y", Target: "2/3 + 0.01*9/8", Lower: "0"}, 0.5, 2 * math.Pi},
	} {
		s := c.statement
		if s.Domain, s.Gamma, s.Zones = unitDisc, fmt.Sprint(gamma), all; s.Target == "" {
			s.Target = "1"
		}
		r := solve(t, s, Options{})
		minimum, err := r.LocalMinimum()
		if z := r.Zones[0]; math.Abs(z.Value-c.value) > 1e-6*c.value || math.Abs(z.Size-c.size) > 1e-9 || z.AtUpper != (name == "bounded") || r.Estimate > DefaultTolerance || !minimum {
			t.Errorf("%s: %+v with the estimate %.1e, want %v; a minimum: %v, %v", name, z, r.Estimate, c.value, minimum, err)
		}
	}
}

func TestEstimateCoversASmallZone(t *testing.T) {
	s := statement{Domain: unitSquare, Gamma: "1e-9", Target: "x1>0.5", Zones: "a: rect(0.1,0.4,0.2,0.6); b: x2<0.1*x1^3+0.05; small: disc(0.7,0.8,0.004)"}
	r, fine := solve(t, s, Options{Tolerance: 1e-2}), solve(t, s, Options{Tolerance: 1e-4})
	if miss := apart(r.field.zones, fine.field.zones); miss > r.Estimate || miss == 0 {
		t.Errorf("the zones are off by %.1e, and the estimate is %.1e", miss, r.Estimate)
	}
}

func TestZonesThatVanishBySymmetryEndEarly(t *testing.T) {
	if r := solve(t, statement{Target: "x1", Reaction: "y^3", Zones: "middle: disc(0,0,0.4)"}, Options{}); math.Abs(r.Zones[0].Value) > 1e-6 || r.Unknowns > 10_000 {
		t.Errorf("%+v takes %d unknowns", r.Zones, r.Unknowns)
	}
}

// The target makes the wave the adjoint, and the source makes up for the control that the law gives for it.
func TestSparsityWithAKnownSolution(t *testing.T) {
	const wave = "(0.01*sin(2*pi*x1)*sin(pi*x2))"
	for _, lower := range []float64{-3, 1} {
		s := statement{Domain: unitSquare, Gamma: "1e-3", Sparsity: "0.004", Lower: fmt.Sprint(lower), Upper: "5", Target: sines + " + 5*pi^2*" + wave,
			Source: fmt.Sprintf("2*pi^2*%s - min(5, max(%v, 1e3*(max(%[3]s-0.004, 0) + min(%[3]s+0.004, 0))))", sines, lower, wave)}
		r := solve(t, s, Options{Tolerance: 1e-3})
		state, control := errorsAgainst(r, func(p point) (y, u float64) {
			free := 10 * math.Sin(2*math.Pi*p.X1) * math.Sin(math.Pi*p.X2)
			return math.Sin(math.Pi*p.X1) * math.Sin(math.Pi*p.X2), min(5, max(lower, math.Copysign(max(math.Abs(free)-4, 0), free)))
		})
		if max(state, control) > min(r.Estimate, 1e-6) {
			t.Errorf("above %v: the errors are %.1e and %.1e, and the estimate is %.1e", lower, state, control, r.Estimate)
		}
	}
}

func TestAControlThatIsTooDearVanishes(t *testing.T) {
	r := solve(t, statement{Domain: unitSquare, Target: "1", Sparsity: "0.08"}, Options{}) // p reaches 0.0737
	if r.ControlNorm != 0 || math.Abs(r.Objective-0.5) > 1e-12 || r.Estimate > DefaultTolerance || r.Unknowns > 5000 {
		t.Errorf("‖u‖ = %v and J = %v, with the estimate %.1e from %d unknowns", r.ControlNorm, r.Objective, r.Estimate, r.Unknowns)
	}
}
