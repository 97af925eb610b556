package geometry

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Loop is a closed curve: a circle, or a polygon's sides in order, with
// collinear ones merged.
type Loop struct {
	Walls []Wall
	typed []namedWall
}

// Corner is where two walls meet. The domain fills the directions from
// Direction to Direction+Angle, and Angle lies in (0, 2π).
type Corner struct {
	At        Point
	Angle     float64
	Direction float64
}

// Share returns how far round the corner p lies: 0 along Direction, and 1 along the other side.
func (c Corner) Share(p Point) float64 {
	bisector, offset := Heading(c.Direction+c.Angle/2), p.Sub(c.At)
	return max(0, min(1, 0.5+math.Atan2(bisector.Cross(offset), bisector.Dot(offset))/c.Angle))
}

func circle(centre Point, radius float64, hole bool) Loop {
	start := centre.Add(Point{radius, 0})
	return Loop{Walls: []Wall{{From: start, To: start, Centre: centre, Radius: radius, Hole: hole}}}
}

// polygon returns the loop through the vertices, which may run either way round.
func polygon(vertices []Point, hole bool) (Loop, error) {
	box := BoxAround(vertices...)
	vertices = essential(vertices, box.allowance())
	if len(vertices) < 3 {
		return Loop{}, errors.New("its vertices enclose no area; give three or more that are not in one line")
	}
	loop := through(vertices, hole)
	for i, v := range loop.Walls {
		for j, w := range loop.Walls[:i] {
			distance, at := gap(v, w)
			// Neighbours share an end, and touch elsewhere only if one folds back onto the other.
			if j == i-1 {
				distance = min(v.Distance(w.From), w.Distance(v.To))
			} else if j == 0 && i == len(vertices)-1 {
				distance = min(v.Distance(w.To), w.Distance(v.From))
			}
			if distance <= minGap*box.Side() {
				return Loop{}, fmt.Errorf("it crosses or touches itself at %s, where the side %s to %s meets the side %s to %s; list the vertices in order round the boundary",
					at.text(), w.From.text(), w.To.text(), v.From.text(), v.To.text())
			}
		}
	}
	if (loop.area() < 0) != hole {
		slices.Reverse(vertices[1:])
		loop = through(vertices, hole)
	}
	return loop, nil
}

// essential drops the vertices that lie on the segment between their
// neighbours, repeated ones among them.
func essential(vertices []Point, allowance float64) []Point {
	for i := len(vertices) - 1; i >= 0 && len(vertices) > 2; i-- {
		n := len(vertices)
		if (Wall{From: vertices[(i+n-1)%n], To: vertices[(i+1)%n]}).Distance(vertices[i]) <= allowance {
			vertices = slices.Delete(vertices, i, i+1)
			i = len(vertices)
		}
	}
	return vertices
}

func through(vertices []Point, hole bool) Loop {
	walls := make([]Wall, len(vertices))
	for i, from := range vertices {
		walls[i] = Wall{From: from, To: vertices[(i+1)%len(vertices)], Hole: hole}
	}
	return Loop{Walls: walls}
}

func (l Loop) round() bool { return l.Walls[0].Radius > 0 }

// area is negative for a loop that runs clockwise.
func (l Loop) area() float64 {
	first := l.Walls[0]
	if l.round() {
		return math.Pi * first.Radius * first.Radius * -first.Normal(0).X1
	}
	twice := 0.0
	for _, w := range l.Walls {
		twice += w.From.Sub(first.From).Cross(w.To.Sub(first.From))
	}
	return twice / 2
}

// girth returns the radius of the circle that is as long as the loop.
func (l Loop) girth() float64 { return length(l.Walls) / (2 * math.Pi) }

func length(walls []Wall) float64 {
	total := 0.0
	for _, w := range walls {
		total += w.Length()
	}
	return total
}

// extent returns the loop's bounding box in the frame whose first axis is the unit vector.
func (l Loop) extent(axis Point) Box {
	var points []Point
	for _, w := range l.Walls {
		p := w.From
		if l.round() {
			p = w.Centre
		}
		p, reach := Point{axis.Dot(p), axis.Cross(p)}, Point{w.Radius, w.Radius}
		points = append(points, p.Sub(reach), p.Add(reach))
	}
	return BoxAround(points...)
}

// Bounds is the smallest box round the loop.
func (l Loop) Bounds() Box { return l.extent(Point{1, 0}) }

// encloses reports whether the loop runs round p.
func (l Loop) encloses(p Point) bool {
	if w := &l.Walls[0]; l.round() {
		offset := p.Sub(w.Centre)
		return offset.Dot(offset) < w.Radius*w.Radius
	}
	inside := false
	for i := range l.Walls {
		w := &l.Walls[i]
		if up := w.To.X2 > p.X2; up != (w.From.X2 > p.X2) && up == (w.To.Sub(w.From).Cross(p.Sub(w.From)) > 0) {
			inside = !inside
		}
	}
	return inside
}

// corners returns the corner at the start of each wall.
func (l Loop) corners() []Corner {
	if l.round() {
		return nil
	}
	corners := make([]Corner, len(l.Walls))
	before := l.Walls[len(l.Walls)-1]
	for i, w := range l.Walls {
		in, out := before.To.Sub(before.From), w.To.Sub(w.From)
		corners[i] = Corner{At: w.From, Angle: math.Pi - math.Atan2(in.Cross(out), in.Dot(out)), Direction: out.angle()}
		before = w
	}
	return corners
}
