package measure

import (
	"math"
	"slices"
	"testing"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// across is the midpoint rule on a rectangle, with many points along x₁ and few along x₂.
func across(left, right float64, columns, rows int) (points []geometry.Point) {
	for i := range columns * rows {
		points = append(points, geometry.Point{X1: left + (right-left)*(float64(i/rows)+0.5)/float64(columns), X2: (float64(i%rows) + 0.5) / float64(rows)})
	}
	return points
}

func bruteControlError(p *problem.Problem, m graph.Model, s *baseline.Solution, points []geometry.Point) float64 {
	f := must(m.Evaluate(pool, graph.PointsAt(points, p.Middle())))
	return Relative(f.Control, BaselineAt(s, points).Control, slices.Repeat([]float64{1}, len(points)), 0).L2
}

func TestControlErrorOnThinSetsAgreesWithBruteForce(t *testing.T) {
	for name, c := range map[string]struct {
		gamma, target, lower, upper string
		points                      []geometry.Point
	}{
		"nearly bang-bang":      {"1e-7", "10*(x1-0.43)", "-1", "1", across(0, 1, 10000, 30)},
		"control on thin strip": {"1e-2", "x2", "0", "100*(x1>0.4301)*(x1<0.4303)", across(0.4301, 0.4303, 10, 1000)},
	} {
		p, model, s := roughly(t, 1e-2, func(s *problem.Statement) {
			s.Domain, s.Gamma, s.Target, s.Lower, s.Upper = "rect(0,1,0,1)", c.gamma, c.target, c.lower, c.upper
		})
		r := NewReference(p, p.At(p.Middle()), p.Middle(), s)
		got, want := must(r.Compare(pool, model)), bruteControlError(p, model, s, c.points)
		verdict := must(NewJudge(pool, []*Reference{r}, 0).Verdict(model))
		t.Logf("%s: %v, on the vertices %v, by brute force %v", name, got.Errors.Control.L2, got.Vertices.Control.L2, want)
		if math.Abs(got.Errors.Control.L2/want-1) > 0.02 || verdict.Control != got.Errors.Control.L2 || len(r.Zero) > 0 {
			t.Errorf("%s: the error is %v, but %v is reported and %v recorded; %v vanish", name, want, got.Errors.Control.L2, verdict.Control, r.Zero)
		}
	}
}
