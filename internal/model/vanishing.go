package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Vanishing subtracts from each function the harmonic one with its boundary
// values. The results vanish on the fixed walls and have no flux through the others, keep their Laplacians, and are
// singular at corners just as solutions are. The functions depend on the coordinates alone.
// Where no wall is fixed the heat has to stay, so the Laplacians change by a constant, and the results vanish at the incentre.
func (d Data) Vanishing(pool *parallel.Pool, functions []*graph.Expr, marks []harmonic.Mark) []*graph.Expr {
	return d.withInflows(pool, functions, marks, make([][]geometry.Arc, len(functions)))
}

// Inflows are what Vanishing makes of 0, except that each has a slope of 1 out through some arcs.
func (d Data) Inflows(pool *parallel.Pool, through [][]geometry.Arc) []*graph.Expr {
	var marks []harmonic.Mark
	for _, a := range slices.Concat(through...) {
		for _, end := range []float64{a.From, a.To} {
			if mark := (harmonic.Mark{At: a.Curve.At(end)}); 0 < end && end < 1 && !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
	}
	return d.withInflows(pool, slices.Repeat([]*graph.Expr{d.Constant(0)}, len(through)), marks, through)
}

func (d Data) withInflows(pool *parallel.Pool, functions []*graph.Expr, marks []harmonic.Mark, inflows [][]geometry.Arc) []*graph.Expr {
	misses, ok := d.misses(pool, functions, inflows)
	if ok && !d.Problem.HasFixed() {
		functions = d.balanced(functions, misses)
		misses, ok = d.misses(pool, functions, inflows)
	}
	if !ok {
		return functions // the graph keeps the error
	}
	vanishing := d.Harmonic(d.fit(pool, harmonic.Data{Marks: marks, Values: misses}))
	for k, f := range functions {
		vanishing[k] = f.Sub(vanishing[k])
	}
	if !d.Problem.HasFixed() {
		if atCentre, ok := d.misses(pool, vanishing, inflows); ok {
			for k, v := range atCentre([]geometry.Point{d.Problem.Domain.Incentre()}, nil) {
				vanishing[k] = vanishing[k].Plus(-v[0])
			}
		}
	}
	return vanishing
}

// boundaryData are those of some functions: a value at each point or, if it has a normal, a derivative along that.
type boundaryData = func(at, normals []geometry.Point) [][]float64

// misses says by how much the functions miss the walls' conditions.
func (d Data) misses(pool *parallel.Pool, functions []*graph.Expr, inflows [][]geometry.Arc) (_ boundaryData, ok bool) {
	results := slices.Clone(functions)
	if d.Problem.HasFlux() {
		for _, x := range d.Axes() {
			for _, f := range functions {
				results = append(results, graph.Grad(f, x))
			}
		}
	}
	program, err := graph.Compile(results...)
	return func(at, normals []geometry.Point) [][]float64 {
		values, n := program.Evaluate(pool, graph.PointsAt(at, d.Problem.Middle()), nil, nil), len(functions)
		for i, normal := range normals {
			for k := 0; k < n && normal != (geometry.Point{}); k++ {
				values[k][i] = normal.Dot(geometry.Point{X1: values[n+k][i], X2: values[2*n+k][i]})
				if slices.ContainsFunc(inflows[k], func(a geometry.Arc) bool { return a.Distance(at[i]) <= d.Problem.Domain.Allowance() }) {
					values[k][i] += normal.Norm() // which points inwards
				}
			}
		}
		return values[:n]
	}, err == nil
}

// balanced adds paraboloids, so that the missing fluxes sum to zero as those of a harmonic function do.
func (d Data) balanced(functions []*graph.Expr, misses boundaryData) (all []*graph.Expr) {
	var fractions, weights [64]float64
	quad.Legendre{}.FixedLocations(fractions[:], weights[:], 0, 1)
	var at, normals []geometry.Point
	for _, a := range d.Problem.Arcs(problem.Condition.Free) {
		for k, s := range fractions {
			at, normals = append(at, a.At(s)), append(normals, a.Normal(s).Scale(weights[k]*a.Length()))
		}
	}
	domain := d.Problem.Domain
	for k, fluxes := range misses(at, normals) {
		all = append(all, functions[k].Add(d.SquaredDistance(domain.Bounds().Centre()).Times(floats.Sum(fluxes)/domain.Area()/4)))
	}
	return all
}

func (d Data) fit(pool *parallel.Pool, data harmonic.Data) *harmonic.Functions {
	data.Free = d.Problem.Arcs(problem.Condition.Free)
	f := harmonic.Fit(pool, d.Problem.Domain, data)
	if !d.Problem.HasFixed() { // what it misses of a flux, training mends
		f.Error = 0
	}
	return f
}
