package element

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
)

// BoundaryRule gives a quadrature rule on [0, 1] for the boundary's edge through three points, and g at its nodes.
type BoundaryRule func(from, middle, to point) (nodes, weights, values []float64)

// On returns the rule between two fractions of a side.
func (rule BoundaryRule) On(m *mesh.Mesh, s Side, from, to float64) (nodes, weights, values []float64) {
	shape := m.Shape(s.Triangle)
	nodes, weights, values = rule(shape.At(s.At(from)), shape.At(s.At((from+to)/2)), shape.At(s.At(to)))
	for q := range nodes {
		nodes[q], weights[q] = from+nodes[q]*(to-from), weights[q]*(to-from)
	}
	return nodes, weights, values
}

// ProjectBoundary sets x to (g_h, 0) at the fixed nodes.
//
// Interpolation would shift a jump of g to between two nodes, or miss a narrow peak, and that
// error spreads over the whole domain. So g is projected in L² on each edge, and a vertex takes the
// mean of its edges. The two highest Legendre terms make up the difference, which leaves g_h
// the lower moments of g and keeps the error near its cause.
func (s *Space) ProjectBoundary(x []sparse.Pair, rule BoundaryRule) {
	series, edges := make([]legendre, len(s.Fixed)), map[int32]float64{}
	clear(x[s.Free:])
	for i, side := range s.Fixed {
		nodes, weights, values := rule.On(s.Mesh, side, 0, 1)
		series[i] = project(s.Order, nodes, weights, values)
		for k, end := range side.Ends() {
			node := s.Nodes(side.Triangle)[end]
			x[node].Y += series[i].at(float64(k))
			edges[node]++
		}
	}
	for node, count := range edges {
		x[node].Y /= count
	}
	for i, side := range s.Fixed {
		nodes, ends, p := s.Nodes(side.Triangle), side.Ends(), &series[i]
		start, end := x[nodes[ends[0]]].Y-p.at(0), x[nodes[ends[1]]].Y-p.at(1)
		p[s.Order-s.Order%2] += (end + start) / 2
		p[s.Order-1+s.Order%2] += (end - start) / 2
		for k, node := range nodes[3+side.Index*(s.Order-1):][:s.Order-1] {
			x[node].Y = p.at(float64(k+1) / float64(s.Order))
		}
	}
}

// BoundaryErrors returns for each triangle the squared L² norm, over the domain, of the harmonic function
// whose boundary values are e = g − g_h on its sides. On a half-plane that is ½‖e‖² in H^−½, which is
// at most ½‖e‖‖E‖ with E′ = e. The mean of e on an edge reaches as deep as the domain is.
func (s *Space) BoundaryErrors(x []sparse.Pair, rule BoundaryRule, depth float64) []float64 {
	errors := make([]float64, len(s.Mesh.Triangles))
	for _, side := range s.Fixed {
		nodes, weights, e := rule.On(s.Mesh, side, 0, 1)
		for q, node := range nodes {
			e[q] -= s.Value(x, side.Triangle, side.At(node)).Y
		}
		mean := floats.Dot(weights, e)
		norms := FineNorms(0, nodes, weights, e)
		length := s.Mesh.At(side.Triangle, side.At(1)).Sub(s.Mesh.At(side.Triangle, side.At(0))).Norm()
		errors[side.Triangle] += length*length*norms[0]*norms[1]/2 + length*depth*mean*mean
	}
	return errors
}

// FineNorms takes from a function on [0, 1] its projection onto the polynomials of a degree. It returns the L² norms
// of the rest and of the rest's first two integrals, whose ratios tell how fine that is. The nodes must ascend.
func FineNorms(degree int, nodes, weights, values []float64) (norms [3]float64) {
	coarse := project(degree, nodes, weights, values)
	var integrals [3]float64
	for q, w := range weights {
		e := values[q] - coarse.at(nodes[q])
		for k := range norms {
			norms[k] += w * e * e
			e, integrals[k] = integrals[k]+w*e/2, integrals[k]+w*e
		}
	}
	return [3]float64{math.Sqrt(norms[0]), math.Sqrt(norms[1]), math.Sqrt(norms[2])}
}

func project(degree int, nodes, weights, values []float64) (series legendre) {
	for q, node := range nodes {
		basis := legendreAt(node)
		for k := range degree + 1 {
			series[k] += float64(2*k+1) * weights[q] * values[q] * basis[k]
		}
	}
	return series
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
