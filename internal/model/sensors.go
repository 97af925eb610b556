package model

import (
	"math"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// AtSensor is the case of a sensor's point. After the parameters it has the reading and its weight.
func AtSensor(c problem.Case, s problem.Sensor) problem.Case {
	c.Params = append(slices.Clip(c.Params), s.Reading, s.Weight)
	return c
}

// sectors are the angles that the materials fill round a sensor.
func (g greens) sectors(s problem.Sensor) []problem.Sector {
	near := g.WallReach()
	if i := slices.IndexFunc(g.junctions, func(j problem.Junction) bool { return j.At.Sub(s.At).Norm() < near }); i >= 0 {
		return g.junctions[i].Sectors
	}
	sector := func(angle float64, material int) problem.Sector {
		return problem.Sector{Angle: angle, Diffusion: g.diffusion(material, s.At), Material: material}
	}
	if s.Stretch >= 0 {
		return []problem.Sector{sector(math.Pi, g.Stretches[s.Stretch].Material)}
	}
	if i := slices.IndexFunc(g.Seams, func(seam problem.Seam) bool { return seam.Distance(s.At) < near }); i >= 0 {
		return []problem.Sector{sector(math.Pi, g.Seams[i].Left), sector(math.Pi, g.Seams[i].Right)}
	}
	return []problem.Sector{sector(2*math.Pi, g.MaterialAt(s.At))}
}

// source is the adjoint's Green's function for the coefficients at the sensor, and the state's response to it.
func (g greens) source(s problem.Sensor) (source green.Source) {
	var poles []pole
	for _, sector := range g.sectors(s) {
		if own := (pole{s.At, sector.Material, 1}); !slices.Contains(poles, own) {
			poles = append(poles, own)
		}
		source.Strength += 2 * sector.Angle * sector.Diffusion
	}
	for _, p := range append(poles, g.images(poles)...) {
		if t, ok := g.term(p, s.At); ok {
			source.Terms = append(source.Terms, t)
		}
	}
	return source
}

// clipped splits a source for a control law with kinks. The control then follows the logarithm only on some rings round
// the sensor, so the state's responses within a few radii have strengths of their own.
func (g greens) clipped(whole green.Source) []green.Source {
	const mostRings, ringsOfEach = 1000, 3
	all := []green.Source{{Strength: whole.Strength}, {}}
	for _, t := range whole.Terms {
		adjoint, state := t, t
		adjoint.Response, state.Pole = 0, 0
		all[0].Terms, all[1].Terms = append(all[0].Terms, adjoint), append(all[1].Terms, state)
	}
	for k := range min(mostRings/len(g.Sensors), ringsOfEach) {
		ring := green.Source{}
		for _, t := range all[1].Terms {
			if t.At == whole.Terms[0].At {
				ring.Terms = append(ring.Terms, green.Term{At: t.At, Pair: t.Pair, Response: t.Response, Core: SensorSpacing(g.Instance) / g.scale * math.Pow(0.5, float64(k+1))})
			}
		}
		all = append(all, ring)
	}
	return all
}

// SensorSpacing is that of as many sensors on a grid, but at most the inradius.
func SensorSpacing(in *problem.Instance) float64 {
	return min(math.Sqrt(in.Domain.Area()/float64(len(in.Sensors))), in.Domain.Inradius())
}

// images mirror a sensor's poles in the near walls and seams, and those images once more, for the corners.
func (g greens) images(own []pole) (images []pole) {
	reach := min(g.Domain.Inradius()/2, 2*g.LayerWidth())
	add := func(p pole) {
		known := func(q pole) bool { return q.material == p.material && q.at.Sub(p.at).Norm() < 2*g.WallReach() }
		if !slices.ContainsFunc(own, known) && !slices.ContainsFunc(images, known) {
			images = append(images, p)
		}
	}
	x := own[0].at
	reflect := func(p pole, arc geometry.Arc, share float64) {
		at, ok := arc.Curve.Mirror(p.at)
		if image := (pole{at, p.material, p.share * share}); ok && at.Sub(x).Norm() < 3*reach && g.clearance(image) > arc.Distance(x)/4 {
			add(image)
		}
	}
	faces := func(arc geometry.Arc) bool {
		return arc.Distance(x) < min(reach, 1.01*math.Abs(arc.Curve.SignedDistance(x)))
	}
	for _, seam := range g.Seams {
		if p := own[0]; len(own) == 1 && (p.material == seam.Left || p.material == seam.Right) && faces(seam.Arc) {
			other := seam.Left + seam.Right - p.material
			here, there := g.diffusion(p.material, seam.Nearest(x)), g.diffusion(other, seam.Nearest(x))
			reflect(p, seam.Arc, (here-there)/(here+there))
			add(pole{x, other, 2 * here / (here + there)})
		}
	}
	for round := range 2 {
		for _, p := range slices.Concat(own, images) {
			for _, s := range g.Stretches {
				if arc := g.Arc(s); s.Material == p.material && (round == 0 || arc.Curve.Radius == 0) && faces(arc) {
					reflect(p, arc, g.reflectance(s, arc.Distance(x)))
				}
			}
		}
	}
	return images
}

// reflectance is 1 for an insulated wall and −1 for a fixed one, as a pole at this distance sees it.
func (g greens) reflectance(s problem.Stretch, distance float64) float64 {
	if g.Conditions[s.Condition].Fixed() {
		return -1
	}
	biot := g.Biot(s, g.BaseState()) * distance / g.Domain.Inradius()
	return (1 - biot) / (1 + biot)
}
