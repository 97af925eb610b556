package view

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/task/describe"
)

// A wallChart has points along some stretches, with their places on a chart's axis. A NaN there parts two stretches.
type wallChart struct {
	figure.Chart
	points     []geometry.Point
	conditions []problem.Condition
	places     []float64
}

// chartAlong measures a single wall by a coordinate or by its angle if it can, and else by distance.
func chartAlong(in *problem.Instance, title string, test func(problem.Condition) bool) (w wallChart) {
	const steps = 600 // in all
	stretches := slices.DeleteFunc(slices.Clone(in.Stretches), func(s problem.Stretch) bool { return !test(in.Conditions[s.Condition]) })
	total, gone := 0.0, 0.0
	for _, s := range stretches {
		total += in.Arc(s).Length()
	}
	first, single := in.Arc(stretches[0]).Curve, stretches[0].Wall == stretches[len(stretches)-1].Wall
	w.Title = title + " along " + describe.Walls(in, stretches)
	for i, s := range stretches {
		arc := in.Arc(s)
		if !single && i > 0 && s.Name != stretches[i-1].Name {
			w.Verticals = append(w.Verticals, gone)
		}
		n := 2 + math.Ceil(steps*arc.Length()/total)
		for k := 0.0; k <= n+1; k++ {
			const clearance = 1e-3 // of the ends, where another condition may hold
			x, place := arc.At(min(max(k, clearance), n-clearance)/n), 0.0
			switch {
			case single && first.Radius > 0:
				w.XLabel, place = "angle from the x₁ axis, in degrees", 180+math.Atan2(first.Centre.X2-x.X2, first.Centre.X1-x.X1)*180/math.Pi
			case single && first.From.X2 == first.To.X2:
				w.XLabel, place = "x₁", x.X1
			case single && first.From.X1 == first.To.X1:
				w.XLabel, place = "x₂", x.X2
			default:
				w.XLabel, place = "distance along them, with the domain on the left", gone+arc.Length()*k/n
			}
			if k > n {
				place = math.NaN()
			}
			w.points, w.conditions, w.places = append(w.points, x), append(w.conditions, in.Conditions[s.Condition]), append(w.places, place)
		}
		gone += arc.Length()
	}
	return w
}

func (w *wallChart) add(name string, values []float64, style figure.Style, ink int) {
	w.Curves = append(w.Curves, figure.Curve{Series: figure.Series{Name: name, X: w.places, Y: values}, Style: style, Ink: ink})
}

// wallCharts show what no map can: the control on its walls, and the state beside a wall's target.
func (v *view) wallCharts() (charts []figure.Chart, err error) {
	solved := func(w *wallChart, of func(figure.Fields) []float64) {
		w.add("baseline", of(figure.Fields(measure.BaselineAt(v.solution, w.points))), figure.Line, 0)
		if v.model != nil {
			fields, failed := v.fields(w.points)
			err = cmp.Or(err, failed)
			w.add("model", of(figure.Fields(fields)), figure.Dashed, 1)
		}
	}
	if v.WallControl() {
		w := chartAlong(v.Instance, "control u", problem.Condition.Controlled)
		solved(&w, func(f figure.Fields) []float64 { return f.Control })
		u := w.Curves[0].Y
		for _, bound := range []problem.Func{v.Lower, v.Upper} {
			if bound == nil {
				continue
			}
			// A bound that is far from the control would flatten its curve.
			if b, reach := sampled(bound, w.points), slices.Max(u)-slices.Min(u); slices.Min(b) <= slices.Max(u)+reach && slices.Max(b) >= slices.Min(u)-reach {
				w.add("bound", b, figure.Dashed, 6)
			}
		}
		charts = append(charts, w.Chart)
	}
	if slices.ContainsFunc(v.Conditions, problem.Condition.Tracked) {
		w := chartAlong(v.Instance, "state y", problem.Condition.Tracked)
		solved(&w, func(f figure.Fields) []float64 { return f.State })
		targets := make([]float64, len(w.points))
		for i, x := range w.points {
			targets[i] = w.conditions[i].Target.Func()(x.X1, x.X2)
		}
		w.add("target", targets, figure.Dashed, 2)
		charts = append(charts, w.Chart)
	}
	return charts, err
}
