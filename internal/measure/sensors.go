package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// worstSensors is how many a report names.
const worstSensors = 5

// A SensorMisfit is a sensor's worst row.
type SensorMisfit struct {
	Name   string     `json:"name,omitempty"`
	At     [2]float64 `json:"at"`
	Misfit float64    `json:"misfit"` // (y − reading)/σ
}

// SensorPoints returns the sensors' places.
func SensorPoints(sensors []problem.Sensor) (points []geometry.Point) {
	for _, s := range sensors {
		points = append(points, s.At)
	}
	return points
}

// readSensors adds the sensors that these states fit worst.
func (r *Readings) readSensors(p *problem.Problem, states []float64) {
	var all []SensorMisfit
	for i, s := range p.Sensors {
		worst := SensorMisfit{Name: s.Name, At: *pairOf(s.At)}
		for _, row := range s.Rows {
			if misfit := (states[i] - p.Statement.SensorTable.Readings[row]) / p.Statement.SensorTable.Deviation(row); !(math.Abs(misfit) <= math.Abs(worst.Misfit)) {
				worst.Misfit = misfit
			}
		}
		all, r.MaxMisfit = append(all, worst), max(r.MaxMisfit, math.Abs(worst.Misfit))
	}
	slices.SortStableFunc(all, func(a, b SensorMisfit) int { return cmp.Compare(math.Abs(b.Misfit), math.Abs(a.Misfit)) })
	r.WorstSensors = all[:min(len(all), worstSensors)]
}

// sensorSums are the number of the sensors' rows, and Σ 1/σ² over them.
func sensorSums(in *problem.Instance) (rows, weight float64) {
	for _, s := range in.Sensors {
		rows, weight = rows+float64(len(s.Rows)), weight+s.Weight
	}
	return rows, weight
}
