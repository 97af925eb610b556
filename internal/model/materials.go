package model

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// ByMaterial is a function that has a smooth piece in each material. The loss joins the pieces along the seams.
func (d Data) ByMaterial(piece func(material int) *graph.Expr) *graph.Expr {
	sum := d.Constant(0)
	for m := range d.Problem.Materials {
		sum = sum.Add(d.In(m, piece(m)))
	}
	return sum
}

// In is e in one material, and 0 in the others.
func (d Data) In(material int, e *graph.Expr) *graph.Expr {
	return e.In(d.Formula(d.Problem.MaterialIndex).Piece(), material)
}

// Diffusion is κ.
func (d Data) Diffusion() *graph.Expr {
	return d.ByMaterial(func(m int) *graph.Expr { return d.Formula(d.Problem.Materials[m].Diffusion) })
}

// Held reports whether a material touches a fixed wall.
func (d Data) Held(material int) bool {
	return slices.ContainsFunc(d.Problem.Stretches, func(s problem.Stretch) bool {
		return s.Material == material && d.Problem.Conditions[s.Condition].Fixed()
	})
}

// OnCurve is the case of a point on a wall or a seam. After the parameters it has the unit normal, which
// points out of the domain or of the left material, and the materials on both sides.
func OnCurve(c problem.Case, normal geometry.Point, left, right int) problem.Case {
	c.Params = append(slices.Clip(c.Params), normal.X1, normal.X2, float64(left), float64(right))
	return c
}

// Normal is a component of the normal at such a point.
func (d Data) Normal(axis int) *graph.Expr { return d.Graph.Param(len(d.Problem.Params) + axis) }

// Sides are the limits of e from the two materials at a point of a seam.
func (d Data) Sides(e *graph.Expr) (left, right *graph.Expr) {
	first := len(d.Problem.Params) + problem.Dimensions
	return e.Within(d.Graph.Param(first)), e.Within(d.Graph.Param(first + 1))
}
