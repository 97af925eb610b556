package baseline

import (
	"math"
	"slices"
	"sync"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A probe is a sensor's place in a triangle.
type probe struct {
	sensor    int
	reference point
}

// findProbes lists the sensors by triangle, but for those that no control can move.
func (s *solver) findProbes(m *mesh.Mesh) map[int][]probe {
	found := map[int][]probe{}
	for i, sensor := range s.Sensors {
		if !s.Pinned(sensor) {
			t, r, _ := m.Locate(sensor.At)
			found[t] = append(found[t], probe{i, r})
		}
	}
	return found
}

// sensorTracking is a sensor's density, and its first two derivatives by the state.
var sensorTracking = sync.OnceValue(func() (programs [3]*formula.Program) {
	density := problem.SensorTracking()
	for k := range programs {
		programs[k], density = density.Compile(problem.State, problem.Reading, problem.Weight), density.Derivative(problem.State)
	}
	return programs
})

// sensed is that derivative of a sensor's cost, at y less the offset.
func (s *solver) sensed(derivative, sensor int, y float64) float64 {
	return sensorTracking()[derivative].At(y, s.Sensors[sensor].Reading-s.offset, s.Sensors[sensor].Weight)
}

// eachProbe visits the sensors in c's triangle, with the basis and the state there.
func (c *cell) eachProbe(visit func(sensor int, basis []float64, y float64)) {
	for _, p := range c.field.probes[c.Triangle] {
		basis := make([]float64, len(c.Nodes))
		c.field.Values(basis, p.reference)
		visit(p.sensor, basis, c.field.value(c.Triangle, p.reference).Y)
	}
}

// addSensors adds their point sources to the adjoint equation's residual.
func (s *solver) addSensors(residual []pair, c *cell) {
	c.eachProbe(func(sensor int, basis []float64, y float64) {
		slope := s.sensed(1, sensor, y) / s.weight
		for i, phi := range basis {
			residual[i].Y += slope * phi
		}
	})
}

// addSensorSlopes adds the derivative of that. It couples the nodes of one triangle alone, so sensors leave the matrix as sparse as it was.
func (s *solver) addSensorSlopes(l *sparse.Local, c *cell) {
	c.eachProbe(func(sensor int, basis []float64, y float64) {
		curvature := s.sensed(2, sensor, y) / s.weight
		for i, phi := range basis {
			for j, psi := range basis {
				l.Blocks[0][i*len(basis)+j] += curvature * phi * psi
			}
		}
	})
}

// readings returns y less the offset at each sensor.
func (s *solver) readings(f *field) (states []float64) {
	for _, sensor := range s.Sensors {
		if s.Pinned(sensor) {
			states = append(states, s.Boundary(sensor.At.X1, sensor.At.X2)-s.offset)
		} else {
			states = append(states, f.at(sensor.At).Y)
		}
	}
	return states
}

// sensorsPower is that of the order by which the error at the sensors falls at worst, where their poles' terms leave some of it.
func (s *solver) sensorsPower(f *field) float64 {
	const onControlledWall, atEdgeOfControl = 1, 1.25
	power, confined := math.Inf(1), s.kinked() || !s.zoned() && slices.ContainsFunc(s.Integrands(), func(d problem.Integrand) bool { return d.Role == problem.AsRegion })
	controlled := s.Arcs(problem.Condition.Controlled)
	for t, probes := range f.probes {
		shape, x := f.Mesh.Shape(t), s.Sensors[probes[0].sensor].At
		if _, distance := geometry.NearestArc(controlled, x); distance < shape.Diameter() && !s.zoned() {
			power = min(power, onControlledWall)
		} else if confined || f.logs == nil {
			power = min(power, atEdgeOfControl)
		}
		for _, c := range s.singular { // where the state's value has the root of the error that it spreads
			if c.at.Sub(x).Norm() < shape.Diameter() {
				power = min(power, 2*s.exponentOn(f.Mesh, c))
			}
		}
	}
	return power
}
