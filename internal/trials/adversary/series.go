package adversary

import (
	"math"

	"pinnoc/internal/measure/exact"
)

// A feature is a term of X or of a radius, with its breaks in that coordinate.
// A series solves for it, so it stands in one formula and leaves no trace in the others.
type feature struct {
	term
	breaks []float64
}

// withFeature adds a feature to the target or the source of the problem y_d = 1, f = 0. Its coordinate starts at X = origin.
func withFeature(datum string, f feature, origin float64) (map[string]string, exact.Profile) {
	target, source := constant(1), f.term
	if datum == "target" {
		target, source = target.plus(f.term), constant(0)
	}
	return map[string]string{"target": target.text, "source": source.text},
		exact.Profile{Target: target.onAxis(origin), Source: source.onAxis(origin), Breaks: f.breaks}
}

func (d dice) onSquare(datum string, f feature) Problem {
	settings, data := withFeature(datum, f, 0)
	settings["domain"] = d.frame.square()
	return single(settings, func() exact.Solution { return exact.Square(d.gamma, data) })
}

func (d dice) onDisc(datum string, about func(centre float64) feature) Problem {
	centre := d.between(-0.5, 0.5)
	settings, data := withFeature(datum, about(centre), centre)
	settings["domain"] = d.frame.disc(1)
	return single(settings, func() exact.Solution { return exact.Disc(d.gamma, centre, data) })
}

// hump has any shape on a band of the given area.
func (d dice) hump(b band, area float64) feature {
	s := oneOf(d, humps...)
	return feature{d.write(s, b).scaled(rounded(d.mass()/area, 2)), b.breaks(s)}
}

func (d dice) strip() feature {
	return d.hump(band{abscissa, d.between(0.15, 0.85), d.halfWidth}, 2*d.halfWidth)
}

func (d dice) ring(centre float64) feature {
	r, w := d.between(0.2, 0.35), d.halfWidth
	if d.chance(0.5) {
		return d.hump(band{d.radius(centre, 0), r, w}, 4*math.Pi*r*w)
	}
	f := d.hump(band{d.squaredRadius(centre, 0, r*w), r * r, 2 * r * w}, 4*math.Pi*r*w)
	return feature{f.term, roots(f.breaks)}
}

func (d dice) peak(centre float64) feature {
	w := d.halfWidth
	area := math.Pi * w * w
	switch d.IntN(5) {
	case 0, 1:
		return d.hump(band{d.radius(centre, 0), 0, w}, area)
	case 2:
		crossed := d.write(gaussian, band{abscissa, centre, w}).times(d.write(gaussian, band{ordinate, 0, w}))
		return feature{crossed.scaled(rounded(d.mass()/area, 2)), exact.Around(0, w)}
	}
	s := oneOf(d,
		shape{at: box.at, ways: []string{"(S<W)", "(S>=W ? 0 : 1)", "(max(W-S,0)>0)"}},
		shape{at: func(t float64) float64 { return math.Exp(-t) }, ways: []string{"exp(-S/W)", "exp(-S/W/2)^2"}},
		shape{at: func(t float64) float64 { return 1 - math.Tanh(t) }, ways: []string{"(1-tanh(S/W))"}},
		shape{at: func(t float64) float64 { return max(0, 1-t) }, ways: []string{"max(0,1-S/W)"}},
	)
	b := band{d.squaredRadius(centre, 0, w*w), 0, w * w}
	return feature{d.write(s, b).scaled(rounded(d.mass()/area, 2)), roots(b.breaks(s))}
}

func (d dice) stepOrCusp() feature {
	b := band{abscissa, d.between(0.15, 0.85), d.halfWidth}
	s := oneOf(d, oneOf(d, steps...), shape{
		at:   func(t float64) float64 { return 1 / math.Sqrt(d.halfWidth*(math.Abs(t)+1)) },
		ways: []string{"1/sqrt(abs(S-C)+W)", "(max(S-C,C-S)+W)^(-0.5)"},
	})
	return feature{d.write(s, b).scaled(d.between(1, 5)), b.breaks(s)}
}

// oscillation is a wave, or a comb of strips at its crests.
func (d dice) oscillation() feature {
	if d.chance(0.5) {
		k := d.decades(1.7, 3)
		wave := abscissa.scaled(k).apply(oneOf(d, "sin(S)^2", "(1-cos(2*S))/2"), func(s float64) float64 { return square(math.Sin(s)) })
		return feature{wave.scaled(d.between(1, 5)), exact.Evenly(int(k / 2))}
	}
	k, level := d.decades(1.3, 2.3), 1-d.decades(-5, -1)
	crest := math.Acos(level)
	var breaks []float64
	for phase := math.Pi / 2; phase-crest < k; phase += 2 * math.Pi {
		breaks = append(breaks, (phase-crest)/k, (phase+crest)/k)
	}
	comb := abscissa.scaled(k).apply("(sin(S)>"+decimal(level)+")", func(s float64) float64 { return indicator(math.Sin(s) > level) })
	return feature{comb.scaled(rounded(d.mass()*math.Pi/crest, 2)), breaks}
}
