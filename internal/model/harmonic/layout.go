package harmonic

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"pinnoc/internal/problem/geometry"
)

const (
	monomials     = 12
	longestPanel  = 0.75
	nearestPole   = 1e-9 // rounding blurs the boundary not far below this
	mostSitePoles = 100
	crowd         = 40  // of sites, from which each gets a leaner basis
	mostMarks     = 256 // that get sites of their own
	mostDetails   = 400 // that get panels of their own
)

// A layout places the basis: poles clustered at each site, and a row of poles outside each panel of wall.
type layout struct {
	frame
	sites  []site
	panels []geometry.Span // in order

	polesPerPanel, samplesPerPanel int
	powerLimit                     float64 // the exponent from which poles take over from a site's powers
}

// newLayout also returns the root mean square error in the domain that is due to details which it cannot afford.
func newLayout(d *geometry.Domain, data Data) (l layout, neglected float64) {
	l = layout{frame: frameOf(d)}
	l.free = data.Free
	marks := slices.Compact(slices.SortedFunc(slices.Values(data.Marks), func(a, b Mark) int {
		return cmp.Or(cmp.Compare(a.At.X1, b.At.X1), cmp.Compare(a.At.X2, b.At.X2))
	}))
	if len(marks) > mostMarks { // those of fluxes may go, as a fit need not be exact there
		marks = slices.DeleteFunc(marks, func(m Mark) bool {
			return slices.ContainsFunc(data.Free, func(a geometry.Arc) bool { return a.Distance(m.At) <= d.Allowance() })
		})
	}
	if len(marks) > mostMarks {
		l.placeSites(nil)
		l.cover(nil, 1)
		return l, 1
	}
	l.placeSites(marks)
	for shortest := nearestPole / 16; ; shortest *= 4 {
		details, neglected := l.affordable(data.Details, shortest)
		l.cover(details, shortest)
		if shortest > 1 || work(l.basis(), l.samples(0.5)) <= mostWork {
			return l, neglected
		}
	}
}

// placeSites also says how many poles each gets. Many share those that a few would get, and a crowd gets a leaner basis.
func (l *layout) placeSites(marks []Mark) {
	const slight = 0.5 // a turn of the boundary
	l.sites = l.frame.sites(marks)
	l.polesPerPanel, l.samplesPerPanel, l.powerLimit = 4, 24, 3.2
	if len(l.sites) > crowd {
		l.samplesPerPanel, l.powerLimit = 16, 2.2
		if !slices.ContainsFunc(l.sites, func(s site) bool { return s.broken || math.Abs(s.angle-math.Pi) > slight }) {
			l.polesPerPanel, l.samplesPerPanel = 2, 10 // a polygon that stands for a curve
		}
	}
	share := min(1, 16/float64(len(l.sites)))
	for i, s := range l.sites {
		l.sites[i].poles = int(share * min(20/s.gap(), 32))
		if s.angle < math.Pi-slight { // a convex corner has few powers to help its poles
			l.sites[i].poles = max(l.sites[i].poles, 6)
		} else if len(l.sites) > crowd && s.angle != math.Pi { // a mark on a wall has no powers at all
			l.sites[i].poles = 1
		}
	}
}

// affordable returns the details that matter most, and the root mean square of the others in the domain.
func (l layout) affordable(details []Detail, shortest float64) (kept []Detail, neglected float64) {
	area := l.domain.Area()
	meanSquare := func(d Detail) float64 { return math.Pow(d.Height*l.length(d.Span)*l.scale/4, 2) / area }
	details = slices.SortedStableFunc(slices.Values(details), func(a, b Detail) int { return cmp.Compare(meanSquare(b), meanSquare(a)) })
	seen := map[geometry.Span]bool{}
	for _, d := range details {
		switch {
		case seen[d.Span]:
		case len(kept) < mostDetails && meanSquare(d) > usualAim*usualAim && l.length(d.Span) > shortest:
			kept = append(kept, d)
		default:
			neglected += meanSquare(d)
		}
		seen[d.Span] = true
	}
	return kept, math.Sqrt(neglected)
}

// cover divides the walls into panels.
func (l *layout) cover(details []Detail, shortest float64) {
	l.panels = nil
	for i, w := range l.domain.Walls() {
		n := math.Ceil(w.Length() / l.scale / longestPanel)
		if w.Radius > 0 {
			n = max(n, 6)
		}
		for k := 0.0; k < n; k++ {
			l.addPanels(geometry.Span{Wall: i, From: k / n, To: (k + 1) / n}, details, shortest)
		}
	}
}

// addPanels halves p until it is no longer than the details on it, and not much longer than its distance
// from other walls' sites, whose mirror images lie as close behind it.
func (l *layout) addPanels(p geometry.Span, details []Detail, shortest float64) {
	middle := l.z(l.domain.Walls()[p.Wall].At(p.At(0.5)))
	finer := func(d Detail) bool {
		return d.Wall == p.Wall && d.From < p.To && p.From < d.To && 1.5*(d.To-d.From) < p.To-p.From
	}
	near := func(s site) bool {
		return 3*cmplx.Abs(s.at-middle) < l.length(p) && !l.touches(s, p.Wall)
	}
	if l.length(p) > shortest && (slices.ContainsFunc(details, finer) || slices.ContainsFunc(l.sites, near)) {
		first, second := p.Halves()
		l.addPanels(first, details, shortest)
		l.addPanels(second, details, shortest)
	} else {
		l.panels = append(l.panels, p)
	}
}

func (l layout) basis() *Functions {
	f := &Functions{Centre: Place{l.centre.X1, l.centre.X2}, Scale: l.scale, Monomials: monomials}
	for _, s := range l.sites {
		for j := 1; j <= s.poles; j++ {
			if d := s.distance(float64(j)); d > nearestPole {
				f.Poles = append(f.Poles, Pole{placeOf(s.out(d)), d})
			}
		}
		if b := s.branch(l.powerLimit); len(b.Exponents) > 0 {
			f.Branches = append(f.Branches, b)
		}
	}
	for _, p := range l.panels {
		for j := range l.polesPerPanel {
			if pole, ok := l.outside(p, (float64(j)+0.5)/float64(l.polesPerPanel)); ok {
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
func (l layout) outside(p geometry.Span, fraction float64) (Pole, bool) {
	w, t := l.domain.Walls()[p.Wall], p.At(fraction)
	normal, length := w.Normal(t), l.length(p)
	for d := 0.8 * length; d > length/8; d *= 0.8 {
		z := l.z(w.At(t)) - complex(d*normal.X1, d*normal.X2)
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
		s := l.site(w.CornerAt(0.5))
		if d := l.clearance(s.out(s.reach)); d > depth {
			deepest, depth = s.out(s.reach), d
		}
	}
	return deepest
}

// refined adds poles wherever a sample's error is above the threshold.
func (l layout) refined(samples []sample, errors []float64, threshold float64) layout {
	next := l
	next.sites, next.panels = slices.Clone(l.sites), nil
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
		if first, second := p.Halves(); split[i] {
			next.panels = append(next.panels, first, second)
		} else {
			next.panels = append(next.panels, p)
		}
	}
	return next
}
