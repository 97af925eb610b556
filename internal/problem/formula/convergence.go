package formula

import "math"

// entire is about the distance at which a singularity would make polynomials of
// resolvedDegree converge as they do for sin and exp.
const entire = 3

// root is the worst ratio for a root: polynomials of resolvedDegree follow it to a sixtieth, even down to zero.
const root = 0.6

// convergence returns the ratio by which each further degree lowers the error of a
// polynomial approximation to step i's own operation, and the operand that causes it.
// It is 1 or more where polynomials do not converge yet.
func (e *Examiner) convergence(i int32) (ratio float64, cause int32) {
	s, f := &e.steps[i], &e.findings[i]
	a, b := &e.findings[s.a], &e.findings[s.b]
	// A polynomial of high degree is like the exponential of its factors' logarithms.
	exponent, whole := e.wholePower(s)
	switch relative := func(f *Finding) float64 { return scaled(f.spread(), 1/f.Magnitude()) / (2 * entire) }; {
	case !whole && s.op != Mul:
	case e.degrees[i] <= resolvedDegree || s.op == Mul && (a.spread() == 0 || b.spread() == 0):
		return 0, s.a
	case whole:
		return exponent * relative(a), s.a
	case relative(b) > relative(a):
		return relative(a) + relative(b), s.b
	default:
		return relative(a) + relative(b), s.a
	}
	switch s.op {
	case Sin, Cos, Exp:
		return a.spread() / (2 * entire), s.a
	case Tanh:
		return a.spread() / math.Pi, s.a
	case Tan:
		return bernstein(a.spread(), math.Atan(1/f.Magnitude())), s.a
	case Log:
		return bernstein(a.spread(), a.gap()), s.a
	case Sqrt:
		return min(bernstein(a.spread(), a.gap()), root), s.a
	case Div:
		return bernstein(b.spread(), b.gap()), s.b
	case Pow:
		base := bernstein(a.spread(), a.gap()/max(1, b.Magnitude()/entire))
		if b.Low > 0 && b.High < entire {
			base = min(base, root)
		}
		if exponent := scaled(b.spread(), encloseUnary(Log, a.Interval).Magnitude()) / (2 * entire); exponent > base {
			return exponent, s.b
		}
		return base, s.a
	case Atan2:
		ratio = bernstein(a.spread()+b.spread(), math.Hypot(a.gap(), b.gap()))
		if b.spread() > a.spread() {
			return ratio, s.b
		}
		return ratio, s.a
	}
	return 0, s.a
}

// bernstein is the ratio for an interval of that radius, whose end lies a gap away from a singularity.
func bernstein(radius, gap float64) float64 {
	if radius == 0 {
		return 0
	}
	t := 1 + gap/radius
	return 1 / (t + math.Sqrt(t*t-1))
}
