package baseline

import (
	"math"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// specks returns for each triangle the squared norm of √γ u on islands round its sensors that are too small for its rules. The adjoint
// is infinite at a sensor, so near enough to it the control leaves zero or a bound, whatever both orders find.
func (s *solver) specks(f *field) map[int]float64 {
	found, controlled := map[int]float64{}, s.Arcs(problem.Condition.Controlled)
	if !s.kinked() {
		return nil
	}
	for t, probes := range f.probes {
		for _, p := range probes {
			x := s.Sensors[p.sensor].At
			if k, _ := geometry.NearestArc(controlled, x); s.WallControl() {
				x = controlled[k].Nearest(x)
			}
			largest, hair := 0.0, 10*s.Domain.Allowance()
			for _, beside := range []point{{X1: hair}, {X1: -hair}, {X2: hair}, {X2: -hair}} { // the control's region may end at the sensor
				largest = max(largest, s.speck(f, t, p, x, x.Add(beside)))
			}
			found[t] += largest
		}
	}
	return found
}

// speck follows a sensor's logarithms in towards x, from the furthest corner of its triangle, with the data at a place beside x.
func (s *solver) speck(f *field, t int, p probe, x, beside point) (sum float64) {
	const resolved, step, steps = 0.25, 0.25, 280 // a share of the way to that corner, and steps in log r
	shape, e := f.Mesh.Shape(t), s.cells
	if s.WallControl() {
		if e = s.controlledAt(x); e == nil || x.Sub(s.Sensors[p.sensor].At).Norm() > shape.Diameter() {
			return 0
		}
	}
	var corner point
	for k, shares := 0, mesh.Barycentric(p.reference); k < 3; k++ {
		if shares[k] <= 1.0/3+1e-9 {
			corner = f.Node(k)
		}
	}
	start := p.reference.Add(corner.Sub(p.reference).Scale(resolved))
	from, outer, poles := shape.At(start), f.value(t, start), s.polesNear(s.poles, &shape)
	strength := -s.sensed(1, p.sensor, f.value(t, p.reference).Y) / (s.weight * s.root)
	control := func(r float64) float64 {
		v := outer
		for _, pole := range poles {
			if pole.sensor == p.sensor {
				v.Q += strength * pole.height * math.Log(from.Sub(pole.at).Norm()/math.Hypot(r, x.Sub(pole.at).Norm()))
			}
		}
		return s.controlUnit() * e.control(f, beside, v)
	}
	r := from.Sub(s.Sensors[p.sensor].At).Norm()
	held := control(r)
	if control(1.01*r) != held {
		return 0
	}
	for range steps {
		r *= math.Exp(-step)
		size, change := 2*math.Pi*r*r*step, control(r)-held
		if s.WallControl() {
			size = 2 * r * step
		}
		sum += size * change * change
	}
	return sum
}

// addSpecks counts them as error, so that the mesh closes in on them, unless they are only a rounding of what the misfit could call for.
func (a *adaptation) addSpecks() {
	const rounding = 1e-12
	c, sum := &a.comparison, 0.0
	specks := a.specks(a.high)
	for t := range c.origins {
		sum += specks[t]
	}
	if sum <= rounding*rounding*c.norms.adjoint*math.Pow(min(1, a.root*a.slowestDecay()), 4) {
		return
	}
	whole := max(sum, c.norms.control)
	if a.high.logs != nil { // the field then has the specks, and only its integrals lack them, which is of second order
		whole /= math.Pow(min(1, 0.1+10*math.Sqrt(sum/whole)), 2)
	}
	for t, speck := range specks {
		c.origins[t] += speck / whole
	}
	a.oscillating = max(a.oscillating, math.Sqrt(sum/whole))
}
