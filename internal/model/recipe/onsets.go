package recipe

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// onsetFunctions are further Bₖ of the state and of the adjoint: the layers that spread from both ends of time, and from the data's jumps.
func (rec onGraph) onsetFunctions(base, first *graph.Expr) basis {
	const mostJumps = 16
	p := rec.problem
	rise, fall := rec.Envelopes(rec.tau())
	state, adjoint := rec.layersFrom([]model.Onset{rec.Start()}, []float64{1}, first), rec.layersFrom([]model.Onset{rec.End()}, []float64{1}, first)
	departure, clashes := rec.Departure(base)
	if size := rec.departureSize(); size > 0 {
		if rec.MeetsStart() {
			departure = departure.Times(1 / size)
		}
		if state = append(state, departure.Mul(rise)); !clashes && rec.MeetsStart() && p.Initial.Formula.Interfaces() == nil {
			adjoint = append(adjoint, departure.Mul(fall))
		}
	}
	if clashes && rec.MeetsStart() {
		state = append(state, rec.clashShapes(rec.Start())...)
	}
	if p.TracksEnd() && rec.Clashes(p.FinalTarget, p.Duration) {
		adjoint = append(adjoint, rec.clashShapes(rec.End())...)
	}
	if p.TracksEnd() {
		state, adjoint = append(state, scaled(adjoint, rise)...), append(adjoint, rec.finalShapes()...)
	}
	for _, part := range p.TimeParts() {
		var forward, backward []model.Onset
		var sizes []float64
		for _, s := range p.Switches(part) {
			if at := rec.Formula(s.At); s.Jump && len(sizes) < mostJumps {
				forward, backward, sizes = append(forward, model.Onset{At: at}), append(backward, model.Onset{At: at, Backward: true}), append(sizes, s.Size)
			}
		}
		if sizes != nil {
			state, adjoint = append(state, rec.layersFrom(forward, sizes, first)...), append(adjoint, rec.layersFrom(backward, sizes, first)...)
		}
	}
	return basis{state, adjoint}
}

func scaled(functions []*graph.Expr, by *graph.Expr) (all []*graph.Expr) {
	for _, f := range functions {
		all = append(all, f.Mul(by))
	}
	return all
}

// sourceProfile is v/s at z = d/(2√s), where ∂v/∂s − ∂²v/∂d² = sign d and v begins at 0.
func sourceProfile(z *graph.Expr) *graph.Expr {
	return model.Erf(z).Mul(z.Square().Times(2).Plus(1)).Add(z.Mul(z.Square().Neg().Exp().Times(1 / math.SqrtPi).Sub(z.Abs())).Times(2))
}

// fluxProfile is v/(2√s) for a constant flux.
func fluxProfile(z *graph.Expr) *graph.Expr {
	return z.Square().Neg().Exp().Times(1 / math.SqrtPi).Add(z.Mul(model.Erf(z).Plus(-1)))
}

// layersFrom are the responses to a source, to one that jumps across an interface, and to a flux, which set in with these sizes at the onsets.
func (rec onGraph) layersFrom(onsets []model.Onset, sizes []float64, first *graph.Expr) (functions []*graph.Expr) {
	const mostEdges = 8
	p := rec.problem
	add := func(layer func(o model.Onset) *graph.Expr) {
		sum := rec.Constant(0)
		for i, o := range onsets {
			age := rec.Age(o).Div(rec.tau())
			sum = sum.Add(layer(o).Mul(age.Neg().Exp()).Times(sizes[i]))
		}
		functions = append(functions, sum)
	}
	sourced := func(o model.Onset) *graph.Expr { return rec.Age(o).Div(rec.tau()).Mul(rec.Layers(o, sourceProfile)) }
	if p.HasFixed() {
		add(sourced)
	}
	for _, c := range rec.interfaces[:min(len(rec.interfaces), mostEdges)] {
		if c.Jump && math.IsInf(c.clearance, 1) && !rec.bordered(c) {
			add(func(o model.Onset) *graph.Expr {
				return sourced(o).Mul(sourceProfile(rec.Formula(c.Level).Times(1 / c.slope).Div(rec.Spread(o, rec.domain.Project(c.points[0])))))
			})
		}
	}
	for _, jumps := range rec.patternsOfJumps() {
		add(func(o model.Onset) *graph.Expr {
			sum, inside := rec.Constant(0), model.Beside(rec.domain, rec.borders[0])
			for i, a := range rec.borders {
				sum = sum.Add(rec.youngPotential(a, rec.Spread(o, inside)).Times(jumps[i]))
			}
			return sum.Mul(sourced(o)).Div(rec.Spread(o, inside).Square()).Times(4)
		})
	}
	for k, c := range p.Conditions {
		if arcs := p.ArcsOf(k); c.Free() && p.Zones == nil && (c.Tracked() || c.Flux.Formula.Uses(problem.Control) || !onsets[0].Backward && c.Flux.Formula.String() != "0" || p.TracksEnd()) && len(arcs) <= mostEdges {
			add(func(o model.Onset) *graph.Expr {
				sum := rec.Constant(0)
				for _, a := range arcs {
					spread := rec.Spread(o, model.Beside(rec.domain, a))
					sum = sum.Add(fluxProfile(rec.ArcDistance(a).Div(spread)).Mul(spread))
				}
				return rec.Since(o, sum.Div(rec.width).Mul(first)) // before that it would be a flux with no layer
			})
		}
	}
	return functions
}

// patternsOfJumps are the different ways in which the data jump at the borders.
func (rec *Recipe) patternsOfJumps() (patterns [][]float64) {
	if !rec.hasBorders {
		return nil
	}
	for _, datum := range rec.data(rec.domain.Incentre()) {
		jumps := rec.jumpsAtBorders(datum)
		parallel := func(known []float64) bool {
			return math.Abs(floats.Dot(known, jumps)) > 0.99*floats.Norm(known, 2)*floats.Norm(jumps, 2)
		}
		if floats.Norm(jumps, 2) > 0 && !slices.ContainsFunc(patterns, parallel) {
			patterns = append(patterns, jumps)
		}
	}
	return patterns
}

// departureSize is the root mean square of y₀ less the base state.
func (rec *Recipe) departureSize() float64 { return rec.deviation(rec.problem.Initial, 0) }

// swingOfWalls is the root mean square of how far g has moved since t = 0.
func (rec *Recipe) swingOfWalls() float64 {
	var changes []float64
	for _, c := range rec.cases {
		whole, _ := c.Split()
		initial := rec.problem.At(whole.At(0)).Boundary
		for _, a := range c.Arcs(problem.Condition.Fixed) {
			for _, x := range [...]geometry.Point{a.At(0.23), a.At(0.61)} {
				changes = append(changes, c.Boundary(x.X1, x.X2)-initial(x.X1, x.X2))
			}
		}
	}
	return floats.Norm(changes, 2) / math.Sqrt(float64(max(len(changes), 1)))
}

// deviation is the root mean square of a state less the mean of g at a time or, with no fixed wall, less its own mean.
func (rec *Recipe) deviation(state problem.Field, t float64) float64 {
	sum := 0.0
	for _, c := range rec.cases {
		whole, _ := c.Split()
		y, values := state.At(rec.problem.Values(c.Case)), make([]float64, len(c.at))
		for i, x := range c.at {
			values[i] = y(x.X1, x.X2)
		}
		mean := stat.Mean(values, nil)
		if rec.problem.HasFixed() {
			mean = rec.problem.At(whole.At(t)).BaseState()
		}
		if square := stat.MomentAbout(2, values, mean, nil); square > 1e-24*mean*mean {
			sum += c.weight * square / float64(len(rec.cases))
		}
	}
	return math.Sqrt(sum)
}

// finalShapes are those that ρp = w_T (y_T − y) gives the adjoint at t = T, as diffusion carries them back.
func (rec onGraph) finalShapes() (shapes []*graph.Expr) {
	p, window := rec.problem, rec.Layers(rec.End(), model.Erf)
	if model.Smoothable(p.FinalObserve) {
		window = window.Mul(rec.Diffused(p.FinalObserve.Formula, rec.End())).Times(1 / p.Range(p.FinalObserve.Formula).High)
	}
	if _, none := window.Constant(); !none && (rec.Clashes(p.FinalTarget, p.Duration) || p.FinalObserve.Formula.Interfaces() != nil) {
		shapes = append(shapes, window)
	}
	if !model.Smoothable(p.FinalTarget) {
		return shapes
	}
	if r := p.Range(p.FinalTarget.Formula); !r.Fixed() {
		base := r.Low
		if p.HasFixed() {
			whole, _ := p.Middle().Split()
			base = p.At(whole.At(p.Duration)).BaseState()
		}
		shapes = append(shapes, window.Mul(rec.Diffused(p.FinalTarget.Formula, rec.End()).Plus(-base)).Times(1/(r.High-r.Low)))
	}
	return shapes
}

// clashShapes mend the product of error functions that carries a clash with the fixed walls. That is exact only beside a straight wall
// and in a right angle. Elsewhere its error keeps its size as the layer shrinks, so no smooth part can mend it.
func (rec onGraph) clashShapes(o model.Onset) []*graph.Expr {
	layers := rec.Layers(o, model.Erf)
	fading := rec.Age(o).Div(rec.tau()).Neg().Exp().Mul(layers)
	shapes := []*graph.Expr{layers.Neg().Plus(1).Mul(fading)}
	spread := rec.Spread(o, rec.domain.Incentre()).Square()
	for _, rate := range [...]float64{0.5, 2} {
		sum := rec.Constant(0)
		for _, j := range rec.cases[0].Junctions() {
			if (j.Fixed[0] || j.Fixed[1]) && math.Abs(j.Angle()-math.Pi/2) > 0.01 {
				sum = sum.Add(rec.SquaredDistance(j.At).Div(spread).Times(-rate).Exp())
			}
		}
		if _, none := sum.Constant(); !none {
			shapes = append(shapes, sum.Mul(fading))
		}
	}
	return shapes
}
