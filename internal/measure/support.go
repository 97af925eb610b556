package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Support is where a sparse control is not zero.
type Support struct {
	Share   float64 `json:"share"` // of the domain's area, or of the controlled walls' length
	Patches []Patch `json:"patches,omitempty"`
}

// A Patch is a connected part of the support, on which the control has one sign.
type Patch struct {
	At       [2]float64 `json:"at"`  // where the adjoint, and so the control, is strongest
	Box      [4]float64 `json:"box"` // as rect takes it
	Integral float64    `json:"integral"`
}

// shareOf takes the area or length on which the control is not zero, integrated over time.
func shareOf(in *problem.Instance, support float64) float64 {
	if support /= duration(in); in.WallControl() {
		return support / geometry.Length(in.Arcs(problem.Condition.Controlled))
	}
	return support / in.Domain.Area()
}

// patches finds them on the baseline's vertices, the strongest first. Zones need none, and over time they would move.
func (r *Reference) patches() (patches []Patch) {
	if r.instance.Zones != nil || r.evolves() {
		return nil
	}
	v, joined := r.vertices, simple.NewUndirectedGraph()
	acts := func(i int32) bool { return v.Control[i] != 0 && v.acting[i] > 0 }
	for _, corners := range r.solution.Triangles {
		for k, i := range corners {
			if j := corners[(k+1)%3]; acts(i) && acts(j) && (v.Control[i] > 0) == (v.Control[j] > 0) {
				joined.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(j)})
			}
		}
	}
	for _, nodes := range topo.ConnectedComponents(joined) {
		var members []int64
		for _, n := range nodes {
			members = append(members, n.ID())
		}
		slices.Sort(members) // so that every run gives the same bits
		points, integral := []geometry.Point{}, 0.0
		for _, i := range members {
			points, integral = append(points, v.Points[i]), integral+v.acting[i]*v.Control[i]
		}
		peak := slices.MaxFunc(members, func(i, j int64) int { return cmp.Compare(math.Abs(v.Adjoint[i]), math.Abs(v.Adjoint[j])) })
		box := geometry.BoxAround(points...)
		patches = append(patches, Patch{*pairOf(v.Points[peak]), [4]float64{box.Min.X1, box.Max.X1, box.Min.X2, box.Max.X2}, integral})
	}
	slices.SortFunc(patches, func(a, b Patch) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Integral), math.Abs(a.Integral)), slices.Compare(a.At[:], b.At[:]))
	})
	return patches
}
