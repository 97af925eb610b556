package model

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	maxBoundaryModes  = 24
	negligibleMode    = 1e-7 // of the first; smaller ones are mostly rounding
	poorInterpolation = 1e-2 // of the first mode, left out after the last
)

// ErrAbruptBoundary is the failure of Extension.
var ErrAbruptBoundary = errors.New("g changes too abruptly over the family for one model to meet it, as when a jump moves")

// Extension is the harmonic function G with the values g on the fixed walls, and no flux through the others. In a family,
// g is a combination of a few modes whose coefficients follow from g at as many
// anchors (empirical interpolation), so one fit serves every γ and parameter.
func (d Data) Extension(pool *parallel.Pool) *graph.Expr {
	p := d.Problem
	if !p.HasFixed() && p.Evolves() {
		return d.Formula(p.Mean(p.Initial))
	} else if !p.HasFixed() {
		return d.Constant(p.At(p.Middle()).BaseState())
	}
	valueAt := func(a geometry.Point) *graph.Expr { return d.Formula(p.BoundaryAt(a)) }
	b := findBoundaryModes(p)
	if b.leftOut > poorInterpolation {
		return d.Fail(ErrAbruptBoundary)
	}
	base := valueAt(b.origin)
	if len(b.modes) == 0 {
		return base
	}
	fit := d.fit(pool, b.data())
	// What the modes leave out is wavy and stays near the wall, so that a small share of it shows in the domain.
	const shown = 1.0 / 30
	fit.Error += b.modes[0].BoundaryDoubt()/b.unit + shown*b.leftOut
	sum := base
	var coefficients []*graph.Expr
	for m, extended := range d.Harmonic(fit) {
		anchor := b.modes[m].anchor
		c, there := valueAt(anchor).Sub(base), b.values([]geometry.Point{anchor})
		for j, earlier := range there[:m] {
			c = c.Sub(coefficients[j].Times(earlier[0]))
		}
		c = c.Times(1 / there[m][0])
		coefficients, sum = append(coefficients, c), sum.Add(c.Mul(extended))
	}
	return sum
}

// boundaryModes span g − g(origin) over a family; with the offset split off, it costs the fit no digits.
type boundaryModes struct {
	origin  geometry.Point
	modes   []boundaryMode
	unit    float64 // the standard deviation of the first mode's g
	leftOut float64 // relative to the first mode
}

// A boundaryMode is one case's g less its shares of the earlier modes. It is largest at the anchor.
type boundaryMode struct {
	*problem.Instance
	anchor geometry.Point
	shares []float64
	size   float64
}

func findBoundaryModes(p *problem.Problem) boundaryModes {
	b := boundaryModes{origin: p.Arcs(problem.Condition.Fixed)[0].At(0.381966)}
	if p.ConstantValue() != nil {
		return b
	}
	cases := boundaryCases(p)
	at := boundaryStations(p, cases)
	rests := make([][]float64, len(cases))
	rounding := 0.0
	for c := range cases {
		rests[c] = b.variation(cases[c].Boundary, at)
		rounding = max(rounding, 1e-13*math.Abs(cases[c].Boundary(b.origin.X1, b.origin.X2)))
	}
	for {
		worst, where := largest(rests)
		mode := cases[worst]
		mode.anchor, mode.size = at[where], rests[worst][where]
		if math.Abs(mode.size) <= rounding {
			break
		}
		if len(b.modes) == maxBoundaryModes {
			b.leftOut = math.Abs(mode.size / b.modes[0].size)
			break
		}
		if len(b.modes) == 0 {
			b.unit = max(mode.BoundaryDeviation(), rounding)
		}
		b.modes, rounding = append(b.modes, mode), max(rounding, negligibleMode*math.Abs(mode.size))
		shape := slices.Clone(rests[worst])
		for c, rest := range rests {
			share := rest[where] / mode.size
			cases[c].shares = append(cases[c].shares, share)
			floats.AddScaled(rest, -share, shape)
		}
	}
	return b
}

// boundaryCases are random cases, or one if g is the same in all.
func boundaryCases(p *problem.Problem) []boundaryMode {
	varies := slices.ContainsFunc(p.Conditions, func(c problem.Condition) bool {
		return c.Fixed() && slices.ContainsFunc(p.Varying(), func(q problem.Param) bool { return c.Value.Formula.Uses(q.Name) })
	})
	cases := make([]boundaryMode, 1)
	if varies {
		cases = make([]boundaryMode, 1+64*p.NumVarying())
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for c := range cases {
		unit := make([]float64, p.NumVarying())
		for i := range unit {
			unit[i] = (1 - math.Cos(math.Pi*rng.Float64())) / 2
		}
		cases[c].Instance = p.At(p.CaseAt(unit))
	}
	return cases
}

// boundaryStations are points spread over the fixed walls, and in the panels that would fit between them.
func boundaryStations(p *problem.Problem, cases []boundaryMode) (at []geometry.Point) {
	const spread, inPanels = 4096, 8192
	walls := p.Arcs(problem.Condition.Fixed)
	n := math.Ceil(spread / float64(len(walls)))
	for _, w := range walls {
		for i := 0.5; i < n; i++ {
			at = append(at, w.At(i/n))
		}
	}
	seen := map[geometry.Span]bool{}
	for _, c := range cases {
		for _, panel := range c.BoundaryPanels() {
			if (panel.To-panel.From)*n < 4 && !seen[panel.Span] && len(seen) < inPanels {
				seen[panel.Span], at = true, append(at, p.Domain.Arc(panel.Span).At(0.5))
			}
		}
	}
	return at
}

// data describes the modes to the fit.
func (b boundaryModes) data() harmonic.Data {
	data := harmonic.Data{Values: func(at, normals []geometry.Point) [][]float64 {
		values := b.values(at)
		for i, normal := range normals {
			for k := 0; k < len(values) && normal != (geometry.Point{}); k++ {
				values[k][i] = 0
			}
		}
		return values
	}}
	for _, mode := range b.modes {
		for _, at := range mode.BoundaryBreaks() {
			data.Marks = append(data.Marks, harmonic.Mark{At: at, Broken: true})
		}
		for _, panel := range mode.BoundaryPanels() {
			data.Details = append(data.Details, harmonic.Detail{Span: panel.Span, Height: panel.Bend / b.unit})
		}
	}
	return data
}

func largest(rows [][]float64) (row, column int) {
	for r := range rows {
		for c, v := range rows[r] {
			if math.Abs(v) > math.Abs(rows[row][column]) {
				row, column = r, c
			}
		}
	}
	return row, column
}

func (b boundaryModes) variation(g problem.Func, at []geometry.Point) []float64 {
	values, offset := make([]float64, len(at)), g(b.origin.X1, b.origin.X2)
	for i, x := range at {
		values[i] = g(x.X1, x.X2) - offset
	}
	return values
}

// values is each mode at the points, over the unit.
func (b boundaryModes) values(at []geometry.Point) [][]float64 {
	values := make([][]float64, len(b.modes))
	for m, mode := range b.modes {
		values[m] = b.variation(mode.Boundary, at)
		floats.Scale(1/b.unit, values[m])
		for j, share := range mode.shares {
			floats.AddScaled(values[m], -share, values[j])
		}
	}
	return values
}
