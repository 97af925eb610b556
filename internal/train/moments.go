package train

import (
	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
)

// lanes is the number of partial sums of the moments' Jacobian. It is fixed, so that the bits are.
const lanes = 8

// testCount is the number of moments ⟨r₁, φ⟩ that join the residuals: see losses.StateTests.
func (m *marquardt) testCount() int {
	if m.tests == nil {
		return 0
	}
	return len(m.tests[0]) / graph.Block
}

// moments integrates the state residuals of all blocks against each test.
func (m *marquardt) moments(residuals [][]float64) []float64 {
	sums := make([]float64, m.testCount())
	for b, tests := range m.tests {
		for j := range sums {
			sums[j] += m.kernels.Dot(tests[j*graph.Block:][:graph.Block], residuals[b][:graph.Block])
		}
	}
	return sums
}

// addMomentSeeds adds the moments' share of ∂loss/∂r₁ to a block's seeds.
func (m *marquardt) addMomentSeeds(seeds []float64, block int, moments []float64) {
	if block < len(m.tests) {
		m.kernels.AddProduct(1, graph.Block, len(moments), moments, 0, 1, m.tests[block], graph.Block, seeds, graph.Block)
	}
}

// momentPanels is the moments' part of Jᵀ, a panel for each block of tests.
func (m *marquardt) momentPanels(theta []float64) []float64 {
	if m.tests == nil {
		return nil
	}
	panel := m.size * graph.Block
	var sums [lanes][]float64
	m.pool.For(lanes, func(worker, lane int) {
		rows := make([]float64, m.residuals()*panel)
		sums[lane] = make([]float64, m.size*m.testCount())
		for b := lane; b < len(m.tests) && m.ctx.Err() == nil; b += lanes {
			m.machines[m.blocks[b].part][worker].Rows(theta, m.blocks[b].hoisted, rows)
			for set := range m.testCount() / graph.Block {
				tests := m.tests[b][set*graph.Block*graph.Block:]
				m.kernels.AddDots(m.size, graph.Block, kernel.Contiguous(graph.Block), rows, graph.Block, tests, graph.Block, sums[lane][set*panel:], graph.Block)
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	return sums[0]
}
