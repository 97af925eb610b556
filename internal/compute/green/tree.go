package green

import (
	"math"
	"slices"
	"sync"
)

const (
	// fewTerms is the number up to which values are summed term by term.
	fewTerms = 400
	// A tile has so many Chebyshev nodes along each side, which take a pole one tile away to about 1e-11.
	nodes = 14
	// A tile with more near charges is divided, down to that depth.
	mostNear, mostDepth = 24, 10
)

// A tree gives the values of many sources at many points, for one θ. Each tile interpolates the sum of the terms that are far from it.
type tree struct {
	*Sources
	theta []float64
	root  *tile
}

// A charge is a term times its source's parameter.
type charge struct {
	Term
	shape
}

func (s *Sources) charges(theta []float64) (all []*charge) {
	for k, source := range s.List {
		for _, term := range source.Terms {
			term.Response, term.Pole = theta[k]*term.Response, theta[k]*term.Pole
			all = append(all, &charge{term, term.shape()})
		}
	}
	return all
}

type tile struct {
	centre   [2]float64
	half     float64
	near     []*charge
	far      [][nodes][nodes]float64 // for each output; nil for none
	children [4]func() *tile         // made when they are first needed; nil in a leaf
}

var chebyshev = func() (x [nodes]float64) {
	for i := range x {
		x[i] = math.Cos(math.Pi * float64(i) / (nodes - 1))
	}
	return x
}()

// treeFor returns the tree of the latest θ, which later calls and other sweeps share.
func (s *Sources) treeFor(theta []float64) *tree {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.latest != nil && slices.Equal(s.latest.theta, theta) {
		return s.latest
	}
	t := &tree{Sources: s, theta: slices.Clone(theta)}
	t.root = t.divided(&tile{centre: s.List[0].Terms[0].At, half: 2 * s.Scale, near: s.charges(theta)}, 0)
	s.latest = t
	return t
}

func (t *tree) divided(parent *tile, depth int) *tile {
	for k := range parent.children {
		if len(parent.near) > mostNear && depth < mostDepth {
			parent.children[k] = sync.OnceValue(func() *tile { return t.divided(t.quarter(parent, k), depth+1) })
		}
	}
	return parent
}

// quarter is the parent's k-th child. It interpolates all that is far from the parent, and the charges that are far from itself.
func (t *tree) quarter(parent *tile, k int) *tile {
	h := parent.half / 2
	q := &tile{centre: [2]float64{parent.centre[0] + float64(2*(k%2)-1)*h, parent.centre[1] + float64(2*(k/2)-1)*h}, half: h}
	rest := tile{centre: parent.centre, half: parent.half, far: parent.far}
	for _, c := range parent.near {
		if max(math.Abs(c.At[0]-q.centre[0]), math.Abs(c.At[1]-q.centre[1])) < 3*h+c.Core*t.Scale {
			q.near = append(q.near, c)
		} else {
			rest.near = append(rest.near, c)
		}
	}
	q.far = make([][nodes][nodes]float64, 2*t.Pairs)
	values := make([]float64, len(q.far))
	for i := range nodes * nodes {
		t.sum(&rest, q.centre[0]+h*chebyshev[i/nodes], q.centre[1]+h*chebyshev[i%nodes], values)
		for output, v := range values {
			q.far[output][i/nodes][i%nodes] = v
		}
	}
	return q
}

// at sets the pairs' values at a point.
func (t *tree) at(x1, x2 float64, values []float64) {
	leaf := t.root
	for leaf.children[0] != nil && max(math.Abs(x1-t.root.centre[0]), math.Abs(x2-t.root.centre[1])) <= t.root.half {
		k := 0
		if x1 > leaf.centre[0] {
			k++
		}
		if x2 > leaf.centre[1] {
			k += 2
		}
		leaf = leaf.children[k]()
	}
	t.sum(leaf, x1, x2, values)
}

// sum adds a tile's near terms to its interpolant of the others.
func (t *tree) sum(in *tile, x1, x2 float64, values []float64) {
	clear(values)
	across, up := lagrange((x1-in.centre[0])/in.half), lagrange((x2-in.centre[1])/in.half)
	for output := range in.far {
		for i := range across {
			row := 0.0
			for j, w := range &up {
				row += w * in.far[output][i][j]
			}
			values[output] += across[i] * row
		}
	}
	for _, c := range in.near {
		d1, d2 := (x1-c.At[0])/t.Scale, (x2-c.At[1])/t.Scale
		s := d1*d1 + d2*d2 + softening
		logS := math.Log(s)
		response, pole := c.outputs()
		values[response] += c.Response * c.response(s, logS).value
		values[pole] += c.Pole * driftFactor(c.Drift[0]*d1+c.Drift[1]*d2) * c.pole(s, logS).value
	}
}

// lagrange are the nodes' polynomials, in barycentric form.
func lagrange(x float64) (weights [nodes]float64) {
	total := 0.0
	for i, node := range &chebyshev {
		weights[i] = float64(1-2*(i%2)) / (x - node + 1e-100) // finite at the node itself
		if i == 0 || i == nodes-1 {
			weights[i] /= 2
		}
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}
