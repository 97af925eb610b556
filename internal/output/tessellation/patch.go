package tessellation

import (
	"cmp"
	"math"

	"pinnoc/baseline/mesh"
)

// hairFor is how far inside its cell a node's data are read, in reference coordinates. It must outlast the rounding of the place.
func (t *tessellator) hairFor(shape *mesh.Shape) float64 {
	const least, most, roundings = 1e-9, 1e-4, 16
	return min(max(least, roundings*t.Domain.Rounding()*shape.Diameter()/(2*shape.Area())), most)
}

var centroid = point{X1: 1.0 / 3, X2: 1.0 / 3}

// A node is a place on the reference triangle, and one beside it that is on its cell's side of any jump.
type node struct {
	at, inside point
	name       uint64
}

func between(a, b point, share float64) point { return a.Add(b.Sub(a).Scale(share)) }

func (n node) towards(other node, share float64) node {
	return node{at: between(n.at, other.at, share), inside: between(n.inside, other.inside, share)}
}

// A piece is one cell.
type piece struct {
	nodes  []node
	side   uint64 // tells apart the sides of the jumps
	active int8
}

// A patch is the cells on one triangle.
type patch struct {
	vertices   [3]int32
	shape      mesh.Shape
	basis      *basis // of all its pieces
	pieces     []piece
	slivers    []check // between the cuts, which are straight, and their curves
	rulePoints []int   // those of the Solution's Quadrature that lie on it
	checks     []check // where they lie
	interpolationError
}

// size is about how many nodes the patch adds.
func (p *patch) size() float64 { return float64(len(p.pieces)*p.basis.Order*p.basis.Order) / 2 }

// A level vanishes, on the reference triangle, where a field jumps or has a kink.
type level struct {
	at     func(point) float64
	number int
	hair   float64
	// ofData is set for an interface, which may enclose a strip. Otherwise the level is positive where this bound, or for 0 neither, is active.
	ofData bool
	bound  int8
	mark   uint64 // what the positive side adds to a piece's side
}

// divide turns the patches' triangles into cells.
func (t *tessellator) divide(patches []*patch) error {
	for _, p := range patches {
		p.basis = t.basisFor(&p.shape)
	}
	adjoint, err := t.adjoint(patches)
	if err != nil {
		return err
	}
	for _, p := range patches {
		levels := t.interfaces(&p.shape)
		if b := t.adjointBasis(p); kinked(t.Instance) {
			levels, adjoint = append(levels, t.switches(&p.shape, b, adjoint)...), adjoint[len(b.nodes):]
		}
		hair := t.hairFor(&p.shape)
		nodes := p.basis.named(p.vertices, hair)
		p.pieces = []piece{{nodes: nodes[:3]}}
		for k, l := range levels {
			l.number, l.hair = k, hair
			p.cut(l)
		}
		if len(p.pieces) == 1 {
			p.pieces[0].nodes = nodes
		} else {
			p.basis = t.bases[1]
		}
	}
	return nil
}

// adjoint returns, if the control switches, its values at the nodes of each patch's adjointBasis.
func (t *tessellator) adjoint(patches []*patch) ([]float64, error) {
	if !kinked(t.Instance) {
		return nil, nil
	}
	var places []point
	for _, p := range patches {
		for _, n := range t.adjointBasis(p).nodes {
			places = append(places, p.shape.At(n.at))
		}
	}
	f, err := t.Fields(places)
	return f.Adjoint, err
}

// adjointBasis has an order to spare, since a small error of the adjoint may switch the control.
func (t *tessellator) adjointBasis(p *patch) *basis {
	return t.bases[min(p.basis.Order+1, len(t.bases)-1)]
}

// basisFor has a lower order on a triangle so much smaller than its element that a higher one would only take room.
func (t *tessellator) basisFor(shape *mesh.Shape) *basis {
	// On a part h of an element H, interpolation of order k is off by about (h/H)ᵏ⁺¹.
	order := len(t.bases) - 1
	if order > 1 && !shape.Curved() {
		if element, _, ok := t.Mesh.Locate(shape.Centre()); ok {
			whole := t.Mesh.Shape(element)
			for order > 1 && math.Pow(shape.Area()/whole.Area(), float64(order)/2) < t.tolerance {
				order--
			}
		}
	}
	return t.bases[order]
}

func (t *tessellator) interfaces(shape *mesh.Shape) (levels []level) {
	for k, in := range t.Interfaces {
		l := level{ofData: true, at: func(r point) float64 {
			x := shape.At(r)
			return in.Level(x.X1, x.X2)
		}}
		if in.Jump {
			l.mark = nameBetween(0, 0, k)
		}
		levels = append(levels, l)
	}
	return levels
}

// switches are the edges of the support and of the active set, for the polynomial that has these values of the adjoint.
func (t *tessellator) switches(shape *mesh.Shape, b *basis, adjoint []float64) (levels []level) {
	// The level is positive where the adjoint is beyond the threshold, which is NaN where there is none.
	add := func(bound int8, sign float64, threshold func(x point) float64) {
		levels = append(levels, level{bound: bound, at: func(r point) float64 {
			x := shape.At(r)
			if beyond := sign * (b.interpolate(adjoint, r) - threshold(x)); t.Acts(x.X1, x.X2) != 0 && !math.IsNaN(beyond) {
				return beyond
			}
			return -1
		}})
	}
	for _, sign := range []float64{-1, 1} {
		if t.Sparsity > 0 {
			add(0, sign, func(x point) float64 {
				if t.Lower != nil && t.Lower(x.X1, x.X2) >= 0 || t.Upper != nil && t.Upper(x.X1, x.X2) <= 0 {
					return math.NaN()
				}
				return sign * t.Sparsity
			})
		}
	}
	for k, bound := range []func(x1, x2 float64) float64{t.Lower, t.Upper} {
		if sign := float64(2*k - 1); bound != nil {
			add(int8(sign), sign, func(x point) float64 {
				u := bound(x.X1, x.X2)
				return t.Gamma*u + math.Copysign(t.Sparsity, cmp.Or(u, -sign))
			})
		}
	}
	return levels
}
