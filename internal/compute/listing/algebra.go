package listing

// Add is v + w.
func (v Value) Add(w Value) Value { return Apply(Add, v, w) }

// Sub is v − w.
func (v Value) Sub(w Value) Value { return Apply(Sub, v, w) }

// Mul is v w.
func (v Value) Mul(w Value) Value { return Apply(Mul, v, w) }

// Div is v / w.
func (v Value) Div(w Value) Value { return Apply(Div, v, w) }

// Plus is v + c.
func (v Value) Plus(c float64) Value { return v.Add(v.Number(c)) }

// Times is c v.
func (v Value) Times(c float64) Value { return v.Mul(v.Number(c)) }

// Square is v².
func (v Value) Square() Value { return v.Mul(v) }

// Less is 1 where v < w, and else 0.
func (v Value) Less(w Value) Value { return Apply(Less, v, w) }

// Select is a where v is not 0, and else b.
func (v Value) Select(a, b Value) Value { return Apply(Where, v, a, b) }

// Min is the smaller of v and w, or v if either is NaN.
func (v Value) Min(w Value) Value { return w.Less(v).Select(w, v) }

// Max is the larger of v and w, or v if either is NaN.
func (v Value) Max(w Value) Value { return v.Less(w).Select(w, v) }

// Cos is 1 − 2 sin²(v/2), since ONNX Runtime has no cosine in float64.
func (v Value) Cos() Value { return Apply(Sin, v.Times(0.5)).Square().Times(-2).Plus(1) }

// Sign is −1, 0 or 1.
func (v Value) Sign() Value { return v.Number(0).Less(v).Sub(v.Less(v.Number(0))) }

// Sum adds up terms, of which there must be at least one.
func Sum(terms []Value) Value {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = sum.Add(term)
	}
	return sum
}
