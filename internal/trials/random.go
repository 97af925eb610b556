package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"pinnoc/internal/problem/geometry"
)

// A dice draws random problems on domains about the size of (−1, 1)².
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) oneOf(texts ...string) string { return texts[d.IntN(len(texts))] }

// text fills each [low high] of a pattern with a random number.
func (d dice) text(pattern string) string {
	before, rest, found := strings.Cut(pattern, "[")
	if !found {
		return pattern
	}
	bounds, after, _ := strings.Cut(rest, "]")
	var low, high float64
	must(fmt.Sscan(bounds, &low, &high))
	return fmt.Sprintf("%s(%.3g)%s", before, d.between(low, high), d.text(after))
}

func (d dice) domain() string {
	for {
		text := d.text(d.oneOf(
			"rect(-1,[0.3 1.5],[-1.2 -0.4],1)",
			"disc([-0.2 0.2],[-0.2 0.2],[0.8 1.3])",
			"polygon(-1,-1, 1,-1, 1,[-0.3 0.3], [-0.3 0.3],[-0.3 0.3], [-0.3 0.3],1, -1,1)",
			d.star(),
		))
		if d.chance(0.35) {
			text += d.text(d.oneOf(" - disc([-0.6 0.6],[-0.6 0.6],[0.1 0.3])", " - rect([-0.6 -0.4],[-0.2 0],[-0.6 -0.3],[-0.1 0.2])"))
		}
		if _, err := geometry.Parse(text); err == nil {
			return text
		}
	}
}

// star is a polygon round the origin, in either orientation, often with re-entrant corners.
func (d dice) star() string {
	n, turn := 3+d.IntN(5), float64(2*d.IntN(2)-1)
	vertices := make([]string, n)
	for i := range vertices {
		angle, radius := turn*2*math.Pi*(float64(i)+d.between(-0.25, 0.25))/float64(n), d.between(0.6, 1.5)
		vertices[i] = fmt.Sprintf("%.2f,%.2f", radius*math.Cos(angle), radius*math.Sin(angle))
	}
	return "polygon(" + strings.Join(vertices, ", ") + ")"
}

const smooth = "[-1 1] + [0.5 2]*sin([1 4]*x1+[0 3])*cos([1 4]*x2)"

func (d dice) data() string {
	return d.text(d.oneOf(
		smooth,
		"[1 3]*exp(-((x1-[-0.4 0.4])^2+(x2-[-0.4 0.4])^2)/[0.02 0.2])",
		"[1 3]*([0.3 1]*x1+[-1 1]*x2 > [-0.3 0.3])",
		"[0 1] + [1 2]*((x1-[-0.4 0.4])^2+(x2-[-0.4 0.4])^2 < [0.1 0.4])",
		"[1 2]*(abs(x1-[-0.2 0.2])<[0.3 0.5] && abs(x2-[-0.2 0.2])<[0.3 0.5])",
		"[1 2]*(x2 > [0.1 0.4]*sin([1 3]*x1))",
		"1 + [0.5 2]*abs(x1-[-0.3 0.3]) - x2^2",
	))
}

// samples is a CSV file of a smooth function, on a grid or scattered.
func (d dice) samples(l lab) string {
	const n = 70
	scattered, a, b := d.chance(0.5), d.between(1, 3), d.between(1, 3)
	x1, x2, values := make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)
	for i := range values {
		x1[i], x2[i] = -1.6+3.2*float64(i/n)/(n-1), -1.6+3.2*float64(i%n)/(n-1)
		if scattered {
			x1[i], x2[i] = d.between(-1.7, 1.7), d.between(-1.7, 1.7)
		}
		values[i] = 1 + math.Sin(a*x1[i])*math.Cos(b*x2[i])
	}
	return l.csv([]string{"x1", "x2", "value"}, x1, x2, values)
}

func (d dice) problem(l lab) settings {
	gamma := math.Pow(10, d.between(-5, 0))
	s := settings{"domain": d.domain(), "target": d.data(), "gamma": fmt.Sprintf("%.2g", gamma)}
	if d.chance(0.15) {
		s["target"] = d.samples(l)
	}
	if d.chance(0.35) {
		s["source"] = "3*(" + d.data() + ")"
	}
	if d.chance(0.35) {
		s["boundary"] = d.text(d.oneOf("[-1 1]", "[-1 1]*x1+[-1 1]*x2", "[0.2 1]*sin(2*x1)*x2"))
	}
	if d.chance(0.3) {
		s["reaction"] = d.text(d.oneOf("y^3", "[1 20]*y", "exp(y)-1", "(1+x1^2)*y^3+y"))
	}
	if d.chance(0.35) {
		// Bounds of about the free control's size, so that they bite somewhere but not everywhere.
		size := fmt.Sprintf("%.2g*", 0.5/(math.Sqrt(gamma)+4*gamma))
		if s["upper"] = size + d.text(d.oneOf("[0.2 1]", "[0.3 1]*(1+0.3*x2)")); d.chance(0.6) {
			s["lower"] = d.oneOf("0", size+d.text("[-0.6 -0.1]"))
		}
	}
	switch {
	case d.chance(0.08):
		s["gamma"] = fmt.Sprintf("%.2g..%.2g", gamma, 10*gamma)
	case d.chance(0.1) && !strings.HasSuffix(s["target"], ".csv"):
		s["params"], s["target"] = "mu=0.5..1.5", "mu*("+s["target"]+") + (1-mu)*x2"
	}
	return s
}
