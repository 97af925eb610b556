package geometry

import "math"

// Inradius returns the radius of the largest disc in the domain.
func (d *Domain) Inradius() float64 { return d.largest().radius }

// Incentre returns the centre of a largest disc in the domain.
func (d *Domain) Incentre() Point { return d.largest().centre }

type ball struct {
	centre Point
	radius float64
}

// A fan is a family of inward normals, for t in [0, 1]: those of a wall, or
// those that spread from a re-entrant corner.
type fan struct {
	normal func(t float64) (foot, direction Point)
	rays   int
}

// fans returns all the normals of the boundary. The centre of a largest disc lies on one of them.
func (d *Domain) fans() []fan {
	var fans []fan
	perimeter := d.Perimeter()
	for _, w := range d.walls {
		normal := func(t float64) (Point, Point) { return w.At(t), w.Normal(t) }
		fans = append(fans, fan{normal, 2 * (2 + int(256*w.Length()/perimeter))})
	}
	for _, c := range d.Corners() {
		if spread := c.Angle - math.Pi; spread > 0 {
			normal := func(t float64) (Point, Point) { return c.At, Heading(c.Direction + math.Pi/2 + t*spread) }
			fans = append(fans, fan{normal, 2 * (1 + int(8*spread))})
		}
	}
	return fans
}

// largestBall grows discs along a sample of the normals, and then refines the
// best normal. Unlike a search on a grid, it costs no more for a thin domain.
func (d *Domain) largestBall() ball {
	if w := d.walls[0]; len(d.walls) == 1 {
		return ball{w.Centre, w.Radius}
	}
	if b, ok := d.Rectangle(); ok {
		return ball{b.Centre(), min(b.Size().X1, b.Size().X2) / 2}
	}
	var best ball
	var bestFan fan
	var bestT float64
	try := func(f fan, t float64) {
		foot, direction := f.normal(t)
		if b, ok := d.grow(foot, direction, best.radius); ok {
			best, bestFan, bestT = b, f, t
		}
	}
	for _, f := range d.fans() {
		for i := range f.rays + 1 {
			try(f, float64(i)/float64(f.rays))
		}
	}
	for step := 0.5 / float64(bestFan.rays); step > 1e-10; step /= 2 {
		t := bestT
		try(bestFan, max(0, t-step))
		try(bestFan, min(1, t+step))
	}
	return best
}

// grow returns the largest disc that touches the boundary at foot and has its
// centre in the given direction, if its radius exceeds the one to beat.
func (d *Domain) grow(foot, direction Point, beat float64) (ball, bool) {
	slack := 1e-3*d.allowance + 1e-15*d.bounds.magnitude()
	fits := func(radius float64) bool { return d.Distance(foot.Add(direction.Scale(radius))) >= radius-slack }
	low, high := beat+4*slack, d.bounds.Side()
	if !fits(low) {
		return ball{}, false
	}
	for high-low > slack {
		if middle := (low + high) / 2; fits(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return ball{foot.Add(direction.Scale(low)), low}, true
}
