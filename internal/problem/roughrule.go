package problem

import (
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A roughRule is a rough quadrature, for sizes and first guesses.
type roughRule []node

type node struct {
	geometry.Point
	weight float64
}

// roughCells has scattered points, and one in each spot.
func roughCells(d *geometry.Domain, spots []Spot) roughRule {
	r := roughRule{{Point: d.Incentre()}}
	plane(d).sample(func(at ...float64) float64 {
		if d.Distance(place(at)) > d.Allowance() {
			r = append(r, node{Point: place(at)})
		}
		return 0
	})
	for i := range r {
		r[i].weight = d.Area() / float64(len(r))
	}
	for _, s := range spots {
		r = slices.DeleteFunc(r, func(n node) bool { return n.Sub(s.Centre).Norm() < s.Radius })
		r = append(r, node{s.Centre, math.Pi * s.Radius * s.Radius})
	}
	return r
}

func roughArc(a geometry.Arc) (r roughRule) {
	const points = 16
	for k := 0.5; k < points; k++ {
		r = append(r, node{a.At(k / points), a.Length() / points})
	}
	return r
}

// of returns the integral of a formula as a function of the state.
func (r roughRule) of(e *formula.Expr) func(y float64) float64 {
	f, size := e.Func(), r.size()
	if !spatial(e) {
		return func(y float64) float64 { return size * f(0, 0, y) }
	}
	return func(y float64) float64 { return r.sum(func(x1, x2 float64) float64 { return f(x1, x2, y) }) }
}

func (r roughRule) sum(f Func) (sum float64) {
	for _, n := range r {
		sum += n.weight * f.at(n.Point)
	}
	return sum
}

// size is the area or length.
func (r roughRule) size() float64 { return r.sum(func(_, _ float64) float64 { return 1 }) }

// within keeps the points at which e is not zero. A region that they all miss gets one point of its own.
func (r roughRule) within(d *geometry.Domain, e *formula.Expr) roughRule {
	f := function(e)
	if kept := slices.DeleteFunc(slices.Clone(r), func(n node) bool { return f.at(n.Point) == 0 }); len(kept) > 0 {
		return kept
	}
	if at := plane(d).pointWhere(e); at != nil {
		return roughRule{{place(at), r[0].weight / 4}}
	}
	return nil
}
