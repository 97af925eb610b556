package problem

import (
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// The questions in this file are put to a formula over a whole scope, and answered by a search.

func (r scope) changesSign(level *formula.Expr) bool {
	return r.takesSign(level, 1) && r.takesSign(level, -1)
}

// takesSign reports whether level has the given sign somewhere inside the
// domain. Rounding along a wall on which it vanishes does not count.
func (r scope) takesSign(level *formula.Expr, sign float64) bool {
	program, s := r.compile(level), r.search(level)
	s.breadth, s.halvings = min(s.breadth, 16), min(s.halvings, 24)
	s.suspect = func(box []formula.Interval) bool {
		v := program.Enclose(box...)
		return max(sign*v.Low, sign*v.High) > 0
	}
	s.examine = func(at []float64) (float64, bool) {
		v := sign * program.At(at...)
		return v, v > 0 && r.domain.Distance(place(at)) > r.domain.Allowance()
	}
	at, _ := s.run()
	return at != nil
}

// crossingJumps returns the levels across which e may jump within the scope.
func (r scope) crossingJumps(e *formula.Expr) (levels []*formula.Expr) {
	for _, curve := range e.Interfaces() {
		if curve.Jump && r.changesSign(curve.Level) {
			levels = append(levels, curve.Level)
		}
	}
	return levels
}

// somewhere reports whether e is not zero in a part of the scope.
func (r scope) somewhere(e *formula.Expr) bool { return r.pointWhere(e) != nil }

// pointWhere returns a point of the scope at which e is not zero, or nil. In the domain it lies clear of the walls.
func (r scope) pointWhere(e *formula.Expr) (found []float64) {
	program, s := r.compile(e), r.search(e)
	s.suspect = func(box []formula.Interval) bool { return program.Enclose(box...).Magnitude() > 0 }
	s.examine = func(at []float64) (float64, bool) {
		v := math.Abs(program.At(at...))
		if r.onBoundary || v == 0 {
			return v, v > 0
		}
		return v, r.clearlyIn(program, at)
	}
	if v, ok := e.Constant(); ok && v != 0 {
		return []float64{r.domain.Incentre().X1, r.domain.Incentre().X2}
	}
	r.sample(func(at ...float64) float64 {
		if _, ok := s.examine(at); ok && found == nil {
			found = append(found, at...)
		}
		return 0
	})
	if found == nil {
		found, _ = s.run()
	}
	return found
}

// clearlyIn reports whether f is not zero at a point clear of the walls, nor anywhere round it: a line or a speck is no part.
func (r scope) clearlyIn(f *formula.Program, at []float64) bool {
	beside := slices.Clone(at)
	for _, direction := range compass {
		x := place(at).Add(direction.Scale(r.domain.Resolution()))
		if beside[0], beside[1] = x.X1, x.X2; f.At(beside...) == 0 {
			return false
		}
	}
	return f.At(at...) != 0 && r.domain.Distance(place(at)) > r.domain.Resolution()
}

func (r scope) least(e *formula.Expr) float64 { return -r.greatest(e.Times(-1)) }

// greatest bounds a formula from above, by its enclosures on a few hundred boxes of the scope.
func (r scope) greatest(e *formula.Expr) float64 {
	const splits = 256
	s, program := r.search(e), r.compile(e)
	s.suspect = func([]formula.Interval) bool { return true }
	s.examine = func([]float64) (float64, bool) { return 0, false }
	candidates := []candidate{{box: r.box(), score: program.Enclose(r.box()...).High}}
	for n := 0; ; n++ {
		top := 0
		for i := range candidates {
			if candidates[i].score > candidates[top].score {
				top = i
			}
		}
		if n == splits || len(s.axes) == 0 {
			return candidates[top].score
		}
		halves := s.halves(candidates[top])
		candidates[top].score = math.Inf(-1)
		for _, half := range halves {
			half.score = program.Enclose(half.box...).High
			candidates = append(candidates, half)
		}
	}
}
