package sparse

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/compute/parallel"
)

// randomSystem joins random cliques of nodes, and returns the matrix sparse, factorised from those, and dense.
func randomSystem(t *testing.T, rng *rand.Rand, shift float64) (*Matrix, *Factors, *mat.SymDense) {
	n, size := 5+rng.IntN(100), 2+rng.IntN(4)
	c := Connectivity{Size: size, Free: n}
	for first := range n {
		for _, offset := range append([]int{-1}, rng.Perm(n)[:size-1]...) {
			c.Nodes = append(c.Nodes, int32((first+1+offset)%(n+1))) // node n is fixed
		}
	}
	dense, locals := mat.NewSymDense(2*n, nil), make([]*Local, n)
	for e := range locals {
		l := NewLocal(size)
		nodes := c.element(int32(e))
		for i := range size {
			for j := i; j < size; j++ {
				b := block{rng.Float64(), rng.Float64(), rng.Float64(), -rng.Float64()}
				if i == j {
					b.qy = b.yq
					b = b.plus(float64(size), block{1 + shift, 1, 1, -1})
				}
				for k, b := range map[int]block{i*size + j: b, j*size + i: b.transposed()} {
					l.Blocks[0][k], l.Blocks[1][k], l.Blocks[2][k] = b.yy, b.yq, b.qq
				}
				if r, s := 2*int(nodes[i]), 2*int(nodes[j]); r < 2*n && s < 2*n {
					dense.SetSym(r, s, dense.At(r, s)+b.yy)
					dense.SetSym(r+1, s+1, dense.At(r+1, s+1)+b.qq)
					dense.SetSym(r, s+1, dense.At(r, s+1)+b.yq)
					if r != s {
						dense.SetSym(r+1, s, dense.At(r+1, s)+b.qy)
					}
				}
			}
		}
		locals[e] = l
	}
	a, direct := NewAssembler(parallel.NewPool(1), c), NewElimination(parallel.NewPool(1), c)
	element := func(_, e int) *Local { return locals[e] }
	if err := cmp.Or(a.Assemble(t.Context(), make([]Pair, n), element), direct.Factorise(t.Context(), make([]Pair, n), element)); err != nil {
		t.Fatal(err)
	}
	return a.Matrix, direct.Factors, dense
}

func TestSolversAndInertiaAgreeWithDenseAlgebra(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 30 {
		m, direct, dense := randomSystem(t, rng, -2.5*float64(trial%2))
		b, flat := make([]Pair, m.Rows()), mat.NewVecDense(2*m.Rows(), nil)
		for i := range b {
			b[i] = Pair{rng.NormFloat64(), rng.NormFloat64()}
			flat.SetVec(2*i, b[i].Y)
			flat.SetVec(2*i+1, b[i].Q)
		}
		var want mat.VecDense
		if err := want.SolveVec(dense, flat); err != nil {
			t.Fatal(err)
		}
		check := func(name string, x []Pair) {
			for i, v := range x {
				if d := v.Plus(-1, Pair{want.AtVec(2 * i), want.AtVec(2*i + 1)}); !(d.Dot(d) < 1e-16*mat.Dot(&want, &want)) {
					t.Fatalf("trial %d, %s: node %d is off by %v", trial, name, i, d)
				}
			}
		}
		factors, err := Analyse(m).Factorise(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		x := make([]Pair, len(b))
		factors.Apply(x, b)
		check("factors", x)
		direct.Apply(x, b)
		check("factors of the elements", x)

		var eigen mat.EigenSym
		eigen.Factorize(dense, false)
		negative := 0
		for _, v := range eigen.Values(nil) {
			if v < 0 {
				negative++
			}
		}
		if got := factors.Negative(); got != negative || direct.Negative() != negative {
			t.Errorf("trial %d: %d negative eigenvalues, want %d", trial, got, negative)
		}
		if trial%2 == 0 {
			if x, _, err = m.Solve(t.Context(), identity{}, b, 1e-11, 5000); err != nil {
				t.Fatal(err)
			}
			check("restarted GMRES", x)
		}
	}
}

type identity struct{}

func (identity) Apply(x, b []Pair) { copy(x, b) }
