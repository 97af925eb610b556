package view

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem/geometry"
)

// activeSet is −1 where the lower bound holds the control back, +1 where the upper one does, and 0 where neither does.
func (v *view) activeSet(points []geometry.Point, fields graph.Fields) []int8 {
	active, control := make([]int8, len(points)), slices.Clone(fields.Control)
	for i, x := range points {
		if v.Zones == nil { // the law rounds as the bounds do, and a model may not
			control[i] = v.Control(x.X1, x.X2, fields.Adjoint[i])
		}
	}
	for i, side := range v.activeNodes(nil, points, control) {
		if x := points[i]; v.Acts(x.X1, x.X2) != 0 {
			active[i] = int8(side)
		}
	}
	return active
}

// activeNodes takes the cells' word for the first nodes, and reads the others off the control.
func (v *view) activeNodes(known []int8, places []geometry.Point, control []float64) []float64 {
	active, zoning := make([]float64, len(places)), measure.Zoning(v.Instance)
	for i, x := range places {
		var side int8
		switch {
		case v.Zones != nil:
			if zone := int(zoning(x)); zone > 0 {
				lower, upper := measure.ZoneBounds(v.Zones[zone-1])
				active[i] = map[measure.Limit]float64{measure.Lower: -1, measure.Upper: 1, measure.Both: figure.BothBounds}[measure.LimitOf(control[i], lower, upper)]
			}
			continue
		case i < len(known):
			side = known[i]
		case v.Lower != nil && control[i] <= v.Lower(x.X1, x.X2):
			side = -1
		case v.Upper != nil && control[i] >= v.Upper(x.X1, x.X2):
			side = 1
		}
		active[i] = float64(v.unlessFixed(x, side))
	}
	return active
}

// unlessFixed returns the active bound, or figure.BothBounds where they are equal and leave no choice.
func (v *view) unlessFixed(x geometry.Point, active int8) int8 {
	if v.Lower != nil && v.Upper != nil && v.Lower(x.X1, x.X2) >= v.Upper(x.X1, x.X2) {
		return figure.BothBounds
	}
	return active
}
