package geometry

import (
	"math"
	"slices"
)

// boundarySamples is how many points of the boundary Crossings looks at. Two
// crossings of one level between neighbouring points go unseen.
const boundarySamples = 4096

// A station is a sample of a level on a wall, from which the next is a step further.
type station struct {
	wall    *Wall
	t, step float64
	sign    int // 0 if the zero set passes within rounding
}

// Crossings returns the points at which level changes sign along the boundary,
// in order. Where it vanishes along whole walls on the way, both ends of that
// run are returned.
func (d *Domain) Crossings(level func(Point) float64) []Point {
	var points []Point
	for _, loop := range d.Loops {
		stations := d.survey(loop, level)
		start := slices.IndexFunc(stations, func(s station) bool { return s.sign != 0 })
		if start < 0 {
			continue
		}
		stations = slices.Concat(stations[start:], stations[:start+1])
		last := 0
		for i, s := range stations {
			if s.sign == 0 {
				continue
			}
			switch zeros := stations[last+1 : max(i, last+1)]; {
			case s.sign == stations[last].sign:
			case len(zeros) == 0:
				points = append(points, stations[last].bisect(level))
			case len(zeros) == 1:
				points = append(points, zeros[0].point())
			default:
				points = append(points, zeros[0].point(), zeros[len(zeros)-1].point())
			}
			last = i
		}
	}
	return points
}

func (d *Domain) survey(loop Loop, level func(Point) float64) []station {
	var stations []station
	perimeter := d.Perimeter()
	for i := range loop.Walls {
		w := &loop.Walls[i]
		n := 16 * (1 + int(boundarySamples/16*w.Length()/perimeter))
		for k := range n {
			s := station{wall: w, t: float64(k) / float64(n), step: 1 / float64(n)}
			p := s.point()
			nudge := w.Normal(s.t).Scale(d.allowance)
			v := level(p)
			noise := math.Abs(level(p.Add(nudge)) - v)
			if k == 0 { // at a corner the zero set may follow the wall before
				noise += math.Abs(level(p.Add(nudge.Left())) - v)
			}
			if math.Abs(v) > noise || v != 0 && math.IsNaN(noise) && !math.IsNaN(v) {
				s.sign = int(math.Copysign(1, v))
			}
			stations = append(stations, s)
		}
	}
	return stations
}

func (s station) point() Point { return s.wall.At(s.t) }

// bisect finds the change of sign between this station and the next.
func (s station) bisect(level func(Point) float64) Point {
	for range 52 {
		s.step /= 2
		if level(s.wall.At(s.t+s.step))*float64(s.sign) >= 0 {
			s.t += s.step
		}
	}
	return s.point()
}
