// Package tessellation covers a domain with cells on which a viewer's interpolation reproduces a solution.
//
// It starts from the finite element mesh. A triangle on which the fields are smooth becomes one Lagrange cell. One that a
// jump or kink crosses is cut along it into linear cells. Triangles are bisected until interpolation is accurate enough.
package tessellation

import (
	"cmp"
	"context"
	"math"

	"pinnoc/baseline/mesh"
	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

type point = geometry.Point

const (
	// mostNodes bounds the refinement, and with it a file's size.
	mostNodes = 400_000
	// mostInSeries does so over time, where there are many files.
	mostInSeries = 12_000
	// leastNodes are spread evenly, for the fields that are shown but not watched.
	leastNodes = 2000
	// chunk is how many triangles are evaluated at once.
	chunk = 1024
	// highestOrder is for tight tolerances.
	highestOrder = 6
	// poleReach, as a share of the root of the area, is how near a sensor only the state is watched: no cell follows a logarithm.
	poleReach = 0.015
)

// Fields evaluates a solution. It must be safe for concurrent use.
type Fields func([]point) (graph.Fields, error)

// Solution is what is to be shown. Over time one set of cells serves for all times, and so is not cut where the control switches.
type Solution struct {
	*problem.Instance
	Mesh  *mesh.Mesh
	Order int // the highest that is of any use
	// Polynomial is set if the fields are polynomials of that order on the mesh, which whole straight cells reproduce.
	Polynomial bool
	Fields     Fields
	// Snapshots, over time, are watched in place of Fields.
	Snapshots []Fields
	// Size is what the errors of interpolation are relative to.
	Size measure.Errors
	// Quadrature, with its Weights, is a rule that sees narrow data. Interpolation is checked there too.
	Quadrature []point
	Weights    []float64
}

// Cells are triangles with the nodes of Lagrange elements, in VTK's order.
type Cells struct {
	Nodes []point
	// Inside are the nodes, each moved a hair into its cell. A node on a jump is there once for each side.
	Inside []point
	// Active is −1 at the nodes of cells on the lower bound, +1 on the upper, and 0 elsewhere.
	Active []int8
	// ByOrder lists the (k + 1)(k + 2)/2 nodes of each cell of order k.
	ByOrder [][]int32
	// Lines lie on the walls that have a control or a target. The triangles do not show a wall's control.
	Lines []Line
	// Error estimates the largest relative L² error of interpolation. It is NaN if there was no room or time to look.
	Error float64
}

// tessellator is one call of Cover.
type tessellator struct {
	Solution
	bases     []*basis   // by order, from 1
	mesh      *mesh.Mesh // as refined so far
	tolerance float64
	jumps     bool    // whether the control may
	acting    float64 // the area over which its size is a mean
	poles     measure.Poles
}

// Cover returns cells that interpolate state, control and adjoint to this relative L² error, or the best that are affordable.
// Once ctx has ended it refines no further.
func Cover(ctx context.Context, s Solution, tolerance float64) (Cells, error) {
	if s.Snapshots == nil {
		s.Snapshots = []Fields{s.Fields}
	}
	lines, err := trace(s, tolerance)
	if err != nil {
		return Cells{}, err
	}
	if len(s.Mesh.Triangles)/2 > mostNodes {
		return asItIs(s.Mesh, lines), nil
	}
	order, room := min(s.Order, orderFor(tolerance)), s.room()/2 // the rest is for refinement
	if s.Polynomial && order == s.Order {
		room = s.room() * 3 / 4
	}
	for order > 1 && len(s.Mesh.Triangles)*order*order/2 > room {
		order--
	}
	even := float64(order) * 2 * math.Sqrt(s.Domain.Area()/leastNodes)
	t := &tessellator{Solution: s, bases: []*basis{nil}, tolerance: tolerance, jumps: Jumps(s.Instance),
		poles: measure.PolesWithin(s.Instance, poleReach*math.Sqrt(s.Domain.Area())),
		mesh:  s.Mesh.RefineTo(func(point, float64) float64 { return even }, 8*leastNodes)}
	for i, x := range s.Quadrature {
		t.acting += s.Weights[i] * s.Acts(x.X1, x.X2)
	}
	t.acting = cmp.Or(t.acting, s.Domain.Area())
	for k := range order {
		t.bases = append(t.bases, newBasis(k+1))
	}
	patches, estimate, err := t.refine(ctx)
	if err != nil {
		return Cells{}, err
	}
	cells := number(patches, order)
	cells.Error, cells.Lines = estimate, lines
	return cells, nil
}

// room is the most nodes.
func (s Solution) room() int {
	if s.Evolution != nil {
		return mostInSeries
	}
	return mostNodes
}

// asItIs is for a mesh that is as fine as a file can be. It leaves Active to the caller.
func asItIs(m *mesh.Mesh, lines []Line) Cells {
	linear := make([]int32, 0, 3*len(m.Triangles))
	for _, vertices := range m.Triangles {
		linear = append(linear, vertices[:]...)
	}
	return Cells{Nodes: m.Vertices, Inside: m.Vertices, ByOrder: [][]int32{1: linear}, Lines: lines, Error: math.NaN()}
}

func orderFor(tolerance float64) int {
	if tolerance < 1e-5 {
		return highestOrder
	}
	return 4
}

// switches reports whether the control does so in the cells.
func switches(in *problem.Instance) bool { return measure.Switches(in) && !in.WallControl() }

// kinked reports whether the cells are cut where it does.
func kinked(in *problem.Instance) bool { return switches(in) && in.Evolution == nil }

// Jumps reports whether the control may jump in the cells, as bounds, a region and zones make it. It is then evaluated at Inside, not at Nodes.
func Jumps(in *problem.Instance) bool {
	return switches(in) || measure.HasRegion(in)
}
