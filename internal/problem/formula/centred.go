package formula

import "math"

// Centred is the centred form of a function on a convex part of the square [−1, 1]²
// that holds the origin. Its slopes keep enclosures tight on thin, slanted patches, and
// for formulas such as x1^2-2*x1+1 in which a variable recurs.
type Centred struct {
	Interval
	Centre float64     // the value at the origin
	Slopes [2]Interval // enclose the partial derivatives, wherever those exist
}

// Box returns the coordinates on a box.
func Box(x1, x2 Interval) [2]Centred {
	return [2]Centred{
		{x1, (x1.Low + x1.High) / 2, [2]Interval{0: Exactly(x1.Width() / 2)}},
		{x2, (x2.Low + x2.High) / 2, [2]Interval{1: Exactly(x2.Width() / 2)}},
	}
}

// Square returns the coordinates on the square that reaches so far from a centre.
func Square(x1, x2, reach float64) [2]Centred {
	return Box(spanning(x1-reach, x1+reach), spanning(x2-reach, x2+reach))
}

// spread bounds how far the function moves from its centre, apart from jumps.
func (f *Centred) spread() float64 { return f.Slopes[0].Magnitude() + f.Slopes[1].Magnitude() }

// bend is how much the gradient varies, relative to its size. From 1 on it may vanish.
func (f *Centred) bend() float64 {
	s, t := f.Slopes[0], f.Slopes[1]
	if s.unbounded() || t.unbounded() {
		return math.Inf(1)
	}
	return scaled(s.Width()+t.Width(), 1/(math.Abs(s.Low+s.High)+math.Abs(t.Low+t.High)))
}

// tighten applies the mean value theorem, which needs a continuous function.
func (f *Centred) tighten() {
	spread := f.spread()
	if low := f.Centre - spread; low > f.Low {
		f.Low = min(low, f.High)
	}
	if high := f.Centre + spread; high < f.High {
		f.High = max(high, f.Low)
	}
}

// partials encloses the derivatives of a smooth operation, whose values lie in v, by its two operands.
func partials(op Op, a, b, v Interval) (byA, byB Interval) {
	switch op {
	case Add:
		return always, always
	case Sub:
		return always, Exactly(-1)
	case Neg:
		return Exactly(-1), never
	case Mul:
		return b, a
	case Div:
		return b.inverse(), b.inverse().times(v).negated()
	case Pow:
		if b.Width() > 0 {
			byB = v.times(encloseUnary(Log, a))
		}
		return b.times(enclosePower(a, b.plus(Exactly(-1)))), byB
	case Sin:
		return encloseUnary(Cos, a), never
	case Cos:
		return encloseUnary(Sin, a).negated(), never
	case Tan:
		return always.plus(v.squared()), never
	case Exp:
		return v, never
	case Log:
		return a.inverse(), never
	case Sqrt:
		return v.plus(v).inverse(), never
	case Tanh:
		return always.plus(v.squared().negated()), never
	case Atan2:
		radial := a.squared().plus(b.squared()).inverse()
		return b.times(radial), a.times(radial).negated()
	}
	panic("formula: a switch has no partial derivatives")
}
