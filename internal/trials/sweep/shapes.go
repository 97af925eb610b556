package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem/geometry"
)

// shape writes a rect, disc or polygon whose numbers are multiples of the unit of length.
func shape(kind string, numbers ...float64) string {
	texts := make([]string, len(numbers))
	for i, v := range numbers {
		texts[i] = fmt.Sprintf("%.2f*length", v)
	}
	return kind + "(" + strings.Join(texts, ",") + ")"
}

// outline draws a domain of about the size of (−1, 1)², and names its walls.
func (d dice) outline() (text string, walls []string) {
	b := d.between
	switch d.IntN(4) {
	case 0:
		text, walls = shape("rect", -1, b(0.3, 1.5), b(-1.2, -0.4), 1), []string{"left", "right", "bottom", "top"}
	case 1:
		text, walls = shape("disc", b(-0.2, 0.2), b(-0.2, 0.2), b(0.8, 1.3)), []string{"rim"}
	case 2:
		text, walls = polygon(-1, -1, 1, -1, 1, b(-0.3, 0.3), b(-0.3, 0.3), b(-0.3, 0.3), b(-0.3, 0.3), 1, -1, 1)
	default:
		text, walls = polygon(d.star()...)
	}
	if d.chance(0.35) {
		holes := []string{shape("disc", b(-0.6, 0.6), b(-0.6, 0.6), b(0.1, 0.3)), shape("rect", b(-0.6, -0.4), b(-0.2, 0), b(-0.6, -0.3), b(-0.1, 0.2))}
		text, walls = text+" - "+holes[d.IntN(2)], append(walls, "hole1")
	}
	return text, walls
}

func polygon(coordinates ...float64) (text string, walls []string) {
	for k := range len(coordinates) / 2 {
		walls = append(walls, fmt.Sprint("side", k+1))
	}
	return shape("polygon", coordinates...), walls
}

// star is a polygon round the origin, in either orientation, often with re-entrant corners.
func (d dice) star() (coordinates []float64) {
	n, turn := 3+d.IntN(5), float64(2*d.IntN(2)-1)
	for i := range n {
		angle, radius := turn*2*math.Pi*(float64(i)+d.between(-0.25, 0.25))/float64(n), d.between(0.6, 1.5)
		coordinates = append(coordinates, radius*math.Cos(angle), radius*math.Sin(angle))
	}
	return coordinates
}

// places returns up to n points that are so far inside the domain, and so far apart.
func (d *draft) places(n int, depth, apart float64) (all []geometry.Point) {
	for _, x := range recipe.Uniform(d.domain, 100*n, d.Rand) {
		near := func(other geometry.Point) bool { return other.Sub(x).Norm() < apart }
		if len(all) < n && d.domain.Distance(x) > min(depth, d.domain.Inradius()/2) && !slices.ContainsFunc(all, near) {
			all = append(all, x)
		}
	}
	return all
}

// patchAt is a box or a disc that reaches at most so far from its centre, and perhaps beyond the domain.
func (d dice) patchAt(x geometry.Point, reach float64) string {
	if d.chance(0.4) {
		return shape("disc", x.X1, x.X2, reach*d.between(0.5, 0.95))
	}
	a, b := reach*d.between(0.35, 0.67), reach*d.between(0.35, 0.67)
	return shape("rect", x.X1-a, x.X1+a, x.X2-b, x.X2+b)
}

func (d *draft) patch(reach float64) string { return d.patchAt(d.places(1, 0.2, 0)[0], reach) }

// halfPlane is a triangle so large that one side alone crosses the domain.
func (d *draft) halfPlane() string {
	x, angle := d.places(1, 0.2, 0)[0], d.between(0, 2*math.Pi)
	c, s := 6*math.Cos(angle), 6*math.Sin(angle)
	return shape("polygon", x.X1+c, x.X2+s, x.X1-s, x.X2+c, x.X1-c, x.X2-s)
}
