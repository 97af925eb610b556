package baseline

import (
	"math"
	"testing"
)

const strip = "rect(0,2,0,1)"

var cooledPlate = statement{
	Domain:    "rect(0,0.3,0,0.2) - disc(0.02,0.02,0.004) - disc(0.28,0.02,0.004) - disc(0.02,0.18,0.004) - disc(0.28,0.18,0.004)",
	Diffusion: "0.835", Reaction: "20*(y-20)", Walls: "outer: flux=-0.05*(y-20); holes: flux=-2.5*(y-20)",
	Observe: "rect(0.05,0.25,0.04,0.16)", Target: "80", Lower: "0", Upper: "3000", Gamma: "1e-6",
}

// engineering has problems with walls, materials and regions, and J to six digits as FEniCSx gives it.
var engineering = map[string]struct {
	objective float64
	statement
}{
	"inclusion":        {0.864873, statement{Diffusion: "disc(0.2,0,0.4) ? 100 : 1", Target: "1+x2"}},
	"square-inclusion": {0.889365, statement{Diffusion: "rect(-0.2,0.6,-0.4,0.4) ? 100 : 1", Target: "1+x2"}},
	"regions": {0.0277563, statement{
		Domain: strip, Walls: "bottom: flux=0; top, right: flux=-2*y", Control: "x1<1.2", Observe: "rect(0.8,1.8,0.25,0.75)", Target: "1",
	}},
	"floating":     {0.00232425, statement{Domain: strip, Walls: "all: flux=-0.05*y", Control: "disc(0.5,0.5,0.3)", Target: "1"}},
	"junction":     {0.0491693, statement{Domain: "rect(-1,1,0,1)", Walls: "all: flux=0; bottom where x1<0: y=0", Target: "1+x1", Gamma: "1e-2"}},
	"wall-control": {0.326927, statement{Domain: strip, Walls: "bottom: flux=u; top, right: flux=-2*y", Target: "1+0.5*(x1>1)"}},
	"channel": {0.00178416, statement{
		Domain: "rect(0,2.5,0,1)", Diffusion: "1/15", Velocity: "x2*(1-x2), 0", Boundary: "x1>1 ? 2 : 1", Walls: "right: flux=0",
		Observe: "rect(0.2,0.8,0.3,0.7) + rect(1.2,2.5,0.3,0.7)", Target: "x1>1 ? 1.8 : 0.6", Gamma: "0.01",
	}},
	"radiating": {86.6504, statement{
		Domain: "disc(0,0,0.1)", Diffusion: "20", Walls: "rim: flux=-4e-8*(y^4 - 300^4)", Control: "disc(0,0,0.06)", Target: "900", Gamma: "1e-8",
	}},
	"plate": {0.0657921, cooledPlate},
}

func TestEngineeringProblems(t *testing.T) {
	for name, c := range engineering {
		t.Run(name, func(t *testing.T) {
			s := solve(t, c.statement, Options{})
			lastDigit := math.Pow(10, math.Floor(math.Log10(c.objective))-5)
			if !(math.Abs(s.Objective-c.objective) < lastDigit && s.Estimate <= DefaultTolerance) {
				t.Errorf("J = %.8g with the estimate %.1e, want %v", s.Objective, s.Estimate, c.objective)
			}
		})
	}
}
