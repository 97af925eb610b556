package baseline

import (
	"pinnoc/internal/measure/exact"
)

// errorsOverTime compares with an exact solution, by its own rules.
func errorsOverTime(s *Solution, truth exact.Evolution) exact.Errors {
	points, nodes := truth.Rule(4), truth.Times(4)
	var times, states, controls []float64
	for _, node := range nodes {
		times = append(times, node.At)
	}
	for _, p := range points {
		y, u, _ := s.History(point{X1: p.X1, X2: p.X2}, times)
		states, controls = append(states, y...), append(controls, u...)
	}
	return truth.Errors(points, nodes, states, controls)
}

var warmUp = statement{Domain: "rect(0,0.3,0,0.2) - disc(0.02,0.02,0.004) - disc(0.28,0.02,0.004) - disc(0.02,0.18,0.004) - disc(0.28,0.18,0.004)",
	Diffusion: "167*0.005", Reaction: "20*(y - 20)", Walls: "outer: flux=-0.05*(y - 20); holes: flux=-2.5*(y - 20)",
	Zones:    "west: rect(0.04,0.1,0.03,0.17); middle: rect(0.12,0.18,0.03,0.17); southeast: rect(0.2,0.26,0.03,0.09); northeast: rect(0.2,0.26,0.11,0.17)",
	Capacity: "2700*900*0.005", Duration: "1800", Initial: "20", Observe: "rect(0.05,0.25,0.04,0.16)", Target: "min(80, 20 + t/15)", Lower: "0", Upper: "6000", Gamma: "1e-7"}
