package problem

import (
	"errors"
	"fmt"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// Limits on PINN_SENSORS.
const (
	MaxSensors  = 2000      // different places
	MaxReadings = 1_000_000 // rows
)

// A SensorTable is the rows of a file of readings.
type SensorTable struct {
	X1       []float64 `json:"x1"`
	X2       []float64 `json:"x2"`
	Readings []float64 `json:"readings"`
	Sigma    []float64 `json:"sigma,omitempty"` // nil: all 1
	Names    []string  `json:"names,omitempty"` // may be nil
	Lines    []int     `json:"-"`               // of the file, for messages; may be nil
}

// Deviation is σ of a row.
func (t *SensorTable) Deviation(row int) float64 {
	if t.Sigma == nil {
		return 1
	}
	return t.Sigma[row]
}

func (t *SensorTable) fault(row int, format string, args ...any) error {
	where := fmt.Sprint("row ", row+1)
	if t.Lines != nil {
		where = fmt.Sprint("line ", t.Lines[row])
	}
	if t.Names != nil && t.Names[row] != "" {
		where += fmt.Sprintf(" (%.40q)", t.Names[row])
	}
	return fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...))
}

// A Sensor is all the readings at one place. Their cost is Weight (y − Reading)²/2 + Scatter.
type Sensor struct {
	At      geometry.Point // on the wall, if it is within rounding of one
	Name    string         // of its first row, or ""
	Reading float64        // the mean, weighted by 1/σ²
	Weight  float64        // Σ 1/σ²
	Scatter float64
	Rows    []int // of the table
	Stretch int   // on which it lies, or −1
}

// readSensors gathers the table's rows by place.
func (p *Problem) readSensors() error {
	t := p.Statement.SensorTable
	if t == nil && p.Statement.Sensors != "" {
		return errors.New("it must name a CSV file with the columns x1, x2 and the readings")
	} else if t == nil {
		return nil
	}
	if err := p.gatherSensors(t); err != nil {
		return fmt.Errorf("%s: %w", p.Statement.Sensors, err)
	}
	return nil
}

func (p *Problem) gatherSensors(t *SensorTable) error {
	switch n := len(t.Readings); {
	case n == 0 || len(t.X1) != n || len(t.X2) != n || t.Sigma != nil && len(t.Sigma) != n || t.Names != nil && len(t.Names) != n:
		return errors.New("it needs at least one row, each with x1, x2 and a reading")
	case n > MaxReadings:
		return fmt.Errorf("it has %d rows, and the limit is %d; average the scans", n, MaxReadings)
	}
	typed, placed := map[geometry.Point]int{}, map[geometry.Point]int{}
	for row, reading := range t.Readings {
		x, sigma := geometry.Point{X1: t.X1[row], X2: t.X2[row]}, t.Deviation(row)
		if !moderate(reading) || !moderate(x.Norm()) {
			return t.fault(row, "a number is not finite, or beyond %g; mend or remove the row", maxValue)
		} else if !(1e-30 < sigma && sigma < 1e30) {
			return t.fault(row, "sigma is %g, and must be a positive standard deviation; remove the row to leave the reading out", sigma)
		}
		if _, known := typed[x]; !known {
			s, err := p.placeSensor(x)
			if err != nil {
				return t.fault(row, "%v", err)
			}
			if _, known := placed[s.At]; !known {
				placed[s.At], p.Sensors = len(p.Sensors), append(p.Sensors, s)
			}
			if typed[x] = placed[s.At]; len(p.Sensors) > MaxSensors {
				return fmt.Errorf("it has over %d different places; thin them out or, if they sample a whole field, give the file as PINN_TARGET", MaxSensors)
			}
		}
		s, w := &p.Sensors[typed[x]], 1/(sigma*sigma)
		if s.Rows = append(s.Rows, row); t.Names != nil && s.Name == "" {
			s.Name = t.Names[row]
		}
		step := reading - s.Reading // Welford's sums
		s.Weight += w
		s.Reading += step * (w / s.Weight)
		s.Scatter += w * step * (reading - s.Reading) / 2
	}
	return nil
}

// findSensorStretches waits for the seams, which cut stretches.
func (p *Problem) findSensorStretches() error {
	for k, s := range p.Sensors {
		if s.Stretch < 0 {
			continue
		}
		p.Sensors[k].Stretch = p.StretchAt(s.At)
		for i, stretch := range p.Stretches { // the end of a fixed stretch belongs to it
			if p.Conditions[stretch.Condition].Fixed() && p.Arc(stretch).Distance(s.At) < p.Domain.Resolution() {
				p.Sensors[k].Stretch = i
			}
		}
	}
	if p.Sensors != nil && !slices.ContainsFunc(p.Sensors, func(s Sensor) bool { return !p.Pinned(s) }) {
		return errors.New("all the sensors lie on walls where the state is fixed, so no control can move it there; give those walls a flux")
	}
	return nil
}

// Pinned reports whether a sensor lies on a fixed wall, where no control changes its misfit.
func (l *Layout) Pinned(s Sensor) bool {
	return s.Stretch >= 0 && l.Conditions[l.Stretches[s.Stretch].Condition].Fixed()
}

func (p *Problem) placeSensor(x geometry.Point) (Sensor, error) {
	k, _ := p.Domain.NearestWall(x)
	wall, depth, slack := p.Domain.Walls()[k], p.Domain.Distance(x), p.WallReach()
	if wall.Radius > 0 || wall.From.X1 != wall.To.X1 && wall.From.X2 != wall.To.X2 { // which few digits cannot hit
		slack = 5e-4 * p.Domain.Bounds().Side()
	}
	switch {
	case depth > p.WallReach():
		return Sensor{At: x, Stretch: -1}, nil
	case depth < -slack:
		return Sensor{}, fmt.Errorf("the sensor at (%g, %g) lies %.3g outside the domain %s; check its place and the unit of length", x.X1, x.X2, -depth, brief(p.Domain.String()))
	}
	x = wall.Nearest(x)
	for _, c := range p.Domain.Corners() {
		if c.At.Sub(x).Norm() < p.WallReach() {
			x = c.At
		}
	}
	return Sensor{At: x}, nil
}

// sensorsUnderstood is the table's numbers and names.
func (p *Problem) sensorsUnderstood() string {
	if t := p.Statement.SensorTable; t != nil {
		return fmt.Sprintf("%v %v %v %v %q", t.X1, t.X2, t.Readings, t.Sigma, t.Names)
	}
	return ""
}

// readings is the range of the sensors' means.
func (p *Problem) readings() Range {
	values := noValues
	for _, s := range p.Sensors {
		values = values.with(s.Reading)
	}
	return values
}
