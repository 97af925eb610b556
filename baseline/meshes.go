package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/mesh"
)

// focus is a point near which triangles must be small.
type focus struct {
	at   point
	size float64
}

// reentrant is a corner near which the solution goes as r^exponent, with exponent < 1, out to r = reach.
type reentrant struct {
	at              point
	exponent, reach float64
	layer           float64 // the layer width there
}

func (s *solver) reentrantCorners() (found []reentrant) {
	for _, c := range s.Domain.Corners() {
		if c.Angle > math.Pi {
			found = append(found, reentrant{c.At, math.Pi / c.Angle, s.Domain.Inradius(), s.layerWidth(c.At)})
		}
	}
	return found
}

// foci are the corners, breaks and spots that a mesh of high order must close in on to meet a tolerance.
func (s *solver) foci(tolerance float64) (found []focus) {
	for _, c := range s.reentrantCorners() {
		// The error that a corner spreads is the square of its error in energy.
		strength := (1 - c.exponent) * (1 - c.exponent)
		found = append(found, focus{c.at, min(c.reach, 3*c.layer) * math.Pow(10*tolerance/strength, 0.5/c.exponent)})
	}
	for _, p := range s.breaks {
		found = append(found, focus{p, min(s.Domain.Inradius(), 3*s.layerWidth(p)) * min(0.1, 10*tolerance)})
	}
	return slices.Concat(found, s.boundaryFoci(), s.spotFoci())
}

func (s *solver) spotFoci() (found []focus) {
	for _, spot := range s.Spots() {
		found = append(found, focus{spot.Centre, 2 * spot.Radius})
	}
	return found
}

// sizeNear grades triangles geometrically towards the foci.
func sizeNear(foci []focus, centre point) float64 {
	const growth = 1.7 // a triangle at a focus is further across than this times its centre's distance
	size := math.Inf(1)
	for _, f := range foci {
		d := centre.Sub(f.at)
		size = min(size, max(f.size, growth*math.Sqrt(d.Dot(d))))
	}
	return size
}

// startingMesh is coarse, but sees every feature that is known beforehand.
func (s *solver) startingMesh(tolerance float64) (m *mesh.Mesh, err error) {
	const cells, mostCells, mostForLayers, mostForFoci = 8, 512, 1500, 5000
	if box, ok := s.Domain.Rectangle(); ok {
		aspect := longerSide(s.Domain) / min(box.Size().X1, box.Size().X2)
		m = mesh.Rectangle(box, min(mostCells, max(cells, 2*int(math.Round(aspect)))))
	} else if m, err = mesh.Generate(s.Domain, 2*longerSide(s.Domain)/cells); err != nil {
		return nil, err
	}
	m = m.RefineTo(func(centre point, diameter float64) float64 {
		return 5*s.layerWidth(centre) + max(0, s.Domain.Distance(centre)-diameter/2)
	}, mostForLayers)
	foci := s.foci(tolerance)
	return m.RefineTo(func(centre point, _ float64) float64 { return sizeNear(foci, centre) }, len(m.Triangles)+mostForFoci), nil
}

// givenMesh has the cells that were asked for: a regular mesh of a rectangle, and
// otherwise one that is graded so that re-entrant corners cost little of the order's rate.
func (s *solver) givenMesh(order int) (*mesh.Mesh, error) {
	const generatedCells, finest = 32, 1e-7
	cells := s.options.Cells
	if box, ok := s.Domain.Rectangle(); ok {
		return mesh.Rectangle(box, cells), nil
	}
	size := math.Sqrt2 * longerSide(s.Domain) / float64(cells)
	coarse := size
	for coarse < longerSide(s.Domain)/generatedCells {
		coarse *= 2
	}
	m, err := mesh.Generate(s.Domain, coarse)
	if err != nil {
		return nil, err
	}
	corners, spots := s.reentrantCorners(), s.spotFoci()
	limit := int(mostUnknowns(order)/unknowns(1, order)) + 1
	m = m.RefineTo(func(centre point, _ float64) float64 {
		allowed := min(size, sizeNear(spots, centre))
		for _, c := range corners {
			// Gradings stronger than the corner needs are wasted, as on a polygon that is nearly round.
			reach := c.reach * (1 - c.exponent)
			if r := centre.Sub(c.at).Norm(); r < reach {
				allowed = min(allowed, max(finest*reach, size*math.Pow(r/reach, 1-c.exponent/float64(order))))
			}
		}
		return allowed
	}, limit)
	return m, checkSize(cells, order, float64(len(m.Triangles)))
}
