package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

// Curves are a solution's readings at each of many times.
type Curves struct {
	Times                []float64
	RMSMisfit            []float64 // to the final target, if nothing else is tracked
	StateMin, StateMax   []float64
	Power                []float64 // ∫u
	TargetMin, TargetMax []float64 // where it counts

	FinalMisfit float64    // as in the Readings
	FinalTarget [2]float64 // its least and greatest value where it counts, if there is one
}

// A curvePoint is what the curves keep of a moment.
type curvePoint struct {
	time, tracking, tracked, control float64
	cold, hot                        candidate
	target                           [2]float64
}

func (c *trajectory) curvePoints() (all []curvePoint) {
	for _, m := range c.moments {
		all = append(all, curvePoint{m.time, (m.inCells + m.onWalls) / 2, m.area + m.length, m.control, m.coldest.top(), m.hottest.top(),
			[2]float64{min(m.target[0], m.wallTarget[0]), max(m.target[1], m.wallTarget[1])}})
	}
	return all
}

func (c *Curves) add(o curvePoint, least, most float64) {
	c.Times, c.RMSMisfit = append(c.Times, o.time), append(c.RMSMisfit, math.Sqrt(2*o.tracking/cmp.Or(o.tracked, 1)))
	c.StateMin, c.StateMax, c.Power = append(c.StateMin, least), append(c.StateMax, most), append(c.Power, o.control)
	c.TargetMin, c.TargetMax = append(c.TargetMin, o.target[0]), append(c.TargetMax, o.target[1])
}

// Curves returns the baseline's. Its extremes leave out the overshoots that the Readings do.
func (r *Reference) Curves() (c Curves) {
	c.FinalMisfit, c.FinalTarget = *r.Readings.FinalMisfit, r.end.target
	for _, o := range r.curvePoints {
		c.add(o, max(0-o.cold.height, r.Readings.StateMin), min(o.hot.height, r.Readings.StateMax))
	}
	return c
}

// ModelCurves returns a model's, at the same times. Its integrals are the baseline's, and the difference between the two on a screen.
func (r *Reference) ModelCurves(pool *parallel.Pool, m graph.Model) (c Curves, err error) {
	const atOnce = 64
	_, tracking, err := r.end.compare(evaluatorOf(pool, m, r.Case).frozen(r.problem.Duration))
	if err != nil {
		return c, err
	}
	c.FinalMisfit, c.FinalTarget = r.end.RMS(math.Sqrt(2*tracking)), r.end.target
	cells := r.screenInSpace(min(max(spaceTimePoints/4/len(r.curvePoints), screenPointsPerCase), screenPoints))
	for some := range slices.Chunk(r.curvePoints, atOnce) {
		var parts []wall // for each moment the cells, the walls and the peaks
		for _, o := range some {
			parts = append(append(parts, wall{sample: cells}), r.walls...)
			parts = append(parts, wall{})
			parts[len(parts)-1].Points = []geometry.Point{o.cold.at, o.hot.at}
			for k := len(parts) - len(r.walls) - 2; k < len(parts); k++ {
				parts[k].times = slices.Repeat([]float64{o.time}, len(parts[k].Points))
			}
		}
		fields, err := evaluatorOf(pool, m, r.Case).onWalls(parts)
		if err != nil {
			return Curves{}, err
		}
		for j, o := range some {
			first := j * (len(r.walls) + 2)
			model := newCostIntegral(trackedAt(r.instance.Evolution, o.time))
			own := *model
			model.add(model.cells, parts[first].sample, fields[first])
			own.add(own.cells, parts[first].sample, parts[first].filled(r.solution).fields())
			for k := first + 1; k <= first+len(r.walls); k++ {
				model.addWall(parts[k], fields[k])
				own.addWall(parts[k], parts[k].filled(r.solution).fields())
			}
			model.correct(own, costIntegral{tracking: o.tracking, control: o.control})
			o.tracking, o.control = model.tracking, model.control
			states := slices.Concat(fields[first].State, fields[first+len(r.walls)+1].State)
			c.add(o, slices.Min(states), slices.Max(states))
		}
	}
	return c, nil
}
