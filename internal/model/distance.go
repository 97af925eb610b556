package model

import (
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

// Coordinates are x₁ and x₂, with the domain's bounding box mapped to [−1, 1]².
func (d Data) Coordinates() (x1, x2 *graph.Expr) {
	box := d.Problem.Domain.Bounds()
	centre, size := box.Centre(), box.Size()
	return d.X1().Plus(-centre.X1).Times(2 / size.X1), d.X2().Plus(-centre.X2).Times(2 / size.X2)
}

// Paraboloid has a constant Laplacian, of the size that makes its Vanishing part, the torsion function, about 1.
func (d Data) Paraboloid() *graph.Expr {
	x1, x2 := d.Coordinates()
	size := d.Problem.Domain.Bounds().Size()
	laplacian := 8/(size.X1*size.X1) + 8/(size.X2*size.X2)
	return x1.Square().Add(x2.Square()).Times(-0.7 * d.Problem.Eigenvalue() / laplacian)
}

// MeetsValues reports whether some walls are fixed, and the model's form imposes that. With sensors the loss does, as their sources reach the walls.
func (d Data) MeetsValues() bool { return d.Problem.HasFixed() && d.Problem.Sensors == nil }

// Distance is the paper's distance function D = (x₁²−1)(x₂²−1) on a rectangle, and the torsion function on other domains
// or where some walls have a flux. It is 1 if the model meets no wall's value by its form.
func (d Data) Distance(pool *parallel.Pool) *graph.Expr {
	if !d.MeetsValues() {
		return d.Constant(1)
	}
	if _, ok := d.Problem.Domain.Rectangle(); ok && !d.Problem.HasFlux() {
		x1, x2 := d.Coordinates()
		return x1.Square().Plus(-1).Mul(x2.Square().Plus(-1))
	}
	return d.Vanishing(pool, []*graph.Expr{d.Paraboloid()}, nil, nil)[0]
}

// Bounds reports whether the whole domain lies on one side of the wall's line or circle.
func Bounds(domain *geometry.Domain, w geometry.Wall) bool {
	if w.Radius > 0 {
		return true
	}
	for _, c := range domain.Corners() {
		if c.At.Sub(w.From).Dot(w.Normal(0)) < -1e-9*w.Length() {
			return false
		}
	}
	return !w.Hole
}

// ArcDistance is smooth in the domain, and near a stretch of wall it is the distance to it. That of a round one vanishes on its whole circle.
func (d Data) ArcDistance(a geometry.Arc) *graph.Expr {
	if a.Curve.Radius > 0 || a.From == 0 && a.To == 1 && Bounds(d.Problem.Domain, a.Curve) {
		return d.WallDistance(a.Curve)
	}
	return d.SegmentDistance(geometry.Wall{From: a.At(0), To: a.At(1)})
}
