package tessellation

import (
	"math"
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/graph"
)

// A check is a place on the reference triangle at which interpolation is tested, and the area that it stands for.
type check struct {
	at     point
	weight float64
}

// linearChecks are the barycentric coordinates of a linear cell's checks. On a saddle, the centre alone shows no error.
var linearChecks = [][3]float64{{1.0 / 3, 1.0 / 3, 1.0 / 3}, {0.45, 0.45, 0.1}, {0.1, 0.45, 0.45}, {0.45, 0.1, 0.45}}

// An interpolationError is how far interpolation is off on one triangle, for state, control and adjoint.
type interpolationError struct {
	squares, largest [3]float64
	gap              float64 // between a round wall and the chords that a viewer puts in its place
}

// A probe is a check as a viewer sees it: at this place it shows what a cell interpolates at reference point r.
type probe struct {
	place, r  point
	piece     int
	weight    float64
	pointwise bool // whether its error counts for the maximum: on a sliver beside a jump, none is small
}

// exact reports whether a patch can have no error.
func (t *tessellator) exact(p *patch) bool {
	return t.Polynomial && p.basis.Order == t.Order && len(p.pieces) == 1 && !p.shape.Curved()
}

// inspect finds the patches' errors: it evaluates the solution at the nodes and at the checks.
func (t *tessellator) inspect(patches []*patch) error {
	probes := make([][]probe, len(patches))
	nodes, inside, places := make([]point, 0, 16*len(patches)), make([]point, 0, 16*len(patches)), make([]point, 0, 16*len(patches))
	for i, p := range patches {
		first := len(nodes)
		for _, c := range p.pieces {
			for _, n := range c.nodes {
				nodes, inside = append(nodes, p.shape.At(n.at)), append(inside, p.shape.At(n.inside))
			}
		}
		probes[i], p.gap = p.probes(nodes[first:])
		for _, c := range slices.Concat(p.slivers, p.checks) {
			probes[i] = append(probes[i], p.locate(c, nodes[first:]))
		}
		for _, probe := range probes[i] {
			places = append(places, probe.place)
		}
	}
	if !t.jumps {
		inside = nodes
	}
	for _, fields := range t.Snapshots {
		f, err := fields(slices.Concat(inside, places))
		if err != nil {
			return err
		}
		t.addErrors(patches, probes, f, len(nodes))
	}
	return nil
}

// addErrors takes one snapshot's fields, at so many nodes and then at the probes.
func (t *tessellator) addErrors(patches []*patch, probes [][]probe, f graph.Fields, nodes int) {
	if t.WallControl() {
		clear(f.Control)
	}
	fields := [3][]float64{f.State, f.Control, f.Adjoint}
	first, place := 0, nodes
	for i, p := range patches {
		b := p.basis
		for _, probe := range probes[i] {
			watched := fields[:]
			if t.poles.Hold(probe.place) {
				watched = fields[:1]
			}
			for k, values := range watched {
				e := math.Abs(b.interpolate(values[first+3*probe.piece:], probe.r) - values[place])
				if math.IsNaN(e) { // a chord has left the domain, or the model is not finite
					continue
				}
				p.squares[k] += probe.weight * e * e / float64(len(t.Snapshots))
				if probe.pointwise {
					p.largest[k] = max(p.largest[k], e)
				}
			}
			place++
		}
		first += len(p.pieces) * len(b.nodes)
	}
}

// probes are the cells' own checks. VTK finds reference coordinates as if a cell were straight between its nodes.
func (p *patch) probes(nodes []point) (probes []probe, gap float64) {
	probes = make([]probe, 0, len(p.pieces)*max(len(linearChecks), len(p.basis.checks))+len(p.slivers)+len(p.checks))
	add := func(piece int, corners [3]int, shares [3]float64, weight float64) {
		var place, inTriangle, inCell point
		for k, i := range corners {
			place = place.Add(nodes[3*piece+i].Scale(shares[k]))
			inTriangle, inCell = inTriangle.Add(p.pieces[piece].nodes[i].at.Scale(shares[k])), inCell.Add(p.basis.nodes[i].at.Scale(shares[k]))
		}
		probes = append(probes, probe{place, inCell, piece, weight, true})
		if p.shape.Curved() {
			gap = max(gap, p.shape.At(inTriangle).Sub(place).Norm())
		}
	}
	for i, c := range p.pieces {
		area := c.area() * p.shape.Area()
		if len(c.nodes) == 3 {
			for _, shares := range linearChecks {
				add(i, [3]int{0, 1, 2}, shares, area/float64(len(linearChecks)))
			}
			continue
		}
		for _, corners := range p.basis.checks {
			add(i, corners, linearChecks[0], area/float64(len(p.basis.checks)))
		}
	}
	return probes, gap
}

// locate finds the cell that holds a check.
func (p *patch) locate(c check, nodes []point) probe {
	found := probe{place: p.shape.At(c.at), r: c.at, weight: min(c.weight, p.shape.Area())}
	if len(p.pieces) == 1 {
		return found
	}
	deepest := math.Inf(-1)
	for i := range p.pieces {
		origin := nodes[3*i]
		u, v, d := nodes[3*i+1].Sub(origin), nodes[3*i+2].Sub(origin), found.place.Sub(origin)
		r := point{X1: d.Cross(v), X2: u.Cross(d)}.Scale(1 / u.Cross(v))
		if l := mesh.Barycentric(r); min(l[0], l[1], l[2]) > deepest {
			found.piece, found.r, deepest = i, r, min(l[0], l[1], l[2])
		}
	}
	return found
}
