package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/element"
)

// logarithms are the part of a field that polynomials cannot follow: on each triangle, the terms of the poles near it
// less their interpolant. Their strengths are data to the equations, which hold whatever they are. Only the accuracy depends on them.
type logarithms struct {
	rounding  float64
	strengths []pair    // for each sensor: of the bend in y, and of the logarithm in q
	near      [][]*pole // for each triangle, with their strengths multiplied in
	nodal     [][]pair  // likewise, the terms at its nodes
}

// enrich gives f the logarithms of those strengths.
func (s *solver) enrich(f *field, strengths []pair) {
	triangles := len(f.Mesh.Triangles)
	l := &logarithms{s.Domain.Rounding(), strengths, make([][]*pole, triangles), make([][]pair, triangles)}
	cores, poles := make([]float64, len(s.Sensors)), slices.Clone(s.poles)
	for t, probes := range f.probes {
		for _, p := range probes {
			cores[p.sensor] = f.spacing(t) / 4
		}
	}
	for i, p := range poles {
		poles[i].bend, poles[i].height, poles[i].core = p.bend*strengths[p.sensor].Y, p.height*strengths[p.sensor].Q, math.Pow(cores[p.sensor], -2)
	}
	f.logs = nil
	s.eachTriangle(f, func(c *cell) {
		if l.near[c.Triangle] = s.polesNear(poles, &c.Shape); l.near[c.Triangle] != nil {
			for i := range c.Nodes {
				l.nodal[c.Triangle] = append(l.nodal[c.Triangle], l.at(c.Triangle, c.Shape.At(f.Node(i)), true, false).value)
			}
		}
	})
	f.logs = l
}

// spacing is about that of a triangle's nodes.
func (f *field) spacing(t int) float64 {
	shape := f.Mesh.Shape(t)
	return math.Sqrt(2*shape.Area()) / float64(f.Order)
}

// terms are the poles' at a point.
type terms struct {
	value     pair
	slopes    [2]pair // without the tilt's share,
	tilted    point   // which is in q
	laplacian float64 // of y
}

// radius returns r² and log r, the latter in units of the core. At the pole itself, and if flat is set within the core, they are the core's.
func (l *logarithms) radius(p *pole, d point, flat bool) (square, log float64) {
	if square = d.Dot(d); square < l.rounding*l.rounding || flat && square*p.core < 1 {
		return 1 / p.core, 0
	}
	return square, quickLog(square*p.core) / 2
}

// at sums the terms of a triangle's poles.
func (l *logarithms) at(t int, x point, flat, sloped bool) (sum terms) {
	var value pair
	for _, p := range l.near[t] {
		d, bend, height := x.Sub(p.at), p.bend, -p.height
		square, log := l.radius(p, d, flat)
		tilt := p.tilt.Dot(x.Sub(p.origin))
		value = value.Plus(log, pair{Y: bend * square, Q: height * (1 + tilt)})
		if sloped {
			rise := pair{Y: bend * (2*log + 1), Q: height / square}
			sum.slopes[0], sum.slopes[1] = sum.slopes[0].Plus(d.X1, rise), sum.slopes[1].Plus(d.X2, rise)
			sum.tilted, sum.laplacian = sum.tilted.Add(p.tilt.Scale(height*log)).Add(d.Scale(rise.Q*tilt)), sum.laplacian+4*bend*(log+1)
		}
	}
	sum.value = value
	return sum
}

// has reports whether a triangle has any.
func (l *logarithms) has(t int) bool { return l != nil && l.near[t] != nil }

// polynomial returns the nodal values on a triangle of what f has beside the poles' terms.
func (f *field) polynomial(dst []pair, t int) []pair {
	for i, node := range f.Nodes(t) {
		dst = append(dst, f.x[node].Plus(-1, f.logs.nodal[t][i]))
	}
	return dst
}

// own returns Dₖ of c's field at the points. It reuses dst. Sloped says that slopes will be asked for.
func (c *cell) own(dst []pair, k element.Derivative, sloped bool) []pair {
	l := c.field.logs
	if !l.has(c.Triangle) {
		return c.Evaluate(dst, k, c.field.x)
	}
	if !slices.Equal(c.logPoints, c.Points) || c.logTriangle != c.Triangle || sloped && !c.logSlopes {
		c.logSlopes = sloped
		c.logPoints, c.logTriangle, c.logs = append(c.logPoints[:0], c.Points...), c.Triangle, c.logs[:0]
		for _, x := range c.Points {
			c.logs = append(c.logs, l.at(c.Triangle, x, false, sloped))
		}
	}
	var buffer [element.MaxNodes]pair
	dst = c.Combine(dst, k, c.field.polynomial(buffer[:0], c.Triangle))
	for q, t := range c.logs {
		dst[q] = dst[q].Plus(1, [...]pair{t.value, t.slopes[0].Plus(t.tilted.X1, pair{Q: 1}), t.slopes[1].Plus(t.tilted.X2, pair{Q: 1})}[k])
	}
	return dst
}

// logTable holds 1/c and log c for the middles of equal parts of [1, 2).
var logTable = func() (table [128][2]float64) {
	for i := range table {
		c := 1 + (float64(i)+0.5)/float64(len(table))
		table[i] = [2]float64{1 / c, math.Log(c)}
	}
	return table
}()

// quickLog is math.Log of a positive normal number to an absolute 1e-15, in a fraction of the time.
func quickLog(x float64) float64 {
	bits := math.Float64bits(x)
	entry := &logTable[bits>>45&127]
	r := math.Float64frombits(bits&(1<<52-1)|1023<<52)*entry[0] - 1
	exponent := math.Float64frombits(bits>>52|1075<<52) - (1<<52 + 1023) // a conversion would stall
	return exponent*math.Ln2 + entry[1] + r*(1+r*(-1.0/2+r*(1.0/3+r*(-1.0/4+r*(1.0/5)))))
}
