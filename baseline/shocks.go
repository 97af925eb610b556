package baseline

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline/steps"
	"pinnoc/internal/problem/geometry"
)

// A shock is a jump of the state or of the adjoint across an arc at one time, as where the initial state clashes with a wall. It spreads
// as √t, so it has layers of all widths, and elements of the size h leave an error of h^(3/2).
type shock struct {
	beside         point   // the arc's middle, on one side of it
	time, strength float64 // the jump, over the range of the states
}

// besideArc is such a point.
func (s *solver) besideArc(a geometry.Arc, fraction, side float64) point {
	return a.At(fraction).Add(a.Normal(fraction).Scale(side * 2 * s.Domain.Resolution()))
}

func (s *solver) findShocks() (found []shock) {
	for _, a := range slices.Concat(s.outline(), s.Borders()) {
		for _, side := range []float64{1, -1} {
			if s.Domain.Contains(s.besideArc(a, 0.5, side)) {
				found = append(found, s.shocksBeside(a, side)...)
			}
		}
	}
	return found
}

// shocksBeside returns those on one side of an arc, by a few samples. They only choose the first mesh and steps.
func (s *solver) shocksBeside(a geometry.Arc, side float64) (found []shock) {
	const samples, least = 7, 1e-4
	e, size := s.Evolution, s.states.High-s.states.Low
	add := func(t, jump float64) {
		i := slices.IndexFunc(found, func(known shock) bool { return known.time == t })
		if strength := math.Abs(jump) / max(size, math.Abs(jump), math.SmallestNonzeroFloat64); i >= 0 {
			found[i].strength = max(found[i].strength, strength)
		} else if strength > least {
			found = append(found, shock{s.besideArc(a, 0.5, side), t, strength})
		}
	}
	final, weight := e.FinalTarget.Func(), e.FinalObserve.Func()
	for k := range samples {
		at := (float64(k) + 0.5) / samples
		p, own, other := a.At(at), s.besideArc(a, at, side), s.besideArc(a, at, -side)
		if s.Domain.Contains(other) {
			if add(0, s.initial(own.X1, own.X2)-s.initial(other.X1, other.X2)); e.TracksEnd() {
				w, v := weight(own.X1, own.X2), weight(other.X1, other.X2)
				add(e.Duration, final(own.X1, own.X2)-final(other.X1, other.X2))
				add(e.Duration, size*(w-v)/max(w, v, math.SmallestNonzeroFloat64))
			}
		} else if g := s.wallValues[s.Stretches[s.StretchAt(p)].Condition]; g != nil {
			if add(0, s.initial(own.X1, own.X2)-g.At(p.X1, p.X2, 0)); e.TracksEnd() && weight(own.X1, own.X2) > 0 {
				add(e.Duration, final(own.X1, own.X2)-g.At(p.X1, p.X2, e.Duration))
			}
			for _, b := range e.Breaks {
				add(b.Time, g.At(p.X1, p.X2, b.Time+1e-9*e.Duration)-g.At(p.X1, p.X2, b.Time-1e-9*e.Duration))
			}
		}
	}
	// The adjoint's matter little where the control is a mean, or acts elsewhere.
	return slices.DeleteFunc(found, func(c shock) bool {
		return c.time == e.Duration && (s.zoned() || s.Acts(c.beside.X1, c.beside.X2) == 0)
	})
}

// crossing is the time that heat takes over a distance near p.
func (s *solver) crossing(p point, distance float64) float64 {
	return distance * distance * s.capacity / s.CoefficientsAt(p).Diffusion
}

// reachInTime is how far a wall or a jump is felt at p, within the duration.
func (s *solver) reachInTime(p point) float64 {
	return min(s.layerWidth(p), s.Domain.Inradius(), math.Sqrt(s.Evolution.Duration/s.crossing(p, 1)))
}

// thinnestLayer is the width down to which a mesh must follow the shocks beside an arc. The factors are from the heating of a square.
func (s *solver) thinnestLayer(beside point, tolerance float64) float64 {
	const factor, final = 12, 30 // the control may have no other part than that before T
	reach, sum := s.reachInTime(beside), 0.0
	for _, c := range s.shocks {
		switch {
		case c.beside != beside:
		case c.time == s.Evolution.Duration:
			sum += square(c.strength) * final
		default:
			sum += square(c.strength) * s.crossing(beside, reach) / s.Evolution.Duration
		}
	}
	return factor * reach * math.Cbrt(tolerance*tolerance/sum)
}

// depthsOverTime are those of a layer's arcs. Even without a shock the ends of time leave thin layers, whose error is h^(7/2).
func (s *solver) depthsOverTime(beside point, tolerance float64) (depths []float64) {
	const few, least = 2, 1e-5
	reach, thinnest, inner := s.reachInTime(beside), s.thinnestLayer(beside, tolerance), slices.Concat(s.Borders(), s.SeamArcs())
	depth, deepest := layerDepths[0]*reach, s.Domain.Inradius()/3
	if _, ok := s.Domain.Rectangle(); ok && len(inner) <= few && !slices.ContainsFunc(inner, slanted) && !s.zoned() { // where they are cheap
		depth = min(depth, 7.5*reach*math.Pow(tolerance, 1/3.5))
	}
	for depth = max(min(depth, thinnest), least*s.Domain.Bounds().Side()); depth < min(deepest, slices.Max(layerDepths)*reach); {
		// Polynomials converge on a layer as the powers of this rate. The deeper ones hold more of a shock, and so must grow less.
		rate := min(max(0.38*math.Pow(thinnest/min(depth, reach), 0.25), 0.15), 0.3)
		depths, depth = append(depths, depth), min(square((1+rate)/(1-rate))*depth, 1.5*depth+2*reach)
		deepest = s.Domain.Inradius() / 2.2
	}
	return depths
}

// slanted reports whether an arc is parallel to neither axis.
func slanted(a geometry.Arc) bool {
	d := a.At(1).Sub(a.At(0))
	return a.Curve.Radius > 0 || min(math.Abs(d.X1), math.Abs(d.X2)) > 1e-13*d.Norm()
}

// briefest returns, for each time with a shock, how short the step beside it must be.
func (s *solver) briefest() map[float64]float64 {
	const share = 0.05 // of the time that heat takes through the thinnest layer
	lengths := map[float64]float64{}
	for _, c := range s.shocks {
		length := share * s.crossing(c.beside, s.thinnestLayer(c.beside, s.tolerance))
		lengths[c.time] = min(length, cmp.Or(lengths[c.time], length))
	}
	return lengths
}

// settling returns the first moments after a shock of the state, if t lies in them. The polynomials overshoot there, though by little in L².
func (s *solver) settling(g *steps.Grid, t float64) (from, to float64, ok bool) {
	const first, brief = 4, 0.01
	n, _ := slices.BinarySearch(g.Ends[1:g.Steps()], t)
	for k := n; k >= max(0, n-first) && s.shocks != nil; k-- {
		if from, to = g.Ends[k], g.Ends[k]+first*g.Length(k); t < to && to-from < brief*s.quick() && slices.ContainsFunc(s.shocks, func(c shock) bool { return c.time == from }) {
			return from, to, true
		}
	}
	return 0, 0, false
}

// between clips a value to the range of two others.
func between(v, a, b float64) float64 { return min(max(v, min(a, b)), max(a, b)) }
