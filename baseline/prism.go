package baseline

import (
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/quadrature"
	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/problem/formula"
)

// A prism is one worker's view of some sheets: a triangle and a window of times at a time. What it has
// at the points of the rule in use comes point by point, with the times in order.
type prism struct {
	*cell
	window
	on          *trajectory
	nodal       [2][2][]float64 // of the field and of a step, for each unknown
	spare       []float64
	coordinates [2][]float64
	parts       formula.Results
}

func (s *solver) newPrisms(f *field, on *trajectory) []*prism {
	var prisms []*prism
	for _, c := range s.newCells(f) {
		prisms = append(prisms, &prism{cell: c, on: on})
	}
	return prisms
}

// windows visits each with the field in hand, and with a step if there is one.
func (c *prism) windows(step *sheets, visit func()) {
	c.slide(len(c.on.times), func() {
		for unknown, x := range c.on.x {
			if c.nodal[0][unknown] = c.gather(c.nodal[0][unknown], x, c.Nodes); step != nil {
				c.nodal[1][unknown] = c.gather(c.nodal[1][unknown], step[unknown], c.Nodes)
			}
		}
		visit()
	})
}

// A piece is a part of an integral on one triangle: over a side, or over some of the points of a rule.
type piece struct {
	*equations
	rule *quadrature.Rule
	side side
	// coefficients are those of the Jacobian's varying terms, by window. Each is nil where it vanishes.
	coefficients [][][]float64
}

// piecesOf cuts a rule into pieces that stay in the cache. They are valid for as long as it is.
func (s *solver) piecesOf(c *cell, rule *quadrature.Rule) (pieces []piece) {
	const most = 128
	if rule == c.Gauss() {
		return []piece{{equations: s.cells}}
	}
	for from := 0; from < len(rule.Points); from += most {
		to := min(from+most, len(rule.Points))
		pieces = append(pieces, piece{equations: s.cells, rule: &quadrature.Rule{Points: slices.Clone(rule.Points[from:to]), Weights: slices.Clone(rule.Weights[from:to])}})
	}
	return pieces
}

// wallPieces are the triangle's sides with a flux.
func (s *solver) wallPieces(c *cell) (pieces []piece) {
	for _, w := range c.field.flux[c.Triangle] {
		pieces = append(pieces, piece{equations: s.on(w.stretch), side: w})
	}
	return pieces
}

// use places a piece's rule.
func (c *cell) use(p *piece) {
	switch {
	case p.side.nodes != nil:
		c.UseSide(p.side.Side, p.side.nodes, p.side.weights)
	case p.rule != nil:
		c.Use(p.rule)
	default:
		c.Use(c.Gauss())
	}
}

// combine returns Dₖ of a function at the points, with room beyond them for the kernels to read.
func (c *prism) combine(dst []float64, k element.Derivative, nodal []float64) []float64 {
	points, n := len(c.Points), len(c.Nodes)
	dst = resized(dst, (points+1)*lanes)
	table := c.Table(k)
	kernel.For[float64]().Product(points, lanes, n, table.Entries, 1, table.Width, nodal, lanes, dst, lanes)
	for q := 1; q < points && c.width < lanes; q++ {
		copy(dst[q*c.width:][:c.width], dst[q*lanes:])
	}
	return dst[:points*c.width]
}

// test adds ∫ f Dₖφᵢ dx dt to dst.
func (c *prism) test(dst sheet, k element.Derivative, f []float64) {
	points, n := len(c.Points), len(c.Nodes)
	c.spare, c.sums = resized(c.spare, points*lanes), resized(c.sums, n*lanes)
	for q, w := range c.Weights {
		row := c.spare[q*lanes:][:c.width]
		for j, v := range f[q*c.width:][:c.width] {
			row[j] = w * v
		}
	}
	table := c.Table(k)
	kernel.For[float64]().Product(n, lanes, points, table.Entries, table.Width, 1, c.spare, lanes, c.sums, lanes)
	c.scatter(dst, c.Nodes, c.on.weights)
}

// addForm adds a form's value for each basis function and time.
func (c *prism) addForm(dst sheets, f linearForm) {
	if !slices.ContainsFunc(f.formulas, nonzero) {
		return
	}
	for i, column := range c.evaluate(f.pointwise) {
		if nonzero(f.formulas[i]) {
			c.test(dst[i%2], element.Derivative(i/2), column)
		}
	}
}

// addIntegrals adds ∫ f dx, or else ∫ fg dx, to the entry of each time.
func (c *prism) addIntegrals(dst, f, g []float64) {
	dst = dst[c.from:][:c.width]
	for q, w := range c.Weights {
		f := f[q*c.width:][:len(dst)]
		if g == nil {
			for j, v := range f {
				dst[j] += w * v
			}
			continue
		}
		for j, v := range g[q*c.width:][:len(dst)] {
			dst[j] += w * v * f[j]
		}
	}
}

// evaluate is the cell's, at each time of the window.
func (c *prism) evaluate(p *pointwise) [][]float64 {
	h, n, next := p.hoisted(), len(c.Points)*c.width, 0
	c.variables = resized(c.variables, len(h.used))
	// Each of these gives the next variable.
	byPoint := func(row func(dst []float64, q int)) {
		if h.used[next] {
			c.variables[next] = resized(c.variables[next], n)
			for q := range c.Points {
				row(c.variables[next][q*c.width:][:c.width], q)
			}
		}
		next++
	}
	inPlace := func(at func(q int) float64) {
		byPoint(func(dst []float64, q int) {
			v := at(q)
			for j := range dst {
				dst[j] = v
			}
		})
	}
	inTime := func(values []float64) { byPoint(func(dst []float64, _ int) { copy(dst, values) }) }
	x1, x2, times := resized(c.coordinates[0], len(c.Points)), resized(c.coordinates[1], len(c.Points)), c.on.times[c.from:][:c.width]
	for q, at := range c.Points {
		x1[q], x2[q] = at.X1, at.X2
	}
	c.coordinates = [2][]float64{x1, x2}
	inPlace(func(q int) float64 { return x1[q] })
	inPlace(func(q int) float64 { return x2[q] })
	for _, both := range c.nodal {
		for k := range element.Derivatives {
			for _, nodal := range both {
				if h.used[next] {
					c.variables[next] = c.combine(c.variables[next], k, nodal)
				}
				next++
			}
		}
	}
	if h.used[next] {
		c.zonesAt(p.zoning)
	}
	byPoint(func(dst []float64, q int) {
		if clear(dst); c.zones[q] >= 0 {
			copy(dst, c.on.controls.row(c.zones[q])[c.from:])
		}
	})
	inTime(times)
	for _, datum := range p.samples {
		inPlace(func(q int) float64 { return datum(x1[q], x2[q]) })
	}
	h.inPlace.Evaluate(&c.parts, len(c.Points), c.coordinates[:])
	for _, values := range c.parts.Columns {
		inPlace(func(q int) float64 { return values[q] })
	}
	h.inTime.Evaluate(&c.parts, c.width, [][]float64{times})
	for _, values := range c.parts.Columns {
		inTime(values)
	}
	h.rest.Evaluate(&c.results, n, c.variables)
	return c.results.Columns
}
