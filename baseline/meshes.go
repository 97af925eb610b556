package baseline

import (
	"math"
	"slices"
	"sync"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// focus is a point near which triangles must be small.
type focus struct {
	at   point
	size float64
}

// A singularity is a junction near which the solution goes as r^exponent, with exponent < 1, from r = core out to r = reach.
type singularity struct {
	at                    point
	exponent, core, reach float64
	layer                 float64 // the layer width there
	next                  float64 // the exponent after the least, or 1 if that is smaller
}

// strong reports whether halving triangles gains too little, so that the innermost ones are to be a core of the mesh.
func (c singularity) strong() bool { return c.exponent < 0.2 }

func (c singularity) coreSize() float64 { return 1e-7 * min(c.reach, 3*c.layer) }

// withCores makes the strong singularities' terms polynomials of that degree, where m is fine enough for it.
func (s *solver) withCores(m *mesh.Mesh, degree int) *mesh.Mesh {
	for _, c := range s.singular {
		if c.strong() {
			m = m.WithCore(c.at, float64(degree)/c.exponent, 10*c.coreSize())
		}
	}
	return m
}

// exponentOn is the least exponent that is left to a mesh's polynomials.
func (s *solver) exponentOn(m *mesh.Mesh, c singularity) float64 {
	if m.HasCore(c.at, 8*s.Domain.Resolution()) {
		return c.next
	}
	return c.exponent
}

func (s *solver) singularities() (found []singularity) {
	// A cusp has no exponent. It is like a point of contact, until it is as much longer than wide as κ differs.
	const cuspAngle, cuspExponent, leastContrast = 1e-3, 0.3, 10
	for _, j := range s.Junctions() {
		c := singularity{at: j.At, exponent: 1, reach: s.Domain.Inradius(), layer: s.layerWidth(j.At)}
		low, high, cusp := math.Inf(1), 0.0, false
		for _, sector := range j.Sectors {
			low, high, cusp = min(low, sector.Diffusion), max(high, sector.Diffusion), cusp || sector.Angle < cuspAngle
		}
		if exponents := j.Exponents(); len(exponents) > 0 {
			c.exponent, c.next = exponents[0], min(1, append(exponents, 1)[1])
		}
		if cusp && high > leastContrast*low && c.exponent > 0.9 {
			c.exponent, c.core = cuspExponent, c.reach*low/high/100
		}
		if c.exponent < 1-1e-9 {
			found = append(found, c)
		}
	}
	return found
}

// foci are the corners, breaks and spots that a mesh of high order must close in on to meet a tolerance.
func (s *solver) foci(tolerance float64) (found []focus) {
	for _, c := range s.singular {
		// The error that a corner spreads is the square of its error in energy.
		strength := (1 - c.exponent) * (1 - c.exponent)
		size := min(c.reach, 3*c.layer) * math.Pow(10*tolerance/strength, 0.5/c.exponent)
		if c.strong() {
			size = c.coreSize()
		}
		found = append(found, focus{c.at, max(size, c.core, 200*s.Domain.Rounding())})
	}
	for _, p := range s.breaks {
		found = append(found, focus{p, min(s.Domain.Inradius(), 3*s.layerWidth(p)) * min(0.1, 10*tolerance)})
	}
	return slices.Concat(found, s.boundaryFoci(), s.spotFoci(), s.cornered)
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

// outline returns the arcs that every mesh follows.
func (s *solver) outline() (arcs []geometry.Arc) {
	for _, stretch := range s.Stretches {
		arcs = append(arcs, s.Arc(stretch))
	}
	for _, seam := range s.Seams {
		arcs = append(arcs, seam.Arc)
	}
	return arcs
}

// coarseMesh follows the arcs: the regular mesh with that many cells if it can, and otherwise one of that size.
func (s *solver) coarseMesh(cells int, size float64, along []geometry.Arc) (*mesh.Mesh, error) {
	if mesh.Fits(s.Domain, cells, along...) {
		return mesh.Rectangle(s.Domain.Bounds(), cells), nil
	}
	return s.generated.get(s.Domain, size, along)
}

// generatedMeshes spares generating a mesh twice, as for a first guess and then for adaptation.
type generatedMeshes struct {
	sync.Mutex
	all []generatedMesh
}

type generatedMesh struct {
	*mesh.Mesh
	size  float64
	along []geometry.Arc
}

func (g *generatedMeshes) get(d *geometry.Domain, size float64, along []geometry.Arc) (*mesh.Mesh, error) {
	g.Lock()
	defer g.Unlock()
	if i := slices.IndexFunc(g.all, func(m generatedMesh) bool { return m.size == size && slices.Equal(m.along, along) }); i >= 0 {
		return g.all[i].Mesh, nil
	}
	m, err := mesh.Generate(d, size, along...)
	if err == nil {
		g.all = append(g.all, generatedMesh{m, size, along})
	}
	return m, err
}

// fittedMesh is a coarseMesh that follows the data's jumps too, and then thin layers, unless that takes many triangles.
// Quadrature finds the jumps anyway, but polynomials converge slowly across them. It reports whether it has such layers.
func (s *solver) fittedMesh(cells int, size, tolerance float64) (m *mesh.Mesh, layered bool, err error) {
	const mostForBorders, mostForRegion, mostForLayers, mostOverTime = 1000, 80, 5000, 900
	along, circles := s.outline(), slices.DeleteFunc(s.Borders(), func(a geometry.Arc) bool { return a.Curve.Radius == 0 })
	regions := max(len(s.Zones), min(len(circles), problem.MaxZones))
	// A mesh within the allowance needs none to be held against.
	bordered, allowance := slices.Concat(along, s.Borders()), mostForBorders+mostForRegion*regions
	if m, err = s.coarseMesh(cells, size, bordered); err != nil || len(m.Triangles) > allowance {
		plain, failure := s.coarseMesh(cells, size, along)
		if failure != nil {
			return nil, false, failure
		}
		if err != nil || len(m.Triangles) > len(plain.Triangles)+allowance {
			m, bordered = plain, along
		}
	}
	along = bordered
	follow := func(arcs []geometry.Arc, most int) bool {
		if len(arcs) == 0 {
			return false
		}
		fitted, err := s.coarseMesh(cells, size, slices.Concat(along, arcs))
		if err != nil || len(fitted.Triangles) > len(m.Triangles)+most {
			return false
		}
		m, along = fitted, slices.Concat(along, arcs)
		return true
	}
	if !s.evolves() {
		layered = follow(s.layerArcs(along, tolerance), mostForLayers)
		return m, layered, nil
	}
	// Over time the steps are chosen too. Layers that cost too much are left to a looser tolerance, and at last to adaptation.
	for ; tolerance < 1; tolerance *= 3 {
		s.planSteps(tolerance)
		room := min(mostOverTime, int(0.7*s.mostNodes(MaxOrder, s.steps)/unknowns(1, MaxOrder))-len(m.Triangles))
		tensor := s.tensorMesh(along, longerSide(s.Domain)/float64(cells), tolerance)
		if tensor != nil && len(tensor.Triangles) <= len(m.Triangles)+room {
			return tensor, true, nil
		}
		if arcs := s.layerArcs(along, tolerance); len(arcs) == 0 || follow(arcs, room) {
			return m, len(arcs) > 0, nil
		}
	}
	return m, false, nil
}

// startingMesh is coarse, but sees every feature that is known beforehand.
func (s *solver) startingMesh(tolerance float64) (*mesh.Mesh, error) {
	const mostCells, mostForLayers, mostForFoci = 512, 1500, 5000
	box, cells := s.Domain.Bounds(), 8
	if s.evolves() { // each triangle costs far more
		cells = 4
	}
	if s.evolves() && tolerance > 5*looseTolerance {
		cells = 2
	}
	aspect := box.Side() / min(box.Size().X1, box.Size().X2)
	m, layered, err := s.fittedMesh(min(mostCells, max(cells, 2*int(math.Round(aspect)))), 2*box.Side()/float64(cells), tolerance)
	if err != nil {
		return nil, err
	}
	if !layered {
		m = m.RefineTo(func(centre point, diameter float64) float64 {
			return 5*s.layerWidth(centre) + max(0, s.Domain.Distance(centre)-diameter/2)
		}, mostForLayers)
	}
	foci := s.foci(tolerance)
	m = m.RefineTo(func(centre point, _ float64) float64 { return sizeNear(foci, centre) }, len(m.Triangles)+mostForFoci)
	if !layered && !s.evolves() {
		m = s.evenedOut(m, tolerance)
	}
	m = s.spreadSensors(m)
	if order := s.options.Order; order > 0 && s.options.Cells == 0 {
		return s.withCores(m, order), nil
	}
	return s.withCores(m, MaxOrder-orderGap), nil
}

// evenedOut bisects the largest triangles, as far as a smooth solution is likely to need it and that adds little. Where
// holes and corners have taken many small ones, the few large ones hold the error, and would cost a whole round.
func (s *solver) evenedOut(m *mesh.Mesh, tolerance float64) *mesh.Mesh {
	const share, rate = 0.25, MaxOrder - orderGap + 1
	needed := s.Domain.Bounds().Side() * math.Pow(tolerance/3, 1.0/rate)
	cheap := 2 * math.Sqrt(s.Domain.Area()/(share*float64(len(m.Triangles)))) // in a regular mesh with that share of them
	return m.RefineTo(func(point, float64) float64 { return max(needed, cheap) }, int((1+share)*float64(len(m.Triangles))))
}

// givenMesh has the cells that were asked for: the regular mesh of a rectangle if that follows the
// outline, and otherwise one that is graded so that singularities cost little of the order's rate.
func (s *solver) givenMesh(order int) (*mesh.Mesh, error) {
	const generatedCells, finest = 32, 1e-7
	cells := s.options.Cells
	corners := s.singular
	if mesh.Fits(s.Domain, cells, s.outline()...) && (len(s.Seams) == 0 || len(corners) == 0) {
		return mesh.Rectangle(s.Domain.Bounds(), cells), nil
	}
	size := math.Sqrt2 * longerSide(s.Domain) / float64(cells)
	coarse := size
	for coarse < longerSide(s.Domain)/generatedCells {
		coarse *= 2
	}
	m, err := mesh.Generate(s.Domain, coarse, s.outline()...)
	if err != nil {
		return nil, err
	}
	spots := s.spotFoci()
	limit := int(mostUnknowns(order)/unknowns(1, order)) + 1
	m = m.RefineTo(func(centre point, _ float64) float64 {
		allowed := min(size, sizeNear(spots, centre))
		for _, c := range corners {
			// Gradings stronger than the corner needs are wasted, as on a polygon that is nearly round.
			// Those at small exponents take many triangles for each halving, and so reach less far.
			reach := c.reach * (1 - c.exponent) * math.Sqrt(min(1, 2*c.exponent))
			if r := centre.Sub(c.at).Norm(); r < reach {
				allowed = min(allowed, max(finest*reach, c.core, size*math.Pow(r/reach, 1-c.exponent/float64(order))))
			}
		}
		return allowed
	}, limit)
	return s.withCores(m, order), checkSize(cells, order, float64(len(m.Triangles)))
}
