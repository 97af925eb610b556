package adversary

import (
	"fmt"
	"strings"

	"pinnoc/internal/measure/exact"
)

// A frame turns, scales and moves (X, Y) to (x₁, x₂).
type frame struct{ cos, sin, scale, shift1, shift2 float64 }

func (d dice) anyFrame() frame {
	f := frame{cos: 1, scale: oneOf(d, 1, 1, 1, 0.3, 0.007, 70)}
	if d.chance(0.35) {
		// Pythagorean angles keep the corners' decimals short and exact.
		turn := oneOf(d, [2]float64{0.8, 0.6}, [2]float64{0.28, 0.96}, [2]float64{0.96, -0.28})
		f.cos, f.sin = turn[0], turn[1]
	}
	if d.chance(0.35) {
		f.shift1, f.shift2 = f.scale*d.between(-3, 3), f.scale*d.between(-3, 3)
	}
	return f
}

func (f frame) outward(x, y float64) (x1, x2 float64) {
	return f.shift1 + f.scale*(f.cos*x-f.sin*y), f.shift2 + f.scale*(f.sin*x+f.cos*y)
}

func (f frame) inward(x1, x2 float64) (x, y float64) {
	x1, x2 = (x1-f.shift1)/f.scale, (x2-f.shift2)/f.scale
	return f.cos*x1 + f.sin*x2, f.cos*x2 - f.sin*x1
}

// line is the equation form = level of the line on which X (axis 0) or Y (axis 1) has a value.
func (f frame) line(axis int, value float64) (form string, level float64) {
	a, b := [...]float64{f.cos, -f.sin}[axis], [...]float64{f.sin, f.cos}[axis]
	form = fmt.Sprintf("%g*x1%+g*x2", a, b)
	if f.sin == 0 {
		form = fmt.Sprint("x", axis+1)
	}
	return form, rounded(a*f.shift1+b*f.shift2+f.scale*value, 12)
}

// coordinate writes X or Y.
func (f frame) coordinate(axis int) string {
	text, origin := f.line(axis, 0)
	if origin != 0 {
		text += fmt.Sprintf("%+g", -origin)
	}
	if origin != 0 || f.sin != 0 {
		text = "(" + text + ")"
	}
	if f.scale != 1 {
		text = fmt.Sprintf("(%s/%g)", text, f.scale)
	}
	return text
}

func (f frame) point(x, y float64) string {
	x1, x2 := f.outward(x, y)
	return fmt.Sprintf("%.12g,%.12g", x1, x2)
}

func (f frame) square() string {
	if f.sin == 0 {
		return fmt.Sprintf("rect(%.12g,%.12g,%.12g,%.12g)", f.shift1, f.shift1+f.scale, f.shift2, f.shift2+f.scale)
	}
	return fmt.Sprintf("polygon(%s,%s,%s,%s)", f.point(0, 0), f.point(1, 0), f.point(1, 1), f.point(0, 1))
}

func (f frame) disc(radius float64) string {
	return fmt.Sprintf("disc(%s,%.12g)", f.point(0, 0), radius*f.scale)
}

// place restates a problem in x₁ and x₂. The state keeps its values, so all that is like Δy is divided by the unit of area.
func (f frame) place(p Problem) Problem {
	area := f.scale * f.scale
	coordinates := strings.NewReplacer("X", f.coordinate(0), "Y", f.coordinate(1))
	for name, text := range p.Settings {
		if area != 1 && (name == "source" || name == "reaction" || name == "lower" || name == "upper") {
			text = "(" + text + ")/" + decimal(area)
		}
		p.Settings[name] = coordinates.Replace(text)
	}
	local := p.Truth
	p.Truth = func(mu float64) exact.Solution { return f.solution(local(mu)) }
	return p
}

func (f frame) solution(s exact.Solution) exact.Solution {
	area := f.scale * f.scale
	return exact.Solution{
		Gamma:     f.gamma(s.Gamma),
		BaseState: s.BaseState,
		At: func(x1, x2 float64) exact.Values {
			v := s.At(f.inward(x1, x2))
			v.Control, v.Adjoint = v.Control/area, v.Adjoint*area
			return v
		},
		Rule: f.rule(s.Rule),
	}
}

func (f frame) rule(local exact.Rule) exact.Rule {
	return func(order int) []exact.Point {
		points := local(order)
		for i, x := range points {
			x1, x2 := f.outward(x.X1, x.X2)
			points[i] = exact.Point{X1: x1, X2: x2, Weight: x.Weight * square(f.scale)}
		}
		return points
	}
}

// gamma has the unit length⁴.
func (f frame) gamma(local float64) float64 { return local * square(f.scale*f.scale) }
