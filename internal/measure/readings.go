package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Readings are a solution in the user's terms.
type Readings struct {
	RMSMisfit  float64     `json:"rms_misfit"`
	MaxMisfit  float64     `json:"max_misfit"`
	StateMin   float64     `json:"state_min"`
	StateMax   float64     `json:"state_max"`
	StateMinAt *[2]float64 `json:"state_min_at,omitempty"` // nil among errors
	StateMaxAt *[2]float64 `json:"state_max_at,omitempty"`
	// Over time, the extremes have times too. FinalMisfit is the rms misfit at T: to the final target, if there is one.
	StateMinTime    *float64        `json:"state_min_time,omitempty"`
	StateMaxTime    *float64        `json:"state_max_time,omitempty"`
	FinalMisfit     *float64        `json:"final_rms_misfit,omitempty"`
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

// Balance is the integral of the state equation: Control + Source − Reaction − Convection + Walls − Stored = 0.
// The heat of a control on the walls counts among theirs.
type Balance struct {
	Control    float64 `json:"control"`
	Source     float64 `json:"source"`
	Reaction   float64 `json:"reaction"`
	Convection float64 `json:"convection"`
	Walls      float64 `json:"walls"`
	Stored     float64 `json:"stored,omitempty"` // ∫ρ (y(T) − y_0)
	// ControlledWalls is the share of Walls that enters through the controlled stretches.
	ControlledWalls float64 `json:"controlled_walls,omitempty"`
}

// Sum is what the terms leave.
func (b Balance) Sum() float64 {
	return b.Control + b.Source - b.Reaction - b.Convection + b.Walls - b.Stored
}

// RMS is the root mean square, over what is tracked, of a misfit with this norm.
func (r *Reference) RMS(norm float64) float64 { return norm / math.Sqrt(cmp.Or(r.tracked, 1)) }

// read completes the survey.
func (r *Reference) read(c *course, all tally) {
	in, s := r.instance, r.solution
	cold := c.highest(in, func(v *survey) *summits { return v.coldest }, func(_ *misfit, _ geometry.Point, y float64) float64 { return -y })
	hot := c.highest(in, func(v *survey) *summits { return v.hottest }, func(_ *misfit, _ geometry.Point, y float64) float64 { return y })
	far := c.highest(in, func(v *survey) *summits { return v.furthest }, (*misfit).at)
	if c.end != nil && in.Zones != nil { // whose kinks in time the baseline's own rule follows
		all.control = 0
		for _, z := range s.Zones {
			all.control += z.Value * z.Size * duration(in)
		}
		if !in.WallControl() {
			all.balance.Control = all.control
		}
	}
	r.peaks, r.support = [3]peak{cold, hot, far}, all.support
	all.balance.Walls, all.balance.ControlledWalls = floats.Sum(s.Heat), controlledHeat(in, s.Heat)
	r.Readings = Readings{RMSMisfit: r.RMS(s.Misfit), MaxMisfit: max(far.height, 0), StateMin: 0 - cold.height, StateMax: hot.height,
		StateMinAt: pairOf(cold.at), StateMaxAt: pairOf(hot.at), ControlIntegral: all.control, Zones: r.zones(func(i int) float64 { return s.Zones[i].Value }),
		Walls: heatByName(in, s.Heat), Parts: heatByPart(in, s.Heat), Balance: all.balance}
	if c.end != nil {
		r.Readings.StateMinTime, r.Readings.StateMaxTime, r.Readings.FinalMisfit = &cold.time, &hot.time, new(r.end.RMS(r.end.misfit))
		r.addRanges(r.Readings.Zones, BaselineZones(s, in.Zones, c.times))
	}
	r.Readings.readSensors(r.problem, s.Sensors)
	if r.instance.Sparsity > 0 {
		r.Readings.Support = &Support{shareOf(r.instance, all.support), r.patches()}
	}
	if s.Witness != nil && !math.IsNaN(r.Estimate+s.ObjectiveEstimate) {
		r.doubt(s.Witness, all.sizes.control.area)
	}
	s.Witness = nil
}

// doubt estimates the errors of the readings from another solution. The control acts on this area or length, times the duration.
func (r *Reference) doubt(witness *baseline.Solution, acting float64) {
	s, cold, hot, far := r.solution, r.peaks[0], r.peaks[1], r.peaks[2]
	gap := func(x peak) float64 {
		return safety * math.Abs(stateAt(witness, r.instance, x.at, x.time)-stateAt(s, r.instance, x.at, x.time))
	}
	pointwise := func(x peak) float64 { return gap(x) + x.passed + r.Estimate*r.size.State.Max }
	// With sensors the estimate is that of the control's logarithms, and the state is far better. At one place two solutions may agree by chance.
	atSensors, misfit := max(gap(cold), gap(hot), r.Estimate*r.size.State.Max/100), 0.0
	for _, sensor := range r.instance.Sensors {
		atSensors = max(atSensors, gap(peak{summit: summit{at: sensor.At}}))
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
	if r.timeline != nil && Switches(r.instance) { // the rule passes over the control's kinks, and the balance shows what that costs
		control += math.Abs(b.Sum())
	}
	doubt := func(own, other float64) float64 { return safety*math.Abs(other-own) + r.Estimate*math.Abs(other) }
	r.Uncertainties = &Readings{RMSMisfit: r.RMS(r.MisfitEstimate + math.Hypot(s.Misfit, math.Sqrt(2*s.ObjectiveEstimate)) - s.Misfit),
		MaxMisfit: misfit, StateMin: pointwise(cold), StateMax: pointwise(hot), ControlIntegral: control,
		Zones: r.zoneDoubts(),
		Walls: heatByName(r.instance, witness.Heat), Parts: heatByPart(r.instance, witness.Heat),
		Balance: Balance{all, all, all, all, all, 0, doubt(b.ControlledWalls, controlledHeat(r.instance, witness.Heat))}}
	if r.end != nil {
		r.Uncertainties.Balance.Stored, r.Uncertainties.FinalMisfit = all, new(r.end.RMS(r.end.MisfitEstimate))
	}
	toDoubts := func(own, other map[string]*float64) {
		for name, heat := range other {
			if heat != nil {
				*heat = doubt(*own[name], *heat)
			}
		}
	}
	toDoubts(r.Readings.Walls, r.Uncertainties.Walls)
	for wall, parts := range r.Uncertainties.Parts {
		toDoubts(r.Readings.Parts[wall], parts)
	}
}

func pairOf(x geometry.Point) *[2]float64 { return &[2]float64{x.X1, x.X2} }

// modelReadings takes the model at the vertices and the peaks: over time, at the time of each peak. The heat and the patches stay the baseline's.
func (r *Reference) modelReadings(evaluate evaluator, cost *costIntegral, onVertices graph.Fields) (Readings, error) {
	points, own := slices.Concat(r.vertices.Points, r.peakPoints()), r.Readings
	states := [3][]float64{onVertices.State, onVertices.State, onVertices.State}
	if r.timeline != nil {
		var times []float64
		for _, p := range r.peaks {
			times = append(times, slices.Repeat([]float64{p.time}, len(points))...)
		}
		f, err := evaluate(slices.Repeat(points, len(r.peaks)), times)
		if err != nil {
			return Readings{}, err
		}
		states = [3][]float64(slices.Collect(slices.Chunk(f.State, len(points))))
	}
	cold, hot := floats.MinIdx(states[0][:len(points)]), floats.MaxIdx(states[1][:len(points)])
	own.StateMin, own.StateMax, own.StateMinAt, own.StateMaxAt = states[0][cold], states[1][hot], pairOf(points[cold]), pairOf(points[hot])
	own.RMSMisfit, own.ControlIntegral, own.MaxMisfit = r.RMS(cost.cost().Misfit), cost.control, 0
	misfit := newMisfit(r.peaks[2].in)
	for i, x := range points {
		own.MaxMisfit = max(own.MaxMisfit, misfit.at(x, states[2][i]))
	}
	own.readSensors(r.problem, cost.sensors)
	if own.Support != nil {
		own.Support = &Support{min(max(shareOf(r.instance, cost.support), 0), 1), own.Support.Patches}
	}
	return own, nil
}

func (r *Reference) peakPoints() []geometry.Point {
	return []geometry.Point{r.peaks[0].at, r.peaks[1].at, r.peaks[2].at}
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
