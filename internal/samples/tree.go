package samples

import (
	"math"
	"math/bits"

	"pinnoc/internal/geometry"
)

const leafSize = 12

type site struct {
	geometry.Point
	value float64
}

// tree is a k-d tree. Each node is a range of the sites, halved at its median along its box's longer side.
type tree struct {
	sites []site
	boxes []geometry.Box // by node, in the order of a binary heap from 1
}

type node struct{ index, from, to int }

func (t *tree) root() node { return node{1, 0, len(t.sites)} }
func (n node) leaf() bool  { return n.to-n.from <= leafSize }

func (n node) children() (left, right node) {
	middle := (n.from + n.to) / 2
	return node{2 * n.index, n.from, middle}, node{2*n.index + 1, middle, n.to}
}

func newTree(points []geometry.Point, values []float64) *tree {
	t := &tree{sites: make([]site, len(points)), boxes: make([]geometry.Box, 2<<bits.Len(uint(len(points)/leafSize)))}
	for i, p := range points {
		t.sites[i] = site{p, values[i]}
	}
	t.build(t.root())
	return t
}

func (t *tree) build(n node) {
	box := emptyBox
	for _, s := range t.sites[n.from:n.to] {
		box = union(box, geometry.Box{Min: s.Point, Max: s.Point})
	}
	t.boxes[n.index] = box
	if n.leaf() {
		return
	}
	direction := geometry.Point{X1: 1}
	if size := box.Size(); size.X2 > size.X1 {
		direction = geometry.Point{X2: 1}
	}
	left, right := n.children()
	partition(t.sites[n.from:n.to], left.to-n.from, direction)
	t.build(left)
	t.build(right)
}

// partition moves the k sites that come first along the direction to the front (Hoare's selection).
func partition(sites []site, k int, direction geometry.Point) {
	scramble := uint64(len(sites)) // picks pivots that no regular order of the sites makes poor
	for low, high := 0, len(sites)-1; low < high; {
		scramble = scramble*6364136223846793005 + 1442695040888963407
		pivot := sites[low+int(scramble>>33)%(high-low+1)].Dot(direction)
		i, j := low, high
		for i <= j {
			for sites[i].Dot(direction) < pivot {
				i++
			}
			for sites[j].Dot(direction) > pivot {
				j--
			}
			if i <= j {
				sites[i], sites[j] = sites[j], sites[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}

type neighbour struct {
	index           int
	squaredDistance float64
}

// neighbours is the result of a search, nearest first, and its reusable space.
type neighbours struct{ list []neighbour }

// nearest finds the k sites nearest to p, or all if there are fewer.
func (t *tree) nearest(p geometry.Point, k int, found *neighbours) {
	found.list = found.list[:0]
	t.search(t.root(), p, k, found)
}

func (t *tree) search(n node, p geometry.Point, k int, found *neighbours) {
	if n.leaf() {
		for i := n.from; i < n.to; i++ {
			found.offer(neighbour{i, squaredDistance(p, t.sites[i].Point)}, k)
		}
		return
	}
	near, far := n.children()
	toNear, toFar := squaredGap(p, &t.boxes[near.index]), squaredGap(p, &t.boxes[far.index])
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if found.wants(toNear, k) {
		t.search(near, p, k, found)
	}
	if found.wants(toFar, k) {
		t.search(far, p, k, found)
	}
}

func (f *neighbours) wants(squaredDistance float64, k int) bool {
	return len(f.list) < k || squaredDistance < f.list[k-1].squaredDistance
}

func (f *neighbours) offer(n neighbour, k int) {
	if !f.wants(n.squaredDistance, k) {
		return
	}
	if len(f.list) < k {
		f.list = append(f.list, n)
	}
	i := len(f.list) - 1
	for ; i > 0 && f.list[i-1].squaredDistance > n.squaredDistance; i-- {
		f.list[i] = f.list[i-1]
	}
	f.list[i] = n
}

var emptyBox = geometry.Box{
	Min: geometry.Point{X1: math.Inf(1), X2: math.Inf(1)},
	Max: geometry.Point{X1: math.Inf(-1), X2: math.Inf(-1)},
}

func union(a, b geometry.Box) geometry.Box {
	return geometry.Box{
		Min: geometry.Point{X1: min(a.Min.X1, b.Min.X1), X2: min(a.Min.X2, b.Min.X2)},
		Max: geometry.Point{X1: max(a.Max.X1, b.Max.X1), X2: max(a.Max.X2, b.Max.X2)},
	}
}

func squaredDistance(p, q geometry.Point) float64 { return p.Sub(q).Dot(p.Sub(q)) }

// squaredGap is the squared distance from p to the box.
func squaredGap(p geometry.Point, b *geometry.Box) float64 {
	d1, d2 := max(b.Min.X1-p.X1, p.X1-b.Max.X1, 0), max(b.Min.X2-p.X2, p.X2-b.Max.X2, 0)
	return d1*d1 + d2*d2
}
