package geometry

import (
	"cmp"
	"math"
	"slices"
)

const (
	nodesPerInradius = 12
	nodeRadius       = 0.2    // of the circle, in spacings, that acts as one node held at zero
	maxNodes         = 20_000 // of a long thin domain, only the part round its widest place is taken
)

// A lattice carries the five-point Laplacian times spacing². A link that a wall
// cuts at the fraction θ adds 1/θ to the diagonal, which keeps the matrix
// symmetric and the eigenvalue of second order.
type lattice struct {
	domain       *Domain // without the holes that are smaller than a node
	origin, axis Point
	spacing      float64
	nodes        [][2]int
	index        map[[2]int]int
	diagonal     []float64
	depth        []float64 // each node's distance from the boundary, in spacings
	links        [][2]int
}

// newLattice lays a lattice along the longest wall, so that it turns with the domain.
func newLattice(d *Domain) *lattice {
	l := &lattice{origin: d.Incentre(), spacing: d.Inradius() / nodesPerInradius, index: map[[2]int]int{}}
	l.axis = slices.MaxFunc(d.walls, func(v, w Wall) int { return cmp.Compare(v.Length(), w.Length()) }).Normal(0)
	l.domain = newDomain(slices.DeleteFunc(slices.Clone(d.Loops), func(loop Loop) bool { return loop.girth() < nodeRadius*l.spacing }))
	l.node([2]int{})
	l.spread()
	// A room behind a narrow neck may hold the lowest mode, if it is not much narrower than the widest.
	for _, w := range d.walls {
		if p := w.At(0.5).Add(w.Normal(0.5).Scale(d.Inradius() / 2)); d.Distance(p) > d.Inradius()/4 {
			l.node(l.nearest(p))
			l.spread()
		}
	}
	for _, hole := range d.Loops[1:] {
		l.addPinhole(hole)
	}
	return l
}

func (l *lattice) point(at [2]int) Point {
	return l.origin.Add(l.step(at).Scale(l.spacing))
}

func (l *lattice) step(by [2]int) Point {
	return l.axis.Scale(float64(by[0])).Add(l.axis.Left().Scale(float64(by[1])))
}

func (l *lattice) nearest(p Point) [2]int {
	offset := p.Sub(l.origin).Scale(1 / l.spacing)
	return [2]int{int(math.Round(l.axis.Dot(offset))), int(math.Round(l.axis.Cross(offset)))}
}

// node returns the number of a node, which it adds if there is room.
func (l *lattice) node(at [2]int) (int, bool) {
	i, ok := l.index[at]
	if !ok && len(l.nodes) < maxNodes {
		i, ok = len(l.nodes), true
		l.index[at], l.nodes = i, append(l.nodes, at)
	}
	return i, ok
}

// spread adds every node that can be reached without crossing a wall.
func (l *lattice) spread() {
	const nearestCut = 0.02 // keeps the matrix well conditioned
	for i := len(l.diagonal); i < len(l.nodes); i++ {
		at, diagonal := l.nodes[i], 0.0
		p := l.point(at)
		depth := l.domain.clearance(p) / l.spacing
		for _, by := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			cut := math.Inf(1)
			if depth < 1+nearestCut {
				for _, w := range l.domain.walls {
					cut = min(cut, w.hit(p, l.step(by))/l.spacing)
				}
			}
			next := [2]int{at[0] + by[0], at[1] + by[1]}
			// A link that ends on a wall may slip past it by rounding.
			if cut < 1+nearestCut || depth < 1+nearestCut && l.domain.Distance(l.point(next)) <= l.domain.allowance {
				diagonal += 1 / max(min(cut, 1), nearestCut)
				continue
			}
			diagonal++
			if j, ok := l.node(next); ok && j > i {
				l.links = append(l.links, [2]int{i, j})
			}
		}
		l.diagonal, l.depth = append(l.diagonal, diagonal), append(l.depth, depth)
	}
}

// addPinhole accounts for a hole that slips between the links, and yet raises
// λ₁ by a term in 1/log(radius). The ring between the hole and the circle
// of the nearest node conducts 2π/log of the ratio of their radii.
func (l *lattice) addPinhole(hole Loop) {
	radius := hole.girth()
	if i, ok := l.index[l.nearest(hole.Bounds().Centre())]; ok && radius < l.spacing/2 && l.diagonal[i] == 4 {
		l.diagonal[i] += 2 * math.Pi / max(0.1, math.Log(nodeRadius*l.spacing/radius))
	}
}

func (l *lattice) apply(dst, v []float64) {
	for i, d := range l.diagonal {
		dst[i] = d * v[i]
	}
	for _, link := range l.links {
		dst[link[0]] -= v[link[1]]
		dst[link[1]] -= v[link[0]]
	}
}
