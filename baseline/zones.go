package baseline

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// Zone is the control on one of the instance's zones.
type Zone struct {
	Value, Size, Integral float64 // Size is an area, or on walls a length
	AtLower, AtUpper      bool
}

// zoning finds the zone at a point, and knows the zones' bounds.
type zoning struct {
	zones        []problem.Zone
	where        []*formula.Program
	lower, upper []float64
	margin       float64 // of their boxes
}

func newZoning(in *problem.Instance) *zoning {
	z := &zoning{zones: in.Zones, margin: in.WallReach()}
	bound := func(e *formula.Expr, sign int) float64 {
		if e == nil {
			return math.Inf(sign)
		}
		return e.Func()(0, 0, 0)
	}
	for _, zone := range in.Zones {
		z.where = append(z.where, in.OnWalls(zone.Where).Compile("x1", "x2"))
		z.lower, z.upper = append(z.lower, bound(zone.Lower, -1)), append(z.upper, bound(zone.Upper, 1))
	}
	return z
}

// at is −1 outside them all.
func (z *zoning) at(p point) int {
	for i := range z.zones {
		box := &z.zones[i].Box
		if max(box.Min.X1-p.X1, p.X1-box.Max.X1, box.Min.X2-p.X2, p.X2-box.Max.X2) <= z.margin && z.where[i].At(p.X1, p.X2) != 0 {
			return i
		}
	}
	return -1
}

// control is the value of the zone at p.
func (z *zoning) control(values []float64, p point) float64 {
	if i := z.at(p); i >= 0 {
		return values[i]
	}
	return 0
}

func (s *solver) zoned() bool { return len(s.Zones) > 0 }

// firstZones are the values to start from. Where no wall is fixed they balance the heat at the offset, since without them there may be no state.
func (s *solver) firstZones() (values []float64) {
	for i := range s.Zones {
		u := 0.0
		if gain := s.Lumped().Gain(s.offset); !s.HasFixed() && gain != 0 {
			u = s.Lumped().Loss(s.offset) / gain
		}
		values = append(values, min(max(u, s.zoning.lower[i]), s.zoning.upper[i]))
	}
	return values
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
			weights, zones := slices.Clone(c.Weights), make([]int, len(c.Points))
			for q, p := range c.Points {
				zones[q] = e.zoning.at(p)
			}
			for _, zone := range slices.Compact(slices.Sorted(slices.Values(zones))) {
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
	shares  []share
	hessian *mat.SymDense // of the tracking, over its weight
}

// reduce takes one solve for each zone.
func (j *jacobian) reduce() (*reduced, error) {
	n := len(j.Zones)
	r := &reduced{j, j.shares(j.field), mat.NewSymDense(n, nil)}
	j.sizes = make([]float64, n)
	for _, part := range r.shares {
		j.sizes[part.zone] += part.size
	}
	for i := range n {
		unit := make([]float64, n)
		unit[i] = 1
		d, err := r.response(unit)
		if err != nil {
			return nil, err
		}
		for k, v := range r.project(d, pair{Y: 1, Q: 1})[:i+1] {
			r.hessian.SetSym(k, i, v)
		}
	}
	return r, nil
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

// solveZones is Newton's method on the zones' values, each step of which keeps the bounds exactly. To the field's equations the values are data.
func (sys *system) solveZones(accuracy float64) (err error) {
	const maxSteps = 60
	err = sys.solveField(accuracy)
	for step := 0; step < maxSteps && err == nil; step++ {
		if sys.reduced == nil || !sys.linear() {
			if sys.reduced, err = sys.last.reduce(); err != nil {
				return err
			}
		}
		values := sys.reduced.program().minimise()
		distance := apart(values, sys.zones)
		if err = sys.moveZones(values, accuracy); distance <= accuracy || sys.linear() && (step > 0 || !sys.stiff) {
			return err
		} else if step > 3 && distance <= 10*sys.unsettled { // the field is known no better
			sys.unsettled = max(sys.unsettled, distance)
			return err
		}
	}
	return cmp.Or(err, ErrNotSolved)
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
	before := sys.objective(sys.field).value()
	for k := range halvings {
		t := math.Exp2(-float64(k))
		if sys.zones = values; k > 0 {
			sys.zones = floats.AddScaledTo(make([]float64, len(from)), from, t, change)
		}
		copy(sys.x, x)
		advance(sys.x, t, d)
		err = sys.solveField(accuracy)
		if err == nil && (apart(sys.zones, from) < trusted || sys.objective(sys.field).value() <= before) || err != nil && !errors.Is(err, ErrNotSolved) {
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
		zones = append(zones, Zone{u, f.sizes[i], u * f.sizes[i], u <= s.zoning.lower[i], u >= s.zoning.upper[i]})
	}
	return zones
}
