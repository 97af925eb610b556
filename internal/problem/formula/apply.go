package formula

import "math"

// apply is the meaning of each operation. A NaN passes through comparisons, so
// that sqrt(x1)<1 is not quietly false where x1 < 0; but not through a branch
// that is not taken, so that x1>0 ? log(x1) : 0 and x1>0 && log(x1)<1 are defined.
func apply(op Op, a, b, c float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Pow:
		return power(a, b)
	case Neg:
		return -a
	case Less:
		return verdict(a < b, a >= b)
	case LessEq:
		return verdict(a <= b, a > b)
	case Equal:
		return verdict(a == b, a < b || a > b)
	case And:
		return choose(a, choose(b, 1, 0), 0)
	case Or:
		return choose(a, 1, choose(b, 1, 0))
	case Not:
		return choose(a, 0, 1)
	case Cond:
		return choose(a, b, c)
	case Sin:
		return math.Sin(a)
	case Cos:
		return math.Cos(a)
	case Tan:
		return math.Tan(a)
	case Exp:
		return math.Exp(a)
	case Log:
		return math.Log(a)
	case Sqrt:
		return math.Sqrt(a)
	case Abs:
		return math.Abs(a)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Tanh:
		return math.Tanh(a)
	case Atan2:
		return math.Atan2(a+0, b+0) // adding 0 turns −0 into 0, which has the angle π and not −π
	case floor:
		return math.Floor(a)
	}
	panic("formula: a leaf is not an operation")
}

func verdict(holds, fails bool) float64 {
	switch {
	case holds:
		return 1
	case fails:
		return 0
	}
	return math.NaN()
}

func choose(condition, then, otherwise float64) float64 {
	switch {
	case condition == 0:
		return otherwise
	case math.IsNaN(condition):
		return condition
	}
	return then
}

// power is math.Pow, with the common exponents many times faster.
func power(a, b float64) float64 {
	switch b {
	case 2:
		return a * a
	case 3:
		return a * a * a
	case 4:
		return (a * a) * (a * a)
	}
	return math.Pow(a, b)
}
