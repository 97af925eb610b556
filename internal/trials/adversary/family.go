package adversary

import "pinnoc/internal/measure/exact"

// inParameter scales an eigenfunction by a narrow shape in mu, as target or as source.
func (d dice) inParameter(shapes []shape) Problem {
	c, w := d.between(0.15, 0.85), d.halfWidth
	mu := term{"mu", abscissa.at}
	amplitude := constant(1).plus(d.write(oneOf(d, shapes...), band{mu, c, w}).scaled(d.decades(-1.3, 0.3)))
	target, source := amplitude, constant(0)
	if d.chance(0.5) {
		target, source = constant(0), amplitude.scaled(10)
	}
	return Problem{
		Settings: map[string]string{"domain": d.frame.square(), "params": "mu=0..1", "target": target.times(mode).text, "source": source.times(mode).text},
		Cases:    []float64{rounded(c-1.2*w, 12), rounded(c-0.1*w, 12), rounded(c+0.1*w, 12), rounded(c+0.7*w, 12)},
		Truth: func(mu float64) exact.Solution {
			t, f := target.at(mu, 0), source.at(mu, 0)
			u := (eigenvalue*t - f) / (1 + d.gamma*eigenvalue*eigenvalue)
			return exact.Solution{Gamma: d.gamma, Rule: exact.Rows(nil, 0, nil), At: func(x, y float64) exact.Values {
				s := mode.at(x, y)
				return exact.Values{State: (u + f) / eigenvalue * s, Control: u * s, Adjoint: d.gamma * u * s, Target: t * s}
			}}
		},
	}
}

// movingStrip lies at X = mu.
func (d dice) movingStrip() Problem {
	datum := oneOf(d, "target", "source")
	strip := d.hump(band{term{"(X-mu)", abscissa.at}, 0, d.halfWidth}, 2*d.halfWidth)
	settings, _ := withFeature(datum, strip, 0)
	settings["domain"], settings["params"] = d.frame.square(), "mu=0.4..0.6"
	return Problem{
		Settings: settings,
		Cases:    []float64{d.between(0.4, 0.5), d.between(0.5, 0.6)},
		Truth: func(mu float64) exact.Solution {
			_, data := withFeature(datum, strip, -mu)
			data.Breaks = nil
			for _, b := range strip.breaks {
				data.Breaks = append(data.Breaks, mu+b)
			}
			return exact.Square(d.gamma, data)
		},
	}
}
