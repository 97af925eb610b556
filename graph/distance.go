package graph

import (
	"pinnoc/internal/geometry"
	"pinnoc/internal/harmonic"
	"pinnoc/internal/parallel"
)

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

// SquaredDistance is |x − p|².
func (g *Graph) SquaredDistance(p geometry.Point) *Expr {
	return g.X1().Plus(-p.X1).Square().Add(g.X2().Plus(-p.X2).Square())
}

// Coordinates are x₁ and x₂, with the domain's bounding box mapped to [−1, 1]².
func (d Data) Coordinates() (x1, x2 *Expr) {
	box := d.Problem.Domain.Bounds()
	centre, size := box.Centre(), box.Size()
	return d.X1().Plus(-centre.X1).Times(2 / size.X1), d.X2().Plus(-centre.X2).Times(2 / size.X2)
}

// Paraboloid has a constant Laplacian, of the size that makes its Vanishing part, the torsion function, about 1.
func (d Data) Paraboloid() *Expr {
	x1, x2 := d.Coordinates()
	size := d.Problem.Domain.Bounds().Size()
	laplacian := 8/(size.X1*size.X1) + 8/(size.X2*size.X2)
	return x1.Square().Add(x2.Square()).Times(-0.7 * d.Problem.Domain.Eigenvalue() / laplacian)
}

// Distance is the paper's distance function D = (x₁²−1)(x₂²−1) on a rectangle, and the torsion function on other domains.
func (d Data) Distance(pool *parallel.Pool) *Expr {
	if _, ok := d.Problem.Domain.Rectangle(); ok {
		x1, x2 := d.Coordinates()
		return x1.Square().Plus(-1).Mul(x2.Square().Plus(-1))
	}
	return d.Vanishing(pool, []*Expr{d.Paraboloid()}, nil)[0]
}

// Vanishing subtracts from each function the harmonic one with its boundary
// values. The results vanish on the boundary, keep their Laplacians, and are
// singular at corners just as solutions are. The functions depend on the coordinates alone.
func (d Data) Vanishing(pool *parallel.Pool, functions []*Expr, marks []harmonic.Mark) []*Expr {
	program, err := Compile(functions...)
	if err != nil {
		return functions // the graph keeps the error
	}
	fit := harmonic.Fit(pool, d.Problem.Domain, harmonic.Data{Marks: marks, Values: func(at []geometry.Point) [][]float64 {
		return program.Evaluate(pool, PointsAt(at, d.Problem.Middle()), nil, nil)
	}})
	vanishing := d.Harmonic(fit)
	for k, f := range functions {
		vanishing[k] = f.Sub(vanishing[k])
	}
	return vanishing
}
