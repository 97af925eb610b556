package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
)

// estimateUncertainties compares the readings with those of another solution. The control acts on this area or length, times the duration.
func (r *Reference) estimateUncertainties(witness *baseline.Solution, acting float64) {
	s, cold, hot, far := r.solution, r.peaks[0], r.peaks[1], r.peaks[2]
	gap := func(x peak) float64 {
		return safety * math.Abs(stateAt(witness, r.instance, x.at, x.time)-stateAt(s, r.instance, x.at, x.time))
	}
	pointwise := func(x peak) float64 { return gap(x) + x.passed + r.Estimate*r.size.State.Max }
	// With sensors the estimate is that of the control's logarithms, and the state is far better. At one place two solutions may agree by chance.
	atSensors, misfit := max(gap(cold), gap(hot), r.Estimate*r.size.State.Max/100), 0.0
	for _, sensor := range r.instance.Sensors {
		atSensors = max(atSensors, gap(peak{candidate: candidate{at: sensor.At}}))
	}
	rows, weight := sensorSums(r.instance)
	if r.MisfitEstimate += atSensors * math.Sqrt(weight); r.tracked > rows { // not only sensors
		misfit = pointwise(far)
	}
	for _, sensor := range r.instance.Sensors {
		misfit = max(misfit, atSensors*math.Sqrt(sensor.Weight))
	}
	control, b := r.Estimate*r.size.Control.L2*acting, r.Readings.Balance
	// Each term of the balance is what the others leave.
	all := r.Estimate*(math.Abs(b.Source)+floats.Norm(s.Heat, 1)) + safety*math.Abs(b.Walls-floats.Sum(witness.Heat)) + math.Abs(b.Sum())
	if !r.instance.WallControl() {
		all += control
	}
	if r.evolves() && Switches(r.instance) { // the rule passes over the control's kinks, and the balance shows what that costs
		control += math.Abs(b.Sum())
	}
	uncertainty := func(own, other float64) float64 { return safety*math.Abs(other-own) + r.Estimate*math.Abs(other) }
	r.Uncertainties = &Readings{RMSMisfit: r.RMS(r.MisfitEstimate + math.Hypot(s.Misfit, math.Sqrt(2*s.ObjectiveEstimate)) - s.Misfit),
		MaxMisfit: misfit, StateMin: pointwise(cold), StateMax: pointwise(hot), ControlIntegral: control,
		Zones: r.zoneUncertainties(),
		Walls: heatByName(r.instance, witness.Heat), Parts: heatByPart(r.instance, witness.Heat),
		Balance: Balance{all, all, all, all, all, 0, uncertainty(b.ControlledWalls, controlledHeat(r.instance, witness.Heat))}}
	if r.end != nil {
		r.Uncertainties.Balance.Stored, r.Uncertainties.FinalMisfit = all, new(r.end.RMS(r.end.MisfitEstimate))
	}
	compareHeat := func(own, other map[string]*float64) {
		for name, heat := range other {
			if heat != nil {
				*heat = uncertainty(*own[name], *heat)
			}
		}
	}
	compareHeat(r.Readings.Walls, r.Uncertainties.Walls)
	for wall, parts := range r.Uncertainties.Parts {
		compareHeat(r.Readings.Parts[wall], parts)
	}
}

// zoneUncertainties rests on the baseline's estimate, which also bounds each zone's error over the largest value.
func (r *Reference) zoneUncertainties() map[string]Zone {
	all := r.zones(func(int) float64 { return r.Estimate * r.size.Control.Max })
	for name, uncertainty := range all {
		all[name] = Zone{Value: uncertainty.Value, Integral: uncertainty.Integral}
	}
	return all
}
