package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/graph"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// meetsRadial trains on the unit disc until the model has a closed form, which is a function of r.
func meetsRadial(t *testing.T, s settings, tolerance float64, truth func(r float64) (y, u float64)) {
	const n = 500
	s.Problem.Domain, s.Method.NewtonSteps = "disc(0,0,1)", 40
	job, at, want := jobFor(t, s), make([]geometry.Point, n), make([]exact.Values, n)
	for i := range at { // of equal areas, on a sunflower's spiral
		at[i] = geometry.Heading(2.39996 * float64(i)).Scale(math.Sqrt((float64(i) + 0.5) / n))
		want[i].State, want[i].Control = truth(at[i].Norm())
	}
	requireConverges(t, job, tolerance, graph.PointsAt(at, job.Problem.Middle()), want)
}

func TestOneSensorAtTheCentreOfADisc(t *testing.T) {
	const gamma, kappa, reading, sigma = 0.01, 2, 3, 0.5
	s := defaults()
	s.Problem.Target, s.Problem.Gamma, s.Problem.Diffusion, s.Problem.Sensors = "", "0.01", "2", "one.csv"
	s.Problem.SensorTable = &problem.SensorTable{X1: []float64{0}, X2: []float64{0}, Readings: []float64{reading}, Sigma: []float64{sigma}}
	strength := reading / (sigma*sigma + 1/(8*math.Pi*gamma*kappa*kappa))
	meetsRadial(t, s, 1e-4, func(r float64) (y, u float64) {
		return strength * (r*r*math.Log(r) + 1 - r*r) / (8 * math.Pi * gamma * kappa * kappa), -strength * math.Log(r) / (2 * math.Pi * gamma * kappa)
	})
}

func TestOneZoneInADisc(t *testing.T) {
	const a, gamma = 0.4, 1e-3
	response := func(r float64) float64 { return max(a*a-r*r, 0)/4 - a*a/2*math.Log(max(r, a)) }
	mean := func(power float64) float64 { // over the zone's area
		f := func(r float64) float64 { return 2 * r * math.Pow(response(r), power) / (a * a) }
		return quad.Fixed(f, 0, a, 30, nil, 0) + quad.Fixed(f, a, 1, 30, nil, 0)
	}
	for _, c := range []struct {
		upper, sparsity string
		control         float64
	}{{"", "", mean(1) / (mean(2) + gamma)}, {"5", "", 5}, {"100", "0.1", (mean(1) - 0.1) / (mean(2) + gamma)}} {
		s := defaults()
		s.Problem.Target, s.Problem.Zones, s.Problem.Upper, s.Problem.Sparsity = "1", "core: disc(0,0,0.4)", c.upper, c.sparsity
		meetsRadial(t, s, 2e-4, func(r float64) (y, u float64) {
			if r < a {
				u = c.control
			}
			return c.control * response(r), u
		})
	}
}

// With y = S and p = 0.02 S for S = 1 − r², the data follow from the optimality system.
func TestSparseControlMeetsAManufacturedSolution(t *testing.T) {
	s := defaults()
	s.Problem.Define = "s=1-x1^2-x2^2; best=min(8, max(20*s-6, 0))"
	s.Problem.Target, s.Problem.Source, s.Problem.Sparsity, s.Problem.Upper = "s+0.08", "4-best", "0.006", "8"
	meetsRadial(t, s, 1e-3, func(r float64) (y, u float64) { return 1 - r*r, min(8, max(20*(1-r*r)-6, 0)) })
}

func TestThinnedRulesIntegrateAsTheWholeDoes(t *testing.T) {
	for walls, zone := range map[string]string{"": "polygon(-0.8,-0.5, 0.9,-0.2, 0.1,0.1, 0,0.8)", "bottom, right: flux=u": "x1>-0.3"} {
		s := defaults()
		s.Problem.Walls, s.Problem.Zones = walls, "a: "+zone
		whole := jobFor(t, s).Problem.Zones[0].Rule()
		integral := func(r problem.Rule) (sum float64) {
			for i, x := range r.Points {
				sum += r.Weights[i] * math.Exp(x.X1-x.X2/2)
			}
			return sum
		}
		for _, tiles := range []int{1, 3, 8} {
			r := thinned(whole, tiles, rand.New(rand.NewPCG(1, uint64(tiles))))
			if len(r.Points) != tiles*graph.Block || math.Abs(integral(r)/integral(whole)-1) > 1e-7 {
				t.Errorf("%s in %d tiles: %d points give %.10g, and all %.10g", zone, tiles, len(r.Points), integral(r), integral(whole))
			}
		}
	}
}

func TestTheZonesPointsDoNotOutgrowTheMemory(t *testing.T) {
	s := defaults()
	s.Problem.Zones, s.Problem.Duration, s.Problem.Initial = "a: x1>0.2; b: x1<-0.3", "1", "0"
	p := jobFor(t, s).Problem
	if n := zoneRuns(p)(mostGrownPoints, nil, rand.New(rand.NewPCG(1, 1)))(allCases(p)).Blocks(); n > mostZoneBlocks || n < mostZoneBlocks/2 {
		t.Errorf("%d blocks", n)
	}
}
