package sparse

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/compute/parallel"
)

// A strip of quadrilaterals with random unsymmetric matrices, against their dense sum.
func TestShiftedSolvesBothWays(t *testing.T) {
	const columns, n, shift = 20, 42, 2 + 3i
	random, c := rand.New(rand.NewPCG(1, 2)), Connectivity{Size: 4, Free: n}
	for e := range int32(columns) {
		c.Nodes = append(c.Nodes, 2*e, 2*e+1, 2*e+2, 2*e+3)
	}
	var dense [n][n]complex128
	assembler := NewAssembler(parallel.NewPool(1), c)
	assemble := func(factor complex128, entry func(i, j int) float64) *Matrix {
		_ = assembler.Assemble(t.Context(), make([]Pair, n), func(_, e int) *Local {
			l := NewLocal(4)
			for k := range l.Blocks[1] {
				l.Blocks[1][k] = entry(k/4, k%4)
				dense[2*e+k%4][2*e+k/4] += factor * complex(l.Blocks[1][k], 0)
			}
			return l
		})
		return assembler.Matrix.Clone()
	}
	k, m := assemble(1, func(_, _ int) float64 { return random.Float64() }), assemble(shift, func(i, j int) float64 { return 1 / float64(1+9*(i-j)*(i-j)) })
	factors := Analyse(k).NewPencil(k, m, false).Factorise(t.Context(), shift)
	for _, transposed := range []bool{false, true} {
		x := make([]complex128, n)
		for i := range n * n {
			if entry := dense[i/n][i%n]; transposed {
				x[i%n] += entry * complex(float64(i/n), 1)
			} else {
				x[i/n] += entry * complex(float64(i%n), 1)
			}
		}
		factors.Solve(x, transposed)
		for i, v := range x {
			if !(cmplx.Abs(v-complex(float64(i), 1)) < 1e-11) {
				t.Fatalf("transposed %v: x[%d] = %v", transposed, i, v)
			}
		}
	}
}
