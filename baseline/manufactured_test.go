package baseline

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pinnoc/internal/problem/formula"
)

// A manufactured problem has a state and a control that were chosen first.
type manufactured struct {
	statement
	state, control string
}

func (m manufactured) truth(t *testing.T) func(point) (y, u float64) {
	compile := func(text string) *formula.Program {
		e, err := formula.Parse(text, "x1", "x2")
		if err != nil {
			t.Fatal(err)
		}
		return e.Compile("x1", "x2")
	}
	y, u := compile(m.state), compile(m.control)
	return func(p point) (float64, float64) { return y.At(p.X1, p.X2), u.At(p.X1, p.X2) }
}

// onRightWall has y = Y and p = γS on the unit square. The wave number A of S = sin Ax₁ sin πx₂ must suit the adjoint's
// condition on the right wall, ∂p/∂n = p ∂flux/∂y − (y − target). N is ∂Y/∂n there.
func onRightWall(wave, clauses string) manufactured {
	const s = "(sin(A*x1)*sin(pi*x2))"
	write := func(text string) string {
		text = strings.NewReplacer("S", s, "N", "(exp(x1)*cos(2*x2))").Replace(strings.ReplaceAll(text, "Y", "(2+N)"))
		return strings.ReplaceAll(text, "A", "("+wave+")")
	}
	source := "3*N - S"
	if strings.Contains(clauses, "+u") {
		source = "3*N"
	}
	return manufactured{statement{
		Domain: unitSquare, Gamma: "0.01", Boundary: write("Y"), Walls: write(clauses), Source: write(source), Target: write("Y + 0.01*(A^2+pi^2)*S"),
	}, write("Y"), write("S")}
}

// acrossSeam has y = u = S/κ, for an S that vanishes on the seam and on the walls, and has −ΔS = L.
func acrossSeam(domain, kappa, s, l string) manufactured {
	write := strings.NewReplacer("S", "("+s+")", "L", "("+l+")", "K", "("+kappa+")").Replace
	return manufactured{statement{Domain: domain, Gamma: "0.01", Diffusion: kappa, Source: write("L - S/K"), Target: write("S/K + 0.01*L")}, write("S/K"), write("S/K")}
}

func manufacturedProblems() map[string]manufactured {
	bounded := onRightWall("pi/2", "right: flux=N+u-min(S,0.6)")
	bounded.Upper, bounded.control = "0.6", "min(0.6,"+bounded.control+")"
	return map[string]manufactured{
		"value":      onRightWall("pi", "right: y=Y"),
		"Neumann":    onRightWall("pi/2", "right: flux=N"),
		"Robin":      onRightWall("3*pi/4", "right: flux=N-A*(y-Y)"),
		"radiating":  onRightWall("3*pi/4", "right: flux=N-A*(y^4-Y^4)/(4*Y^3)"),
		"controlled": onRightWall("pi/2", "right: flux=N+u-S"),
		"bounded":    bounded,
		"valve":      onRightWall("pi/2", "right: flux=N+u*(1+(y-Y)^2)-S"),
		"tracked":    onRightWall("1", "right: flux=N; right: target=Y+0.01*cos(1)*sin(pi*x2)"),
		"straight":   acrossSeam(unitSquare, "x1>0.5 ? 100 : 1", "sin(2*pi*x1)*sin(pi*x2)", "5*pi^2*sin(2*pi*x1)*sin(pi*x2)"),
		"round":      acrossSeam("disc(0,0,1)", "disc(0,0,0.5) ? 1 : 100", "(x1^2+x2^2-0.25)*(1-x1^2-x2^2)*x1", "(24*(x1^2+x2^2)-10)*x1"),
	}
}

func TestFullRatesForEachKindOfWallAndSeam(t *testing.T) {
	for name, c := range manufacturedProblems() {
		t.Run(name, func(t *testing.T) {
			checkFullRates(t, c.statement, c.truth(t), 2, 3)
		})
	}
}

func TestEstimatesHoldForEachKindOfWallAndSeam(t *testing.T) {
	for name, c := range manufacturedProblems() {
		t.Run(name, func(t *testing.T) {
			s := solve(t, c.statement, Options{})
			state, control := errorsAgainst(s, c.truth(t))
			checkEstimate(t, s, DefaultTolerance, state, control)
		})
	}
}

// Equal bounds switch the control off.
func TestHeatsInClosedForm(t *testing.T) {
	const harmonic = "exp(x1)*cos(x2)"
	sin, tube := math.Sin(1), 2*math.Pi/(math.Log(0.5/0.2)/1e4+math.Log(1/0.5)+1.0/3)
	sides := map[string]float64{"left": -sin, "right": math.E * sin, "bottom": 0, "top": -(math.E - 1) * sin}
	for name, c := range map[string]struct {
		statement
		heat map[string]float64
	}{
		"fixed": {statement{Domain: unitSquare, Boundary: harmonic}, sides},
		"mixed": {statement{Domain: unitSquare, Boundary: harmonic, Walls: "right: flux=y; bottom: flux=0"}, sides},
		"tube": {
			statement{Domain: "disc(0,0,1) - disc(0,0,0.2)", Diffusion: "disc(0,0,0.5) ? 1e4 : 1", Walls: "hole1: y=294; rim: flux=-3*(y-293)"},
			map[string]float64{"hole1": tube, "rim": -tube},
		},
	} {
		c.Lower, c.Upper = "0", "0"
		s, got := solve(t, c.statement, Options{}), map[string]float64{}
		for i, stretch := range s.solver.Stretches {
			got[stretch.Name] += s.Heat[i]
		}
		for wall, want := range c.heat {
			if !(math.Abs(got[wall]-want) < 1e-7) {
				t.Errorf("%s: %.9f enters through %s, want %.9f", name, got[wall], wall, want)
			}
		}
	}
}

// The balance owes nothing to accuracy, so the mesh is coarse.
func TestHeatBalances(t *testing.T) {
	for _, walls := range []string{"", "top: flux=1-y^4; right: flux=-2*y", "bottom: flux=u-y; top where x1>0.7: flux=x1", "all: flux=-y"} {
		s := solve(t, statement{Domain: strip + " - disc(1,0.5,0.2)", Walls: walls, Target: "1+x1", Boundary: "x2", Source: "3", Reaction: "y", Upper: "6"},
			Options{Cells: 6, Order: 2})
		var sum, size float64
		_ = s.Integrate(nil, func(b Batch) error {
			for i, w := range b.Weights {
				sum += w * (b.Control[i] + 3 - b.State[i])
			}
			return nil
		})
		for _, heat := range s.Heat {
			sum, size = sum+heat, size+math.Abs(heat)
		}
		if !(math.Abs(sum) < 1e-6*size) {
			t.Errorf("%q: %.1e of %.1e is lost", walls, sum, size)
		}
	}
}

// Between an insulated wall beside a conductor and a fixed wall, y = r^α φ(θ) with tan²(απ/2) = 1/κ. Raising the order gains next to nothing.
func TestEstimatesHoldAtStrongJunctions(t *testing.T) {
	for _, c := range []struct {
		exponent, tolerance, reached float64
		order                        int
	}{{0.25, 1e-2, 1e-2, 0}, {0.25, 1e-2, 1e-2, 1}, {0.1, 1e-2, 1e-2, 0}, {0.1, 1e-2, 1e-2, 1}, {0.0064, 1e-4, 1e-4, 0}} {
		tan := math.Tan(c.exponent * math.Pi / 2)
		state := fmt.Sprintf("(x1^2+x2^2)^(%[1]v/2) * (x1>0 ? cos(%[1]v*atan2(x2,x1)) : sin(%[1]v*atan2(x2,-x1))/%[2]v)", c.exponent, tan)
		m := manufactured{statement{
			Domain: "rect(-1,1,0,1)", Diffusion: fmt.Sprintf("x1>0 ? %v : 1", 1/(tan*tan)), Boundary: state,
			Walls: "bottom where x1>0: flux=0; bottom where x1<0: y=0", Target: "0", Lower: "0", Upper: "0",
		}, state, "0"}
		s := solve(t, m.statement, Options{Tolerance: c.tolerance, Order: c.order})
		miss, _ := errorsAgainst(s, m.truth(t))
		checkEstimate(t, s, c.reached, miss, 0)
	}
}
