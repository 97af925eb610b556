package baseline

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
)

// loadLogarithms integrates their share of the residual's linear terms.
func (sys *system) loadLogarithms() {
	alone := *sys.field
	alone.x, sys.logLoads = make([]pair, sys.Total), make([][]pair, len(sys.Mesh.Triangles))
	sys.eachTriangle(&alone, func(c *cell) {
		if sys.logs.has(c.Triangle) {
			load := make([]pair, len(c.Nodes))
			c.Use(c.rule(sys.terms, nil, nil))
			sys.addProduct(load, c, sys.cells)
			sys.eachSide(c, func(_ side, e *equations) { sys.addProduct(load, c, e) })
			sys.logLoads[c.Triangle] = load
		}
	})
}

// mendConduction replaces the conduction of the poles' terms S, which the rule in use has just integrated, by Green's formula
// with κ frozen. No rule of a few points follows ∇S, whereas that of ΔS errs just as that of the control does, which it cancels.
func (s *solver) mendConduction(residual []pair, c *cell) {
	if !c.field.logs.has(c.Triangle) {
		return
	}
	at, mended := c.Shape.Centre(), make([]pair, len(c.Nodes))
	apexes := c.apexes()
	if len(apexes) > 0 {
		beyond := func(r point) float64 { return r.Sub(mesh.Clamp(r)).Norm() }
		nearest := slices.MinFunc(apexes, func(a, b point) int { return cmp.Compare(beyond(a), beyond(b)) })
		at = c.Shape.At(mesh.Clamp(nearest)).Scale(0.999).Add(at.Scale(0.001)) // κ may jump at a side
	}
	c.terms = resized(c.terms, len(c.Points))
	for k := range element.Derivatives {
		for q, t := range c.logs {
			c.terms[q] = [...]pair{{Y: -t.laplacian}, t.slopes[0].Times(-1), t.slopes[1].Times(-1)}[k]
		}
		c.Test(mended, k, c.terms)
	}
	c.addOutflow(mended)
	conductance := s.root * s.CoefficientsAt(at).Diffusion
	for i, m := range mended {
		residual[i] = residual[i].Plus(conductance, pair{Y: m.Q, Q: m.Y})
	}
}

// addOutflow adds ∮ v ∂S/∂n round the triangle. The logarithm's has v less its value at the pole, which
// accounts for the point source if that lies inside, changes nothing if it does not, and keeps the integrand bounded.
func (c *cell) addOutflow(dst []pair) {
	l := c.field.logs
	near, totals := l.near[c.Triangle], make([]float64, len(l.near[c.Triangle]))
	add := func(r point, outflow pair) {
		var basis [element.MaxNodes]float64
		c.field.Values(basis[:], r)
		for i := range dst {
			dst[i] = dst[i].Plus(basis[i], outflow)
		}
	}
	nodes, weights := c.Line()
	for k := range 3 {
		w := element.Side{Triangle: c.Triangle, Index: k}
		ends, from := append(c.towardsPoles(w, near), 1), 0.0
		slices.Sort(ends)
		for _, to := range ends {
			for q := 0; q < len(nodes) && to-from > quadrature.Grazing; q++ {
				t, sum := from+nodes[q]*(to-from), pair{}
				x, tangent := c.Shape.At(w.At(t)), w.Tangent(&c.Shape, t).Scale(weights[q]*(to-from))
				for i, p := range near {
					d := x.Sub(p.at)
					square, log := l.radius(p, d, false)
					outflow := pair{Y: p.bend * (2*log + 1), Q: -p.height / square}.Times(d.Cross(tangent))
					sum, totals[i] = sum.Plus(1, outflow), totals[i]+outflow.Q
				}
				add(w.At(t), sum)
			}
			from = to
		}
	}
	for i, p := range near {
		if math.Abs(totals[i]) > 1e-12*math.Abs(p.height) {
			add(mesh.Clamp(c.Shape.Reference(p.at)), pair{Q: -totals[i]})
		}
	}
}

// towardsPoles returns the ends of panels on a side of c's triangle, on which the poles' terms are smooth.
func (c *cell) towardsPoles(w element.Side, poles []*pole) (ends []float64) {
	from, to := c.Shape.At(w.At(0)), c.Shape.At(w.At(1))
	chord := to.Sub(from)
	for _, p := range poles {
		t := min(max(p.at.Sub(from).Dot(chord)/chord.Dot(chord), 0), 1)
		for k := 0; k < 3 && c.Shape.Curved(); k++ {
			tangent := w.Tangent(&c.Shape, t)
			t = min(max(t+p.at.Sub(c.Shape.At(w.At(t))).Dot(tangent)/tangent.Dot(tangent), 0), 1)
		}
		ends = quadrature.Graded(ends, t, c.Shape.At(w.At(t)).Sub(p.at).Norm()/chord.Norm())
	}
	return ends
}
