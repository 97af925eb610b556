package formula

import "math"

// Tame encloses the values on a box, allowing for rounding, and reports whether
// the box provably holds no surprise: every switch is decided, and every function
// is asked over a range that is short beside the distance to its singularities.
// The formula is then analytic well beyond the box, so a few samples show all of it,
// however small a feature's height.
func (p *Program) Tame(box ...Interval) (values Interval, tame bool) {
	results, wild := make([]Interval, 0, shortProgram), make([]bool, 0, shortProgram)
	for _, s := range p.steps {
		v, surprising := Interval{}, false
		switch s.op {
		case Const:
			v = spanning(math.Float64frombits(s.bits), math.Float64frombits(s.bits))
		case Var:
			v = box[s.a]
		case Cond:
			when := results[s.a]
			v = either(when, results[s.b], results[s.c])
			switch {
			case !when.Holds(0):
				surprising = wild[s.b]
			case when.Low == when.High:
				surprising = wild[s.c]
			default:
				surprising = v.Low < v.High
			}
		default:
			a, b := results[s.a], results[s.b]
			if v = enclose(s.op, a, b, Interval{}); s.op.logical() {
				surprising = v.Low < v.High
				break
			}
			// What is one number on the whole box, such as a count of comparisons, has no rounding to flicker with.
			if single := a.width() == 0 && (b.width() == 0 || !s.op.binary()); single || v == never {
				break
			}
			v, surprising = v.rounded(), wild[s.a] || wild[s.b] || !mild(s.op, a, b)
		}
		results, wild = append(results, v), append(wild, surprising)
	}
	return results[len(results)-1], !wild[len(wild)-1]
}

// mild reports whether op is close to a polynomial of low degree for these arguments.
func mild(op Op, a, b Interval) bool {
	const lowDegree = 8
	switch op {
	case Sin, Cos:
		return a.width() <= 4
	case Tan:
		return clearOfZero(encloseUnary(Cos, a)) && a.width() <= 1
	case Exp:
		return a.width() <= 4+a.least()/2
	case Tanh:
		return a.width() <= 2+a.least()
	case Log, Sqrt:
		return clearOfZero(a)
	case Div:
		return clearOfZero(b)
	case Abs:
		return !a.Holds(0)
	case Min, Max:
		return a.High < b.Low || b.High < a.Low
	case Atan2:
		return !(a.Holds(0) && b.Low <= 0) && max(a.width(), b.width()) <= max(a.least(), b.least())
	case Pow:
		if b.width() == 0 && b.Low == math.Round(b.Low) && 0 <= b.Low && b.Low <= lowDegree {
			return true
		}
		logarithm := encloseUnary(Log, encloseUnary(Abs, a))
		return clearOfZero(a) && mild(Exp, enclose(Mul, b, logarithm, Interval{}), Interval{})
	}
	return true
}

// clearOfZero reports whether v is short beside its distance from 0. A value that has overflowed is.
func clearOfZero(v Interval) bool { return !v.Holds(0) && !(v.High-v.Low > 3*v.least()) }

func (v Interval) width() float64 { return v.High - v.Low }

// least is the least magnitude in v.
func (v Interval) least() float64 { return max(0, v.Low, -v.High) }
