package recipe

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/losses"
)

const (
	// A good conductor evens out all but the mean of a residual, so it counts less there, by this power of the contrast.
	contrastPower = 0.3
	// A jump in a value at a seam counts as so many times the flux that it drives across a strip of the worse conductor.
	valueJumpWeight = 3
)

// Normalised is the balanced system, with the residuals divided by their sizes in an untrained model. The loss is then free of the user's
// units, and a residual counts as much as the relative error that it causes, which is more where a family's layers are thin.
func (rec *Recipe) Normalised(d model.Data, solution graph.Solution) losses.System {
	on, p, system := rec.on(d), rec.problem, losses.Balanced(d, solution)
	s := on.scales()
	units := on.residualUnits(s)
	divide := func(terms []losses.Term, by ...*graph.Expr) {
		for k := range terms {
			terms[k].Residual = terms[k].Residual.Mul(units[k].Mul(by[k]).Inverse())
		}
	}
	contrast := d.Constant(1)
	if p.Seams != nil {
		contrast = d.Diffusion().Div(d.Formula(rec.operator.Diffusion())).Max(contrast).Pow(contrastPower)
	}
	leniency := contrast.Mul(on.shelter())
	divide(system.Interior, leniency, leniency)
	system.Interior[0].Source, system.Moments = contrast, momentWeights(p)

	// A flux acts as a source in a strip along its curve.
	strip := on.width.Times(0.25)
	spread := func(arcs []geometry.Arc) *graph.Expr {
		return strip.Times(rec.domain.Area() / geometry.Length(arcs)).Sqrt()
	}
	for k, c := range p.Conditions {
		if c.Fixed() {
			value := spread(p.ArcsOf(k)).Mul(strip).Div(d.Diffusion()).Times(1.0 / valueJumpWeight)
			divide(system.Walls[k], value, value)
			continue
		}
		if c.Controlled() && p.Kinked() && p.Zones == nil { // p/γ is far beyond the bounds if √γ λ is small
			share := s.damping.Plus(-1).Sqrt().Times(2).Min(d.Constant(1)).Max(d.Constant(0.1))
			system.Walls[k][0].Residual = losses.RelaxedFlux(d, solution, k, share)
		}
		// A wall that conducts well takes up most of it, but on a controlled one the adjoint's flux is the control.
		base := graph.Solution{State: d.Constant(rec.cases[0].BaseState()), Control: d.Constant(0)}
		unit := spread(p.ArcsOf(k))
		relieved := unit.Mul(d.At(base, c.Flux.Formula.Derivative(problem.State)).Abs().Mul(strip).Div(d.Diffusion()).Plus(1))
		if system.Walls[k][0].Source = strip.Div(unit); !c.Controlled() {
			unit = relieved
		}
		divide(system.Walls[k], relieved, unit)
	}
	if p.Seams != nil {
		unit := spread(p.SeamArcs())
		flux := unit.Mul((*graph.Expr).Max(d.Sides(contrast)))
		value := unit.Mul(strip).Div((*graph.Expr).Min(d.Sides(d.Diffusion()))).Times(1.0 / valueJumpWeight)
		divide(system.FluxJumps, flux, flux)
		divide(system.ValueJumps, value, value)
		system.FluxJumps[0].Source = strip.Div(unit).Mul(flux).Div(unit)
	}
	// A sensor's misfit acts as a source on its share of the domain.
	total := 0.0
	for _, sensor := range p.Sensors {
		total += sensor.Weight / rec.domain.Area()
	}
	for k, t := range system.Sensors {
		system.Sensors[k].Residual = t.Residual.Times(total).Div(d.Formula(formula.Variable(problem.Weight))).Div(units[1])
	}
	for k, t := range system.Zones {
		unit := on.zoneSize(s).Mul(d.ZoneCurvature())
		if d.CouplesZones() { // a zone that is far beyond its limit stays there, whatever its multiplier misses
			unit = unit.Square().Add(solution.Auxiliary[model.Multiplier].Square()).Sqrt()
		}
		system.Zones[k].Residual = t.Residual.Div(unit)
	}
	if p.Evolves() {
		on.normaliseOverTime(system, units)
	}
	return system
}

// shelter is how many times less error a residual makes because a fixed wall is near. That spares a family's network the detail of the corners.
func (rec onGraph) shelter() *graph.Expr {
	const reach, least = 0.3, 0.05 // of a layer's width, and of the full weight
	weight := rec.Constant(1)
	if !rec.problem.Family() {
		return weight
	}
	for _, distance := range rec.fixedDistances() {
		weight = weight.Mul(distance.Div(rec.width.Times(reach)).Tanh().Plus(least).Times(1 / (1 + least)))
	}
	return weight.Max(rec.Constant(least * least)).Inverse()
}

// residualUnits are the sizes of r₁ and r₂ in the cells.
func (rec onGraph) residualUnits(s scales) [2]*graph.Expr {
	p := rec.problem
	if p.Uncoupled() { // r₂ then moves q in some places and y in others
		share := 0.5
		if _, everywhere := p.Observe.Formula.Constant(); !everywhere && !p.WallControl() {
			share = 0.2 // outside the window it moves y too, through the control
		}
		if p.Zones != nil && p.Evolves() {
			share = 1
		} else if p.Zones != nil && p.Sensors == nil { // only its smooth part moves them, which the moments see to
			if share = 4; p.Family() {
				share = 2
			}
		}
		s.adjoint = s.adjoint.Mul(s.state).Sqrt().Times(share)
	}
	if !p.Uncoupled() {
		// Each residual moves its own field √γ λ times as much as the other one, and both alike within a layer.
		ratio := s.damping.Plus(-1).Max(rec.Constant(1))
		leaning := func(own, other *graph.Expr) *graph.Expr {
			return ratio.Plus(1).Div(ratio.Div(own.Square()).Add(other.Square().Inverse())).Sqrt()
		}
		s.state, s.adjoint = leaning(s.state, s.adjoint), leaning(s.adjoint, s.state)
	}
	factor := s.damping.Sqrt().Mul(rec.width.Times(1 / rec.middleWidth))
	units := [2]*graph.Expr{s.state.Mul(factor).Times(1 / math.Sqrt(p.Equivalent.Gamma())).Div(rec.Stiffening().Sqrt()), s.adjoint.Mul(factor).Times(p.Equivalent.Weight)}
	fading := rec.Formula(p.Equivalent.Fading).Sqrt() // far from what is tracked, y is larger and p smaller
	return [2]*graph.Expr{units[0].Div(fading), units[1].Mul(fading)}
}

// NeedsMoments reports whether a smooth residual can leave a far larger error than its square shows. Over time the storage term damps it, unless it acts for long far from the control.
func NeedsMoments(p *problem.Problem) bool {
	if p.Evolves() {
		return p.Uncoupled() && p.Zones == nil
	}
	return p.Kinked() || p.Uncoupled() || p.HasCurveTerms()
}

// momentWeights say how much the smooth parts of r₁ and r₂ count. A control that follows few features of p, as a zone's or a sparse one
// does, leaves both undamped. Where nothing is tracked, a smooth r₂ moves the control, and through that the state.
func momentWeights(p *problem.Problem) []float64 {
	switch {
	case p.Evolves():
		return []float64{1}
	case p.Zones != nil && p.Sensors != nil:
		return []float64{3}
	case p.Zones != nil && p.Family(): // whose moments are noisier
		return []float64{3, 5}
	case p.Zones != nil:
		return []float64{3, 30}
	case p.Sparse():
		return []float64{3, 10}
	case !p.TracksEverywhere():
		return []float64{1, 10}
	}
	return []float64{1}
}

// normaliseOverTime lets a miss at an end of time count as a source within the layer there. Where a field sets out
// from a jump, its residual grows as 1/t however good the model is, and has no finite square unless it counts less.
// The zones start with a jump too, and the model would rather start them softly than bear that residual.
func (rec onGraph) normaliseOverTime(system losses.System, units [2]*graph.Expr) {
	const (
		layerShare     = 0.1 // of τ, over which a miss at an end is spread
		softShare      = 0.3 // of τ, for which a residual counts less after a jump
		undampedWeight = 10  // of r₂, where no misfit before the end damps the error that it leaves in u = p/γ
		zoneWeight     = 3   // their errors are the control's, whereas most of those in the cells average out
	)
	p := rec.problem
	strip := rec.tau().Times(p.Duration * layerShare).Sqrt()
	for k, terms := range [][]losses.Term{system.Initial, system.Final} {
		for i, t := range terms {
			terms[i].Residual = t.Residual.Div(units[k].Mul(strip))
		}
	}
	for k, t := range system.Zones {
		system.Zones[k].Residual = t.Residual.Times(zoneWeight)
	}
	if rec.problem.TracksOnlyEnd() {
		system.Interior[1].Residual = system.Interior[1].Residual.Times(undampedWeight)
	}
	soften := func(k int, o model.Onset) {
		age := rec.Age(o)
		factor := age.Div(age.Add(rec.tau().Times(softShare))).Sqrt()
		if !o.Backward {
			factor = rec.Time().Less(o.At).Select(rec.Constant(1), factor)
		}
		system.Interior[k].Residual = system.Interior[k].Residual.Mul(factor)
	}
	if rec.Clashes(p.Initial, 0) || p.Initial.Formula == nil || p.Initial.Formula.Jumps() || p.Zones != nil {
		soften(0, rec.Start())
	}
	for _, at := range rec.Jumps(p.WallValues()...) {
		soften(0, model.Onset{At: at})
	}
	if p.TracksEnd() {
		soften(1, rec.End())
	}
}
