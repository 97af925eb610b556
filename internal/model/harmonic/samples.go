package harmonic

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// A sample is a boundary point, and the part of the layout to refine if the fit is poor there.
type sample struct {
	at          geometry.Point
	site, panel int            // one is −1
	length      float64        // of the boundary that it stands for
	normal      geometry.Point // on a free wall, as long as the scale on which the fit varies there; else zero
}

func (s sample) free() bool { return s.normal != geometry.Point{} }

func (l layout) sample(wall int, t float64, site, panel int, length float64) sample {
	w := l.domain.Walls()[wall]
	s := sample{at: w.At(t), site: site, panel: panel, length: length}
	if slices.ContainsFunc(l.free, func(a geometry.Arc) bool { return a.Curve == w && a.From <= t && t <= a.To }) {
		s.normal = w.Normal(t).Scale(2 * length)
	}
	return s
}

// samples lie along the panels and cluster as the poles do. Another phase gives points between them.
func (l layout) samples(phase float64) []sample {
	var all []sample
	walls := l.domain.Walls()
	for i, p := range l.panels {
		for j := range l.samplesPerPanel {
			n := float64(l.samplesPerPanel)
			all = append(all, l.sample(p.Wall, p.At((float64(j)+phase)/n), -1, i, l.length(p)*l.scale/n))
		}
	}
	for i, s := range l.sites {
		for w := range walls {
			if l.touches(s, w) {
				all = append(all, l.cluster(i, w, phase)...)
			}
		}
	}
	return all
}

// cluster is the samples of a site on one of its walls.
func (l layout) cluster(index, wall int, phase float64) (all []sample) {
	s, w := l.sites[index], l.domain.Walls()[wall]
	var distances []float64
	for j := range 2*s.poles + 2 {
		if d := s.distance((float64(j) + phase) / 2); d > nearestPole/10 {
			distances = append(distances, d)
		}
	}
	// Samples well inside the nearest pole fix the height of a jump, and look into a narrow window.
	for d := distances[0] / 4; d > s.finest; d /= 4 {
		distances = append(distances, d)
	}
	centre := w.Parameter(l.point(s.at))
	for _, d := range distances {
		for _, side := range [...]float64{-1, 1} {
			t := centre + side*d*l.scale/w.Length()
			if w.Radius > 0 {
				t -= math.Floor(t)
			}
			if 0 < t && t < 1 {
				all = append(all, l.clustered(wall, t, index, d))
			}
		}
	}
	return all
}

// clustered is a sample at this distance from a site. It belongs to the site if that is close, and else to its panel.
func (l layout) clustered(wall int, t float64, site int, distance float64) sample {
	i, _ := slices.BinarySearchFunc(l.panels, t, func(p geometry.Span, t float64) int {
		return cmp.Or(cmp.Compare(p.Wall, wall), cmp.Compare(p.To, t))
	})
	if distance > l.length(l.panels[i])/4 {
		return l.sample(wall, t, -1, i, l.length(l.panels[i])*l.scale/float64(l.samplesPerPanel))
	}
	return l.sample(wall, t, site, -1, distance*l.scale/2)
}

// weights are 1 but for the most crowded samples, lest a tip that no pole can follow spoil the fit elsewhere.
func (l layout) weights(samples []sample) []float64 {
	const crowded = 1e-7
	weights := make([]float64, len(samples))
	for i, s := range samples {
		weights[i] = min(1, s.length/(crowded*l.scale))
	}
	return weights
}

// errorShares is each sample's share of the mean square error in the domain. What least squares
// leave changes sign every few samples, so it reaches no deeper than that.
func (l layout) errorShares(samples []sample, errors []float64) []float64 {
	const depth = 2 // in samples
	shares, area := make([]float64, len(samples)), l.domain.Area()
	for i, s := range samples {
		shares[i] = errors[i] * errors[i] * s.length * min(depth*s.length, l.domain.Inradius()) / area
	}
	return shares
}
