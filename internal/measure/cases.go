package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem"
)

const (
	// So many corners of a family's range are checked, which is all of them up to six dimensions, and on so many training stops.
	checkedCorners, stoppingCorners = 64, 8
	mostSearched                    = 256 // starts of a search, besides the corners
)

// Between returns a dense set of cases between the corners. A family must be shown to meet the tolerance in all of them.
func Between(p *problem.Problem) []problem.Case {
	return Distinct(latinHypercube(p, max(int(4*decades(p)), 7)+8*min(len(varying(p)), 6), 0))
}

// StoppingCases returns the cases on which training is stopped. A few corners, where a network is at its worst, and a few
// cases between them do, as the model's residuals vouch for most others.
func StoppingCases(p *problem.Problem) []problem.Case {
	switch {
	case !p.Family():
		return []problem.Case{p.Middle()}
	case p.Kinked() && (p.Zones != nil || p.WallControl()): // the error peaks where the control meets a limit, and the cells' residuals do not show that
		return Distinct(append(Corners(p), Between(p)...))
	}
	cases, dense, n := append(corners(p, stoppingCorners), onTradeoff(p)...), Between(p), max(int(2*decades(p)), 3)+min(len(varying(p)), 4)
	for k := range n {
		cases = append(cases, dense[(2*k+1)*len(dense)/(2*n)])
	}
	return Distinct(cases)
}

// SearchCases returns cases between the corners from which a round's search for the worst case starts,
// and about how far apart they are in the unit cube.
func SearchCases(p *problem.Problem, round int) (cases []problem.Case, spacing float64) {
	n := min(64*p.NumVarying(), mostSearched)
	return latinHypercube(p, n, round+1), math.Pow(float64(n), -1/float64(p.NumVarying()))
}

// Corners returns the corners of a family's range or, if they are too many, both ends and a sample.
func Corners(p *problem.Problem) []problem.Case { return corners(p, checkedCorners) }

func corners(p *problem.Problem, most int) []problem.Case {
	cases, d := Ends(p), p.NumVarying()
	for _, corner := range randomIndices(most, 1<<d) {
		unit := make([]float64, d)
		for k := range unit {
			unit[k] = float64(corner >> k & 1)
		}
		cases = append(cases, p.CaseAt(unit))
	}
	return Distinct(cases)
}

// ReportedCases returns both ends of a family, and cases between them that no earlier round and no
// StoppingCases have. Rounds count from 0.
func ReportedCases(p *problem.Problem, round int) []problem.Case {
	if !p.Family() {
		return []problem.Case{p.Middle()}
	}
	return Distinct(slices.Concat(Ends(p), onTradeoff(p), latinHypercube(p, max(int(2*decades(p)), 4+min(len(varying(p)), 4), 5), round+1)))
}

// onTradeoff returns the baseline's points on the trade-off curve. Over γ alone, every case is one.
func onTradeoff(p *problem.Problem) (cases []problem.Case) {
	if !p.Gamma.Fixed() && len(varying(p)) > 0 {
		for _, t := range []float64{0, 0.25, 0.5, 0.75, 1} {
			cases = append(cases, AlongGamma(p, t))
		}
	}
	return cases
}

// Ends returns the cases with everything at its lowest and at its highest.
func Ends(p *problem.Problem) []problem.Case {
	d := p.NumVarying()
	return Distinct([]problem.Case{p.CaseAt(make([]float64, d)), p.CaseAt(slices.Repeat([]float64{1}, d))})
}

// AlongGamma returns the case at the fraction t of the range of log γ, with the parameters in the middle of theirs.
func AlongGamma(p *problem.Problem, t float64) problem.Case {
	unit := slices.Repeat([]float64{0.5}, p.NumVarying())
	if !p.Gamma.Fixed() {
		unit[0] = t
	}
	return p.CaseAt(unit)
}

// latinHypercube returns n cases. Its shift is irrational and differs from round to round,
// so that no two rounds share a case and none meets an evenly spaced training set.
func latinHypercube(p *problem.Problem, n, round int) []problem.Case {
	_, shift := math.Modf(float64(round+1) * math.Phi)
	rng := rand.New(rand.NewPCG(3, uint64(round)))
	cells := make([][]int, p.NumVarying())
	for k := range cells {
		cells[k] = rng.Perm(n)
	}
	cases := make([]problem.Case, n)
	for i := range cases {
		unit := make([]float64, len(cells))
		for k := range unit {
			unit[k] = (float64(cells[k][i]) + shift) / float64(n)
		}
		cases[i] = p.CaseAt(unit)
	}
	return cases
}

func decades(p *problem.Problem) float64 { return math.Round(math.Log10(p.Gamma.High / p.Gamma.Low)) }

func varying(p *problem.Problem) []problem.Param {
	return slices.DeleteFunc(slices.Clone(p.Params), func(q problem.Param) bool { return q.Fixed() })
}

// CompareCases orders cases by γ, then by the parameters.
func CompareCases(a, b problem.Case) int {
	return cmp.Or(cmp.Compare(a.Gamma, b.Gamma), slices.Compare(a.Params, b.Params))
}

// Distinct sorts the cases and drops repeats.
func Distinct(cases []problem.Case) []problem.Case {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(cases), CompareCases),
		func(a, b problem.Case) bool { return CompareCases(a, b) == 0 })
}

// SomeOf returns at most n items, evenly spaced from the first to the last.
func SomeOf[T any](all []T, n int) (some []T) {
	if len(all) <= n {
		return slices.Clip(all)
	}
	for k := range n {
		some = append(some, all[k*(len(all)-1)/(n-1)])
	}
	return some
}

// randomIndices returns at most n of the indices below total, in order: at random, but the same ones every time.
func randomIndices(n, total int) []int {
	index := rand.New(rand.NewPCG(2, 2)).Perm(total)[:min(n, total)]
	slices.Sort(index)
	return index
}
