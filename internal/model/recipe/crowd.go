package recipe

import (
	"math/rand/v2"
	"sort"

	"pinnoc/graph"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Crowd moves some collocation points into the data's thin strips, where none would fall by
// chance. A residual there is as much larger as the strip is thinner, but acts on the
// solution by its integral and not by its square, so those points count for less than their area.
func (rec *Recipe) Crowd(at graph.Points, rng *rand.Rand) {
	for _, r := range rec.ridges {
		names := []string{"x1", "x2", "gamma"}
		for _, param := range rec.problem.Params {
			names = append(names, param.Name)
		}
		values := make([]float64, len(names))
		function := func(e *formula.Expr) func(geometry.Point) float64 {
			program := e.Compile(names...)
			return func(x geometry.Point) float64 { values[0], values[1] = x.X1, x.X2; return program.At(values...) }
		}
		d1, d2 := function(r.of.Derivative("x1")), function(r.of.Derivative("x2"))
		u := levelSet{function(r.of), func(x geometry.Point) geometry.Point { return geometry.Point{X1: d1(x), X2: d2(x)} }}
		for i := range at.Len() {
			values[2] = at.Gamma[i]
			for k, column := range at.Params {
				values[3+k] = column[i]
			}
			x := geometry.Point{X1: at.X1[i], X2: at.X2[i]}
			if level, moves := r.draw(u.level(x), rng.Float64()); moves {
				if moved, ok := u.reach(x, level); ok && rec.domain.Distance(moved) > 0 {
					x, at.X1[i], at.X2[i] = moved, moved.X1, moved.X2
				}
			}
			excess := r.excess[r.spanAt(u.level(x))]
			at.Weight[i] /= (1 + excess) * (1 + excess)
		}
	}
}

func (r ridge) spanAt(u float64) int {
	return sort.Search(len(r.response)-1, func(i int) bool { return u < r.response[i].to })
}

// draw picks a value within half a layer's width of u, by a number in [0, 1), so that
// points spread evenly in u end up as much closer as the excess says. Most stay.
func (r ridge) draw(u, chance float64) (level float64, moves bool) {
	from, to := u-r.width/2, u+r.width/2
	chance *= r.width
	for i := r.spanAt(from); i <= r.spanAt(to); i++ {
		start := max(from, r.response[i].from)
		share := r.excess[i] * (min(to, r.response[i].to) - start)
		if chance < share {
			return start + chance/r.excess[i], true
		}
		chance -= share
	}
	return u, false
}
