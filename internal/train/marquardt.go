package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/dense"
	"pinnoc/internal/recipe"
)

// A marquardt takes Levenberg–Marquardt steps on an objective with fixed weights.
type marquardt struct {
	*objective[float64]
	lambda []float64
	normal *dense.Normal
}

// linearise forms JᵀJ at θ, a few blocks of J at a time.
func (m *marquardt) linearise(theta []float64) {
	panel := m.size * graph.Block
	m.normal.Build(len(m.blocks), m.residuals(), func(worker, index int, dst []float64) {
		b := m.blocks[index]
		used := (b.last - b.first) * panel
		m.machines[b.part][worker].Rows(theta, b.hoisted, dst[:used])
		clear(dst[used:])
		for k, lambda := range m.lambda[b.first:b.last] {
			if lambda != 1 {
				floats.Scale(math.Sqrt(lambda), dst[k*panel:][:panel])
			}
		}
	})
}

func (m *marquardt) loss(theta []float64) float64 { return floats.Dot(m.evaluate(theta), m.lambda) }

func (m *marquardt) lossGradient(theta []float64) (float64, []float64) {
	g := make([]float64, graph.Padded(m.size))
	return floats.Dot(m.gradient(theta, m.lambda, g), m.lambda), g[:m.size]
}

// descent is −(JᵀJ + μI)⁻¹ g.
func (m *marquardt) descent(g []float64) []float64 {
	v := floats.ScaleTo(make([]float64, m.size), -1, g[:m.size])
	m.normal.Solve(v)
	return v
}

func along(theta []float64, t float64, v []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(theta)), theta, t, v)
}

// acceleration corrects a step along v for the residuals' curvature (Transtrum and Sethna's geodesic acceleration).
func (m *marquardt) acceleration(theta, v []float64) []float64 {
	const h = 0.1
	ahead, behind := along(theta, h, v), along(theta, -h, v)
	m.each(func(machine *graph.Machine[float64], index int, c *chunk[float64]) {
		b := m.blocks[index]
		var room [3 * graph.Block]float64
		curvature := room[:copy(room[:], machine.Values(ahead, b.hoisted))]
		floats.Add(curvature, machine.Values(behind, b.hoisted))
		floats.AddScaled(curvature, -2, machine.Values(theta, b.hoisted))
		for k, lambda := range m.lambda[b.first:b.last] {
			floats.Scale(lambda/(h*h), curvature[k*graph.Block:][:graph.Block])
		}
		machine.Pullback(theta, b.hoisted, curvature, c.gradient)
	})
	g := make([]float64, graph.Padded(m.size))
	m.sumGradients(g)
	return m.descent(g)
}

// step returns a better θ, its loss and the next damping μ; or θ itself, if no damping gives a better one.
func (m *marquardt) step(theta []float64, damping float64) ([]float64, float64, float64) {
	m.linearise(theta)
	loss, g := m.lossGradient(theta)
	for range 30 {
		if m.normal.Factor(slices.Repeat([]float64{damping}, m.size)) {
			if trial, next, ok := m.try(theta, loss, g); ok {
				return trial, next, damping / recipe.Knob("DOWN", 3)
			}
		}
		damping *= recipe.Knob("UP", 2)
	}
	return theta, loss, damping
}

func (m *marquardt) try(theta []float64, loss float64, g []float64) ([]float64, float64, bool) {
	v := m.descent(g)
	a := m.acceleration(theta, v)
	if !(floats.Norm(a, 2) <= 1.5*floats.Norm(v, 2)) {
		return nil, 0, false
	}
	trial := along(along(theta, 1, v), 0.5, a)
	next := m.loss(trial)
	return trial, next, next < loss
}
