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
// values. The results vanish on the fixed walls, keep their Laplacians, and are singular at corners just as solutions are.
// Through the other walls they have no flux, or the slope that is given. The functions depend on the coordinates alone.
// Where no wall is fixed the heat has to stay, so the Laplacians change by a constant, and the results vanish at the incentre.
func (d Data) Vanishing(pool *parallel.Pool, functions []*graph.Expr, slopes map[int]Slope, marks []harmonic.Mark) []*graph.Expr {
	misses, ok := d.misses(pool, functions, slopes)
	if ok && !d.Problem.HasFixed() {
		functions = d.balanced(functions, misses)
		misses, ok = d.misses(pool, functions, slopes)
	}
	if !ok {
		return functions // the graph keeps the error
	}
	vanishing := d.Harmonic(d.fit(pool, harmonic.Data{Marks: marks, Values: misses}))
	for k, f := range functions {
		vanishing[k] = f.Sub(vanishing[k])
	}
	if !d.Problem.HasFixed() {
		if atCentre, ok := d.misses(pool, vanishing, slopes); ok {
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
func (d Data) misses(pool *parallel.Pool, functions []*graph.Expr, slopes map[int]Slope) (_ boundaryData, ok bool) {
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
				if slope := slopes[k]; slope != nil {
					values[k][i] -= slope(at[i], normal)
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
	const roughly = 1e-5
	if data.Free = d.Problem.Arcs(problem.Condition.Free); !d.Problem.HasFixed() { // then nothing has to be exact
		data.Aim = roughly
	}
	return harmonic.Fit(pool, d.Problem.Domain, data)
}
