package figure

import (
	"slices"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestDetailsShowAThinStripAndLeaveAStepAlone(t *testing.T) {
	r := raster(t, "rect(0,1,0,1)", 20)
	centres, index := r.Inside()
	var details []geometry.Point
	for i := range 200 {
		along := (float64(i) + 0.5) / 200
		details = append(details, geometry.Point{X1: 0.21, X2: along}, geometry.Point{X1: along, X2: 0.4})
	}
	var values []float64
	for _, p := range slices.Concat(centres, details) {
		v := p.X2 / 10
		if p.X1 > 0.71 || p.X1 == 0.21 {
			v++
		}
		values = append(values, v)
	}
	for cell, v := range (Solution{Raster: r, Details: details}).field("", index, values).Values {
		if inStrip := cell%20 == 4; inStrip && v < 1 || !inStrip && v != values[cell] {
			t.Fatalf("column %d of row %d shows %v", cell%20, cell/20, v)
		}
	}
}
