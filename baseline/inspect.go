package baseline

import (
	"math"
	"slices"
	"sync"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// data are what one kind of integral has to follow.
type data struct {
	regularity  *formula.Regularity // nil if there is nothing to follow
	expressions []*formula.Expr
	formulas    []*formula.Program
	roles       []problem.Role
	spikes      []*spikes
	offset      float64 // of the target
	weight      float64 // a typical w
	control     func(x1, x2, adjoint float64) float64
	domain      *geometry.Domain
	area        float64 // of it

	borders  []border
	variants map[string]func() *data // by the borders' sides
	lock     *sync.Mutex
}

func (s *solver) newData(roles ...problem.Role) *data {
	d := &data{offset: s.offset, weight: s.weight, control: s.Control, domain: s.Domain, area: s.Domain.Area(), variants: map[string]func() *data{}, lock: &sync.Mutex{}}
	varies := false
	for _, datum := range s.integrands {
		if !slices.Contains(roles, datum.Role) {
			continue
		}
		if e := datum.Formula; e != nil {
			_, constant := e.Constant()
			d.expressions, varies = append(d.expressions, e), varies || !constant
			d.formulas, d.roles = append(d.formulas, e.Compile("x1", "x2")), append(d.roles, datum.Role)
		} else if k := s.findSpikes(datum.Samples, datum.Role); k != nil {
			d.spikes, varies = append(d.spikes, k), true
		}
	}
	if varies {
		d.examine(d.expressions)
		d.borders = findBorders(s.Domain, d.expressions)
	}
	return d
}

// examine lays out the formulas for inspectors.
func (d *data) examine(formulas []*formula.Expr) {
	box := d.domain.Bounds()
	d.regularity = formula.NewRegularity(formulas...)
	d.regularity.Relate(formula.Interval{Low: box.Min.X1, High: box.Max.X1}, formula.Interval{Low: box.Min.X2, High: box.Max.X2})
}

// An inspector studies the data on the patches of one triangle at a time.
type inspector struct {
	*data
	*formula.Examiner
	shape     mesh.Shape
	examiners map[*data]*formula.Examiner
}

// use turns to some data.
func (in *inspector) use(d *data) {
	if in.examiners[d] == nil {
		in.examiners[d] = d.regularity.Examiner()
	}
	in.data, in.Examiner = d, in.examiners[d]
}

// coordinates returns x1 and x2 on a polygon, as functions on its frame.
func (in *inspector) coordinates(polygon quadrature.Polygon, frame quadrature.Frame) (x [2]formula.Centred) {
	hull := func(first bool, v point, x1, x2 *formula.Interval) {
		if first {
			*x1, *x2 = formula.Exactly(v.X1), formula.Exactly(v.X2)
		}
		x1.Low, x1.High, x2.Low, x2.High = min(x1.Low, v.X1), max(x1.High, v.X1), min(x2.Low, v.X2), max(x2.High, v.X2)
	}
	centre := in.shape.At(frame.Centre)
	x[0].Centre, x[1].Centre = centre.X1, centre.X2
	for i, corner := range polygon {
		hull(i == 0, in.shape.At(corner), &x[0].Interval, &x[1].Interval)
		if i == 0 || in.shape.Curved() { // whose Jacobian is so nearly linear that the corners show its range
			u, v := in.shape.Jacobian(corner)
			for k, axis := range frame.Axes {
				hull(i == 0, u.Scale(axis.X1).Add(v.Scale(axis.X2)), &x[0].Slopes[k], &x[1].Slopes[k])
			}
		}
	}
	for k := range x { // a curved side bulges beyond its ends
		bulge := (x[k].Slopes[0].Width() + x[k].Slopes[1].Width()) / 2
		x[k].Low, x[k].High = x[k].Low-bulge, x[k].High+bulge
	}
	return x
}

func (in *inspector) inspect(polygon quadrature.Polygon, along point) patch {
	frame := polygon.Frame(along)
	x := in.coordinates(polygon, frame)
	in.Examine(&x)
	p := patch{Polygon: polygon, data: in.data, along: along, cause: noCause}
	if len(in.Cuts) > 0 {
		p.cuts = slices.Clone(in.Cuts)
	}
	area, worst := 2*in.shape.Area()*polygon.Area(), 0.0
	p.smooth = frame.Width()
	for k, role := range in.roles {
		f := in.Finding(k)
		remainder, values := f.Remainder, f.Interval
		// The formula is known to be finite. An enclosure that stays unbounded, as that of
		// r<1 ? exp(1/(r-1)) : 0 does along its guard, shows nothing, and samples take over.
		if share := area / in.area; math.IsInf(values.Width(), 0) && (share < 1e-11 || share < 1e-6 && f.Jumps()) {
			values = in.sampled(k, polygon, frame.Centre)
			remainder = min(remainder, values.Width())
		}
		if remainder <= 1e-14*math.Abs(f.Centre) { // it is lost in rounding
			remainder = 0
		}
		if remainder > values.Width()/100 || math.IsInf(remainder, 0) {
			p.smooth = 0
		}
		if p.cuts != nil && role != problem.AsBound { // a huge bound is one that never holds
			remainder += quadrature.Grazing * values.Width()
		}
		share := remainder / (math.Abs(f.Centre) + values.Width())
		if math.IsInf(remainder, 0) || share > worst {
			p.cause, worst = f.Cause, min(share, 1)
			if f.Remainder == 0 {
				p.cause = p.cuts[0]
			}
		}
		switch role {
		case problem.AsTarget:
			p.missed.Y, p.size.Y = p.missed.Y+area*remainder, p.size.Y+area*math.Abs(f.Centre-in.offset)
			if remainder > 0 {
				p.squared += 2 * (area * remainder) * max(values.High-in.offset, in.offset-values.Low)
			}
		case problem.AsWeight:
			p.regions.Y += area * remainder / in.weight
		case problem.AsRegion:
			p.regions.Q = area * remainder
		case problem.AsBound:
			p.missed.Q, p.size.Q = p.missed.Q+area*remainder, p.size.Q+area*math.Abs(in.control(x[0].Centre, x[1].Centre, 0))
		default:
			p.missed.Q, p.size.Q = p.missed.Q+area*remainder, p.size.Q+area*math.Abs(f.Centre)
		}
	}
	for _, k := range in.spikes {
		missed := k.missed(geometry.Box{Min: point{X1: x[0].Low, X2: x[1].Low}, Max: point{X1: x[0].High, X2: x[1].High}})
		if missed > 0 {
			p.cause, p.smooth = noCause, 0
		}
		if k.role == problem.AsTarget {
			p.missed.Y, p.size.Y = p.missed.Y+missed, p.size.Y+area*math.Abs(k.field.At(x[0].Centre, x[1].Centre)-in.offset)
		} else {
			p.missed.Q, p.size.Q = p.missed.Q+missed, p.size.Q+area*math.Abs(k.field.At(x[0].Centre, x[1].Centre))
		}
	}
	if !(p.size.Y+p.size.Q < math.Inf(1)) { // the centre lies just outside the domain
		p.size = pair{}
	}
	return p
}

var referenceSquare = quadrature.Polygon{{}, {X1: 1}, {X1: 1, X2: 1}, {X2: 1}}

// settles reports whether the data are polynomials on a box round several triangles, and if so gives their size on those.
func (in *inspector) settles(m *mesh.Mesh, from, to int) (size pair, ok bool) {
	var area float64
	if in.shape, area, ok = m.Enclosing(from, to); !ok || to-from == 1 {
		return size, false
	}
	p := in.inspect(referenceSquare, point{X1: 1})
	for k := range in.roles { // the box may reach beyond the domain, where nothing is known
		ok = ok && !in.Finding(k).Undefined && !math.IsInf(in.Finding(k).Width(), 0)
	}
	return p.size.Times(area / (2 * in.shape.Area())), ok && p.polynomial()
}

// sampled returns the range of the k-th formula at a polygon's centre and halfway to each corner.
func (in *inspector) sampled(k int, polygon quadrature.Polygon, centre point) formula.Interval {
	at := func(r point) float64 { p := in.shape.At(r); return in.formulas[k].At(p.X1, p.X2) }
	values := formula.Exactly(at(centre))
	for _, corner := range polygon {
		v := at(corner.Add(centre).Scale(0.5))
		values.Low, values.High = min(values.Low, v), max(values.High, v)
	}
	return values
}

// halve divides a patch along the contours of its cause or, where those bend too much, across them.
func (in *inspector) halve(p patch) (halves [2]patch) {
	frame := p.Frame(p.along)
	first, second := frame.Axes[0].Norm(), frame.Axes[1].Norm()
	if p.cause != noCause {
		p.along = in.gradient(p.cause, frame.Centre, p.along)
		frame = p.Frame(p.along)
		first, second = frame.Axes[0].Norm(), frame.Axes[1].Norm()
		x := in.coordinates(p.Polygon, frame)
		slopes := in.Slopes(p.cause, &x)
		if a, b := slopes[0].Magnitude(), slopes[1].Magnitude(); 0 < a+b && a+b < math.Inf(1) {
			first, second = a, b
		}
	}
	normal := p.along
	if second > first {
		normal = normal.Left()
	}
	for k, half := range p.Halves(frame.Centre, normal) {
		halves[k] = in.inspect(half, p.along)
		halves[k].smooth = max(halves[k].smooth, p.smooth)
	}
	return halves
}

// gradient returns the unit vector along which a cause rises at a point, or else the other one.
func (in *inspector) gradient(cause int32, at, otherwise point) point {
	x := in.coordinates(quadrature.Polygon{at}, quadrature.Frame{Centre: at, Axes: [2]point{{X1: 1}, {X2: 1}}})
	slopes := in.Slopes(cause, &x)
	if size := math.Hypot(slopes[0].Low, slopes[1].Low); 0 < size && size < math.Inf(1) {
		return point{X1: slopes[0].Low / size, X2: slopes[1].Low / size}
	}
	return otherwise
}
