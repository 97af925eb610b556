package baseline

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"pinnoc/internal/problem/samples"
)

const unitSquare = "rect(0,1,0,1)"

// stripObjective is J for y_d = 0 and f = F(x₁) sin πx₂, given ∫ F sin kx₁: each mode costs ½ γ f²/(1 + γλ²).
func stripObjective(gamma float64, transform func(k float64) float64) (sum float64) {
	for m := 1.0; m < 20_000; m++ {
		f, lambda := transform(m*math.Pi), (m*m+1)*math.Pi*math.Pi
		sum += gamma * f * f / (1 + gamma*lambda*lambda) / 2
	}
	return sum
}

func TestThinStripsAreIntegratedHoweverTheyAreWritten(t *testing.T) {
	const at, w = 0.6931, 1e-5
	box := func(k float64) float64 { return 2 * math.Sin(k*at) * math.Sin(k*w) / (k * w) }
	bell := func(k float64) float64 { return math.Sqrt(math.Pi) * math.Sin(k*at) * math.Exp(-k*k*w*w/4) }
	for shape, transform := range map[string]func(float64) float64{
		"abs(x1-A)<W":                                 box,
		"(x1-A+W)*(A+W-x1)>0":                         box,
		"max(0, W-abs(x1-A))>0 ? 1 : 0":               box,
		"(tanh((x1-A+W)/1e-9)-tanh((x1-A-W)/1e-9))/2": box,
		"exp(-((x1-A)/W)^2)":                          bell,
		"1/exp(min(700, (x1-A)*(x1-A)/W/W))":          bell,
	} {
		source := strings.NewReplacer("A", fmt.Sprint(at), "W", fmt.Sprint(w)).Replace("(" + shape + ")/W*sin(pi*x2)")
		s := solve(t, statement{Domain: unitSquare, Target: "0", Source: source}, Options{Tolerance: 1e-2})
		if want := stripObjective(1e-3, transform); !(math.Abs(s.Objective-want) <= s.ObjectiveEstimate && s.ObjectiveEstimate < 2e-3*want && s.Estimate <= 1e-2) {
			t.Errorf("%s: J = %.8g ± %.1e with the estimate %.1e, want %.8g", shape, s.Objective, s.ObjectiveEstimate, s.Estimate, want)
		}
	}
}

// The values are those of sine series.
func TestSteepAndSingularSources(t *testing.T) {
	for source, want := range map[string]float64{
		"250*(tanh((x1-0.7)/1e-5)-tanh((x1-0.704)/1e-5))": 0.232267,
		"1/sqrt(abs(x1-0.37)+1e-9)":                       0.225295,
	} {
		if s := solve(t, statement{Domain: unitSquare, Target: "1", Source: source}, Options{Tolerance: 1e-3}); !(math.Abs(s.Objective-want) < 1e-6 && s.Estimate <= 1e-3) {
			t.Errorf("%s: J = %.7f with the estimate %.1e, want %.6f", source, s.Objective, s.Estimate, want)
		}
	}
}

// For a large γ, J is ½‖y_d‖².
func TestNarrowTargetsAreIntegrated(t *testing.T) {
	const r = "sqrt((x1-0.31)^2+(x2-0.17)^2)"
	for target, want := range map[string]float64{
		"exp(-" + r + "^2/1e-6)":                    math.Pi * 1e-6 / 4,
		r + " < 1e-2":                               math.Pi * 1e-4 / 2,
		"abs(" + r + "-0.3) < 1e-4":                 math.Pi * 0.3 * 2e-4,
		"exp(-((" + r + "-0.3)/1e-3)^2)":            math.Pi * 0.3 * 1e-3 * math.Sqrt(math.Pi/2),
		"exp(-(x1+x2-0.2)^2/1e-10-(x1-x2)^2/1e-2)":  math.Pi * 1e-6 / 8,
		"x1^2+x2^2<0.09 && (x1-0.5999)^2+x2^2<0.09": 0.09*math.Acos(0.29995/0.3) - 0.29995*math.Sqrt(0.09-0.29995*0.29995),
	} {
		s := solve(t, statement{Target: target, Gamma: "1e6"}, Options{Tolerance: 1e-2})
		if miss := math.Abs(s.Objective - want); !(miss < 1e-4*want && miss <= s.ObjectiveEstimate+1e-7*want) {
			t.Errorf("%s: J = %.8g ± %.1e, want %.8g", target, s.Objective, s.ObjectiveEstimate, want)
		}
	}
}

// With y_d = y and f = −Δy + sin sin, the state is near y. Both orders lose its fine part alike.
func TestEstimateSeesWhatIsTooFineForTheElements(t *testing.T) {
	const gamma, lambda = 1e-3, 2 * math.Pi * math.Pi
	for name, c := range map[string]struct {
		y, source string
		truth     func(point) float64
	}{
		"ridge": {"exp(-((x1-0.6931)/1e-4)^2)*sin(pi*x2)", "Y*(pi^2+2e8-4e16*(x1-0.6931)^2)",
			func(p point) float64 { return math.Exp(-1e8*(p.X1-0.6931)*(p.X1-0.6931)) * math.Sin(math.Pi*p.X2) }},
		"waves": {"0.01*sin(73*pi*x1)*sin(59*pi*x2)", "Y*pi^2*(73^2+59^2)",
			func(p point) float64 { return 0.01 * math.Sin(73*math.Pi*p.X1) * math.Sin(59*math.Pi*p.X2) }},
	} {
		source := strings.ReplaceAll(c.source, "Y", c.y) + "+100*" + sines
		a := &adaptation{solver: newSolver(t.Context(), instance(t, statement{Domain: unitSquare, Target: c.y, Source: source}), Options{Workers: 1})}
		if err := a.start(1e-2); err != nil {
			t.Fatal(err)
		}
		s := a.report(a.best())
		state, control := errorsAgainst(s, func(p point) (y, u float64) {
			u = -100 * math.Sin(math.Pi*p.X1) * math.Sin(math.Pi*p.X2) / (1 + gamma*lambda*lambda)
			return c.truth(p) - gamma*lambda*u, u
		})
		if worst := max(state, control); !(worst <= safety*a.oscillating && s.Estimate < 30*worst) {
			t.Errorf("%s: the error is %.1e, the oscillation %.1e, the estimate %.1e", name, worst, a.oscillating, s.Estimate)
		}
	}
}

func TestAHotLineInSamplesIsIntegrated(t *testing.T) {
	const n, hot = 400, 277
	grid := &samples.Data{}
	for i := range (n + 1) * (n + 1) {
		x1, x2, v := float64(i/(n+1))/n, float64(i%(n+1))/n, 0.0
		if i/(n+1) == hot {
			v = n * math.Sin(math.Pi*x2)
		}
		grid.X1, grid.X2, grid.Values = append(grid.X1, x1), append(grid.X2, x2), append(grid.Values, v)
	}
	s := solve(t, statement{Domain: unitSquare, Target: "0", Source: "grid.csv", SourceSamples: grid}, Options{Tolerance: 1e-2})
	if want := stripObjective(1e-3, func(k float64) float64 { return math.Sin(k * hot / n) }); !(math.Abs(s.Objective/want-1) < 3e-3) {
		t.Errorf("J = %.6g, want %.6g", s.Objective, want)
	}
}

func TestDataThatNoRuleResolvesRaiseTheEstimate(t *testing.T) {
	if s := solve(t, statement{Domain: unitSquare, Target: "1", Source: "1e4*sin(1e7*x1*x2)", Gamma: "1"}, Options{Order: 1, Tolerance: 1e-2}); s.Estimate < 0.1 {
		t.Errorf("the estimate is %.1e", s.Estimate)
	}
}

// lateContext passes its deadline once it has been asked often enough.
type lateContext struct {
	context.Context
	asked, patience *int
}

func (c lateContext) Err() error {
	if *c.asked++; *c.asked > *c.patience {
		return context.DeadlineExceeded
	}
	return nil
}

func TestADeadlineLeavesTheLastCompleteRound(t *testing.T) {
	in, ctx := instance(t, discTarget), lateContext{context.Background(), new(0), new(math.MaxInt)}
	o := Options{Tolerance: 1e-3, Workers: 1}
	full, err := Solve(ctx, in, o)
	if err != nil {
		t.Fatal(err)
	}
	*ctx.asked, *ctx.patience = 0, *ctx.asked*2/3
	early, err := Solve(ctx, in, o)
	if err != nil {
		t.Fatal(err)
	}
	state, control := errorsAgainst(full, early.truth)
	if early.Unknowns >= full.Unknowns || max(state, control) > early.Estimate || math.Abs(early.Objective-full.Objective) > early.ObjectiveEstimate {
		t.Errorf("%d of %d unknowns, errors %.1e and %.1e, estimate %.1e", early.Unknowns, full.Unknowns, state, control, early.Estimate)
	}
}

func TestSmoothBoundsAndReactionsNeedFewPatches(t *testing.T) {
	for _, s := range []statement{{Target: "1", Upper: "5+sin(3*x1)"}, {Target: "0", Lower: "-2-sin(3*x1)"}, {Target: "0", Boundary: "x1", Reaction: "exp(x2)*y"}} {
		if f := solve(t, s, Options{Tolerance: 1e-2}).field; f.all.count+f.terms.count > 10*len(f.Mesh.Triangles) {
			t.Errorf("%+v: %d and %d patches on %d triangles", s, f.all.count, f.terms.count, len(f.Mesh.Triangles))
		}
	}
}
