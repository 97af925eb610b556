package harmonic

import (
	"math"
	"math/cmplx"

	"pinnoc/internal/geometry"
)

const (
	monomials       = 12
	polesPerPanel   = 4
	samplesPerPanel = 24
	longestPanel    = 0.75
	nearestPole     = 1e-9 // rounding blurs the boundary not far below this
	mostSitePoles   = 100
)

// A layout places the basis: poles clustered at each site, and a row of poles outside each panel of wall.
type layout struct {
	frame
	sites  []site
	panels []panel
}

type panel struct {
	wall     geometry.Wall
	from, to float64
}

func newLayout(d *geometry.Domain, marks []Mark) layout {
	l := layout{frame: frameOf(d)}
	l.sites = l.frame.sites(marks)
	thrift := min(1, 16/float64(len(l.sites))) // many corners share what a few would get
	for i, s := range l.sites {
		l.sites[i].poles = int(thrift * min(20/s.gap(), 32))
	}
	for _, w := range d.Walls() {
		n := math.Ceil(w.Length() / l.scale / longestPanel)
		if w.Radius > 0 {
			n = max(n, 6)
		}
		for i := 0.0; i < n; i++ {
			l.panels = append(l.panels, panel{w, i / n, (i + 1) / n})
		}
	}
	return l
}

func (l layout) basis() *Functions {
	f := l.functions()
	f.Monomials = monomials
	for _, s := range l.sites {
		for j := 1; j <= s.poles; j++ {
			if d := s.distance(float64(j)); d > nearestPole {
				f.Poles = append(f.Poles, Pole{placeOf(s.out(d)), d})
			}
		}
		if b := s.branch(); len(b.Exponents) > 0 {
			f.Branches = append(f.Branches, b)
		}
	}
	for _, p := range l.panels {
		for j := range polesPerPanel {
			if pole, ok := l.outside(p, (float64(j)+0.5)/polesPerPanel); ok {
				f.Poles = append(f.Poles, pole)
			}
		}
	}
	for _, hole := range l.domain.Loops[1:] {
		f.Holes = append(f.Holes, placeOf(l.deepIn(hole)))
	}
	return f
}

// outside is a pole about a panel's length from it, or nearer where other walls are in the way.
func (l layout) outside(p panel, fraction float64) (Pole, bool) {
	t := p.from + fraction*(p.to-p.from)
	normal, length := p.wall.Normal(t), (p.to-p.from)*p.wall.Length()/l.scale
	for d := 0.8 * length; d > length/8; d *= 0.8 {
		z := l.z(p.wall.At(t)) - complex(d*normal.X1, d*normal.X2)
		if l.clearance(z) > 0.9*d {
			return Pole{placeOf(z), d}, true
		}
	}
	return Pole{}, false
}

// deepIn is a point well inside the hole.
func (l layout) deepIn(hole geometry.Loop) (deepest complex128) {
	depth := 0.0
	for _, w := range hole.Walls {
		if w.Radius > 0 {
			return l.z(w.Centre)
		}
		normal := w.Normal(0.5)
		s := l.site(geometry.Corner{At: w.At(0.5), Angle: math.Pi, Direction: math.Atan2(-normal.X1, normal.X2)})
		if d := l.clearance(s.out(s.reach)); d > depth {
			deepest, depth = s.out(s.reach), d
		}
	}
	return deepest
}

// A sample is a boundary point, and the part of the layout to refine if the fit is poor there.
type sample struct {
	at          geometry.Point
	site, panel int // one is −1
}

// samples lie along the panels and cluster as the poles do. Another phase gives points between them.
func (l layout) samples(phase float64) []sample {
	var all []sample
	for i, p := range l.panels {
		for j := range samplesPerPanel {
			t := p.from + (float64(j)+phase)/samplesPerPanel*(p.to-p.from)
			all = append(all, sample{p.wall.At(t), -1, i})
		}
	}
	for i, s := range l.sites {
		for _, w := range l.domain.Walls() {
			if w.Distance(l.point(s.at)) < 1e-7*l.scale {
				all = append(all, l.cluster(i, w, phase)...)
			}
		}
	}
	return all
}

func (l layout) cluster(index int, w geometry.Wall, phase float64) (all []sample) {
	s := l.sites[index]
	centre := parameter(w, l.point(s.at))
	for j := range 2*s.poles + 2 {
		d := s.distance((float64(j) + phase) / 2)
		for _, side := range [...]float64{-1, 1} {
			t := centre + side*d*l.scale/w.Length()
			if w.Radius > 0 {
				t -= math.Floor(t)
			}
			if d > nearestPole/10 && 0 < t && t < 1 {
				all = append(all, l.blame(w, t, index, d))
			}
		}
	}
	return all
}

// blame gives a clustered sample to its site if it is close, and else to its panel.
func (l layout) blame(w geometry.Wall, t float64, site int, distance float64) sample {
	for i, p := range l.panels {
		length := cmplx.Abs(l.z(w.At(p.to)) - l.z(w.At(p.from)))
		if p.wall == w && p.from <= t && t <= p.to && distance > length/4 {
			return sample{w.At(t), -1, i}
		}
	}
	return sample{w.At(t), site, -1}
}

// refined adds poles wherever a sample's error is above the threshold.
func (l layout) refined(samples []sample, errors []float64, threshold float64) layout {
	next := layout{frame: l.frame, sites: append([]site(nil), l.sites...)}
	split := make([]bool, len(l.panels))
	for i, s := range samples {
		switch {
		case errors[i] <= threshold:
		case s.site >= 0:
			next.sites[s.site].poles = min(l.sites[s.site].poles*4/3+3, mostSitePoles)
		default:
			split[s.panel] = true
		}
	}
	for i, p := range l.panels {
		if middle := (p.from + p.to) / 2; split[i] {
			next.panels = append(next.panels, panel{p.wall, p.from, middle}, panel{p.wall, middle, p.to})
		} else {
			next.panels = append(next.panels, p)
		}
	}
	return next
}
