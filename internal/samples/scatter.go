package samples

import (
	"math"
	"runtime"
	"slices"

	"pinnoc/internal/geometry"
	"pinnoc/internal/parallel"
)

// scatter interpolates by the modified Shepard method (Franke and Nielson; Renka): each sample carries a
// polynomial fitted to its neighbours, and these are blended by weights that vanish beyond those neighbours.
type scatter struct {
	tree     *tree
	patches  []patch        // in the tree's order
	supports []geometry.Box // by tree node: where its patches have weight
	typical  float64        // distance between samples
	farthest float64        // that any sample speaks for
}

// reach is the share of a patch's radius within which it speaks for a point.
const reach = 0.9

func newScatter(points []geometry.Point, values []float64) *scatter {
	t := newTree(points, values)
	s := &scatter{tree: t, patches: make([]patch, len(points)), supports: make([]geometry.Box, len(t.boxes))}
	const batch = 512
	batches := (len(points) + batch - 1) / batch
	spacings := make([]float64, len(points))
	pool := parallel.NewPool(min(runtime.GOMAXPROCS(0), batches))
	defer pool.Close()
	pool.For(batches, func(_, b int) {
		var found neighbours
		for i := b * batch; i < min((b+1)*batch, len(points)); i++ {
			s.patches[i] = fitPatch(t, i, &found)
			// k samples at the spacing h fill a disc of radius h√(k/π).
			spacings[i] = s.patches[i].radius * math.Sqrt(math.Pi/float64(len(found.list)))
		}
	})
	slices.Sort(spacings)
	s.typical, s.farthest = spacings[len(spacings)/2], 0.4*t.boxes[1].Size().Norm()
	s.bound(t.root())
	return s
}

// bound fills in the supports of a node and of those below it.
func (s *scatter) bound(n node) geometry.Box {
	box := emptyBox
	if n.leaf() {
		for i := n.from; i < n.to; i++ {
			p, r := s.tree.sites[i].Point, geometry.Point{X1: s.patches[i].radius, X2: s.patches[i].radius}
			box = union(box, geometry.Box{Min: p.Sub(r), Max: p.Add(r)})
		}
	} else {
		left, right := n.children()
		box = union(s.bound(left), s.bound(right))
	}
	s.supports[n.index] = box
	return box
}

// visit calls f with each sample whose patch has weight at p, and its distance, until f returns false.
func (s *scatter) visit(n node, p geometry.Point, f func(i int, distance float64) bool) bool {
	if box := &s.supports[n.index]; p.X1 < box.Min.X1 || p.X1 > box.Max.X1 || p.X2 < box.Min.X2 || p.X2 > box.Max.X2 {
		return true
	}
	if !n.leaf() {
		left, right := n.children()
		return s.visit(left, p, f) && s.visit(right, p, f)
	}
	for i := n.from; i < n.to; i++ {
		if d2, r := squaredDistance(p, s.tree.sites[i].Point), s.patches[i].radius; d2 < r*r && !f(i, math.Sqrt(d2)) {
			return false
		}
	}
	return true
}

func (s *scatter) at(p geometry.Point) float64 {
	var origin, sum, total float64
	s.visit(s.tree.root(), p, func(i int, d float64) bool {
		site, patch := &s.tree.sites[i], &s.patches[i]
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
	var found neighbours
	s.tree.nearest(p, 1, &found)
	i := found.list[0].index
	offset := p.Sub(s.tree.sites[i].Point)
	return s.tree.sites[i].value + s.patches[i].rise(offset.Scale(min(s.patches[i].radius/offset.Norm(), 1)))
}

func (s *scatter) reaches(p geometry.Point) bool {
	return !s.visit(s.tree.root(), p, func(i int, d float64) bool { return d > min(reach*s.patches[i].radius, s.farthest) })
}

func (s *scatter) spacing() float64 { return s.typical }
