package baseline

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Zone is the control on one of the instance's zones.
type Zone struct {
	Value, Size, Integral float64 // Size is an area, or on walls a length
	AtLower, AtUpper      bool
}

// A share is a triangle's part of the derivative of the residual by a zone's value.
type share struct {
	zone  int
	size  float64
	nodes []int32
	slope []pair
}

// shares integrates them.
func (s *solver) shares(f *field) []share {
	return slices.Concat(overTriangles(s, f, func(c *cell, found *[]share) {
		add := func(e *equations) {
			if e.zoning == nil {
				return
			}
			weights, zones := slices.Clone(c.Weights), slices.Clone(c.zonesAt(e.zoning))
			present := slices.Compact(slices.Clone(zones))
			slices.Sort(present)
			for _, zone := range slices.Compact(present) {
				if zone < 0 {
					continue
				}
				part := share{zone: zone, nodes: c.Nodes, slope: make([]pair, len(c.Nodes))}
				for q, w := range weights {
					if c.Weights[q] = 0; zones[q] == zone {
						c.Weights[q], part.size = w, part.size+w
					}
				}
				e.byControl.addTo(part.slope, c, nil)
				*found = append(*found, part)
			}
		}
		c.Use(c.termRule())
		add(s.cells)
		s.eachSide(c, func(_ side, e *equations) { add(e) })
	})...)
}

// reduced is the problem in the zones' values alone, about a field that solves the state and adjoint equations.
type reduced struct {
	*jacobian
	shares []share
}

func (j *jacobian) reduce() *reduced {
	r := &reduced{j, j.shares(j.field)}
	j.sizes = make([]float64, len(j.Zones))
	for _, part := range r.shares {
		j.sizes[part.zone] += part.size
	}
	return r
}

// measure gives the field its Hessian, by one solve for each zone.
func (r *reduced) measure() error {
	n := len(r.Zones)
	r.hessian = mat.NewSymDense(n, nil)
	for i := range n {
		unit := make([]float64, n)
		unit[i] = 1
		d, err := r.response(unit)
		if err != nil {
			return err
		}
		for k, v := range r.project(d, pair{Y: 1, Q: 1})[:i+1] {
			r.hessian.SetSym(k, i, v)
		}
	}
	return nil
}

// response is the field's linear change for one of the zones' values.
func (r *reduced) response(change []float64) ([]pair, error) {
	right := make([]pair, r.Total)
	for _, part := range r.shares {
		for i, node := range part.nodes {
			right[node] = right[node].Plus(-change[part.zone], part.slope[i])
		}
	}
	return r.exactly(right[:r.Free])
}

// project multiplies the free nodes' values by each zone's slopes, in those of the equations that are 1.
func (r *reduced) project(x []pair, equations pair) []float64 {
	sums := make([]float64, len(r.Zones))
	for _, part := range r.shares {
		for i, node := range part.nodes {
			if int(node) < r.Free {
				sums[part.zone] += equations.Y*part.slope[i].Y*x[node].Y + equations.Q*part.slope[i].Q*x[node].Q
			}
		}
	}
	return sums
}

// program is the quadratic model of the objective, over the tracking's weight.
func (r *reduced) program() *program {
	// The Lagrangian's term in u is linear in q, so its slope by u is q times that of the state equation.
	p := &program{hessian: mat.NewSymDense(len(r.Zones), nil), slope: r.project(r.x, pair{Q: 1}), start: r.zones, lower: r.zoning.lower, upper: r.zoning.upper}
	p.hessian.CopySym(r.hessian)
	for i, size := range r.sizes {
		effort := r.Gamma * size / r.weight
		p.hessian.SetSym(i, i, p.hessian.At(i, i)+effort)
		p.slope[i], p.prices = p.slope[i]+effort*r.zones[i], append(p.prices, r.Sparsity*size/r.weight)
	}
	return p
}

// solveZones is Newton's method on the zones' values, each step of which keeps the bounds exactly. To the field's equations the
// values are data. A Hessian, even from another mesh, serves for as long as the steps shrink quickly.
func (sys *system) solveZones(accuracy float64) error {
	const maxSteps, contraction, noise = 60, 0.1, 1e-6
	err, before, fresh := sys.solveField(accuracy), math.Inf(1), false
	for range maxSteps {
		if err != nil {
			return err
		}
		if sys.reduced == nil || !sys.linear() {
			sys.reduced = sys.last.reduce()
		}
		var values []float64
		if sys.hessian != nil {
			values = sys.reduced.program().minimise()
		}
		if values == nil || apart(values, sys.zones) > max(accuracy, contraction*before) {
			if fresh && (sys.linear() || before < max(noise, 10*sys.unsettled)) { // rounding, or a kink in y, lets it get no closer
				sys.unsettled = max(sys.unsettled, apart(values, sys.zones))
				return nil
			}
			if err := sys.reduced.measure(); err != nil {
				return err
			}
			values, fresh = sys.reduced.program().minimise(), true
		}
		// Values that vanish by symmetry are all rounding.
		rounding := 1e-13 * norm(sys.x) / math.Sqrt(float64(sys.Total)) * math.Sqrt(sys.Domain.Area()/floats.Sum(sys.sizes)) / sys.controlUnit()
		lost := floats.Distance(values, sys.zones, math.Inf(1)) < rounding
		before = apart(values, sys.zones)
		if err = sys.moveZones(values, accuracy); before <= accuracy || lost {
			return err
		}
	}
	return ErrNotSolved
}

// moveZones goes towards some values, as far as that lowers the objective.
func (sys *system) moveZones(values []float64, accuracy float64) error {
	const halvings, trusted = 12, 1e-2
	from, x, change := sys.zones, slices.Clone(sys.x), make([]float64, len(values))
	floats.SubTo(change, values, from)
	d, err := sys.reduced.response(change)
	if err != nil {
		return err
	}
	if sys.linear() {
		advance(sys.x, 1, d)
		sys.zones = values
		return sys.reduced.polish()
	}
	before := sys.integrateObjective(sys.field, 0).value()
	for k := range halvings {
		t := math.Exp2(-float64(k))
		if sys.zones = values; k > 0 {
			sys.zones = floats.AddScaledTo(make([]float64, len(from)), from, t, change)
		}
		copy(sys.x, x)
		advance(sys.x, t, d)
		err = sys.solveField(accuracy)
		if err == nil && (apart(sys.zones, from) < trusted || sys.integrateObjective(sys.field, 0).value() <= before) || err != nil && !errors.Is(err, ErrNotSolved) {
			break
		}
	}
	return err
}

// apart is the largest difference of the zones' values, over the largest value.
func apart(a, b []float64) float64 {
	if slices.Equal(a, b) {
		return 0
	}
	return floats.Distance(a, b, math.Inf(1)) / max(floats.Norm(a, math.Inf(1)), floats.Norm(b, math.Inf(1)))
}

func (s *solver) reportZones(f *field) (zones []Zone) {
	for i, u := range f.zones {
		lower, upper := s.zoning.boundsAt(i, f.time)
		zone := Zone{u, f.sizes[i], u * f.sizes[i], u <= lower, u >= upper}
		if on := f.trajectory; on != nil {
			total := floats.Dot(on.controls.row(i), on.weights)
			zone = Zone{Value: total / s.Evolution.Duration, Size: f.sizes[i], Integral: total * f.sizes[i]}
		}
		zones = append(zones, zone)
	}
	return zones
}
