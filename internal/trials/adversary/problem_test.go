package adversary

import (
	"cmp"
	"flag"
	"math"
	"reflect"
	"strings"
	"testing"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem/formula"
)

var drawn = flag.Int("problems", Kinds, "how many problems to check")

// Each truth must solve the optimality system with the data as the program reads them. The weak form is taken
// on the truth's own rule, so it also shows that the rule resolves the feature.
func TestTruthsSolveTheWrittenProblems(t *testing.T) {
	const seed = 1
	for number := range *drawn {
		p, frame := Draw(seed, number), newDice(seed, number).frame
		mu := append(p.Cases, 0)[len(p.Cases)/2]
		read := func(name, otherwise string) *formula.Expr {
			e, err := formula.Parse(cmp.Or(p.Settings[name], otherwise), "x1", "x2", "y", "mu")
			if err != nil {
				t.Fatalf("%d, %s: %v", number, p.Kind, err)
			}
			return e.Bind(map[string]float64{"mu": mu})
		}
		target, source, lower, upper := read("target", "0").Func(), read("source", "0").Func(), read("lower", "-1e99").Func(), read("upper", "1e99").Func()
		reaction, slope := read("reaction", "0").Func(), read("reaction", "0").Derivative("y").Func()
		if read("boundary", "0"); p.Kind == "round walls" {
			continue // the weight below does not vanish on a hole
		}
		s := p.Truth(mu)
		var state, adjoint, law, targets balance
		for _, x := range s.Rule(5) {
			v := s.At(x.X1, x.X2)
			w, laplacian := weight(p, frame, x.X1, x.X2)
			at := func(f func(x1, x2, y float64) float64) float64 { return f(x.X1, x.X2, v.State) }
			state.add(x.Weight, -v.State*laplacian, at(reaction)*w, -v.Control*w, -at(source)*w)
			adjoint.add(x.Weight, -v.Adjoint*laplacian, at(slope)*v.Adjoint*w, v.State*w, -at(target)*w)
			law.add(x.Weight, v.Control, -min(max(v.Adjoint/s.Gamma, at(lower)), at(upper)))
			targets.add(x.Weight, square(v.Target), -square(at(target)))
		}
		for name, b := range map[string]balance{"state equation": state, "adjoint equation": adjoint, "control law": law, "target": targets} {
			if !(math.Abs(b.sum) <= 1e-4*b.size) {
				t.Errorf("%d, %s, half-width %g: the %s is off by %.1e", number, p.Kind, p.HalfWidth, name, b.sum/b.size)
			}
		}
	}
}

func TestObjectivesHaveConverged(t *testing.T) {
	for _, number := range []int{2, 11, 12, 13, 17} {
		s := Draw(1, number).Truth(0)
		finer := s
		finer.Rule = func(order int) []exact.Point { return s.Rule(order + 3) }
		if got, want := s.Objective(), finer.Objective(); !(math.Abs(got/want-1) < 1e-9) {
			t.Errorf("%d: J = %.12g, but %.12g on a finer rule", number, got, want)
		}
	}
}

// A balance is an integral of terms that should cancel.
type balance struct{ sum, size float64 }

func (b *balance) add(weight float64, terms ...float64) {
	for _, t := range terms {
		b.sum, b.size = b.sum+weight*t, b.size+weight*math.Abs(t)
	}
}

// weight vanishes on the boundary, and so does its gradient.
func weight(p Problem, f frame, x1, x2 float64) (w, laplacian float64) {
	x, y := f.inward(x1, x2)
	if strings.HasPrefix(p.Settings["domain"], "disc") {
		s := x*x + y*y
		return square(1 - s), (16*s - 8) / square(f.scale)
	}
	a, b := square(math.Sin(math.Pi*x)), square(math.Sin(math.Pi*y))
	return a * b, eigenvalue * (a + b - 4*a*b) / square(f.scale)
}

func TestASeedRepeatsItsProblems(t *testing.T) {
	for number := range Kinds {
		if s := Draw(1, number).Settings; !reflect.DeepEqual(s, Draw(1, number).Settings) || reflect.DeepEqual(s, Draw(2, number).Settings) {
			t.Errorf("problem %d must depend on the seed, and on nothing else", number)
		}
	}
}
