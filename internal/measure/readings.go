package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Readings are a solution in the user's terms.
type Readings struct {
	RMSMisfit       float64         `json:"rms_misfit"`
	MaxMisfit       float64         `json:"max_misfit"`
	StateMin        float64         `json:"state_min"`
	StateMax        float64         `json:"state_max"`
	StateMinAt      *[2]float64     `json:"state_min_at,omitempty"` // nil among errors
	StateMaxAt      *[2]float64     `json:"state_max_at,omitempty"`
	ControlIntegral float64         `json:"control_integral"`
	Zones           map[string]Zone `json:"zones,omitempty"`
	WorstSensors    []SensorMisfit  `json:"worst_sensors,omitempty"`
	Support         *Support        `json:"support,omitempty"` // nil unless β > 0
	// Walls is the heat that enters through each named wall. It is nil where that is infinite.
	Walls map[string]*float64 `json:"walls"`
	// Parts divides the heat of each wall that has several conditions, by their names.
	Parts   map[string]map[string]*float64 `json:"wall_parts,omitempty"`
	Balance Balance                        `json:"balance"`
}

// Balance is the integral of the state equation: Control + Source − Reaction − Convection + Walls = 0.
// The heat of a control on the walls counts among theirs.
type Balance struct {
	Control    float64 `json:"control"`
	Source     float64 `json:"source"`
	Reaction   float64 `json:"reaction"`
	Convection float64 `json:"convection"`
	Walls      float64 `json:"walls"`
	// ControlledWalls is the share of Walls that enters through the controlled stretches.
	ControlledWalls float64 `json:"controlled_walls,omitempty"`
}

// Sum is what the terms leave.
func (b Balance) Sum() float64 { return b.Control + b.Source - b.Reaction - b.Convection + b.Walls }

// A survey gathers the readings of a baseline's solution as its quadrature goes by.
type survey struct {
	in                     *problem.Instance
	solution               *baseline.Solution
	source                 problem.Func
	forcing, spread        func(x1, x2, y float64) float64 // f − c, and ∇·b
	misfit                 *misfit
	control, support       float64 // ∫u, and the area or length on which it is not 0
	area, heaviest, length float64 // ∫w, max w, and the tracked walls
	balance                Balance

	coldest, hottest, furthest *summits
}

func newSurvey(in *problem.Instance, s *baseline.Solution) *survey {
	v := &survey{in: in, solution: s, forcing: in.Forcing(), misfit: newMisfit(in),
		coldest: newSummits(in), hottest: newSummits(in), furthest: newSummits(in)}
	for _, datum := range in.Integrands() {
		if datum.Role == problem.AsSource {
			v.source = datum.Func()
		}
	}
	equation, divergence := in.Lagrangian.Variation(problem.Adjoint).Value, formula.Number(0)
	for axis, x := range []string{"x1", "x2"} {
		b := in.Lagrangian.Written(equation.Derivative(problem.Slope(problem.State, axis)))
		divergence = formula.Call(formula.Add, divergence, b.Derivative(x))
	}
	v.spread = divergence.Func()
	return v
}

// add takes a part of the cells, or the control on a wall. Convection is integrated by parts, as the rule has no gradients.
func (v *survey) add(part sample) {
	v.control += floats.Dot(part.acting, part.Control)
	for i, w := range part.Weights {
		if part.Control[i] != 0 {
			v.support += part.acting[i]
		}
		if x, y := part.Points[i], part.State[i]; w != 0 {
			f, weight := v.source(x.X1, x.X2), v.in.Observe(x.X1, x.X2)
			v.balance.Control += part.acting[i] * part.Control[i]
			v.balance.Source += w * f
			v.balance.Reaction += w * (f - v.forcing(x.X1, x.X2, y))
			v.balance.Convection -= w * v.spread(x.X1, x.X2, y) * (y - v.solution.Offset)
			v.area, v.heaviest = v.area+w*weight, max(v.heaviest, weight)
			v.offer(x, y, v.misfit.inCells(x, y))
		}
	}
}

func (v *survey) addWalls() {
	_ = v.solution.IntegrateWalls(func(k int, b baseline.Batch) error { // only visit can fail
		stretch := v.in.Stretches[k]
		curve := v.in.Arc(stretch).Curve
		if v.in.Conditions[stretch.Condition].Tracked() {
			v.length += floats.Sum(b.Weights)
		}
		for i, x := range b.Points {
			y, inflow := b.State[i], v.in.CoefficientsAt(x).Velocity.Dot(curve.Normal(curve.Parameter(x)))
			v.balance.Convection -= b.Weights[i] * inflow * (y - v.solution.Offset)
			v.offer(x, y, v.misfit.onWall(stretch, x, y))
		}
		return nil
	})
	v.balance.Walls, v.balance.ControlledWalls = floats.Sum(v.solution.Heat), controlledHeat(v.in, v.solution.Heat)
}

func (v *survey) offer(x geometry.Point, state, misfit float64) {
	v.coldest.offer(x, -state)
	v.hottest.offer(x, state)
	v.furthest.offer(x, misfit)
}

// RMS is the root mean square, over what is tracked, of a misfit with this norm.
func (r *Reference) RMS(norm float64) float64 { return norm / math.Sqrt(cmp.Or(r.tracked, 1)) }

// read completes the survey. The control acts on this area or length.
func (r *Reference) read(v *survey, acting float64) {
	s := r.solution
	state := func(x geometry.Point) float64 {
		y, _, _ := s.At(x)
		return y
	}
	cold, least := v.coldest.climb(func(x geometry.Point) float64 { return -state(x) })
	hot, most := v.hottest.climb(state)
	far, misfit := v.furthest.climb(func(x geometry.Point) float64 { return v.misfit.at(x, state(x)) })
	r.peaks = []geometry.Point{cold, hot, far}
	r.Readings = Readings{RMSMisfit: r.RMS(s.Misfit), MaxMisfit: max(misfit, 0), StateMin: 0 - least, StateMax: most, StateMinAt: pairOf(cold), StateMaxAt: pairOf(hot),
		ControlIntegral: v.control, Zones: r.zones(func(i int) float64 { return s.Zones[i].Value }),
		Walls: heatByName(r.instance, s.Heat), Parts: heatByPart(r.instance, s.Heat), Balance: v.balance}
	r.Readings.readSensors(r.problem, s.Sensors)
	if r.instance.Sparsity > 0 {
		r.Readings.Support = &Support{shareOf(r.instance, v.support), r.patches()}
	}
	if s.Witness != nil && !math.IsNaN(r.Estimate+s.ObjectiveEstimate) {
		r.doubt(s.Witness, acting)
	}
	s.Witness = nil
}

// doubt estimates the errors of the readings from another solution.
func (r *Reference) doubt(witness *baseline.Solution, acting float64) {
	s, cold, hot, far := r.solution, r.peaks[0], r.peaks[1], r.peaks[2]
	// At a singular point the error falls so slowly with the order that it may be twice the difference of two.
	const safety = 3
	gap := func(x geometry.Point) float64 {
		own, _, _ := s.At(x)
		other, _, _ := witness.At(x)
		return safety * math.Abs(other-own)
	}
	pointwise := func(x geometry.Point) float64 { return gap(x) + r.Estimate*r.size.State.Max }
	// With sensors the estimate is that of the control's logarithms, and the state is far better. At one place two solutions may agree by chance.
	atSensors, misfit := max(gap(cold), gap(hot), r.Estimate*r.size.State.Max/100), 0.0
	for _, sensor := range r.instance.Sensors {
		atSensors = max(atSensors, gap(sensor.At))
	}
	rows, weight := sensorSums(r.instance)
	if r.MisfitEstimate += atSensors * math.Sqrt(weight); r.tracked > rows { // not only sensors
		misfit = pointwise(far)
	}
	for _, sensor := range r.instance.Sensors {
		misfit = max(misfit, atSensors*math.Sqrt(sensor.Weight))
	}
	control, b := r.Estimate*r.size.Control.L2*acting, r.Readings.Balance
	// Each term of the balance is what the others leave.
	all := r.Estimate*(math.Abs(b.Source)+floats.Norm(s.Heat, 1)) + safety*math.Abs(b.Walls-floats.Sum(witness.Heat)) + math.Abs(b.Sum())
	if !r.instance.WallControl() {
		all += control
	}
	doubt := func(own, other float64) float64 { return safety*math.Abs(other-own) + r.Estimate*math.Abs(other) }
	r.Doubts = &Readings{RMSMisfit: r.RMS(r.MisfitEstimate + math.Hypot(s.Misfit, math.Sqrt(2*s.ObjectiveEstimate)) - s.Misfit),
		MaxMisfit: misfit, StateMin: pointwise(cold), StateMax: pointwise(hot), ControlIntegral: control,
		Zones: r.zoneDoubts(),
		Walls: heatByName(r.instance, witness.Heat), Parts: heatByPart(r.instance, witness.Heat),
		Balance: Balance{all, all, all, all, all, doubt(b.ControlledWalls, controlledHeat(r.instance, witness.Heat))}}
	toDoubts := func(own, other map[string]*float64) {
		for name, heat := range other {
			if heat != nil {
				*heat = doubt(*own[name], *heat)
			}
		}
	}
	toDoubts(r.Readings.Walls, r.Doubts.Walls)
	for wall, parts := range r.Doubts.Parts {
		toDoubts(r.Readings.Parts[wall], parts)
	}
}

func pairOf(x geometry.Point) *[2]float64 { return &[2]float64{x.X1, x.X2} }

// modelReadings takes the model at the vertices, the peaks and the zones. The heat and the patches stay the baseline's.
func (r *Reference) modelReadings(cost *costIntegral, f graph.Fields) Readings {
	points, own := slices.Concat(r.vertices.Points, r.peaks), r.Readings
	state := f.State[:len(points)]
	cold, hot := floats.MinIdx(state), floats.MaxIdx(state)
	own.StateMin, own.StateMax, own.StateMinAt, own.StateMaxAt = state[cold], state[hot], pairOf(points[cold]), pairOf(points[hot])
	own.RMSMisfit, own.ControlIntegral, own.MaxMisfit = r.RMS(cost.cost().Misfit), cost.control, 0
	misfit := newMisfit(r.instance)
	for i, x := range points {
		own.MaxMisfit = max(own.MaxMisfit, misfit.at(x, state[i]))
	}
	own.readSensors(r.problem, cost.sensors)
	own.Zones = r.zones(func(i int) float64 { return f.Control[len(points)+i] })
	if own.Support != nil {
		own.Support = &Support{shareOf(r.instance, cost.support), own.Support.Patches}
	}
	return own
}

// misfit is |y − y_d|, and −∞ where nothing is tracked.
type misfit struct {
	in    *problem.Instance
	walls map[int]func(x1, x2, y float64) float64 // the tracking of each condition that has any
}

func newMisfit(in *problem.Instance) *misfit {
	m := &misfit{in, map[int]func(x1, x2, y float64) float64{}}
	for k, c := range in.Conditions {
		if c.Tracked() {
			m.walls[k] = in.WallLagrangian(k).Tracking.Func()
		}
	}
	return m
}

func (m *misfit) inCells(x geometry.Point, y float64) float64 {
	if m.in.Observe(x.X1, x.X2) > 0 {
		return math.Abs(y - m.in.Target(x.X1, x.X2))
	}
	return math.Inf(-1)
}

func (m *misfit) onWall(s problem.Stretch, x geometry.Point, y float64) float64 {
	if tracking := m.walls[s.Condition]; tracking != nil {
		return math.Sqrt(2 * tracking(x.X1, x.X2, y))
	}
	return math.Inf(-1)
}

// at reads the cells' data a hair inside the domain, since what they are on a wall alone is not tracked.
func (m *misfit) at(x geometry.Point, y float64) float64 {
	d := m.in.Domain
	if _, depth := d.NearestWall(x); depth > d.Allowance() {
		return m.inCells(x, y)
	}
	inside := math.Inf(-1)
	if moved := justInside(d, x); d.Distance(moved) > d.Allowance() {
		inside = m.inCells(moved, y)
	}
	return max(inside, m.onWall(m.in.Stretches[m.in.StretchAt(x)], x, y))
}
