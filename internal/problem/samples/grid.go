package samples

import (
	"math"

	"pinnoc/internal/problem/geometry"
)

// farthestCells is how far from its given nodes a grid may be used.
const farthestCells = 4

// grid interpolates samples on the nodes of a rectilinear grid by bicubic Hermite patches.
type grid struct {
	x1, x2   axis
	complete bool
	// By node, at i*len(x2)+j: whether it was given, and the value with its derivatives ∂1, ∂2 and ∂1∂2.
	given          []bool
	v, v1, v2, v12 []float64
}

// newGrid succeeds if the samples fill at least a third of a grid's nodes, one each.
func newGrid(d *Data) (*grid, bool) {
	g := &grid{x1: newAxis(d.X1), x2: newAxis(d.X2)}
	nodes := len(g.x1) * len(g.x2)
	if min(len(g.x1), len(g.x2)) < 2 || nodes > 3*len(d.Values) {
		return nil, false
	}
	g.given, g.v = make([]bool, nodes), make([]float64, nodes)
	for k, v := range d.Values {
		node := g.x1.line(d.X1[k])*len(g.x2) + g.x2.line(d.X2[k])
		if g.given[node] {
			return nil, false
		}
		g.given[node], g.v[node] = true, v
	}
	if g.complete = len(d.Values) == nodes; !g.complete && !g.fill() {
		return nil, false
	}
	g.v1, g.v2 = g.differentiate1(g.v), g.differentiate2(g.v)
	// Both orders are averaged, so that neither axis is favoured.
	g.v12 = g.differentiate1(g.v2)
	for node, v21 := range g.differentiate2(g.v1) {
		g.v12[node] = (g.v12[node] + v21) / 2
	}
	return g, true
}

func (g *grid) differentiate1(v []float64) []float64 {
	result, line := make([]float64, len(v)), make([]float64, len(g.x1))
	for j := range g.x2 {
		for i := range line {
			line[i] = v[i*len(g.x2)+j]
		}
		for i, slope := range g.x1.slopes(line) {
			result[i*len(g.x2)+j] = slope
		}
	}
	return result
}

func (g *grid) differentiate2(v []float64) []float64 {
	result := make([]float64, 0, len(v))
	for i := range g.x1 {
		result = append(result, g.x2.slopes(v[i*len(g.x2):][:len(g.x2)])...)
	}
	return result
}

// fill gives the missing nodes the values of a scattered interpolant of the given nodes round them.
// It declines a grid so small that its samples are better treated as scattered.
func (g *grid) fill() bool {
	if min(len(g.x1), len(g.x2)) < 5 {
		return false
	}
	place := func(node int) geometry.Point {
		i, j := node/len(g.x2), node%len(g.x2)
		return geometry.Point{X1: (g.x1[i] - g.x1[0]) / g.x1.meanWidth(), X2: (g.x2[j] - g.x2[0]) / g.x2.meanWidth()}
	}
	const rimCells = 6
	var points []geometry.Point
	var values []float64
	for node, given := range g.given {
		if given && g.near(float64(node/len(g.x2)), float64(node%len(g.x2)), rimCells, false) {
			points, values = append(points, place(node)), append(values, g.v[node])
		}
	}
	rim := newScatter(points, values)
	for node, given := range g.given {
		if !given {
			g.v[node] = rim.at(place(node))
		}
	}
	return true
}

// near reports whether a node that is given (or missing) lies within radius of (s, t), all counted in cells.
func (g *grid) near(s, t, radius float64, given bool) bool {
	for i := max(int(math.Ceil(s-radius)), 0); i < len(g.x1) && float64(i) <= s+radius; i++ {
		for j := max(int(math.Ceil(t-radius)), 0); j < len(g.x2) && float64(j) <= t+radius; j++ {
			if g.given[i*len(g.x2)+j] == given && (float64(i)-s)*(float64(i)-s)+(float64(j)-t)*(float64(j)-t) <= radius*radius {
				return true
			}
		}
	}
	return false
}

func (g *grid) at(p geometry.Point) float64 {
	i, value1, slope1 := g.x1.hermite(p.X1)
	j, value2, slope2 := g.x2.hermite(p.X2)
	origin := g.v[i*len(g.x2)+j] // taken out, so that constant data stay exactly constant
	var sum float64
	for a := range 2 {
		for b := range 2 {
			node := (i+a)*len(g.x2) + j + b
			sum += value1[a]*(value2[b]*(g.v[node]-origin)+slope2[b]*g.v2[node]) +
				slope1[a]*(value2[b]*g.v1[node]+slope2[b]*g.v12[node])
		}
	}
	return origin + sum
}

// reaches allows a grid with missing nodes a few cells to the nearest given one, as a curved boundary or a sharp corner needs.
func (g *grid) reaches(p geometry.Point) bool {
	if g.x1.skips(p.X1) || g.x2.skips(p.X2) {
		return false
	}
	if g.complete {
		return g.x1.adjoins(p.X1) && g.x2.adjoins(p.X2)
	}
	i, s := g.x1.locate(p.X1)
	j, t := g.x2.locate(p.X2)
	radius := min(max(math.Sqrt(float64(len(g.v)))/6, 1.5), farthestCells)
	return max(-s, s-1, -t, t-1) <= radius && g.near(float64(i)+s, float64(j)+t, radius, true)
}

func (g *grid) spacing() float64 { return math.Sqrt(g.x1.meanWidth() * g.x2.meanWidth()) }
