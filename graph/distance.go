package graph

import "pinnoc/internal/problem/geometry"

// WallDistance is smooth in the domain, and near the wall it is the distance to
// it. It changes sign beyond the wall's line or circle.
func (g *Graph) WallDistance(w geometry.Wall) *Expr {
	switch r := w.Radius; {
	case r == 0:
		n := w.Normal(0)
		return g.X1().Plus(-w.From.X1).Times(n.X1).Add(g.X2().Plus(-w.From.X2).Times(n.X2))
	case w.Hole:
		return g.SquaredDistance(w.Centre).Times(1 / (r * r)).Log().Times(r / 2)
	default:
		return g.SquaredDistance(w.Centre).Plus(-r * r).Times(-1 / (2 * r))
	}
}

// SegmentDistance is Rvachev's: it vanishes on a straight wall, but not on the rest of its line. On the wall it has the gradient of the
// domain's side, since its kink lies a hair beyond.
func (g *Graph) SegmentDistance(w geometry.Wall) *Expr {
	length := w.Length()
	hair := 1e-9 * length
	square := g.WallDistance(w).Plus(hair).Square()
	inside := g.SquaredDistance(w.At(0.5)).Neg().Plus(length * length / 4).Times(1 / length)
	beyond := inside.Square().Add(square.Times(1 / length).Square()).Sqrt().Sub(inside).Times(0.5)
	return square.Add(beyond.Square()).Sqrt().Plus(-hair)
}

// SquaredDistance is |x − p|².
func (g *Graph) SquaredDistance(p geometry.Point) *Expr {
	return g.X1().Plus(-p.X1).Square().Add(g.X2().Plus(-p.X2).Square())
}
