package baseline

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
)

type statement = problem.Statement

// instance fills in what the statement leaves out from the paper's problem.
func instance(t testing.TB, s statement) *problem.Instance {
	t.Helper()
	paper := problem.Paper()
	s.Domain, s.Gamma = cmp.Or(s.Domain, paper.Domain), cmp.Or(s.Gamma, paper.Gamma)
	if !strings.Contains(s.Walls, "target") && s.SensorTable == nil && s.FinalTarget == "" {
		s.Target = cmp.Or(s.Target, paper.Target)
	}
	s.Source, s.Boundary, s.Reaction = cmp.Or(s.Source, "0"), cmp.Or(s.Boundary, "0"), cmp.Or(s.Reaction, "0")
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p.At(p.Middle())
}

func solve(t testing.TB, s statement, o Options) *Solution {
	t.Helper()
	solution, err := Solve(t.Context(), instance(t, s), o)
	if err != nil {
		t.Fatalf("%+v: %v", s, err)
	}
	return solution
}

// misses sums relative L² errors.
type misses struct{ error, truth squares }

func (m *misses) add(weight, y, u, trueY, trueU float64) {
	m.error.add(weight, y-trueY, u-trueU, 0)
	m.truth.add(weight, trueY, trueU, 0)
}

func (m *misses) relative() (state, control float64) {
	return math.Sqrt(m.error.state / m.truth.state), math.Sqrt(m.error.control / m.truth.control)
}

// errorsOnGrid compares with the series of the paper's problem on ticks × ticks.
func errorsOnGrid(s *Solution, ticks []float64) (state, control float64) {
	trueY, trueU := exact.Paper(s.solver.Gamma, ticks, ticks)
	var m misses
	for i := range trueY {
		y, u, _ := s.At(point{X1: ticks[i/len(ticks)], X2: ticks[i%len(ticks)]})
		m.add(1, y, u, trueY[i], trueU[i])
	}
	return m.relative()
}

func vertexTicks(cells int) (ticks []float64) {
	for i := range cells + 1 {
		ticks = append(ticks, 2*float64(i)/float64(cells)-1)
	}
	return ticks
}

// offVertexTicks are the centres of 202 intervals, which meet no vertex of the meshes in the tests.
func offVertexTicks() (ticks []float64) {
	for _, x := range vertexTicks(202)[:202] {
		ticks = append(ticks, x+1.0/202)
	}
	return ticks
}

// errorsAgainst compares with any truth, by the solution's own quadrature.
func errorsAgainst(s *Solution, truth func(point) (y, u float64)) (state, control float64) {
	var m misses
	points, weights := s.Quadrature()
	for i, p := range points {
		y, u, _ := s.At(p)
		trueY, trueU := truth(p)
		if s.solver.WallControl() {
			u, trueU = 0, 0
		}
		m.add(weights[i], y-s.Offset, u, trueY-s.Offset, trueU)
	}
	_ = s.IntegrateWalls(func(stretch int, b Batch) error {
		for i, p := range b.Points {
			if s.solver.condition(stretch).Controlled() {
				_, u := truth(p)
				m.add(b.Weights[i], 0, b.Control[i], 0, u)
			}
		}
		return nil
	})
	return m.relative()
}

func (s *Solution) truth(p point) (y, u float64) {
	y, u, _ = s.At(p)
	return y, u
}

const (
	unitDisc = "disc(0,0,1)"

	lShape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"
	sines  = "(sin(pi*x1)*sin(pi*x2))"
)

var (
	dolfin     = statement{Domain: "rect(0,1,0,1)", Gamma: "1e-6", Target: sines + "/(2*pi^2)"}
	semilinear = statement{Domain: "rect(0,1,0,1)", Gamma: "0.01", Reaction: "y^3", Lower: "0", Upper: "3",
		Source: "2*pi^2*" + sines + " + " + sines + "^3 - min(3, 2*pi^2*" + sines + ")",
		Target: "(1+4*gamma*pi^4)*" + sines + " + 6*gamma*pi^2*" + sines + "^3"}
	boundedPaper = statement{Lower: "0", Upper: "20"}
	lShaped      = statement{Domain: lShape, Target: "1"}
	discTarget   = statement{Gamma: "1e-4", Target: "(x1-0.2)^2 + x2^2 < 0.25"}
)
