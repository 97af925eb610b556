package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"pinnoc/internal/problem"
)

// Snapshots are solved to a tenth of the tolerance that their interpolant is to meet, and kept at so many points.
const snapshotShare, snapshotPoints = 0.1, 400

// snapshots interpolates finite element solutions on the cheapest Chebyshev grid of cases that meets the tolerance. Only that
// grid's solves are timed: the search, which refines the roughest axis and then coarsens whichever it can, is for free.
func snapshots(f *family, tolerance float64, ours result) (name, seconds, ratio string) {
	const patience = 4
	try := func(g grid) (table answer, worst float64) {
		table = f.solutions(snapshotShare*tolerance, g.cases(f.problem), snapshotPoints)
		var a answer
		for _, c := range f.fresh {
			weights := g.weights(f.problem.Unit(c))
			a.State, a.Control = append(a.State, combine(weights, table.State)), append(a.Control, combine(weights, table.Control))
		}
		return table, f.worstError(a)
	}
	g := grid(slices.Repeat([]int{2}, f.problem.NumVarying()))
	for table, worst := try(g); worst > tolerance; table, worst = try(g) {
		if table.Seconds > patience*ours.wall {
			return outrun(fmt.Sprintf("snapshots, at %.1e on a grid of %v", worst, g), patience, ours)
		}
		g[g.roughest(table)]++
	}
	for axis := range g {
		for g[axis] > 2 {
			g[axis]--
			if _, worst := try(g); worst > tolerance {
				g[axis]++
				break
			}
		}
	}
	return faster(fmt.Sprintf("snapshots on a grid of %v", g), f.ask(f.byElements(snapshotShare*tolerance), g.cases(f.problem), snapshotPoints).Seconds, ours)
}

// A grid is the number of Chebyshev nodes along each axis of the unit cube, ends included.
type grid []int

func (g grid) node(axis, i int) float64 {
	return (1 - math.Cos(math.Pi*float64(i)/float64(g[axis]-1))) / 2
}

func (g grid) cases(p *problem.Problem) (cases []problem.Case) {
	for _, index := range combin.Cartesian(g) {
		unit := make([]float64, len(g))
		for axis, i := range index {
			unit[axis] = g.node(axis, i)
		}
		cases = append(cases, p.CaseAt(unit))
	}
	return cases
}

// weights are the Lagrange polynomials of the cases, at a point.
func (g grid) weights(unit []float64) (weights []float64) {
	for _, index := range combin.Cartesian(g) {
		w := 1.0
		for axis, i := range index {
			for j := range g[axis] {
				if j != i {
					w *= (unit[axis] - g.node(axis, j)) / (g.node(axis, i) - g.node(axis, j))
				}
			}
		}
		weights = append(weights, w)
	}
	return weights
}

func combine(weights []float64, rows [][]float64) []float64 {
	sum := make([]float64, len(rows[0]))
	for i, w := range weights {
		floats.AddScaled(sum, w, rows[i])
	}
	return sum
}

// roughest returns the axis along which the control's last Chebyshev coefficient is largest, relative to the control.
func (g grid) roughest(table answer) int {
	last := make([]float64, len(g))
	for axis, n := range g {
		for first, index := range combin.Cartesian(g) {
			if index[axis] > 0 {
				continue
			}
			var line [][]float64
			var signs []float64
			for i := range n {
				index[axis] = i
				line, signs = append(line, table.Control[combin.IdxFor(index, g)]), append(signs, float64(1-2*(i%2))/float64(n-1))
			}
			signs[0], signs[n-1] = signs[0]/2, signs[n-1]/2
			last[axis] = max(last[axis], floats.Norm(combine(signs, line), 2)/floats.Norm(table.Control[first], 2))
		}
	}
	return floats.MaxIdx(last)
}
