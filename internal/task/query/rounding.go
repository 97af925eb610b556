package query

import (
	"math"
	"strconv"
	"strings"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// intoDomain returns x, or the nearest point of the wall if x is outside only by the rounding of its digits.
func intoDomain(x geometry.Point, d *geometry.Domain) (geometry.Point, bool) {
	if d.Contains(x) {
		return d.Project(x), true
	}
	return nearWall(x, d)
}

// ontoControlled moves a point onto a controlled wall if only the rounding of its digits keeps it off, since the control is 0 beside the wall.
func ontoControlled(x geometry.Point, p *problem.Problem) geometry.Point {
	if !p.WallControl() || !p.Conditions[p.Stretches[p.StretchAt(x)].Condition].Controlled() {
		return x
	}
	if wall, ok := nearWall(x, p.Domain); ok && wall.Sub(x).Norm() <= 1e-4*p.Domain.Bounds().Side() {
		return wall
	}
	return x
}

// nearWall returns the nearest point of the wall, and whether it rounds to x.
func nearWall(x geometry.Point, d *geometry.Domain) (geometry.Point, bool) {
	wall, size := d.Nearest(x), d.Bounds().Size()
	gap := x.Sub(wall)
	// The points that round to x fill a box, which must reach the wall along its normal.
	reach := (math.Abs(gap.X1)*rounding(x.X1, size.X1) + math.Abs(gap.X2)*rounding(x.X2, size.X2)) / gap.Norm()
	return wall, gap.Norm() <= reach+d.Allowance()
}

// IntoRange returns v, or the end of the range if v is beyond it only by the rounding of its digits.
func IntoRange(v float64, r problem.Range) (float64, bool) {
	nearest, scale := min(max(v, r.Low), r.High), math.Abs(v)
	if !r.Fixed() {
		scale = min(scale, r.High-r.Low)
	}
	return nearest, r.Contains(v) || math.Abs(v-nearest) <= rounding(v, scale)
}

// rounding returns how far v may be from the number that was meant: half a unit of its last digit.
func rounding(v, scale float64) float64 {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	leading, _ := strconv.Atoi(exponent)
	half := math.Pow10(leading-len(strings.Replace(mantissa, ".", "", 1))+1) / 2
	if math.Abs(float64(float32(v))-v) <= 2*half { // it may have been a float32 before it was printed
		half += 0x1p-24 * math.Abs(v)
	}
	return min(half, MostRounding(v, scale))
}

// MostRounding is a thousandth of the scale, since a short number such as 0.7 is more likely exact. Far from the origin it
// is up to a hundredth, as five significant digits need.
func MostRounding(v, scale float64) float64 {
	return max(1e-3*scale, min(5e-5*math.Abs(v), 1e-2*scale))
}
