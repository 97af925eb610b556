package baseline

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
)

// field is a discrete solution: y less the offset, and q, at the nodes of a space.
type field struct {
	*element.Space
	sides
	probes       map[int][]probe
	x            []pair
	zones, sizes []float64     // their values, and their areas or lengths
	logs         *logarithms   // nil if it is all polynomials
	strengths    []pair        // that its readings call for
	hessian      *mat.SymDense // of the tracking over its weight, by the zones' values; perhaps another field's
	all, terms   *partition    // for all the data, and for those that the Jacobian has
	largest      pair          // magnitudes, once it is solved
	unseen       float64       // the error of J that the lower order shares
	iterations   int           // of GMRES, that it took
	unsettled    float64       // the relative size of the last step, if Newton's method stalled

	trajectory *trajectory // over time it holds the values, in place of x
	passes     int         // the steps of Newton's method that it took
	time       float64     // of a snapshot
}

// newField interpolates guess, which may be nil, on m.
func (s *solver) newField(m *mesh.Mesh, order int, guess *field) *field {
	f := &field{zones: s.firstZones()}
	if guess != nil && guess.Mesh == m {
		f.sides, f.probes, f.all, f.terms = guess.sides, guess.probes, guess.all, guess.terms
	} else {
		f.sides, f.probes = s.findSides(m), s.findProbes(m)
	}
	fixed := make([]element.Side, len(f.fixed))
	for i, w := range f.fixed {
		fixed[i] = w.Side
	}
	f.Space = element.NewSpace(m, order, fixed)
	f.x = sparse.Large[pair](f.Total)
	if guess != nil {
		f.zones, f.hessian, f.strengths, f.time, guess = guess.zones, guess.hessian, guess.strengths, guess.time, guess.plain()
	}
	if guess != nil && guess.x != nil {
		f.EachNode(0, func(node int32, t int, r point) { f.x[node] = guess.within(m, t, r) })
	}
	return f
}

// at is NaN far outside the domain.
func (f *field) at(p point) pair {
	t, r, ok := f.Mesh.Locate(p)
	if !ok {
		return pair{Y: math.NaN(), Q: math.NaN()}
	}
	return f.value(t, r)
}

// value evaluates f at reference point r of its triangle t.
func (f *field) value(t int, r point) pair {
	v := f.Value(f.x, t, r)
	if !f.logs.has(t) {
		return v
	}
	var basis [element.MaxNodes]float64
	f.Values(basis[:], r)
	for i, nodal := range f.logs.nodal[t] {
		v = v.Plus(-basis[i], nodal)
	}
	return v.Plus(1, f.logs.at(t, f.Mesh.At(t, r), false, false).value)
}

// hints is f without its nodal values, which a linear problem has no use for.
func (f *field) hints() *field {
	g := *f
	g.x = nil
	return &g
}

// plain is f without its logarithms.
func (f *field) plain() *field {
	g := *f
	g.logs = nil
	return &g
}

// within evaluates f at reference point r of triangle t of any mesh.
func (f *field) within(m *mesh.Mesh, t int, r point) pair {
	if m == f.Mesh {
		return f.value(t, r)
	}
	return f.at(m.At(t, r))
}

// flushNoise zeroes y or q if it is only the rounding error of the other, or of the
// offset. Its relative error would mean nothing.
func (f *field) flushNoise(offset float64) {
	var largest pair
	for _, v := range f.x {
		largest = pair{Y: max(largest.Y, math.Abs(v.Y)), Q: max(largest.Q, math.Abs(v.Q))}
	}
	f.largest = largest
	floor := noise(largest, offset)
	for i := range f.x {
		if largest.Y <= floor {
			f.x[i].Y = 0
		}
		if largest.Q <= floor {
			f.x[i].Q = 0
		}
	}
}

// noise is the rounding error of a field of that size.
func noise(size pair, offset float64) float64 {
	const ofOther, ofOffset = 1e-12, 1e-13
	return ofOther*max(size.Y, size.Q) + ofOffset*math.Abs(offset)
}

func norm(x []pair) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v.Dot(v)
	}
	return math.Sqrt(sum)
}

// advance adds t·d to the first nodes of x.
func advance(x []pair, t float64, d []pair) {
	for i, v := range d {
		x[i] = x[i].Plus(t, v)
	}
}
