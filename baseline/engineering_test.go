package baseline

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/geometry"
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
	"plate":         {0.0657921, cooledPlate},
	"heaters":       {0.0250816, heaters},
	"thermocouples": {9.17653, thermocouples},
	"sparse":        {0.0168871, stadler},
}

func TestEngineeringProblems(t *testing.T) {
	for name, c := range engineering {
		t.Run(name, func(t *testing.T) {
			s := solve(t, c.statement, Options{})
			lastDigit := math.Pow(10, math.Floor(math.Log10(c.objective))-5)
			if !(math.Abs(s.Objective-c.objective) < lastDigit/2+s.ObjectiveEstimate && s.ObjectiveEstimate < 1e-5*c.objective && s.Estimate <= DefaultTolerance) {
				t.Errorf("J = %.8g with the estimate %.1e, want %v", s.Objective, s.Estimate, c.objective)
			}
		})
	}
}

// The values are those of FEniCSx with quartic elements, on Gmsh meshes that follow the materials and are graded at the junctions.
// Finer meshes changed J by under 2e-7 of itself, and y and p by under 2e-5 of their sizes.
func TestMixedProblemsAgreeWithFEniCSx(t *testing.T) {
	type values struct{ x1, x2, y, p float64 }
	for name, c := range map[string]struct {
		statement
		objective float64
		values    []values
	}{
		"touching inserts": {
			statement{
				Domain: strip, Diffusion: "rect(0.4,1,0,0.6) ? 1e4 : rect(1,1.5,0.3,0.8) ? 10 : 1",
				Walls: "all: flux=0; left: y=1; right: flux=-3*y", Target: "x1*x2",
			},
			0.14775736, []values{{0.2, 0.7, 0.4911998, -0.01055531}, {1.2, 0.5, 0.4805133, -0.0004223}, {1.8, 0.1, 0.3158464, -0.00332547}},
		},
		"flow to an outlet": {
			statement{
				Domain: strip, Diffusion: "0.1*(1+x1*x2)", Velocity: "4*x2*(1-x2), 0.3*x1",
				Walls: "all: flux=0; left: y=1; right: flux=x2-0.5*y", Observe: "5*(x1>1)", Target: "2*x2", Gamma: "0.1",
			},
			0.09258793, []values{{0.2, 0.7, 1.0976164, 0.03881741}, {1.2, 0.5, 1.0651723, 0.05001363}, {1.8, 0.1, 0.2555830, -0.05144703}},
		},
		"from wall to wall": {
			statement{Domain: strip, Walls: "all: flux=0; bottom: flux=u-y; top: flux=-y; top: target=x1^2/2", Lower: "-1", Upper: "5"},
			0.13345687, []values{{0.2, 0.7, 0.3447627, -0.08188880}, {1.2, 0.5, 1.2154074, 0.02185321}, {1.8, 0.1, 2.3996749, 0.05323331}},
		},
		"fixed arc": {
			statement{Domain: "disc(0,0,1)", Walls: "rim: flux=-y; rim where x1>0.6: y=1", Target: "x2", Gamma: "1e-2"},
			0.35779600, []values{{0.5, 0.6, 0.6858290, -0.00247230}, {0, 0, -0.0525467, -0.01425970}, {-0.7, -0.3, -0.2692354, -0.01311045}},
		},
		"radiation, reaction and bounds": {
			statement{
				Domain: strip + " - disc(1.4,0.5,0.2)", Walls: "outer: flux=0.3*(1-y^4); holes: flux=-2*y", Reaction: "y^3/2",
				Target: "1+x1", Lower: "0", Upper: "12", Gamma: "1e-2",
			},
			0.88406163, []values{{0.2, 0.7, 1.2529147, 0.01159293}, {1.1, 0.5, 1.3701581, 0.06319736}, {1.8, 0.1, 1.4654978, 0.07661557}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := solve(t, c.statement, Options{})
			if !(math.Abs(s.Objective-c.objective) < s.ObjectiveEstimate+1e-7*c.objective && s.Estimate <= DefaultTolerance) {
				t.Errorf("J = %.8g ± %.1e with the estimate %.1e, want %v", s.Objective, s.ObjectiveEstimate, s.Estimate, c.objective)
			}
			for _, want := range c.values {
				if y, _, p := s.At(point{X1: want.x1, X2: want.x2}); !(math.Abs(y-want.y) < 5e-6 && math.Abs(p-want.p) < 1e-6) {
					t.Errorf("y = %.7f and p = %.8f, want %+v", y, p, want)
				}
			}
		})
	}
}

// Without damping, Newton's method cycles near γ = 2e-7. J falls with γ, but more slowly.
func TestThePlateIsSolvedForAnyGamma(t *testing.T) {
	last, before := 0.0, 1.0
	for _, gamma := range []float64{1e-9, 1e-7, 2e-7, 3e-7, 1e-2} {
		c := cooledPlate
		c.Gamma = fmt.Sprint(gamma)
		s := solve(t, c, Options{Tolerance: 1e-2})
		if !(s.Estimate <= 1e-2 && s.Objective > last && (last == 0 || s.Objective/gamma < last/before)) {
			t.Errorf("γ = %g: J = %g after %g, with the estimate %.1e", gamma, s.Objective, last, s.Estimate)
		}
		last, before = s.Objective, gamma
	}
}

// A frame places a problem in the plane, and gives its state a zero and a unit.
type frame struct{ shift, angle, length, zero, degree float64 }

func (f frame) place(p point) point {
	along := geometry.Heading(f.angle).Scale(f.length)
	return along.Scale(p.X1).Add(along.Left().Scale(p.X2)).Add(point{X1: f.shift})
}

// bracket has an insert, a junction, a window, a radiating wall and a bounded control, on a wall or in a disc.
func (f frame) bracket(onWall bool) statement {
	at := func(x ...float64) string {
		var all []string
		for xy := range slices.Chunk(x, 2) {
			p := f.place(point{X1: xy[0], X2: xy[1]})
			all = append(all, fmt.Sprint(p.X1, ",", p.X2))
		}
		return strings.Join(all, ",")
	}
	s := statement{
		Define: fmt.Sprintf("L=%v; T=%v; K=%v", f.length, f.zero, f.degree),
		Domain: "polygon(" + at(0, 0, 2, 0, 2, 1, 0, 1) + ")", Diffusion: "polygon(" + at(1.2, 0.3, 1.7, 0.3, 1.5, 0.7) + ") ? 50 : 1",
		Walls:   "all: flux=0; side3: flux=K/L*(1-(1+(y-T)/K)^4)/4; side1 where disc(" + at(2, 0) + ",0.6*L): y=T",
		Observe: "polygon(" + at(0.2, 0.2, 1, 0.2, 1, 0.9, 0.2, 0.9) + ")", Target: "T+K",
		Control: "disc(" + at(0.5, 0.5) + ",0.2*L)", Upper: "20*K/L^2", Gamma: fmt.Sprint(1e-3 * math.Pow(f.length, 4)),
	}
	if onWall {
		s.Walls, s.Control, s.Upper, s.Gamma = s.Walls+"; side4: flux=u", "", "2.5*K/L", fmt.Sprint(1e-3*f.length*f.length*f.length)
	}
	return s
}

func TestFramesChangeNeitherAnswerNorEffort(t *testing.T) {
	o := Options{Tolerance: 1e-3}
	for onWall, power := range map[bool]float64{false: 2, true: 1} {
		want := solve(t, frame{length: 1, degree: 1}.bracket(onWall), o)
		for _, f := range []frame{{100, 0.7, 1e3, 0, 1e3}, {0.01, 2, 1e-3, 293, 0.01}} {
			got := solve(t, f.bracket(onWall), o)
			state, control := errorsAgainst(want, func(p point) (y, u float64) {
				y, u = got.truth(f.place(p))
				return (y - f.zero) / f.degree, u * math.Pow(f.length, power) / f.degree
			})
			checkEstimate(t, got, o.Tolerance, state, control)
			if effort := float64(got.Unknowns) / float64(want.Unknowns); !(0.7 < effort && effort < 1.4) {
				t.Errorf("%+v: %d unknowns against %d", f, got.Unknowns, want.Unknowns)
			}
		}
	}
}

func TestEstimatesHoldForNarrowFeaturesOfWallsAndRegions(t *testing.T) {
	const speck = "(x1-0.731)^2+2*(x2-0.4)^2<1e-4"
	for name, c := range map[string]statement{
		"flux":        {Walls: "all: flux=-y; top: flux=1e4*(abs(x1-0.731)<1e-4)", Target: "0"},
		"wall target": {Walls: "all: flux=-y; top: flux=u; top: target=1e3*exp(-((x1-0.731)/1e-3)^2)"},
		"cooled spot": {Walls: "all: flux=0; top: flux=-1e6*exp(-((x1-0.731)/1e-4)^2)*y", Target: "1", Gamma: "1"},
		"regions":     {Observe: speck, Control: speck, Target: "1", Gamma: "1e-8"},
	} {
		t.Run(name, func(t *testing.T) {
			c.Domain = strip
			s := solve(t, c, Options{Tolerance: 1e-2})
			state, control := errorsAgainst(solve(t, c, Options{Tolerance: s.Estimate / 10}), s.truth)
			checkEstimate(t, s, 1e-2, state, control)
		})
	}
}

// The flux k cos kx₁ makes y = cos kx₁ exp(−kd), whose square integrates to 1/4k. Neither order follows it on this mesh.
func TestEstimateCoversAFluxThatNoOrderFollows(t *testing.T) {
	in := instance(t, statement{Domain: unitSquare, Gamma: "1e6", Target: "0", Walls: "top: flux=160*pi*cos(160*pi*x1)"})
	s := newSolver(t.Context(), in, Options{Workers: 1})
	var sum unseen
	for _, local := range s.oscillation(s.newField(mesh.Rectangle(in.Domain.Bounds(), 7), 6, nil)) {
		sum.merge(local)
	}
	if want := 1 / (4 * 160 * math.Pi); !(sum.state > 0.9*want && sum.state < 10*want) {
		t.Errorf("the squared error is put at %v, and is %v", sum.state, want)
	}
}

// With insulated walls and the reaction y − 293, a mode that the operator multiplies by λ has y = (y_d + γλf)/(1 + γλ²).
func TestStatesThatAreNearlyConstant(t *testing.T) {
	for _, c := range []struct{ kappa, source float64 }{{1, 0}, {1, 1e-4}, {1e5, 1}} {
		s := solve(t, statement{
			Domain: unitSquare, Diffusion: fmt.Sprint(c.kappa), Walls: "all: flux=0", Reaction: "y-293", Target: "300", Source: fmt.Sprint(c.source, "*cos(pi*x1)"),
		}, Options{})
		state, control := errorsAgainst(s, func(p point) (y, u float64) {
			lambda, f := c.kappa*math.Pi*math.Pi+1, c.source*math.Cos(math.Pi*p.X1)
			flat, wave := 7/1.001, 1e-3*lambda*f/(1+1e-3*lambda*lambda)
			return 293 + flat + wave, flat + lambda*wave - f
		})
		if c.source == 0 {
			state = math.Abs(s.Offset/(293+7/1.001) - 1)
		}
		checkEstimate(t, s, DefaultTolerance, state, control)
	}
	if s := solve(t, statement{Domain: unitSquare, Walls: "all: flux=293-y", Target: "293"}, Options{}); !(s.Estimate <= DefaultTolerance) {
		t.Errorf("a state that needs no control has the estimate %g", s.Estimate)
	}
}

// The data make y = 0 with p = (3 − x₁²)/2 stationary. Along y = p, J's second derivative is 2.8 − 2k, and no direction is much worse.
func TestLocalMinimumSeesTheCurvatureOfAFlux(t *testing.T) {
	for k, want := range map[float64]bool{1.25: true, 1.45: false} {
		s := newSolver(t.Context(), instance(t, statement{
			Domain: unitSquare, Gamma: "1", Walls: fmt.Sprintf("all: flux=0; right: flux=%v*tanh(9*y)^2/81-y", k), Target: "1", Source: "(x1^2-3)/2",
		}), Options{Workers: 1})
		f := s.newField(mesh.Rectangle(s.Domain.Bounds(), 4), 3, nil)
		f.EachNode(0, func(node int32, t int, r point) {
			f.x[node] = pair{Y: -s.offset, Q: (3 - math.Pow(f.Mesh.At(t, r).X1, 2)) / 2}
		})
		if got, err := s.isMinimum(f); got != want || err != nil {
			t.Errorf("k = %g: got %v, %v", k, got, err)
		}
	}
}

func TestJumpsThatTheMeshFollowsNeedNoPatches(t *testing.T) {
	for _, kappa := range []string{"10^(4*disc(0.2,0,0.4))", "abs(sqrt(x1^2+x2^2)-0.5)<0.01 ? 0.01 : 1", "abs(x1+0.3*x2)<0.2 ? 5 : 1"} {
		s := newSolver(t.Context(), instance(t, statement{Diffusion: kappa, Target: "1"}), Options{Workers: 1})
		m, err := s.startingMesh(DefaultTolerance)
		if err != nil {
			t.Fatal(err)
		}
		if n := len(slices.Concat(s.partition(m, s.allData, 0).patches...)); n > 0 {
			t.Errorf("%s: %d patches", kappa, n)
		}
	}
}

// So fine a ripple has no effect, but its samples have one, which both orders share.
func TestEstimateCoversAFluxThatNoRuleFollows(t *testing.T) {
	on := func(flux string) *Solution {
		return solve(t, statement{Domain: strip, Walls: "all: flux=-y; top: flux=" + flux, Target: "1"}, Options{Cells: 8, Order: 2})
	}
	s, want := on("1e3*sin(1e7*x1)"), on("0")
	var sum unseen
	for _, local := range s.solver.oscillation(s.field) {
		sum.merge(local)
	}
	state, control := errorsAgainst(s, want.truth)
	if estimate := sum.relative(s.solver.compare(s.field, s.field).norms); !(max(state, control) < estimate) {
		t.Errorf("errors %.1e and %.1e, estimate %.1e", state, control, estimate)
	}
}

// The values are those of FEniCSx with quartic elements, on meshes graded at the sensors and corners.
func TestZonesSensorsAndSparsityAgreeWithFEniCSx(t *testing.T) {
	flow := statement{Domain: strip, Diffusion: "x1>1 ? 10 : 1", Velocity: "3, x1", Reaction: "2*y", Walls: "top, bottom, right: flux=-2*y"}
	zones := flow
	zones.Zones, zones.Lower, zones.Upper = "a: rect(0.2,0.6,0.2,0.7); b: disc(1.1,0.5,0.3); c: rect(1.6,2,0,0.4)", "-5", "30"
	zones.Target, zones.Walls = "x1*x2", flow.Walls+"; top: target=1"
	for name, c := range map[string]struct {
		statement
		objective, state float64 // at (0.7, 0.4)
		zones            []float64
	}{
		"sensors": {sensing(flow, [][3]float64{{0.5, 0.3, 1}, {1.2, 0.6, 0.2}, {1.7, 0, 0.7}, {1, 0.8, 0.5}, {2, 1, 0.4}}...), 0.1000271, 0.811840, nil},
		"zones":   {zones, 0.584195, 0.701378, []float64{14.82076, 19.86851, 14.66683}},
		"a sparse wall": {
			statement{Domain: strip, Walls: "bottom: flux=u; top, right: flux=-2*y", Target: "sin(3*x1)", Gamma: "1e-2", Sparsity: "0.03", Upper: "2.5"}, 0.395425, 0.196357, nil,
		},
	} {
		s := solve(t, c.statement, Options{Tolerance: 1e-4})
		y, _, _ := s.At(point{X1: 0.7, X2: 0.4})
		if math.Abs(s.Objective/c.objective-1) > 1e-5 || math.Abs(y-c.state) > 1e-5 || apart(s.field.zones, c.zones) > 1e-5 {
			t.Errorf("%s: J = %.8g, y = %.7g and the zones are %v", name, s.Objective, y, s.Zones)
		}
	}
}
