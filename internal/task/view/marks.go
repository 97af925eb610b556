package view

import (
	"math"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// mark puts the zones' controls and the sensors' misfits into the picture.
func (v *view) mark(picture *figure.Solution) error {
	points := append(measure.ZonePoints(v.Zones), measure.SensorPoints(v.Sensors)...)
	if points == nil {
		return nil
	}
	fields, err := v.fields(points)
	if err != nil {
		return err
	}
	sketch := picture.Sketch
	sketch.Zones, sketch.ZoneValue = zonesOf(v.problem, v.Instance, func(i int) float64 { return fields.Control[i] }), "its control u"
	for i, s := range v.Sensors {
		misfit := (fields.State[len(v.Zones)+i] - s.Reading) * math.Sqrt(s.Weight/float64(len(s.Rows)))
		sketch.Sensors = append(sketch.Sensors, figure.Mark{Name: s.Name, At: s.At, Value: misfit})
		picture.Readings = append(picture.Readings, figure.Mark{At: s.At, Value: s.Reading})
	}
	if sketch.Misfit = "state − reading"; v.Sensors != nil && v.problem.Statement.SensorTable.Sigma != nil {
		sketch.Misfit += ", in σ"
	}
	return nil
}

// zonesOf returns the zones for a sketch.
func zonesOf(p *problem.Problem, in *problem.Instance, value func(zone int) float64) (zones []figure.Zone) {
	for i, z := range in.Zones {
		zone := figure.Zone{Mark: figure.Mark{Name: z.Name, At: z.Inside, Value: value(i)}, Box: z.Box}
		where := problem.Field{Formula: z.Where}
		if in.WallControl() {
			where.Formula = p.OnWalls(z.Where)
		}
		f := where.Func()
		holds := func(x geometry.Point) bool { return f(x.X1, x.X2) != 0 }
		if in.WallControl() {
			zone.Arcs = arcsWhere(in.Arcs(problem.Condition.Controlled), holds)
		} else {
			zone.Holds = holds
		}
		zones = append(zones, zone)
	}
	return zones
}

// arcsWhere returns the parts of the arcs on which a condition holds, to within a pixel.
func arcsWhere(arcs []geometry.Arc, holds func(geometry.Point) bool) (parts []geometry.Arc) {
	total := 0.0
	for _, arc := range arcs {
		total += arc.Length()
	}
	for _, arc := range arcs {
		steps, open := math.Ceil(4096*arc.Length()/total), false
		for k := 0.0; k < steps; k++ {
			part, inside := arc, holds(arc.At((k+0.5)/steps))
			part.From, part.To = arc.From+(arc.To-arc.From)*k/steps, arc.From+(arc.To-arc.From)*(k+1)/steps
			if inside && open {
				parts[len(parts)-1].To = part.To
			} else if inside {
				parts = append(parts, part)
			}
			open = inside
		}
	}
	return parts
}
