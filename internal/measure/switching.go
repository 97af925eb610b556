package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem/geometry"
)

// switchingError is the control's squared L² error, by rules that close in on the places where either control is steep. Two that switch
// between their bounds differ only between those places, which other rules may pass over. It is 0 where the others are enough.
func (r *Reference) switchingError(evaluate evaluator) (squares float64, err error) {
	in := r.instance
	if !Switches(in) || !r.evolves() && !in.WallControl() {
		return 0, nil
	}
	if r.evolves() {
		return r.switchingOverTime(evaluate)
	}
	var lines []*line
	for _, w := range r.walls {
		if arc := in.Arc(w.Stretch); in.Conditions[w.Condition].Controlled() {
			_, fractions := pointsOn(in, arc, w.Points)
			lines = append(lines, &line{length: arc.Length(), place: arc.At, fresh: fractions})
		}
	}
	err = r.follow(evaluate, lines)
	for _, l := range lines {
		squares += l.squares()
	}
	return squares, err
}

// switchingOverTime crosses the edge of the active set both ways: along time at many places, which finds an edge that
// sweeps by, and through space at a few times, which finds one that stands still.
func (r *Reference) switchingOverTime(evaluate evaluator) (float64, error) {
	const places, stations, snapshots = 512, 96, 5
	in, span := r.instance, r.problem.Duration
	// The control follows the adjoint on a layer whose share is about the control's size over what it would be without bounds.
	if free := r.strength(floats.Sum(r.screenInSpace(screenPoints).acting)) * r.size.Adjoint.Max / in.Gamma; thinShare*free < r.size.Control.Max {
		return 0, nil
	}
	from := r.cells
	if r.acting.kept != nil {
		from = r.acting
	}
	at := from.sample(places)
	lines := r.linesInTime(at.Points, stations)
	if err := r.follow(evaluate, lines); err != nil {
		return 0, err
	}
	var along, across float64
	for i, l := range lines {
		along += at.Weights[i] * l.squares()
	}
	for k := range snapshots {
		t := span * (float64(k) + 1/math.Phi) / snapshots
		then, frozen := r.snapshot(in.Evolution.Snapshot(t), t), evaluate.frozen(t)
		errors, _, err := then.integrate(frozen, true)
		onWalls, failed := then.switchingError(frozen)
		if err := cmp.Or(err, failed); err != nil {
			return 0, err
		}
		across += max(errors.control.squares, onWalls) * span / snapshots
	}
	return max(along, across), nil
}

// A line is a path along which two controls are compared: a wall, or the duration at one place.
type line struct {
	length   float64
	place    func(fraction float64) geometry.Point
	stations []station // in order
	fresh    []float64 // the fractions that are still to be visited
}

type station struct{ fraction, model, baseline float64 }

func (r *Reference) linesInTime(points []geometry.Point, stations int) (lines []*line) {
	for i, x := range points {
		times, _ := r.sampler.strata(stations, i)
		floats.Scale(1/r.problem.Duration, times)
		lines = append(lines, &line{length: r.problem.Duration, place: func(float64) geometry.Point { return x }, fresh: times})
	}
	return lines
}

// follow visits the lines, and adds stations wherever either control is steep.
func (r *Reference) follow(evaluate evaluator, lines []*line) error {
	const (
		rounds, parts = 8, 16
		steep         = 0.05 // of the control's size, from one station to the next
	)
	most := 1 << 14 // on one line
	if r.evolves() {
		most = (1 << 18) / len(lines)
	}
	for range rounds {
		var at sample
		for _, l := range lines {
			for _, fraction := range l.fresh {
				if at.Points = append(at.Points, l.place(fraction)); r.evolves() {
					at.times = append(at.times, fraction*l.length)
				}
			}
		}
		f, err := evaluate.at(at.Points, at.times)
		if err != nil {
			return err
		}
		u, v := f.Control, at.filled(r.solution).Control
		for _, l := range lines {
			for i, fraction := range l.fresh {
				l.stations = append(l.stations, station{fraction, u[i], v[i]})
			}
			u, v, l.fresh = u[len(l.fresh):], v[len(l.fresh):], nil
			slices.SortFunc(l.stations, func(a, b station) int { return cmp.Compare(a.fraction, b.fraction) })
			for i := 1; i < len(l.stations) && len(l.stations)+len(l.fresh) < most; i++ {
				if a, b := l.stations[i-1], l.stations[i]; max(math.Abs(b.model-a.model), math.Abs(b.baseline-a.baseline)) > steep*r.size.Control.Max {
					l.fresh = append(l.fresh, floats.Span(make([]float64, parts+1), a.fraction, b.fraction)[1:parts]...)
				}
			}
		}
	}
	return nil
}

// columns returns both controls, and the weights of the trapezoidal rule.
func (l *line) columns() (model, baseline, weights []float64) {
	var fractions []float64
	for _, s := range l.stations {
		fractions, model, baseline = append(fractions, s.fraction), append(model, s.model), append(baseline, s.baseline)
	}
	return model, baseline, trapezoidal(l.length, fractions)
}

func (l *line) squares() (sum float64) {
	u, v, weights := l.columns()
	for i, w := range weights {
		sum += w * (u[i] - v[i]) * (u[i] - v[i])
	}
	return sum
}
