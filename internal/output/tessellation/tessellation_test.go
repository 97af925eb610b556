package tessellation

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"pinnoc/baseline/mesh"
	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
)

func TestNodesAreInVTKsOrder(t *testing.T) {
	want := [][2]int{{0, 0}, {4, 0}, {0, 4}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {2, 2}, {1, 3}, {0, 3}, {0, 2}, {0, 1}, {1, 1}, {2, 1}, {1, 2}}
	if got := vtkLattice(0, 4); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// clippedWave has a control with a curved kink, and a jump along a circle of radius ½.
func clippedWave(t *testing.T) Solution {
	statement := problem.Paper()
	statement.Gamma, statement.Upper = "1", "0.5-(x1^2+x2^2<0.25)*2"
	p, err := problem.New(statement)
	if err != nil {
		t.Fatal(err)
	}
	in, one := p.At(p.Middle()), measure.Norms{L2: 1, Max: 1}
	return Solution{Instance: in, Mesh: mesh.Rectangle(in.Domain.Bounds(), 6), Order: 6, Size: measure.Errors{State: one, Control: one, Adjoint: one},
		Fields: func(points []point) (f graph.Fields, _ error) {
			for _, x := range points {
				v := math.Sin(3*x.X1) * math.Cos(2*x.X2)
				f.State, f.Control, f.Adjoint = append(f.State, v), append(f.Control, in.Control(x.X1, x.X2, v)), append(f.Adjoint, v)
			}
			return f, nil
		}}
}

func TestCellsFillTheDomainAndHangTogether(t *testing.T) {
	s := clippedWave(t)
	cells, err := Cover(t.Context(), s, 3e-3)
	if err != nil || !(cells.Error <= 3e-3) {
		t.Fatalf("an error of %v is left (%v)", cells.Error, err)
	}
	var area, disc, open float64
	sides := map[[2]int32]bool{}
	f, _ := s.Fields(cells.Inside)
	for order, nodes := range cells.ByOrder {
		for c := range slices.Chunk(nodes, (order+1)*(order+2)/2) {
			a := math.Abs(cells.Nodes[c[1]].Sub(cells.Nodes[c[0]]).Cross(cells.Nodes[c[2]].Sub(cells.Nodes[c[0]]))) / 2
			if area += a; !slices.ContainsFunc(c, func(node int32) bool { return f.Control[node] != -1.5 }) {
				disc += a
			}
			sides[[2]int32{c[0], c[1]}], sides[[2]int32{c[1], c[2]}], sides[[2]int32{c[2], c[0]}] = true, true, true
		}
	}
	for side := range sides {
		if !sides[[2]int32{side[1], side[0]}] {
			open += cells.Nodes[side[0]].Sub(cells.Nodes[side[1]]).Norm()
		}
	}
	// A chord's sliver has an error of about 2, so its area is within the squared tolerance.
	if math.Abs(area-4) > 1e-7 || math.Abs(disc-math.Pi/4) > 2e-5 || math.Abs(open-8) > 0.05 {
		t.Errorf("the area is %v, that of the disc %v, and sides with no neighbour are %v long", area, disc, open)
	}
}

func TestCellsAreMadeEvenIfTimeIsUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if cells, err := Cover(ctx, clippedWave(t), 1e-9); err != nil || len(cells.Nodes) == 0 || !math.IsNaN(cells.Error) {
		t.Errorf("%d nodes, an error of %v, %v", len(cells.Nodes), cells.Error, err)
	}
}

func TestCellsDoNotDependOnTheOrigin(t *testing.T) {
	var counts []int
	for _, x := range []float64{0, 1000} {
		statement := problem.Paper()
		statement.Domain, statement.Target, statement.Gamma = fmt.Sprintf("rect(%v,%v,0,0.001)", x, x+0.001), "1", "1e-15"
		statement.Control = fmt.Sprintf("x1 > %v", x+0.0005)
		p, err := problem.New(statement)
		if err != nil {
			t.Fatal(err)
		}
		in, one := p.At(p.Middle()), measure.Norms{L2: 1, Max: 1}
		cells, err := Cover(t.Context(), Solution{Instance: in, Mesh: mesh.Rectangle(in.Domain.Bounds(), 8), Order: 6, Size: measure.Errors{State: one, Control: one, Adjoint: one},
			Fields: func(points []point) (f graph.Fields, _ error) {
				for _, x := range points {
					f.State, f.Control, f.Adjoint = append(f.State, 0), append(f.Control, in.Acts(x.X1, x.X2)), append(f.Adjoint, 0)
				}
				return f, nil
			}}, 1e-3)
		if counts = append(counts, len(cells.Nodes)); err != nil || cells.Error > 1e-9 || len(cells.Nodes) > 2*counts[0] {
			t.Errorf("at %v: %v nodes and an error of %v (%v)", x, counts, cells.Error, err)
		}
	}
}
