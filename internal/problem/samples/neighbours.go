package samples

import (
	"cmp"

	"gonum.org/v1/gonum/spatial/kdtree"

	"pinnoc/internal/problem/geometry"
)

// site is a sample, as a point of gonum's k-d tree.
type site struct {
	geometry.Point
	value float64
	index int
}

func (s *site) Dims() int { return 2 }

func (s *site) Compare(other kdtree.Comparable, axis kdtree.Dim) float64 {
	if axis == 0 {
		return s.X1 - other.(*site).X1
	}
	return s.X2 - other.(*site).X2
}

func (s *site) Distance(other kdtree.Comparable) float64 {
	return squaredDistance(s.Point, other.(*site).Point)
}

func squaredDistance(p, q geometry.Point) float64 { return p.Sub(q).Dot(p.Sub(q)) }

// sites is the list from which a tree is built.
type sites []*site

func (s sites) Len() int                            { return len(s) }
func (s sites) Index(i int) kdtree.Comparable       { return s[i] }
func (s sites) Slice(from, to int) kdtree.Interface { return s[from:to] }

func (s sites) Pivot(axis kdtree.Dim) int {
	kdtree.Select(along{s, axis}, len(s)/2)
	return len(s) / 2
}

// along orders sites by one coordinate. It has no ties, so the tree is the same whichever pivots Select draws.
type along struct {
	sites
	axis kdtree.Dim
}

func (a along) Swap(i, j int)                        { a.sites[i], a.sites[j] = a.sites[j], a.sites[i] }
func (a along) Slice(from, to int) kdtree.SortSlicer { return along{a.sites[from:to], a.axis} }

func (a along) Less(i, j int) bool {
	return cmp.Or(a.sites[i].Compare(a.sites[j], a.axis), float64(a.sites[i].index-a.sites[j].index)) < 0
}

type neighbour struct {
	*site
	squaredDistance float64
}

// nearest returns the k sites nearest to p, or all if there are fewer, nearest first.
func nearest(tree *kdtree.Tree, p geometry.Point, k int) []neighbour {
	keeper := kdtree.NewNKeeper(k)
	tree.NearestSet(keeper, &site{Point: p})
	near := make([]neighbour, len(keeper.Heap))
	for i, found := range keeper.Heap {
		near[i] = neighbour{found.Comparable.(*site), found.Dist}
	}
	return near
}
