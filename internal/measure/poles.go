package measure

import (
	"math"
	"sort"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Poles are the surroundings of the sensors. The adjoint grows like a logarithm there, and with it the control,
// so that their largest error would only tell how near a point comes to a sensor. Over time they include the moments at which
// the state clashes with its walls. The zero value has none.
type Poles struct {
	origin geometry.Point
	width  float64
	cells  map[[2]int]bool // of a grid

	spareControl bool // which is constant on zones

	clashes [][2]float64 // spans of time in which the baseline's largest error may be that of a jump at the walls
}

func polesOf(in *problem.Instance) Poles {
	const perSpacing = 20 // cells, over the sensors' mean distance
	return PolesWithin(in, 2*math.Sqrt(in.Domain.Area()/float64(len(in.Sensors)))/perSpacing)
}

// PolesWithin returns squares whose sides are between half the reach and the reach from their sensors.
func PolesWithin(in *problem.Instance, reach float64) Poles {
	if in.Sensors == nil {
		return Poles{}
	}
	p := Poles{in.Domain.Bounds().Min, reach / 2, map[[2]int]bool{}, in.Zones != nil, nil}
	for _, s := range in.Sensors {
		for k, at := 0, p.cellOf(s.At); k < 9; k++ {
			p.cells[[2]int{at[0] + k/3 - 1, at[1] + k%3 - 1}] = true
		}
	}
	return p
}

func (p Poles) cellOf(x geometry.Point) [2]int {
	return [2]int{int((x.X1 - p.origin.X1) / p.width), int((x.X2 - p.origin.X2) / p.width)}
}

// clashesOf returns the first step after the start and after each jump, and the last before a final target, or a hundredth of the duration if that is less.
func clashesOf(e *problem.Evolution, steps []float64) (spans [][2]float64) {
	longest := e.Duration / 100
	for _, b := range append([]problem.Instant{{Jump: true}}, e.Breaks...) {
		if k := sort.SearchFloat64s(steps, b.Time+TimeEpsilon(e.Duration)); b.Jump && k < len(steps) {
			spans = append(spans, [2]float64{b.Time, min(steps[k], b.Time+longest)})
		}
	}
	if e.TracksEnd() {
		spans = append(spans, [2]float64{max(steps[len(steps)-2], e.Duration-longest), e.Duration})
	}
	return spans
}

func (p Poles) clash(t float64) bool {
	k := sort.Search(len(p.clashes), func(k int) bool { return p.clashes[k][0] > t })
	return k > 0 && t <= p.clashes[k-1][1]
}

// Hold reports whether a point lies in one of them.
func (p Poles) Hold(x geometry.Point) bool { return p.cells != nil && p.cells[p.cellOf(x)] }
