package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// convects reports whether layers of width κ/|b| may be thinner than the others.
func (rec *Recipe) convects() bool {
	return slices.ContainsFunc(rec.cases, func(c sampledCase) bool {
		a := c.Typical()
		return a.Velocity.Norm()*c.LayerWidth() > 2*a.Diffusion
	})
}

// outflowLayers are ∏ (1 − exp(−μᵢdᵢ)) over the fixed walls, for each direction.
func (rec onGraph) outflowLayers() (functions []*graph.Expr) {
	for _, decays := range rec.decays(rec.fixedWalls()) {
		product := rec.Constant(1)
		for _, e := range decays {
			product = product.Mul(e.Square().Neg().Plus(1))
		}
		functions = append(functions, product)
	}
	return functions
}

// outflowInputs let the network correct the layers' profiles.
func (rec onGraph) outflowInputs() (inputs []*graph.Expr) {
	for _, decays := range rec.decays(rec.domain.Walls()) {
		sum := rec.Constant(-1)
		for _, e := range decays {
			sum = sum.Add(e)
		}
		inputs = append(inputs, sum)
	}
	return inputs
}

// decays are exp(−μd/2) for each wall: first for the state, which is carried along b, and then for the adjoint, which is
// carried against it. Here exp(−μd) solves −κv″ + (b·n)v′ + κμ₀²v = 0 along the inner normal n. So μ is about |b·n|/κ
// where the flow leaves, μ₀ = 3/w where it runs along the wall, and less where it enters.
func (rec onGraph) decays(walls []geometry.Wall) (all [2][]*graph.Expr) {
	kappa, b := rec.problem.Coefficients()
	smooth := rec.smooth(kappa) && rec.smooth(b[0]) && rec.smooth(b[1])
	for _, w := range walls {
		inflow := rec.Constant(0)
		for axis, x := range rec.Axes() {
			rate := formula.Call(formula.Div, b[axis], kappa)
			if rec.problem.Evolves() && rate.Jumps() {
				rate = rate.Bind(map[string]float64{problem.Time: rec.problem.Duration / 2})
			}
			if middle := w.At(0.5); !smooth { // a kink must not enter the model
				rate = rate.Bind(map[string]float64{"x1": middle.X1, "x2": middle.X2})
			}
			inflow = inflow.Add(rec.Formula(rate).Mul(graph.Grad(rec.WallDistance(w), x)))
		}
		distance := rec.ArcDistance(geometry.Arc{Curve: w, To: 1})
		root := inflow.Square().Add(rec.width.Inverse().Times(6).Square()).Sqrt()
		for k, mu := range []*graph.Expr{root.Sub(inflow).Times(0.5), root.Add(inflow).Times(0.5)} {
			all[k] = append(all[k], mu.Mul(distance).Times(-0.5).Exp())
		}
	}
	return all
}

// cornerInputs give the place near each obtuse corner. Its singular functions are those of diffusion, which rules only within about κ/|b|.
func (rec onGraph) cornerInputs() []*graph.Expr {
	a := rec.cases[0].Typical()
	reach := min(rec.middleWidth, 2*a.Diffusion/a.Velocity.Norm())
	even, odd := rec.Constant(0), rec.Constant(0)
	for _, c := range rec.domain.Corners() {
		if !obtuse(c) {
			continue
		}
		near := rec.SquaredDistance(c.At).Times(1 / (reach * reach)).Plus(1).Inverse()
		bisector := geometry.Wall{From: c.At, To: c.At.Add(geometry.Heading(c.Direction + c.Angle/2).Scale(reach))}
		even, odd = even.Add(near), odd.Add(rec.WallDistance(bisector).Times(2/reach).Mul(near.Square()))
	}
	return []*graph.Expr{even, odd}
}

// carriedJumps are log r and θ about each jump of g. The flow carries G's angle, and the response is those times the distance from the wall.
func (rec onGraph) carriedJumps() []*graph.Expr {
	logarithm, angle := rec.Constant(0), rec.Constant(0)
	for _, b := range rec.cases[0].Breaks() {
		if !b.Jump {
			continue
		}
		square := rec.SquaredDistance(b.At).Times(1 / (rec.middleWidth * rec.middleWidth)).Plus(1e-30)
		side := func(direction float64) *graph.Expr {
			return rec.WallDistance(geometry.Wall{From: b.At, To: b.At.Add(geometry.Heading(b.Direction + b.Angle/2 + direction).Scale(rec.middleWidth))})
		}
		m := mode{Junction: problem.Junction{At: b.At, Direction: b.Direction, Sectors: []problem.Sector{{Angle: b.Angle, Material: rec.problem.MaterialAt(b.At)}}}}
		m.radius = rec.uncut(m.Junction)
		logarithm = logarithm.Add(square.Div(square.Plus(1)).Log().Times(0.25))
		angle = angle.Add(side(0).Atan2(side(-math.Pi / 2)).Mul(rec.cutoff(m)).Times(0.5))
	}
	if _, none := angle.Constant(); none {
		return nil
	}
	return []*graph.Expr{logarithm, angle}
}
