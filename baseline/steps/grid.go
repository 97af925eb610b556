package steps

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Grid is a basis on each of some steps. A function on it is a row of values, one for each of the Times.
type Grid struct {
	*Basis
	Ends           []float64 // from 0 to T
	Times, Weights []float64
}

// NewGrid lays out the nodes.
func NewGrid(ends []float64, degree int) *Grid {
	g := &Grid{Basis: NewBasis(degree), Ends: ends}
	for n := range g.Steps() {
		for i, node := range g.Nodes {
			g.Times, g.Weights = append(g.Times, ends[n]+node*g.Length(n)), append(g.Weights, g.Basis.Weights[i]*g.Length(n))
		}
	}
	return g
}

// Steps is their number.
func (g *Grid) Steps() int { return len(g.Ends) - 1 }

// Length is that of step n.
func (g *Grid) Length(n int) float64 { return g.Ends[n+1] - g.Ends[n] }

// On returns the part of a row that lies on step n.
func (g *Grid) On(row []float64, n int) []float64 { return row[n*len(g.Nodes):][:len(g.Nodes)] }

// An Instant is a time on a grid.
type Instant struct {
	Step  int
	basis [MaxNodes]float64
}

// At locates a time. The end of a step belongs to it.
func (g *Grid) At(t float64) (at Instant) {
	at.Step, _ = slices.BinarySearch(g.Ends[1:g.Steps()], t)
	g.Values(at.basis[:], min(max((t-g.Ends[at.Step])/g.Length(at.Step), 0), 1))
	return at
}

// Of interpolates the values on the instant's step.
func (at *Instant) Of(values []float64) float64 { return dot(values, at.basis[:]) }

// Value interpolates a row.
func (g *Grid) Value(row []float64, at *Instant) float64 { return at.Of(g.On(row, at.Step)) }

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// Differentiate sets dst to D·row, which is ∫ ℓᵢ y′ with the jumps of y, from y = 0 before the start. Backwards it is Dᵀ·row.
func (g *Grid) Differentiate(dst, row []float64, backwards bool) {
	size, entries, before := len(g.Nodes), g.derivative.RawMatrix().Data, 0.0
	across, along, enter, leave := size, 1, g.Start, g.End
	if backwards {
		across, along, enter, leave = 1, size, g.End, g.Start
	}
	for n := range g.Steps() {
		if backwards {
			n = g.Steps() - 1 - n
		}
		values, rates := g.On(row, n), g.On(dst, n)
		for i := range rates {
			sum := -enter[i] * before
			for j, v := range values {
				sum += entries[i*across+j*along] * v
			}
			rates[i] = sum
		}
		before = dot(values, leave)
	}
}

// A Mode is a singular function of the derivative: its transpose multiplies the norm by the Rate.
type Mode struct {
	Rate   float64
	Values []float64 // of norm 1
}

// Modes returns those below a rate, about a quarter of a wave apart. A very long grid is cut into windows, each with its own.
func (g *Grid) Modes(below float64) (modes []Mode) {
	const mostNodes = 600
	windows := (len(g.Times) + mostNodes - 1) / mostNodes
	for w := range windows {
		from, to := w*g.Steps()/windows, (w+1)*g.Steps()/windows
		for _, m := range NewGrid(g.Ends[from:to+1], g.Degree).modes(below) {
			values := make([]float64, len(g.Times))
			copy(values[from*len(g.Nodes):], m.Values)
			modes = append(modes, Mode{m.Rate, values})
		}
	}
	slices.SortStableFunc(modes, func(a, b Mode) int { return int(math.Copysign(1, a.Rate-b.Rate)) })
	return modes
}

// modes are the eigenvectors of (DDᵀ)⁻¹, whose slow ones keep their digits however short some steps are. D⁻¹ is the integral from 0.
func (g *Grid) modes(below float64) (modes []Mode) {
	n, size := len(g.Times), len(g.Nodes)
	var within mat.Dense
	_ = within.Inverse(g.derivative) // which is well conditioned
	integral := mat.NewDense(n, n, nil)
	integral.Apply(func(i, j int, _ float64) float64 {
		switch scale := math.Sqrt(g.Weights[i] * g.Weights[j]); {
		case i/size == j/size:
			return scale * within.At(i%size, j%size)
		case i > j:
			return scale
		}
		return 0
	}, integral)
	var square mat.SymDense
	var eigen mat.EigenSym
	var vectors mat.Dense
	square.SymOuterK(1, integral.T())
	eigen.Factorize(&square, true)
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		if value*below*below > 1 {
			values := mat.Col(nil, k, &vectors)
			for i, w := range g.Weights {
				values[i] /= math.Sqrt(w)
			}
			modes = append(modes, Mode{1 / math.Sqrt(value), values})
		}
	}
	return modes
}
