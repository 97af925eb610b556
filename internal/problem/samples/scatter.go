package samples

import (
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

// scatter interpolates by the modified Shepard method (Franke and Nielson; Renka): each sample carries a
// polynomial fitted to its neighbours, and these are blended by weights that vanish beyond those neighbours.
type scatter struct {
	tree     *kdtree.Tree
	patches  []patch        // by site
	supports []geometry.Box // by site: where its patch, or one below it in the tree, has weight
	typical  float64        // distance between samples
	farthest float64        // that any sample speaks for
}

// reach is the share of a patch's radius within which it speaks for a point.
const reach = 0.9

func newScatter(points []geometry.Point, values []float64) *scatter {
	list := make(sites, len(points))
	for i, p := range points {
		list[i] = &site{p, values[i], i}
	}
	s := &scatter{tree: kdtree.New(list, false), patches: make([]patch, len(points)), supports: make([]geometry.Box, len(points))}
	const batch = 512
	batches := (len(points) + batch - 1) / batch
	spacings := make([]float64, len(points))
	pool := parallel.NewPool(min(runtime.GOMAXPROCS(0), batches))
	defer pool.Close()
	pool.For(batches, func(_, b int) {
		for _, site := range list[b*batch : min((b+1)*batch, len(list))] {
			patch, k := fitPatch(s.tree, site)
			// k samples at the spacing h fill a disc of radius h√(k/π).
			s.patches[site.index], spacings[site.index] = patch, patch.radius*math.Sqrt(math.Pi/float64(k))
		}
	})
	slices.Sort(spacings)
	s.typical, s.farthest = spacings[len(spacings)/2], 0.4*geometry.BoxAround(points...).Size().Norm()
	s.bound(s.tree.Root)
	return s
}

// bound fills in the supports of a node and of those below it.
func (s *scatter) bound(n *kdtree.Node) geometry.Box {
	site := n.Point.(*site)
	r := geometry.Point{X1: 1, X2: 1}.Scale(s.patches[site.index].radius)
	box := geometry.Box{Min: site.Sub(r), Max: site.Add(r)}
	for _, child := range []*kdtree.Node{n.Left, n.Right} {
		if child != nil {
			below := s.bound(child)
			box = geometry.BoxAround(box.Min, box.Max, below.Min, below.Max)
		}
	}
	s.supports[site.index] = box
	return box
}

// visit calls f with each sample whose patch has weight at p, and its distance, until f returns false.
func (s *scatter) visit(n *kdtree.Node, p geometry.Point, f func(site *site, patch *patch, distance float64) bool) bool {
	if n == nil {
		return true
	}
	site := n.Point.(*site)
	if box := &s.supports[site.index]; p.X1 < box.Min.X1 || p.X1 > box.Max.X1 || p.X2 < box.Min.X2 || p.X2 > box.Max.X2 {
		return true
	}
	if d2, patch := squaredDistance(p, site.Point), &s.patches[site.index]; d2 < patch.radius*patch.radius && !f(site, patch, math.Sqrt(d2)) {
		return false
	}
	return s.visit(n.Left, p, f) && s.visit(n.Right, p, f)
}

func (s *scatter) at(p geometry.Point) float64 {
	var origin, sum, total float64
	s.visit(s.tree.Root, p, func(site *site, patch *patch, d float64) bool {
		if d <= 1e-14*patch.radius {
			origin, sum, total = site.value, 0, 1
			return false
		}
		if total == 0 {
			origin = site.value // taken out, so that constant data stay exactly constant
		}
		w := s.typical * (patch.radius - d) / (patch.radius * d)
		sum += w * w * (site.value - origin + patch.rise(p.Sub(site.Point)))
		total += w * w
		return true
	})
	if total > 0 {
		return origin + sum/total
	}
	// Beyond all patches, the nearest one goes on as it is at its edge.
	site := nearest(s.tree, p, 1)[0]
	offset, patch := p.Sub(site.Point), &s.patches[site.index]
	return site.value + patch.rise(offset.Scale(min(patch.radius/offset.Norm(), 1)))
}

func (s *scatter) reaches(p geometry.Point) bool {
	return !s.visit(s.tree.Root, p, func(_ *site, patch *patch, d float64) bool { return d > min(reach*patch.radius, s.farthest) })
}

func (s *scatter) spacing() float64 { return s.typical }
