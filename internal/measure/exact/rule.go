package exact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

// longestPanel is the most that a rule leaves uncut. Domains have about unit size.
const longestPanel = 1.0 / 12

// A Node is a point of a rule on a line.
type Node struct{ At, Weight float64 }

// A Point is a point of a rule in the plane.
type Point struct{ X1, X2, Weight float64 }

// A Rule makes a composite Gauss rule, with order nodes each way in a panel.
type Rule func(order int) []Point

// Around returns breaks at the centre and the edges of a feature, and beyond them at growing distances.
func Around(centre, halfWidth float64) []float64 {
	breaks := []float64{centre}
	for d := halfWidth; d < 4*longestPanel; d *= 2.5 {
		breaks = append(breaks, centre-d, centre+d)
	}
	return breaks
}

// Evenly returns the breaks that cut (0, 1) into n panels.
func Evenly(n int) []float64 {
	breaks := make([]float64, n)
	for i := range breaks {
		breaks[i] = float64(i) / float64(n)
	}
	return breaks
}

// panels returns the ends of the panels of (from, to), in order.
func panels(from, to float64, breaks []float64) []float64 {
	ends := slices.Clone(breaks)
	for x := from; x < to; x += longestPanel {
		ends = append(ends, x)
	}
	const gap = 1e-12 // ends that differ by rounding are one
	ends = append(slices.DeleteFunc(ends, func(x float64) bool { return x < from+gap || x > to-gap }), from, to)
	slices.Sort(ends)
	return slices.CompactFunc(ends, func(a, b float64) bool { return math.Abs(a-b) < gap })
}

// gauss is the rule of one panel, (0, 1).
func gauss(order int) []Node {
	at, weights, nodes := make([]float64, order), make([]float64, order), make([]Node, order)
	quad.Legendre{}.FixedLocations(at, weights, 0, 1)
	for i := range nodes {
		nodes[i] = Node{at[i], weights[i]}
	}
	return nodes
}

// Line integrates over (from, to) what is smooth between the breaks.
func Line(from, to float64, breaks []float64, order int) (nodes []Node) {
	ends, unit := panels(from, to, breaks), gauss(order)
	for i, left := range ends[:len(ends)-1] {
		length := ends[i+1] - left
		for _, n := range unit {
			nodes = append(nodes, Node{left + length*n.At, length * n.Weight})
		}
	}
	return nodes
}

// Rows covers the unit square. It breaks at the values across of x₁ − slope·x₂, and at the values up of x₂.
func Rows(across []float64, slope float64, up []float64) Rule {
	return func(order int) (points []Point) {
		for _, row := range Line(0, 1, up, order) {
			shift := slope * row.At
			for _, n := range Line(-shift, 1-shift, across, order) {
				points = append(points, Point{n.At + shift, row.At, n.Weight * row.Weight})
			}
		}
		return points
	}
}

// Rays covers the unit square from a point in it, and breaks at the radii.
func Rays(c1, c2 float64, radii []float64) Rule {
	var corners []float64
	for _, x := range [][2]float64{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		corners = append(corners, math.Mod(1+math.Atan2(x[1]-c2, x[0]-c1)/(2*math.Pi), 1))
	}
	return polar(c1, c2, radii, corners, func(cos, sin float64) (from, to float64) {
		return 0, min(max(-c1/cos, (1-c1)/cos), max(-c2/sin, (1-c2)/sin))
	})
}

// polar covers the span of each ray from (c1, c2). It breaks at the radii, and at angles that are given in turns.
func polar(c1, c2 float64, radii, turns []float64, span func(cos, sin float64) (from, to float64)) Rule {
	return func(order int) (points []Point) {
		for _, turn := range Line(0, 1, turns, order) {
			sin, cos := math.Sincos(2 * math.Pi * turn.At)
			from, to := span(cos, sin)
			for _, r := range Line(from, to, radii, order) {
				points = append(points, Point{c1 + r.At*cos, c2 + r.At*sin, 2 * math.Pi * turn.Weight * r.At * r.Weight})
			}
		}
		return points
	}
}
