package formula

import "math"

// Interval encloses the values of an expression. Its ends are rounded as the
// values are, not outwards, so it holds the computed values to within the
// last digit of the elementary functions.
type Interval struct {
	Low, High float64
	Undefined bool // some values may be NaN; Low and High enclose the others
}

// Holds reports whether x lies between the ends.
func (v Interval) Holds(x float64) bool { return v.Low <= x && x <= v.High }

// Exactly is the interval that holds v alone.
func Exactly(v float64) Interval { return Interval{Low: v, High: v} }

// Width is High − Low, and 0 for a single infinity.
func (v Interval) Width() float64 {
	if v.Low == v.High {
		return 0
	}
	return v.High - v.Low
}

// Magnitude is the largest absolute value in v.
func (v Interval) Magnitude() float64 { return max(-v.Low, v.High) }

// gap is the distance from v to zero.
func (v Interval) gap() float64 { return max(v.Low, -v.High, 0) }

func (v Interval) plus(w Interval) Interval {
	return Interval{Low: v.Low + w.Low, High: v.High + w.High}
}

func (v Interval) negated() Interval { return Interval{Low: -v.High, High: -v.Low} }

// times takes 0·∞ for 0: an infinite end stands for large numbers.
func (v Interval) times(w Interval) Interval {
	a, b, c, d := scaled(v.Low, w.Low), scaled(v.Low, w.High), scaled(v.High, w.Low), scaled(v.High, w.High)
	return Interval{Low: min(a, b, c, d), High: max(a, b, c, d)}
}

func scaled(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

func (v Interval) inverse() Interval { return encloseBinary(Div, always, v) }

func (v Interval) squared() Interval { return enclosePower(v, Exactly(2)) }

// rounded widens v by the rounding of one operation.
func (v Interval) rounded() Interval {
	v.Low *= 1 - math.Copysign(epsilon, v.Low)
	v.High *= 1 + math.Copysign(epsilon, v.High)
	return v
}

// epsilon is the relative spacing of float64.
const epsilon = 0x1p-52

func (v Interval) unbounded() bool { return math.IsInf(v.Low, 0) || math.IsInf(v.High, 0) }

func (v Interval) undefinedIf(condition bool) Interval {
	v.Undefined = v.Undefined || condition
	return v
}

func (v Interval) union(w Interval) Interval {
	return Interval{min(v.Low, w.Low), max(v.High, w.High), v.Undefined || w.Undefined}
}

// meets reports whether v holds phase + k·period for some whole k.
func (v Interval) meets(phase, period float64) bool {
	slack := 1e-15 * (1 + max(-v.Low, v.High))
	return math.Ceil((v.Low-slack-phase)/period) <= math.Floor((v.High+slack-phase)/period)
}

var (
	anyNumber = Interval{Low: math.Inf(-1), High: math.Inf(1)}
	never     = Interval{}
	always    = Interval{Low: 1, High: 1}
)

// spanning returns the interval between a and b, given in either order.
func spanning(a, b float64) Interval {
	if math.IsNaN(a) || math.IsNaN(b) {
		return anyNumber.undefinedIf(true)
	}
	return Interval{Low: min(a, b), High: max(a, b)}
}

// monotone encloses an operation that is monotone in each operand.
func monotone(op Op, a, b Interval) Interval {
	return spanning(apply(op, a.Low, b.Low, 0), apply(op, a.High, b.High, 0)).
		union(spanning(apply(op, a.Low, b.High, 0), apply(op, a.High, b.Low, 0)))
}

// enclose is apply for intervals.
func enclose(op Op, a, b, c Interval) Interval {
	switch op {
	case And:
		return either(a, either(b, always, never), never)
	case Or:
		return either(a, always, either(b, always, never))
	case Not:
		return either(a, never, always)
	case Cond:
		return either(a, b, c)
	case Neg, Sin, Cos, Tan, Exp, Log, Sqrt, Abs, Tanh:
		return encloseUnary(op, a).undefinedIf(a.Undefined)
	}
	return encloseBinary(op, a, b).undefinedIf(a.Undefined || b.Undefined)
}

func either(condition, then, otherwise Interval) Interval {
	switch {
	case !condition.Holds(0):
		otherwise = then
	case condition.Low == condition.High:
		then = otherwise
	}
	return then.union(otherwise).undefinedIf(condition.Undefined)
}

func encloseUnary(op Op, a Interval) Interval {
	if (op == Log || op == Sqrt) && a.Low < 0 {
		return encloseUnary(op, spanning(0, max(a.High, 0))).undefinedIf(true)
	}
	v := spanning(apply(op, a.Low, 0, 0), apply(op, a.High, 0, 0))
	switch op {
	case Abs:
		if a.Holds(0) {
			v.Low = 0
		}
	case Tan:
		if a.meets(math.Pi/2, math.Pi) {
			v.Low, v.High = anyNumber.Low, anyNumber.High
		}
	case Sin, Cos:
		crest := 0.0
		if op == Sin {
			crest = math.Pi / 2
		}
		if v.Undefined || a.meets(crest, 2*math.Pi) {
			v.High = 1
		}
		if v.Undefined || a.meets(crest+math.Pi, 2*math.Pi) {
			v.Low = -1
		}
	}
	return v
}

func encloseBinary(op Op, a, b Interval) Interval {
	switch {
	case op == Equal && (a.High < b.Low || b.High < a.Low):
		return never
	case op == Equal:
		return monotone(Equal, a, b).union(always)
	case op == Mul:
		return monotone(Mul, a, b).undefinedIf(a.Holds(0) && b.unbounded() || b.Holds(0) && a.unbounded())
	case op == Div && b.Holds(0):
		return anyNumber.undefinedIf(a.Holds(0) || a.unbounded() && b.unbounded())
	case op == Atan2 && b.Low <= 0 && a.Holds(0):
		return spanning(-math.Pi, math.Pi)
	case op == Pow:
		return enclosePower(a, b)
	}
	return monotone(op, a, b)
}

func enclosePower(a, b Interval) Interval {
	whole := b.Low == b.High && math.Mod(b.Low, 1) == 0
	switch {
	case a.Low > 0, whole && a.High < 0:
		return monotone(Pow, a, b)
	case whole && math.Mod(b.Low, 2) == 0:
		return monotone(Pow, encloseUnary(Abs, a), b)
	case whole && b.Low > 0:
		return monotone(Pow, a, b)
	case whole:
		return anyNumber
	case b.Low == b.High && !math.IsInf(a.Low, 0) && !b.unbounded(), a.Low == 0 && b.Low > 0:
		return monotone(Pow, spanning(0, max(a.High, 0)), b).undefinedIf(a.Low < 0)
	}
	return anyNumber.undefinedIf(a.Low < 0)
}
