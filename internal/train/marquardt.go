package train

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/graph"
	"pinnoc/internal/compute/dense"
)

const (
	mostCorrections = 16
	mostRetries     = 20
)

// A marquardt takes Levenberg–Marquardt steps on an objective with fixed weights.
type marquardt struct {
	*objective[float64]
	ctx    context.Context // cuts a step short, whose result is then of no use
	lambda []float64
	normal *dense.Normal
	tests  []graph.Hoisted[float64] // for each block, or nil for those without; nil unless the state residual has moments
	tested []float64                // the weights of the moments of the first residuals
	seeds  [][]float64              // for each block
}

// linearise forms JᵀJ at θ, a few blocks of J at a time.
func (m *marquardt) linearise(theta []float64, rough bool) {
	if m.normal == nil {
		m.normal = dense.NewNormal(m.pool, m.size)
	}
	build := m.normal.Build
	if rough {
		build = m.normal.BuildRoughly
	}
	panel, further := m.size*graph.Block, slices.Collect(slices.Chunk(m.momentPanels(theta), m.residuals()*m.size*graph.Block))
	build(m.ctx, len(m.blocks)+len(further), m.residuals(), func(worker, index int, dst []float64) {
		if index >= len(m.blocks) {
			clear(dst[copy(dst, further[index-len(m.blocks)]):])
			return
		}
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

// A trial is a θ, its terms, and their weighted sum with the moments.
type trial struct {
	theta, losses []float64
	loss          float64
}

// try evaluates θ + δ, and returns J(θ)ᵀ r(θ + δ) as well.
func (m *marquardt) try(theta, delta []float64) (trial, []float64) {
	moved := plus(theta, 1, delta)
	m.each(func(machine machine[float64], index int, c *chunk[float64]) {
		m.seeds[index] = append(m.seeds[index][:0], machine.Values(moved, m.blocks[index].hoisted)...)
		m.addSquares(c, m.seeds[index])
	})
	losses, moments := m.sumTerms(make([]float64, len(m.counts))), m.moments(m.seeds)
	m.each(func(machine machine[float64], index int, c *chunk[float64]) {
		b, r := m.blocks[index], m.seeds[index]
		for k, lambda := range m.lambda[b.first:b.last] {
			floats.Scale(lambda, r[k*graph.Block:][:graph.Block])
		}
		m.addMomentSeeds(r, index, moments)
		machine.Pullback(theta, b.hoisted, r, c.gradient)
	})
	g := make([]float64, graph.Padded(m.size))
	m.sumGradients(g)
	return trial{moved, losses, floats.Dot(losses, m.lambda) + floats.Dot(moments, moments)/2}, g[:m.size]
}

// descent is −(JᵀJ + μI)⁻¹ g.
func (m *marquardt) descent(g []float64) []float64 {
	v := floats.ScaleTo(make([]float64, m.size), -1, g)
	m.normal.Solve(v)
	return v
}

// A damping is the μ of a step, and about the rounding that float32 would leave in JᵀJ. While μ hides that, float32 serves.
type damping struct{ mu, rounding float64 }

// step returns a better θ and the next damping; or θ itself, if no damping
// gives a better one. A μ of 0 is chosen afresh, in proportion to the loss.
func (m *marquardt) step(theta []float64, last damping) (trial, damping) {
	mu, rough := last.mu, last.mu >= last.rounding
	m.linearise(theta, rough)
	shifts := m.normal.Rounding()
	rounding := storable(stat.Mean(shifts, nil))
	if !rough {
		clear(shifts)
	}
	here, g := m.try(theta, make([]float64, m.size))
	if mu == 0 {
		mu = here.loss / 8
	}
	for retry := 0; retry < mostRetries && m.ctx.Err() == nil; retry++ {
		if m.normal.Factor(plus(shifts, mu, slices.Repeat([]float64{1}, m.size))) {
			delta := m.descent(g)
			promised := (mu*floats.Dot(delta, delta) - floats.Dot(g, delta)) / 2
			best := m.geodesic(theta, delta, mu, promised/50)
			switch gain := (here.loss - best.loss) / promised; {
			case gain > 0.75:
				return best, damping{mu / 4, rounding}
			case gain > 0.4:
				return best, damping{mu / 1.5, rounding}
			case gain > 0:
				return best, damping{mu * 1.5, rounding}
			}
		} else if rough { // the rounding is worse than its estimate
			m.linearise(theta, false)
			clear(shifts)
			rough = false
			continue
		}
		mu *= 3
	}
	return here, damping{0, rounding}
}

// geodesic bends the step δ along the curved valley of the loss, by solving
// J(θ)ᵀ r(θ + δ) + μδ = 0 with the factor at hand, for as long as that gains
// something. The first correction is Transtrum and Sethna's geodesic acceleration.
// Further ones cost far less than a new JᵀJ, and allow much less damping.
func (m *marquardt) geodesic(theta, delta []float64, damping, worthwhile float64) trial {
	best := trial{loss: math.Inf(1)}
	var mixer anderson
	patience := 1 // the mixer often gains again after one setback
	for range mostCorrections {
		next, g := m.try(theta, delta)
		gain := best.loss - next.loss
		if gain > 0 {
			best = next
		}
		if !(gain > worthwhile) || m.ctx.Err() != nil {
			if patience--; patience < 0 {
				break
			}
		}
		delta = mixer.next(m.pool, delta, m.descent(plus(g, damping, delta)))
	}
	return best
}

// plus is x + t v.
func plus(x []float64, t float64, v []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, t, v)
}
