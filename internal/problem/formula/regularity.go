package formula

import (
	"maps"
	"math"
	"slices"
	"sync"
)

// Regularity is some formulas in x1 and x2, laid out so that an Examiner can prove that
// they hold no surprise on a patch. It is safe for concurrent use.
type Regularity struct {
	Program
	outputs []int32
	degrees []int   // of each step as a polynomial, in which a transcendental function counts as a square
	cores   []int32 // for each step, the earliest of which alone it is a function
	pencils []int32 // for each core, the earliest that has the same contours, as far as is known
	levels  map[int32]func() *Program
}

// NewRegularity lays out the formulas. Each switch gets its level as a third operand: the
// function whose sign decides it.
func NewRegularity(formulas ...*Expr) *Regularity {
	r := &Regularity{levels: map[int32]func() *Program{}}
	place, number := r.placer([]string{"x1", "x2"}), numbering()
	withLevel := func(op Op, a, b, level *Expr) *Expr {
		r.levels[place(level)] = sync.OnceValue(func() *Program { return level.Compile("x1", "x2") })
		return &Expr{Op: op, Args: []*Expr{a, b, level}}
	}
	// a<b and b<=a must share their level.
	compare := func(op Op, a, b *Expr) *Expr {
		if number(a) < number(b) {
			level := sub(b, a)
			return withLevel(op, zero, level, level)
		}
		level := sub(a, b)
		return withLevel(op, level, zero, level)
	}
	truth := func(e *Expr) *Expr {
		if e.Op.logical() {
			return e
		}
		return &Expr{Op: Not, Args: []*Expr{compare(Equal, e, zero)}}
	}
	rewrite := reducer(func(n *Expr, args []*Expr) *Expr {
		switch n.Op {
		case Less, LessEq, Equal:
			return compare(n.Op, args[0], args[1])
		case Min, Max:
			return withLevel(n.Op, args[0], args[1], sub(args[0], args[1]))
		case Abs:
			return withLevel(Max, args[0], neg(args[0]), args[0])
		case Atan2:
			return withLevel(Atan2, args[0], args[1], args[0])
		case And, Or:
			args[1] = truth(args[1])
			fallthrough
		case Not, Cond:
			args[0] = truth(args[0])
		}
		return n.with(args)
	})
	for _, e := range formulas {
		r.outputs = append(r.outputs, place(rewrite(e)))
	}
	for i, s := range r.steps {
		r.degrees, r.cores = append(r.degrees, r.degree(s)), append(r.cores, r.core(int32(i)))
	}
	r.pencils = slices.Clone(r.cores)
	return r
}

// Relate finds the levels that have the same contours although they are written differently, by
// their gradients at some irregular points of a box. Such cuts never cross.
func (r *Regularity) Relate(x1, x2 Interval) {
	const points = 6
	examiner, directions := r.Examiner(), map[int32][points]float64{}
	for k := range points {
		at := func(v Interval, irrational float64) float64 {
			return v.Low + v.Width()*math.Mod(float64(k+1)*irrational, 1)
		}
		x := Square(at(x1, math.Sqrt2), at(x2, math.Phi), 1)
		x[0].Interval, x[1].Interval = Exactly(x[0].Centre), Exactly(x[1].Centre)
		examiner.run(&x, len(r.steps))
		for level := range r.levels {
			direction, slopes := directions[r.cores[level]], examiner.findings[r.cores[level]].Slopes
			direction[k] = slopes[1].Low / slopes[0].Low
			directions[r.cores[level]] = direction
		}
	}
	cores := slices.Sorted(maps.Keys(directions))
	for _, core := range cores {
		a := directions[core]
		if first := slices.IndexFunc(cores, func(other int32) bool {
			b := directions[other]
			return slices.EqualFunc(a[:], b[:], func(s, t float64) bool { return math.Abs(math.Sin(math.Atan(s)-math.Atan(t))) < 1e-10 })
		}); first >= 0 {
			r.pencils[core] = cores[first]
		}
	}
}

// Level returns the function of x1 and x2 on whose zero set a cut lies.
func (r *Regularity) Level(cut int32) *Program { return r.levels[cut]() }

// operands returns the steps that s reads, without a switch's level.
func (s *step) operands() []int32 {
	count := 1
	switch s.op {
	case Const, Var:
		count = 0
	case Add, Sub, Mul, Div, Pow, Less, LessEq, Equal, And, Or, Min, Max, Atan2:
		count = 2
	case Cond:
		count = 3
	}
	return []int32{s.a, s.b, s.c}[:count]
}

// wholePower returns the exponent of a step that is a polynomial in its first operand.
func (r *Regularity) wholePower(s *step) (exponent float64, ok bool) {
	if s.op != Pow || r.steps[s.b].op != Const {
		return 0, false
	}
	exponent = math.Float64frombits(r.steps[s.b].bits)
	return exponent, exponent > 0 && exponent == math.Trunc(exponent)
}

func (r *Regularity) degree(s step) (degree int) {
	const huge = 1000
	if exponent, ok := r.wholePower(&s); ok {
		return int(min(exponent*float64(r.degrees[s.a]), huge))
	}
	switch s.op {
	case Const, Less, LessEq, Equal:
		return 0
	case Var:
		return 1
	case Mul:
		return min(r.degrees[s.a]+r.degrees[s.b], huge)
	case Div:
		return r.degrees[s.a] + min(r.degrees[s.b], 2)
	case Add, Sub, Neg, Min, Max, Cond, And, Or, Not:
		for _, operand := range s.operands() {
			degree = max(degree, r.degrees[operand])
		}
		return degree
	}
	return 2
}

func (r *Regularity) core(i int32) int32 {
	varying := slices.DeleteFunc(r.steps[i].operands(), func(k int32) bool { return r.steps[k].op == Const })
	if len(varying) == 0 || slices.ContainsFunc(varying, func(k int32) bool { return r.cores[k] != r.cores[varying[0]] }) {
		return i
	}
	return r.cores[varying[0]]
}
