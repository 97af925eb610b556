package element

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
)

// SetBoundary sets x to (g, 0) at the boundary's nodes. g is smooth but at the breaks.
//
// Interpolation would shift a jump of g to between two nodes, and that error spreads
// over the whole domain. So if g has breaks, the nodes inside each edge are corrected
// to give it g's first moments, which keeps the error near the break.
func (s *Space) SetBoundary(x []sparse.Pair, g func(point) float64, breaks []point) error {
	s.EachNode(s.Free, func(node int32, t int, r point) { x[node] = sparse.Pair{Y: g(s.Mesh.At(t, r))} })
	if len(breaks) == 0 || s.Order == 1 {
		return nil
	}
	within := map[int][]point{} // the breaks in each triangle, in reference coordinates
	for _, p := range breaks {
		if t, r, ok := s.Mesh.Locate(p); ok {
			within[t] = append(within[t], r)
		}
	}
	for t, sides := range s.Mesh.Sides {
		for side, edge := range sides {
			if !s.Mesh.Boundary[edge] {
				continue
			}
			ends := []float64{0, 1}
			for _, r := range within[t] {
				ends = append(ends, min(1, max(0, mesh.Barycentric(r)[(side+2)%3])))
			}
			slices.Sort(ends)
			if err := s.matchMoments(x, g, t, side, slices.Compact(ends)); err != nil {
				return err
			}
		}
	}
	return nil
}

// matchMoments corrects one side of triangle t. g is smooth between the ends, which run from 0 to 1 along it.
func (s *Space) matchMoments(x []sparse.Pair, g func(point) float64, t, side int, ends []float64) error {
	n := s.Order - 1
	first, from, to := 3+side*n, s.Node((side+1)%3), s.Node((side+2)%3)
	moments, missing := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	nodes, weights, basis := make([]float64, s.Order+1), make([]float64, s.Order+1), make([]float64, s.Size())
	for i, end := range ends[1:] {
		quad.Legendre{}.FixedLocations(nodes, weights, ends[i], end)
		for q, along := range nodes {
			r := from.Add(to.Sub(from).Scale(along))
			s.Values(basis, r)
			miss := g(s.Mesh.At(t, r)) - s.Value(x, t, r).Y
			for k := range n {
				w := weights[q] * math.Pow(2*along-1, float64(k))
				missing.SetVec(k, missing.AtVec(k)+w*miss)
				for j, phi := range basis[first:][:n] {
					moments.Set(k, j, moments.At(k, j)+w*phi)
				}
			}
		}
	}
	var correction mat.VecDense
	if err := correction.SolveVec(moments, missing); err != nil {
		return err
	}
	for j, node := range s.Nodes(t)[first:][:n] {
		x[node].Y += correction.AtVec(j)
	}
	return nil
}
