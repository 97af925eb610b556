package graph

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/geometry"
	"pinnoc/internal/harmonic"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
)

const (
	maxBoundaryModes  = 24
	negligibleMode    = 1e-7 // of the first; smaller ones are mostly rounding
	poorInterpolation = 1e-2 // of the first mode, left out after the last
)

// Extension is the harmonic function G with the boundary values g. In a family,
// g is a combination of a few modes whose coefficients follow from g at as many
// anchors (empirical interpolation), so one fit serves every γ and parameter.
func (d Data) Extension(pool *parallel.Pool) *Expr {
	p := d.Problem
	valueAt := func(a geometry.Point) *Expr { return d.formula(p.Boundary, d.Constant(a.X1), d.Constant(a.X2), nil) }
	b := findBoundaryModes(p)
	if b.leftOut > poorInterpolation {
		return d.fail(errors.New("PINN_BOUNDARY changes too abruptly over the family for one model to meet it, as when a jump moves: smooth it, or narrow PINN_PARAMS"))
	}
	base := valueAt(b.origin)
	if len(b.modes) == 0 {
		return base
	}
	var marks []harmonic.Mark
	for _, at := range p.At(p.Middle()).BoundaryBreaks() {
		marks = append(marks, harmonic.Mark{At: at, Broken: true})
	}
	fit, _ := harmonic.Fit(pool, p.Domain, marks, b.values)
	sum := base
	var coefficients []*Expr
	for m, extended := range d.Harmonic(fit) {
		anchor := b.modes[m].anchor
		c := valueAt(anchor).Sub(base)
		for j, earlier := range b.values([]geometry.Point{anchor})[:m] {
			c = c.Sub(coefficients[j].Times(earlier[0]))
		}
		coefficients, sum = append(coefficients, c), sum.Add(c.Mul(extended))
	}
	return sum
}

// boundaryModes span g − g(origin) over a family; with the offset split off, it costs the fit no digits.
type boundaryModes struct {
	origin  geometry.Point
	modes   []boundaryMode
	leftOut float64 // relative to the first mode
}

// A boundaryMode is one case's g less its share of the earlier modes, scaled to 1 at the anchor.
type boundaryMode struct {
	g      problem.Func
	anchor geometry.Point
	shares []float64
	size   float64
}

func findBoundaryModes(p *problem.Problem) boundaryModes {
	b := boundaryModes{origin: p.Domain.Walls()[0].At(0.381966)}
	if !p.Boundary.Uses("x1") && !p.Boundary.Uses("x2") {
		return b
	}
	var at []geometry.Point
	for _, w := range p.Domain.Walls() {
		for i, n := 0.5, math.Ceil(4096/float64(len(p.Domain.Walls()))); i < n; i++ {
			at = append(at, w.At(i/n))
		}
	}
	rng := rand.New(rand.NewPCG(0, 0))
	cases := make([]boundaryMode, 1+64*p.Dimension())
	rests := make([][]float64, len(cases))
	rounding := 0.0
	for c := range cases {
		unit := make([]float64, p.Dimension())
		for i := range unit {
			unit[i] = (1 - math.Cos(math.Pi*rng.Float64())) / 2
		}
		g := p.Boundary.Bind(p.Values(p.CaseAt(unit))).Func()
		cases[c].g = func(x1, x2 float64) float64 { return g(x1, x2, 0) }
		rests[c] = b.variation(cases[c].g, at)
		rounding = max(rounding, 1e-13*math.Abs(cases[c].g(b.origin.X1, b.origin.X2)))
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
		b.modes, rounding = append(b.modes, mode), max(rounding, negligibleMode*math.Abs(mode.size))
		shape := floats.ScaleTo(make([]float64, len(at)), 1/mode.size, rests[worst])
		for c, rest := range rests {
			cases[c].shares = append(cases[c].shares, rest[where])
			floats.AddScaled(rest, -rest[where], shape)
		}
	}
	return b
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

// values is each mode at the points.
func (b boundaryModes) values(at []geometry.Point) [][]float64 {
	values := make([][]float64, len(b.modes))
	for m, mode := range b.modes {
		values[m] = b.variation(mode.g, at)
		for j, share := range mode.shares {
			floats.AddScaled(values[m], -share, values[j])
		}
		floats.Scale(1/mode.size, values[m])
	}
	return values
}
