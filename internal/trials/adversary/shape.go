package adversary

import (
	"math"
	"slices"
	"strings"

	"pinnoc/internal/measure/exact"
)

// A band is where a coordinate lies within a half-width of a centre.
type band struct {
	coordinate        term
	centre, halfWidth float64
}

// A shape is a function of T = (S − C)/W, for a band with coordinate S, centre C, half-width W and edges A and B.
type shape struct {
	at       func(t float64) float64
	ways     []string // of writing it
	expanded []string // ways that cancel, in which K is C², and V is W²
	edge     float64  // the width of its steep edges, if it has any, over W
}

var box = shape{
	at: func(t float64) float64 { return indicator(math.Abs(t) < 1) },
	ways: []string{
		"(S>A && S<B)", "(A<S<B)", "(B>=S>=A)", "(abs(S-C)<W)", "(S>A)*(S<B)", "((S>A)-(S>B))", "(1-(S<=A || S>=B))",
		"(S<A ? 0 : (S<B ? 1 : 0))", "(min(S-A,B-S)>0)", "(max(A-S,S-B)<=0)", "((S-A)*(S-B)<0)", "((S-C)^2<V)", "(exp(-T^2)>exp(-1))",
	},
	expanded: []string{"(S^2-2*C*S+K<V)", "(S*(A+B-S)>A*B)"},
}

var gaussian = shape{
	at:       func(t float64) float64 { return math.Exp(-t * t) },
	ways:     []string{"exp(-T^2)", "exp(-(S-C)*(S-C)/V)", "exp(-(S-C)^2/V/2)^2"},
	expanded: []string{"exp((2*C*S-S^2-K)/V)"},
}

var sechSquared = shape{
	at:   func(t float64) float64 { return 1 - square(math.Tanh(t)) },
	ways: []string{"(1-tanh(T)^2)", "(1-tanh(T))*(1+tanh(T))"},
}

var humps = []shape{box, box, box, gaussian, sechSquared, tanhBox(0.2), tanhBox(0.01), {
	at:   func(t float64) float64 { return max(0, 1-math.Abs(t)) },
	ways: []string{"max(0,1-abs(T))", "max(0,min(S-A,B-S))/W", "(abs(S-A)+abs(S-B)-2*abs(S-C))/(2*W)"},
}, {
	at:       func(t float64) float64 { return 1 / (1 + t*t) },
	ways:     []string{"1/(1+T^2)", "V/((S-C)^2+V)"},
	expanded: []string{"V/(S^2-2*C*S+K+V)"},
}}

func tanhBox(edge float64) shape {
	e := strings.NewReplacer("E", "("+decimal(edge)+"*W)").Replace
	return shape{
		at:   func(t float64) float64 { return (math.Tanh((t+1)/edge) - math.Tanh((t-1)/edge)) / 2 },
		ways: []string{e("(tanh((S-A)/E)-tanh((S-B)/E))/2"), e("(0.5*tanh((S-A)/E)+0.5*tanh((B-S)/E))")},
		edge: edge,
	}
}

var steps = []shape{heaviside, tanhStep, ramp}

var heaviside = shape{
	at:   func(t float64) float64 { return indicator(t > 0) },
	ways: []string{"(S>C)", "(S<=C ? 0 : 1)", "(max(S-C,0)>0)", "((S-C)^3>0)"},
}

var tanhStep = shape{
	at:   func(t float64) float64 { return (1 + math.Tanh(t)) / 2 },
	ways: []string{"(1+tanh(T))/2", "(0.5-0.5*tanh((C-S)/W))", "1/(1+exp(-2*T))"},
}

var ramp = shape{
	at:   func(t float64) float64 { return min(1, max(0, (t+1)/2)) },
	ways: []string{"min(1,max(0,(S-A)/(2*W)))", "(0.5+(abs(S-A)-abs(S-B))/(4*W))"},
}

// write is the shape on a band, in one of its ways.
func (d dice) write(s shape, b band) term {
	ways := s.ways
	if b.halfWidth > 2e-3*math.Abs(b.centre) {
		ways = slices.Concat(ways, s.expanded)
	}
	return b.apply(oneOf(d, ways...), s.at)
}

// apply fills in a pattern that means f(T).
func (b band) apply(pattern string, f func(t float64) float64) term {
	c, w := b.centre, b.halfWidth
	pattern = strings.NewReplacer(
		"C", literal(c), "W", literal(w), "A", literal(c-w), "B", literal(c+w), "K", literal(c*c), "V", literal(w*w),
	).Replace(strings.ReplaceAll(pattern, "T", "((S-C)/W)"))
	return b.coordinate.apply(pattern, func(s float64) float64 { return f((s - c) / w) })
}

// breaks are the values of the coordinate between which the shape is smooth.
func (b band) breaks(s shape) []float64 {
	c, w := b.centre, b.halfWidth
	if s.edge > 0 {
		return slices.Concat(exact.Around(c-w, s.edge*w), exact.Around(c+w, s.edge*w))
	}
	return exact.Around(c, w)
}

// roots turns breaks in r² into breaks in r.
func roots(squares []float64) (radii []float64) {
	for _, s := range squares {
		radii = append(radii, math.Sqrt(max(s, 0)))
	}
	return radii
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
