package measure

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/problem"
)

// searchOf searches a function of n parameters between 0.35 and 0.65, and counts how often that is called.
func searchOf(t *testing.T, n int, f func(unit []float64) float64) (s *Search, calls *int) {
	p := newProblem(t, func(s *problem.Statement) {
		for k := range n {
			s.Params += fmt.Sprintf("a%d=0.35..0.65,", k)
			s.Target += fmt.Sprintf("+a%d", k)
		}
	})
	calls = new(0)
	return NewSearch(p, func(_ context.Context, cases []problem.Case) (errors []float64, _ error) {
		for _, c := range cases {
			errors = append(errors, f(p.Unit(c)))
		}
		*calls += len(cases)
		return errors, nil
	}), calls
}

func TestSearchClimbsToAPeakBetweenItsStarts(t *testing.T) {
	s, _ := searchOf(t, 2, func(u []float64) float64 { return math.Exp(-math.Hypot(u[0]-0.63, u[1]-0.21)) })
	starts, spacing := SearchCases(s.problem, 0)
	peaks, err := s.Peaks(t.Context(), starts, spacing, 3)
	if err != nil || len(peaks) != 3 || peaks[0].Error < 0.98 {
		t.Errorf("got %v, %v; want a height of 1", peaks, err)
	}
}

// The error of a superposition of twelve fields, each with an error of its own, is ‖Σ θₖ eₖ‖ / ‖θ‖.
func TestSearchFindsTheWorstOf4096Corners(t *testing.T) {
	const n = problem.MaxParams
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var errors [2 * n][n]float64
		for i := range 2 * n * n {
			errors[i/n][i%n] = rng.NormFloat64()
		}
		relative := func(unit []float64) float64 {
			var squares, size float64
			for _, row := range errors {
				sum := row[0]
				for k, theta := range unit {
					sum += theta * row[k]
				}
				squares += sum * sum
			}
			for _, theta := range unit {
				size += theta * theta
			}
			return math.Sqrt(squares / (1 + size))
		}
		s, calls := searchOf(t, n, relative)
		var worst float64
		for _, c := range corners(s.problem, 1<<n) {
			worst = max(worst, relative(s.problem.Unit(c)))
		}
		found, err := s.WorstCorners(t.Context())
		if got := relative(s.problem.Unit(found[0])); err != nil || got < 0.95*worst || *calls > 500 {
			t.Errorf("seed %d: found %.3g of %.3g in %d estimates (%v)", seed, got, worst, *calls, err)
		}
	}
}

func TestEstimatesClearOnlyAsFarAsTheyHaveProvedRight(t *testing.T) {
	estimated := []float64{1, 2, 4}
	for _, c := range []struct {
		measured []float64
		estimate float64
		clears   bool
	}{
		{[]float64{0.1, 0.2, 0.4}, 8, true},
		{[]float64{0.1, 0.2, 0.4}, 9, false},
		{[]float64{0.1, 0.2, 0.4}, math.NaN(), false},
		{[]float64{0.4, 0.2, 0.4}, 1.2, true},
		{[]float64{0.4, 0.2, 0.4}, 1.3, false},
		{[]float64{0, 0.2, 0.4}, 1e-9, false},
		{[]float64{0.1, math.NaN(), 0.4}, 1e-9, false},
	} {
		if got := Calibrate(c.measured, estimated).Clears(c.estimate, 1); got != c.clears {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
