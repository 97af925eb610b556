package baseline

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
)

// Over time, the effort of adaptation is capped by the memory of one solve, and by the times on its grid.
const maxBytes, maxTimes = 1250 << 20, 5000

// looseTolerance is one that lower orders meet sooner.
const looseTolerance = 3e-3

// sudden reports whether the solution may start anew at a time, or its adjoint end there.
func (s *solver) sudden(t float64) bool {
	return t == 0 || t == s.Evolution.Duration || slices.Contains(s.Evolution.Breaks, problem.Instant{Time: t, Jump: true})
}

// quick is the time that the controlled state takes to respond.
func (s *solver) quick() float64 { return s.capacity / math.Hypot(1/s.root, s.slowestDecay()) }

// planSteps chooses the first ones for a tolerance, and their degree.
func (s *solver) planSteps(tolerance float64) {
	const manySteps = 60
	planner := *s
	planner.tolerance = tolerance
	s.steps, s.lowDegree = planner.halved(planner.startingSteps(), func(int) int { return s.caution }), 5
	if tolerance > looseTolerance || len(s.steps) > manySteps {
		s.lowDegree -= orderGap
	}
}

// startingSteps end at the knots, and are halved towards the sudden times until they are as short as the solution is quick there.
func (s *solver) startingSteps() []float64 {
	const mostHalvings, crowded = 30, 20
	ends, duration, briefest := s.knots, s.Evolution.Duration, s.briefest()
	few := len(s.Evolution.Breaks) <= crowded // otherwise adaptation finds out which of them matter
	// The step that a time calls for. Where a target jumps or meets a wall, the state starts as t^(9/4), and the adjoint ends as t^(5/4).
	after := func(t float64) float64 {
		switch {
		case t == 0 && nonzero(s.Evolution.Observe.Formula):
			return min(2*s.quick()*min(1, 20*math.Pow(s.tolerance, 1/2.75)), cmp.Or(briefest[t], duration))
		case t == 0:
			return cmp.Or(briefest[t], duration)
		case s.sudden(t) && few:
			return min(2*s.quick(), cmp.Or(briefest[t], duration))
		}
		return duration
	}
	before := func(t float64) float64 {
		switch {
		case t == duration:
			return min(2*s.quick()*min(1, 38*math.Pow(s.tolerance, 1/1.75)), cmp.Or(briefest[t], duration))
		case s.sudden(t) && few:
			return 2 * s.quick()
		}
		return duration
	}
	times := func(n int) int {
		return int(min(max(math.Ceil(math.Log2((ends[n+1]-ends[n])/min(after(ends[n]), before(ends[n+1])))), 0), mostHalvings))
	}
	// First each step gets one sudden end at most.
	ends = s.halved(ends, func(n int) int {
		if ends[n+1]-ends[n] > 1.01*duration/2 || times(n) > 0 && s.sudden(ends[n]) && s.sudden(ends[n+1]) {
			return 1
		}
		return 0
	})
	return s.halved(ends, times)
}

// halved halves each step so often. Beside a sudden time only the part that touches it is halved again.
func (s *solver) halved(ends []float64, times func(step int) int) []float64 {
	const lasting = 200 // so far out, and so close in, little of the solution is left, and a step may be quartered
	finer, brief := []float64{0}, min(0.3, 2000*math.Pow(s.tolerance, 4.0/3))
	var halve func(from, to float64, times int)
	halve = func(from, to float64, times int) {
		share, used := 0.5, 1
		if length := (to - from) / s.quick(); times > 1 && (length < brief || length > lasting) {
			share, used = 0.25, 2
		}
		switch {
		case times == 0 || to-from < 1e-11*s.Evolution.Duration:
			finer = append(finer, to)
		case s.sudden(from) == s.sudden(to):
			halve(from, (from+to)/2, times-1)
			halve((from+to)/2, to, times-1)
		case s.sudden(from):
			halve(from, from+share*(to-from), times-used)
			finer = append(finer, to)
		default:
			finer = append(finer, to-share*(to-from))
			halve(to-share*(to-from), to, times-used)
		}
	}
	for n := range len(ends) - 1 {
		halve(ends[n], ends[n+1], times(n))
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
			times := bisections(inTime, gains, r)
			shorter = a.halved(ends, func(n int) int { return times[n] })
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
	return unknowns(float64(len(m.Triangles)), order) <= s.mostNodes(order, ends)
}

// mostNodes fit the memory, with one set of factors for each length of the steps.
func (s *solver) mostNodes(order int, ends []float64) float64 {
	const alike = 0.3 // lengths that can share their factors
	degree, lengths := s.timeDegree(order), map[float64]bool{}
	for n, end := range ends[1:] {
		lengths[math.Round(math.Log(end-ends[n])/alike)] = true
	}
	times, factors := (len(ends)-1)*(degree+1), float64(len(lengths)*(degree+2)/2)
	if !s.symmetric {
		factors *= 2
	}
	if times > maxTimes {
		return 0
	}
	return float64(sort.Search(MaxUnknowns, func(n int) bool {
		entries := 20 + 4*math.Log2(max(1, float64(n)/500)) // of one factor, for each node
		return s.sheetBytes(float64(n), times)+16*float64(n)*entries*factors > maxBytes
	}))
}

// sheetBytes is about what a solve takes but for its factors: the sheets of this round and the last, and the elements' matrices.
func (s *solver) sheetBytes(nodes float64, times int) float64 {
	const matrices = 6000
	sheets := 18
	if !s.linear() {
		sheets += 8
	}
	return nodes * float64(matrices+8*sheets*times)
}

// orderOverTime is the lower order. Layers that widen geometrically suit a high one, and a mesh that the domain's shape makes fine needs none.
func orderOverTime(triangles int, tolerance float64) int {
	const few, many = 150, 500
	switch {
	case tolerance <= looseTolerance && triangles <= many, triangles <= 8:
		return 5
	case tolerance <= looseTolerance || triangles <= few:
		return 4
	case tolerance <= 5*looseTolerance:
		return 3
	}
	return 2
}
