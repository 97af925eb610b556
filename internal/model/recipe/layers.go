package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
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

// holeFields are the logarithmic fields round the holes that have a flux, in one function.
func (rec onGraph) holeFields() []*graph.Expr {
	sum := rec.Constant(0)
	for _, w := range rec.domain.Walls() {
		if w.Hole && w.Radius > 0 && w.Radius < rec.middleWidth/2 && !slices.Contains(rec.fixedWalls(), w) {
			ratio := rec.SquaredDistance(w.Centre).Inverse().Times(rec.middleWidth * rec.middleWidth)
			sum = sum.Add(ratio.Plus(1).Log().Times(0.5 / math.Log(rec.middleWidth/w.Radius)))
		}
	}
	if _, none := sum.Constant(); none {
		return nil
	}
	return []*graph.Expr{sum}
}

// inflows are the fields of a steady flux through each of a few holes, and through the other walls of each condition.
func (rec onGraph) inflows(pool *parallel.Pool) (functions []*graph.Expr) {
	const most = 8
	var through [][]geometry.Arc
	for k, c := range rec.problem.Conditions {
		if c.Fixed() || c.Flux.Formula.String() == "0" {
			continue
		}
		arcs := rec.problem.ArcsOf(k)
		for i, a := range slices.Backward(arcs) {
			if a.Closed() && a.Curve.Hole && len(through) < most/2 {
				through, arcs = append(through, []geometry.Arc{a}), slices.Delete(arcs, i, i+1)
			}
		}
		if len(arcs) > 0 && len(through) < most {
			through = append(through, arcs)
		}
	}
	if through == nil {
		return nil
	}
	for k, f := range rec.Inflows(pool, through) {
		functions = append(functions, f.Times(1/min(geometry.Length(through[k]), rec.domain.Inradius())))
	}
	return functions
}
