package recipe

import (
	"math"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// clearance is the least |ψ| at which ψ itself jumps or has a kink, in any of the sampled cases, and
// infinite if it is smooth. A kink in any input would put a delta into the true Laplacian that no
// collocation point can see.
func (rec *Recipe) clearance(level *formula.Expr) float64 {
	least := math.Inf(1)
	for i, p := range rec.cases {
		if i == 0 || rec.moves(level) {
			least = min(least, rec.clearanceAt(level, p.Case))
		}
	}
	return least
}

func (rec *Recipe) clearanceAt(level *formula.Expr, c problem.Case) float64 {
	const depths, mostBoxes = 10, 20_000
	psi, examiner := rec.levelSet(level, c), formula.NewRegularity(level.Bind(rec.problem.Values(c))).Examiner()
	centres, half := []geometry.Point{rec.domain.Bounds().Centre()}, rec.domain.Bounds().Side()/2
	for range depths {
		var suspects []geometry.Point
		for _, x := range centres {
			if rec.domain.Distance(x) < -2*half {
				continue
			}
			square := formula.Square(x.X1, x.X2, half)
			examiner.Examine(&square)
			if f := examiner.Finding(0); len(examiner.Cuts) > 0 || !(f.Remainder/f.Width() < 1e-3) && f.Remainder > 0 {
				for k := range 4 {
					suspects = append(suspects, x.Add(geometry.Heading(math.Pi/4+float64(k)*math.Pi/2).Scale(half/math.Sqrt2)))
				}
			}
		}
		if centres, half = suspects, half/2; len(centres) > mostBoxes {
			return 0
		}
	}
	// Not every switch leaves a trace: sin(5*atan2(x2,x1)) is smooth across the branch cut.
	least := math.Inf(1)
	for _, x := range centres {
		if rec.domain.Distance(x) < 2*half {
			continue
		}
		for k := range 4 {
			step := geometry.Heading(float64(k) * math.Pi / 4).Scale(2 * half)
			a, b, c := psi.level(x.Sub(step)), psi.level(x), psi.level(x.Add(step))
			if !(math.Abs(a-2*b+c) <= 0.05*2*half*psi.normal(x).Norm()) {
				least = min(least, math.Abs(a), math.Abs(b), math.Abs(c))
			}
		}
	}
	return least
}

// winds reports whether a level changes sign so often that no few inputs made of it could serve.
func (rec *Recipe) winds(level *formula.Expr) bool {
	const lines, steps, most = 4, 2048, 12
	psi, at := rec.levelSet(level, rec.cases[0].Case), rec.cases[0].at
	for line := range lines {
		from, to, changes := at[2*line], at[2*line+1], 0
		for k, before := 1, psi.level(from); k <= steps; k++ {
			now := psi.level(from.Add(to.Sub(from).Scale(float64(k) / steps)))
			if before*now < 0 {
				changes++
			}
			before = now
		}
		if changes > most {
			return true
		}
	}
	return false
}
