package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem/geometry"
)

// mostWallInputs spares a polygon that approximates a curve an input for each of its short sides.
const mostWallInputs = 24

// wallInputs fall off over one layer width from each wall.
func (rec onGraph) wallInputs() (inputs []*graph.Expr) {
	for _, w := range rec.domain.Walls() {
		d := rec.WallDistance(w)
		switch {
		case w.Hole && w.Radius > 0 && rec.problem.Evolves() && !slices.Contains(rec.fixedWalls(), w): // the inflows serve
		case w.Hole && w.Radius > 0:
			inputs = append(inputs, d.Div(rec.width.Min(rec.Constant(w.Radius))).Neg().Exp())
		case len(rec.domain.Walls()) > mostWallInputs:
		case rec.bounds(w):
			inputs = append(inputs, d.Div(rec.width).Neg().Exp())
		default:
			inputs = append(inputs, d.Div(rec.width).Tanh())
		}
	}
	return inputs
}

func (rec *Recipe) bounds(w geometry.Wall) bool { return model.Bounds(rec.domain, w) }

// spotInputs resolve a narrow feature of the data, and the logarithmic field around it.
func (rec onGraph) spotInputs() (inputs []*graph.Expr) {
	for _, s := range rec.spots {
		ratio := rec.middleWidth / s.Radius
		spread := rec.SquaredDistance(s.Centre).Times(1 / (s.Radius * s.Radius)).Plus(1)
		inputs = append(inputs, spread.Inverse(), spread.Log().Times(1/math.Log(2+ratio*ratio)).Plus(-1))
	}
	return inputs
}
