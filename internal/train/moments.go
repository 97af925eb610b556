package train

import (
	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
)

// lanes is the number of partial sums of the moments' Jacobian. It is fixed, so that the bits are.
const lanes = 8

// testCount is the number of tests φ, whose moments ⟨r, φ⟩ join the residuals: see losses.Tests.
func (m *marquardt) testCount() int {
	if m.tests == nil {
		return 0
	}
	return len(m.tests[0]) / graph.Block
}

// moments integrates the tested residuals of all blocks against each test.
func (m *marquardt) moments(residuals [][]float64) []float64 {
	n := m.testCount()
	sums := make([]float64, len(m.tested)*n)
	for b, tests := range m.tests {
		for k, weight := range m.tested {
			for j := range len(tests) / graph.Block {
				sums[k*n+j] += weight * m.kernels.Dot(tests[j*graph.Block:][:graph.Block], residuals[b][k*graph.Block:][:graph.Block])
			}
		}
	}
	return sums
}

// addMomentSeeds adds the moments' share of ∂loss/∂r to a block's seeds.
func (m *marquardt) addMomentSeeds(seeds []float64, block int, moments []float64) {
	if n := m.testCount(); block < len(m.tests) && m.tests[block] != nil {
		for k, weight := range m.tested {
			weighted := floats.ScaleTo(make([]float64, n), weight, moments[k*n:][:n])
			m.kernels.AddProduct(1, graph.Block, n, weighted, 0, 1, m.tests[block], graph.Block, seeds[k*graph.Block:], graph.Block)
		}
	}
}

// momentPanels is the moments' part of Jᵀ, a panel for each residual and block of tests.
func (m *marquardt) momentPanels(theta []float64) []float64 {
	if m.tests == nil {
		return nil
	}
	panel, each := m.size*graph.Block, m.size*m.testCount()
	var sums [lanes][]float64
	m.pool.For(lanes, func(worker, lane int) {
		rows := make([]float64, m.residuals()*panel)
		sums[lane] = make([]float64, len(m.tested)*each)
		for b := lane; b < len(m.tests) && m.ctx.Err() == nil; b += lanes {
			m.machines[m.blocks[b].part][worker].Rows(theta, m.blocks[b].hoisted, rows)
			for k := range m.tested {
				for set := range len(m.tests[b]) / (graph.Block * graph.Block) {
					tests := m.tests[b][set*graph.Block*graph.Block:]
					m.kernels.AddDots(m.size, graph.Block, kernel.Contiguous(graph.Block), rows[k*panel:], graph.Block, tests, graph.Block, sums[lane][k*each+set*panel:], graph.Block)
				}
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	for k, weight := range m.tested {
		floats.Scale(weight, sums[0][k*each:][:each])
	}
	return sums[0]
}
