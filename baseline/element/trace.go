package element

import (
	"math"

	"pinnoc/baseline/sparse"
)

// BoundaryRule gives a quadrature rule on [0, 1] for the boundary's edge through three points, and g at its nodes.
type BoundaryRule func(from, middle, to point) (nodes, weights, values []float64)

// A boundarySide is a side of a triangle that lies on the boundary.
type boundarySide struct {
	triangle, side         int
	from, to               point // in reference coordinates
	nodes, weights, values []float64
}

func (b boundarySide) at(along float64) point { return b.from.Add(b.to.Sub(b.from).Scale(along)) }

func (s *Space) eachBoundarySide(rule BoundaryRule, visit func(boundarySide)) {
	for t, sides := range s.Mesh.Sides {
		for side, edge := range sides {
			if s.Mesh.Boundary[edge] {
				b := boundarySide{triangle: t, side: side, from: s.Node((side + 1) % 3), to: s.Node((side + 2) % 3)}
				b.nodes, b.weights, b.values = rule(s.Mesh.At(t, b.from), s.Mesh.At(t, b.at(0.5)), s.Mesh.At(t, b.to))
				visit(b)
			}
		}
	}
}

// ProjectBoundary sets x to (g_h, 0) at the boundary's nodes.
//
// Interpolation would shift a jump of g to between two nodes, or miss a narrow peak, and that
// error spreads over the whole domain. So g is projected in L² on each edge, and a vertex takes the
// mean of its two edges. The two highest Legendre terms make up the difference, which leaves g_h
// the lower moments of g and keeps the error near its cause.
func (s *Space) ProjectBoundary(x []sparse.Pair, rule BoundaryRule) {
	type projection struct {
		nodes  []int32 // of the triangle
		side   int
		series legendre
	}
	var all []projection
	clear(x[s.Free:])
	s.eachBoundarySide(rule, func(b boundarySide) {
		p := projection{nodes: s.Nodes(b.triangle), side: b.side}
		for q, node := range b.nodes {
			for k, basis := range legendreAt(node) {
				if k <= s.Order {
					p.series[k] += float64(2*k+1) * b.weights[q] * b.values[q] * basis
				}
			}
		}
		x[p.nodes[(b.side+1)%3]].Y += p.series.at(0) / 2
		x[p.nodes[(b.side+2)%3]].Y += p.series.at(1) / 2
		all = append(all, p)
	})
	for _, p := range all {
		start, end := x[p.nodes[(p.side+1)%3]].Y-p.series.at(0), x[p.nodes[(p.side+2)%3]].Y-p.series.at(1)
		p.series[s.Order-s.Order%2] += (end + start) / 2
		p.series[s.Order-1+s.Order%2] += (end - start) / 2
		for k, node := range p.nodes[3+p.side*(s.Order-1):][:s.Order-1] {
			x[node].Y = p.series.at(float64(k+1) / float64(s.Order))
		}
	}
}

// BoundaryErrors returns for each triangle the squared L² norm, over the domain, of the harmonic function
// whose boundary values are e = g − g_h on its sides. On a half-plane that is ½‖e‖² in H^−½, which is
// at most ½‖e‖‖E‖ with E′ = e. The mean of e on an edge reaches as deep as the domain is.
func (s *Space) BoundaryErrors(x []sparse.Pair, rule BoundaryRule, depth float64) []float64 {
	errors := make([]float64, len(s.Mesh.Triangles))
	s.eachBoundarySide(rule, func(b boundarySide) {
		var mean, squares, integral, integralSquares float64
		for q, node := range b.nodes {
			b.values[q] -= s.Value(x, b.triangle, b.at(node)).Y
			mean += b.weights[q] * b.values[q]
		}
		for q, w := range b.weights {
			e := b.values[q] - mean
			midway := integral + w*e/2
			squares, integralSquares, integral = squares+w*e*e, integralSquares+w*midway*midway, integral+w*e
		}
		length := s.Mesh.At(b.triangle, b.to).Sub(s.Mesh.At(b.triangle, b.from)).Norm()
		errors[b.triangle] += length*length*math.Sqrt(squares*integralSquares)/2 + length*depth*mean*mean
	})
	return errors
}

// legendre holds a number for each Legendre polynomial on [0, 1].
type legendre [MaxOrder + 1]float64

func legendreAt(t float64) legendre {
	p := legendre{1, 2*t - 1}
	for k := 1; k < MaxOrder; k++ {
		p[k+1] = (float64(2*k+1)*p[1]*p[k] - float64(k)*p[k-1]) / float64(k+1)
	}
	return p
}

// at sums the series with these coefficients.
func (c *legendre) at(t float64) (sum float64) {
	for k, basis := range legendreAt(t) {
		sum += c[k] * basis
	}
	return sum
}
