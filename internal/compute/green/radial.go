package green

import "math"

// A radial is a function f of s = |d|² at one point: its value, the slope with ∇f = slope · d, and its Laplacian.
type radial struct{ value, slope, laplacian float64 }

// seriesBelow is the decay up to which three terms of a series serve, whose remainder is smooth enough for a network.
const seriesBelow = 2

// A shape is what a term's radial functions need at every point.
type shape struct {
	square, log float64 // of the core, or else of the decay
	core        bool
	table       besselTable // nil for the series
}

func (t *Term) shape() shape {
	switch {
	case t.Core > 0:
		return shape{square: t.Core * t.Core, log: 2 * math.Log(t.Core), core: true}
	case t.Decay < seriesBelow:
		return shape{square: t.Decay * t.Decay}
	}
	return shape{square: t.Decay * t.Decay, log: 2 * math.Log(t.Decay), table: bessel()}
}

// pole is F₀, with −ΔF₀ + μ²F₀ = 4πδ.
func (h *shape) pole(s, logS float64) radial {
	m := h.square
	if h.table == nil {
		return timesLog(s, logS, -1, -m/4, -m*m/64)
	}
	k0, xk1 := h.table.at((logS + h.log) / 2)
	return radial{2 * k0, -2 * xk1 / s, 2 * m * k0}
}

// response is F₁, with −ΔF₁ + μ²F₁ = F₀, unless there is a core.
func (h *shape) response(s, logS float64) radial {
	switch m := h.square; {
	case h.core:
		return clipped(s, logS-h.log, m)
	case h.table == nil:
		return timesLog(s, logS, 0, 0.25, m/32)
	default:
		k0, xk1 := h.table.at((logS + h.log) / 2)
		return radial{xk1 / m, -k0, xk1 - 2*k0}
	}
}

// timesLog is (a + bs + cs²) log s.
func timesLog(s, logS, a, b, c float64) radial {
	factor, slope := a+s*(b+s*c), 2*b+4*c*s
	return radial{factor * logS, slope*logS + 2*factor/s, (4*b+16*c*s)*logS + 4*slope}
}

// clipped is the response to max(0, −l), where l = log(s/core).
func clipped(s, l, core float64) radial {
	if l < 0 {
		return radial{s*(l-2)/4 + core/2, (l - 1) / 2, l}
	}
	return radial{-core * l / 4, -core / (2 * s), 0}
}

// mostDrift cuts Drift·d off where F₀ is 0.
const mostDrift = 100

// driftFactor is the factor exp(Drift·d).
func driftFactor(along float64) float64 {
	if along == 0 {
		return 1
	}
	return math.Exp(min(along, mostDrift))
}
