package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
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

// read sets the readings.
func (r *Reference) read(c *trajectory, all totals) {
	in, s := r.instance, r.solution
	cold := c.highest(in, func(v *accumulator) *maximiser { return v.coldest }, func(_ *misfit, _ geometry.Point, y float64) float64 { return -y })
	hot := c.highest(in, func(v *accumulator) *maximiser { return v.hottest }, func(_ *misfit, _ geometry.Point, y float64) float64 { return y })
	far := c.highest(in, func(v *accumulator) *maximiser { return v.furthest }, (*misfit).at)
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
		r.estimateUncertainties(s.Witness, all.sizes.control.area)
	}
	s.Witness = nil
}

func pairOf(x geometry.Point) *[2]float64 { return &[2]float64{x.X1, x.X2} }

// modelReadings takes the model at the vertices and the peaks: over time, at the time of each peak. The heat and the patches stay the baseline's.
func (r *Reference) modelReadings(evaluate evaluator, cost *costIntegral, onVertices graph.Fields) (Readings, error) {
	points, own := slices.Concat(r.vertices.Points, r.peakPoints()), r.Readings
	states := [3][]float64{onVertices.State, onVertices.State, onVertices.State}
	if r.evolves() {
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
