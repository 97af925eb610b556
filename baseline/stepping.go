package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
)

// Over time, the effort of adaptation is capped by the values of one field, and by its nodes in place and in time.
const maxValues, maxEvolvingNodes, maxTimes = 4_000_000, 60_000, 4000

// sudden reports whether the solution may start anew at a time, or its adjoint end there.
func (s *solver) sudden(t float64) bool {
	return t == 0 || t == s.Evolution.Duration || slices.Contains(s.Evolution.Breaks, problem.Instant{Time: t, Jump: true})
}

// startingSteps end at the knots, and are halved towards the sudden times until they are as short as the controlled state is quick.
func (s *solver) startingSteps() []float64 {
	const longest, mostHalvings, crowded = 0.5, 12, 40
	ends, duration := s.Evolution.Knots(), s.Evolution.Duration
	quick := s.capacity / math.Hypot(1/s.root, s.slowestDecay())
	for range mostHalvings {
		times := make([]int, len(ends)-1)
		for n := range times {
			length, outer := ends[n+1]-ends[n], n == 0 || n == len(times)-1
			if length > 1.01*longest*duration || length > 2*quick && (outer || len(ends) < crowded) && (s.sudden(ends[n]) || s.sudden(ends[n+1])) {
				times[n] = 1
			}
		}
		ends = s.halved(ends, times)
	}
	return ends
}

// halved halves each step so often. Beside a sudden time only the part that touches it is halved again.
func (s *solver) halved(ends []float64, times []int) []float64 {
	finer := []float64{0}
	var halve func(from, to float64, times int)
	halve = func(from, to float64, times int) {
		if times == 0 || to-from < 1e-11*s.Evolution.Duration {
			finer = append(finer, to)
			return
		}
		first, second := times-1, times-1
		if s.sudden(from) && !s.sudden(to) {
			second = 0
		} else if s.sudden(to) && !s.sudden(from) {
			first = 0
		}
		halve(from, (from+to)/2, first)
		halve((from+to)/2, to, second)
	}
	for n, count := range times {
		halve(ends[n], ends[n+1], count)
	}
	return finer
}

// refinedOverTime is refined. It sets the next steps too, and each of the two gets half of the error that may be left.
func (a *adaptation) refinedOverTime(tolerance float64) *mesh.Mesh {
	const margin, boldest, timidest = 0.7, 0.05, 0.8
	const smooth, rough = 100, 4 // by which a halving divides a step's squared error
	m, ends := a.high.Mesh, a.high.trajectory.grid.Ends
	inSpace, inTime := a.comparison.locate()
	a.weighCorners(m, inSpace)
	for t, unseen := range a.comparison.origins {
		inSpace[t] = max(inSpace[t], unseen)
	}
	a.dropFinest(inSpace)
	gains := slices.Repeat([]float64{smooth}, len(inTime))
	for n := range gains {
		if a.sudden(ends[n]) || a.sudden(ends[n+1]) {
			gains[n] = rough
		}
	}
	for reduction := max(boldest, margin*tolerance/a.best().estimate); reduction < timidest; reduction = math.Pow(reduction, 0.7) {
		allowed := reduction * reduction * (floats.Sum(inSpace) + floats.Sum(inTime))
		share := func(own, other []float64) float64 {
			return math.Sqrt(max(allowed/2, allowed-floats.Sum(other)) / floats.Sum(own))
		}
		finer, shorter := m, ends
		if r := share(inSpace, inTime); r < 1 {
			finer = m.Refine(bisections(inSpace, a.gains(), r))
		}
		if r := share(inTime, inSpace); r < 1 {
			shorter = a.halved(ends, bisections(inTime, gains, r))
		}
		if (len(finer.Triangles) > len(m.Triangles) || len(shorter) > len(ends)) && a.affords(finer, a.high.Order, shorter) {
			a.steps = shorter
			return finer
		}
	}
	return nil
}

// affords reports whether a solve fits the memory.
func (s *solver) affords(m *mesh.Mesh, order int, ends []float64) bool {
	nodes, times := unknowns(float64(len(m.Triangles)), order), float64((len(ends)-1)*(s.timeDegree(order)+1))
	values := nodes * times
	if !s.linear() {
		values *= 1.5
	}
	return nodes <= maxEvolvingNodes && times <= maxTimes && values <= maxValues
}
