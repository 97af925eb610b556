package problem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func laidOut(t *testing.T, s Statement) *Instance {
	t.Helper()
	if s.Domain == "" {
		s.Domain = "rect(-1,1,-1,1)"
	}
	s.Gamma = "1e-3"
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p.At(p.Middle())
}

func TestLaterClausesHold(t *testing.T) {
	for _, c := range []struct{ domain, walls, want string }{
		{"rect(0,2,0,1)", "all: flux=0; left: y=1", "bottom 2 flux, right 1 flux, top 2 flux, left 1 fixed"},
		{"rect(0,2,0,1)", "Bottom where x1 < 0.5 : FLUX = u\n top: flux=0, target=3;", "bottom 0.5 control, bottom 1.5 fixed, right 1 fixed, top 2 target, left 1 fixed"},
		{"rect(0,2,0,1)", "outer where (x2 > 0.25 ? 1 : 0): flux=x1>1 ? 0 : 1", "bottom 2 fixed, right 0.25 fixed, right 0.75 flux, top 2 flux, left 0.75 flux, left 0.25 fixed"},
		{"rect(0,2,0,1)", "all where x1>=2: flux=0", "bottom 2 fixed, right 1 flux, top 2 fixed, left 1 fixed"},
		{"polygon(0,0, 0,3, 4,0, 1,0)", "side1, side3: flux=0", "side4 1 fixed, side3 3 flux, side2 5 fixed, side1 3 flux"},
		{"disc(0,0,1) - disc(0,0,0.5)", "rim where x1>0: flux=0; holes: flux=-y", "rim 1.57 flux, rim 3.14 fixed, rim 1.57 flux, hole1 3.14 flux"},
	} {
		in := laidOut(t, Statement{Domain: c.domain, Walls: c.walls})
		var got []string
		for _, s := range in.Stretches {
			kind := "flux"
			switch condition := in.Conditions[s.Condition]; {
			case condition.Fixed():
				kind = "fixed"
			case condition.Controlled():
				kind = "control"
			case condition.Tracked():
				kind = "target"
			}
			got = append(got, fmt.Sprintf("%s %.3g %s", s.Name, in.Arc(s).Length(), kind))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %s, want %s", c.walls, strings.Join(got, ", "), c.want)
		}
	}
}

func TestBadLayoutsAreRefused(t *testing.T) {
	for _, c := range []struct {
		Statement
		want string
	}{
		{Statement{Walls: "north: y=0"}, `no wall "north"; its walls are bottom, right, top, left, outer, all`},
		{Statement{Walls: "left y=0"}, "needs walls, a colon"},
		{Statement{Walls: "left: y=0 top: flux=0"}, "put ; between"},
		{Statement{Walls: "left: y=0,5"}, "decimals with a point"},
		{Statement{Walls: "left: heat=5"}, `no "heat"`},
		{Statement{Walls: "left: y=0, flux=1"}, "not both"},
		{Statement{Walls: "left: y=u"}, "flux=1e3*(u-y)"},
		{Statement{Walls: "left: flux=u^2"}, "linear in u"},
		{Statement{Walls: "left: flux=u*(x1>0)"}, "cannot act"},
		{Statement{Walls: "left: flux=1/(1+x1)"}, "finite on its walls"},
		{Statement{Walls: "left where x1>0: flux=0"}, `in "left where x1>0: flux=0": the condition after where holds on no part`},
		{Statement{Walls: "left where x2: flux=0"}, "must be a condition"},
		{Statement{Walls: "left where x2>a: flux=0", Params: "a=0..1"}, "cannot move with a"},
		{Statement{Walls: "left where sin(9999*x2)>0: flux=0"}, "over 512 parts"},
		{Statement{Walls: strings.Repeat("left: y=0;", 65)}, "limit is 64"},
		{Statement{Walls: "left: target=1"}, "give them a flux"},
		{Statement{Walls: "all: flux=0"}, "nothing sets the state's level"},
		{Statement{Walls: "all: flux=u"}, "nothing sets the state's level"},
		{Statement{Walls: "all: flux=-h*y", Params: "h=0..1"}, "at h = 0, no wall"},
		{Statement{Walls: "all: flux=-u*(y-20)"}, "PINN_LOWER"},
		{Statement{Walls: "bottom: flux=u; all: flux=-y"}, "a later clause replaces"},
		{Statement{Walls: "bottom: flux=heat; all: flux=-y", Define: "heat=2*u"}, "a later clause replaces"},
		{Statement{Walls: "top where sqrt(x1)<0.5: flux=0"}, "after where: the formula is undefined"},
		{Statement{Walls: "left: flux=0*u"}, "its factor is 0"},
		{Statement{Control: "x1==0"}, "holds nowhere"},
		{Statement{Control: "disc(0,0,1e-9)"}, "holds nowhere"},
		{Statement{Walls: "all: flux=-25*y; right: flux=25*y"}, "minus sign"},
		{Statement{Walls: "all: flux=0; left: y=0; right: flux=2*y", Diffusion: "x1>0 ? 400 : 1"}, "minus sign"},
		{Statement{Walls: "all: flux=0; left: flux=-(a-c+0.5)*y", Params: "a=0..1,c=0..1"}, "at a = 0, at c = 1,"},
		{Statement{Walls: "all: flux=25*(y-293)"}, "minus sign"},
		{Statement{Walls: "left: flux=u", Control: "x1<0"}, "PINN_CONTROL: a flux"},
		{Statement{Control: "x1>1"}, "PINN_CONTROL: the condition holds nowhere"},
		{Statement{Control: "0"}, "PINN_CONTROL: the condition holds nowhere"},
		{Statement{Control: "0.5"}, "must be a condition"},
		{Statement{Observe: "x1"}, "must not be negative"},
		{Statement{Observe: "x1>2"}, "counts nowhere"},
		{Statement{Diffusion: "x1^2+2*x2^2<0.5 ? 2 : 1"}, "straight lines and circles"},
		{Statement{Diffusion: "x1<a ? 2 : 1", Params: "a=0..0.5"}, "cannot move with a"},
		{Statement{Diffusion: "x1<0 ? 0 : 1"}, "must be above 0"},
	} {
		c.Domain, c.Gamma = "rect(-1,1,-1,1)", "1e-3"
		if _, err := New(c.Statement); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v, want %q", c.Statement, err, c.want)
		}
	}
}

// Seams enclose their materials: by Green's theorem, ∮ x₁ dx₂ round each is the area on which κ has its value.
func TestSeamsEncloseMaterials(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	round := func() float64 { return math.Round(rng.Float64()*8)/4 - 1 } // so that shapes touch and coincide
	for range 60 {
		kappa := "1"
		for k := range 1 + rng.IntN(3) {
			shape := fmt.Sprintf("(x1-(%g))^2+(x2-(%g))^2<%g^2", round(), round(), 0.25+0.25*float64(rng.IntN(3)))
			if a, b := round(), round(); rng.IntN(2) == 0 {
				shape = fmt.Sprintf("x1>=%g && x1<=%g && x2>=%g && x2<=%g", a, a+0.5, b, b+0.75)
			}
			kappa = fmt.Sprintf("%s ? %d : (%s)", shape, 2+k, kappa)
		}
		in := laidOut(t, Statement{Domain: "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1) - disc(-0.5,-0.5,0.25)", Diffusion: kappa})
		areas, counts := make([]float64, len(in.Materials)), make([]float64, len(in.Materials))
		green := func(a geometry.Arc) (sum float64) {
			for k := 0.0; k < 500; k++ {
				sum += a.At((k+0.5)/500).X1 * (a.At((k+1)/500).X2 - a.At(k/500).X2)
			}
			return sum
		}
		for _, s := range in.Seams {
			areas[s.Left], areas[s.Right] = areas[s.Left]+green(s.Arc), areas[s.Right]-green(s.Arc)
		}
		for _, s := range in.Stretches {
			areas[s.Material] += green(in.Arc(s))
			if m := in.MaterialAt(in.Arc(s).At(0.37)); m != s.Material {
				t.Errorf("%s: a point of %+v has material %d", kappa, s, m)
			}
		}
		const n = 160
		for i := range n * n {
			x := geometry.Point{X1: (float64(i/n)+0.513)*2/n - 1, X2: (float64(i%n)+0.479)*2/n - 1}
			if m := in.MaterialAt(x); in.Domain.Contains(x) {
				if counts[m] += 4.0 / n / n; in.Materials[m].Diffusion.Value != in.CoefficientsAt(x).Diffusion {
					t.Fatalf("%s: material %d at %v", kappa, m, x)
				}
			}
		}
		for m := range areas {
			if math.Abs(areas[m]-counts[m]) > 0.005 {
				t.Errorf("%s: material %d has the area %g, and its seams enclose %g", kappa, m, counts[m], areas[m])
			}
		}
		for _, j := range in.Junctions() {
			if len(j.Modes()) == 0 && j.Walls == nil && len(j.Sectors) < 2 {
				t.Errorf("%s: a seam ends at %v", kappa, j.At)
			}
		}
	}
}

func TestExponentsOfJunctions(t *testing.T) {
	corner := 2 / math.Pi * math.Acos(99.0/(2*101)) // cos(απ/2) = (k − 1)/(2(k + 1))
	for _, c := range []struct {
		Statement
		at   geometry.Point
		want []float64
	}{
		{Statement{}, geometry.Point{X1: 1, X2: 1}, []float64{2}},
		{Statement{Domain: "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"}, geometry.Point{}, []float64{2.0 / 3, 4.0 / 3, 2}},
		{Statement{Walls: "bottom where x1>0: flux=0"}, geometry.Point{X2: -1}, []float64{0.5, 1.5}},
		{Statement{Walls: "bottom: flux=0"}, geometry.Point{X1: 1, X2: -1}, []float64{1}},
		{Statement{Diffusion: "x1>0 && x2>0 ? 100 : 1"}, geometry.Point{}, []float64{corner, 2 - corner, 2, 2}},
		// Kellogg's checkerboard
		{Statement{Diffusion: "x1*x2>0 ? 161.4476387975881 : 1"}, geometry.Point{}, []float64{0.1, 1.9, 2, 2}},
	} {
		junctions := laidOut(t, c.Statement).Junctions()
		i := slices.IndexFunc(junctions, func(j Junction) bool { return j.At.Sub(c.at).Norm() < 1e-9 })
		if i < 0 {
			t.Fatalf("%+v: no junction at %v", c.Statement, c.at)
		}
		got := slices.DeleteFunc(junctions[i].Exponents(), func(a float64) bool { return a > 2.05 })
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%+v: exponents %v, want %v", c.Statement, got, c.want)
		}
	}
}

func TestLumpedState(t *testing.T) {
	// With h P (y − 20) = A u, the cost A (y − 80)²/2 + γ A u²/2 is least at y = 20 + 60/(1 + γ (hP/A)²).
	in := laidOut(t, Statement{Walls: "all: flux=-10*(y-20)", Target: "80"})
	if got, want := in.BaseState(), 20+60/(1+1e-3*20*20); math.Abs(got-want) > 1e-6 {
		t.Errorf("the lumped state is %g, want %g", got, want)
	}
}

func TestWallStaysControlledWhereItsFactorVanishes(t *testing.T) {
	in := laidOut(t, Statement{Target: "1", Walls: "left: flux=mu*u", Params: "mu=-1..1"})
	if !in.WallControl() || in.Acts(0, 0) != 0 {
		t.Error("at mu = 0, the control has moved from the wall into the domain")
	}
}

func TestAParameterMayStandOnlyAfterWhere(t *testing.T) {
	in := laidOut(t, Statement{Walls: "top where x1<end: flux=δu", Params: "end=0.5", Define: "δu=3"})
	if length := geometry.Length(in.Arcs(Condition.Free)); math.Abs(length-1.5) > 1e-12 || in.WallControl() {
		t.Errorf("the flux holds on a length of %g, and is a control: %t", length, in.WallControl())
	}
}
