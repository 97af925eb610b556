package listing

import "math"

// entrywise defines the ops that act on each entry.
var entrywise = map[Op]func(a [3]float64) float64{
	Add:         func(a [3]float64) float64 { return a[0] + a[1] },
	Sub:         func(a [3]float64) float64 { return a[0] - a[1] },
	Mul:         func(a [3]float64) float64 { return a[0] * a[1] },
	Div:         func(a [3]float64) float64 { return a[0] / a[1] },
	Pow:         func(a [3]float64) float64 { return math.Pow(a[0], a[1]) },
	Less:        func(a [3]float64) float64 { return choose(a[0] < a[1], 1, 0) },
	LessOrEqual: func(a [3]float64) float64 { return choose(a[0] <= a[1], 1, 0) },
	Equal:       func(a [3]float64) float64 { return choose(a[0] == a[1], 1, 0) },
	Atan2:       func(a [3]float64) float64 { return math.Atan2(a[0], a[1]) },
	Neg:         func(a [3]float64) float64 { return -a[0] },
	Abs:         func(a [3]float64) float64 { return math.Abs(a[0]) },
	Floor:       func(a [3]float64) float64 { return math.Floor(a[0]) },
	Sqrt:        func(a [3]float64) float64 { return math.Sqrt(a[0]) },
	Exp:         func(a [3]float64) float64 { return math.Exp(a[0]) },
	Log:         func(a [3]float64) float64 { return math.Log(a[0]) },
	Sin:         func(a [3]float64) float64 { return math.Sin(a[0]) },
	Tanh:        func(a [3]float64) float64 { return math.Tanh(a[0]) },
	Where:       func(a [3]float64) float64 { return choose(a[0] != 0, a[1], a[2]) },
}

func choose(condition bool, a, b float64) float64 {
	if condition {
		return a
	}
	return b
}

// Run returns each step's column at one point. It is slow, and says what other programs must compute.
func (l *Listing) Run(inputs ...float64) [][]float64 {
	columns := make([][]float64, len(l.Steps))
	for i, s := range l.Steps {
		for row := range s.Rows {
			columns[i] = append(columns[i], s.entry(row, inputs, columns))
		}
	}
	return columns
}

func (s Step) entry(row int, inputs []float64, columns [][]float64) float64 {
	arg := func(k int) []float64 { return columns[s.Args[k]] }
	switch s.Op {
	case Input:
		return inputs[s.Index]
	case Constant:
		return s.Numbers[row]
	case Concat:
		return arg(row)[0]
	case Row:
		return arg(0)[s.Index]
	case Gather:
		return arg(0)[int(arg(1)[row])]
	case Gemm:
		n := len(arg(0))
		sum := s.Numbers[s.Rows*n+row]
		for j, a := range arg(0) {
			sum += s.Numbers[row*n+j] * a
		}
		return sum
	}
	var entries [3]float64
	for k := range s.Args {
		entries[k] = arg(k)[row%len(arg(k))]
	}
	return entrywise[s.Op](entries)
}
