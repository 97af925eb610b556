package kernel

import (
	"fmt"
	"testing"
	"unsafe"
)

func TestElementwise(t *testing.T) { onEachSet(t, testElementwise, testElementwise) }

func testElementwise[T Float](t *testing.T, k *Set[T]) {
	for _, n := range []int{0, Block, 3 * Block} {
		matchesLoop(t, k, fmt.Sprint("arithmetic of ", n), 0, func(k *Set[T], o *operands[T]) {
			for _, op := range []func(dst, a, b []T){k.Add, k.Sub, k.Mul, k.Div} {
				a, b := o.slice(n), o.slice(n)
				op(o.slice(n), a, b)
				op(a, a, b)
				op(b, o.slice(n), b)
			}
		})
		matchesLoop(t, k, fmt.Sprint("functions of ", n), 4, func(k *Set[T], o *operands[T]) {
			for _, function := range []func(dst, a []T){k.Tanh, k.Exp} {
				a := o.slice(n)
				function(o.slice(n), a)
				function(a, a)
			}
		})
	}
	for _, n := range []int{0, 1, 63, 64, 65, 333} {
		matchesLoop(t, k, fmt.Sprint("Dot of ", n), n, func(k *Set[T], o *operands[T]) {
			o.slice(1)[0] = k.Dot(o.slice(n), o.slice(n))
		})
	}
}

func TestProduct(t *testing.T) { onEachSet(t, testProduct, testProduct) }

func testProduct[T Float](t *testing.T, k *Set[T]) {
	for _, m := range []int{0, 1, 2, 3, 4, 5, 6, 7, 13, 17, 33} {
		for _, size := range [][2]int{{Block, 0}, {Block, 1}, {3 * Block, 2}, {2 * Block, 19}} {
			n, depth := size[0], size[1]
			matchesLoop(t, k, fmt.Sprintf("%d×%d×%d", m, n, depth), 2*depth, func(k *Set[T], o *operands[T]) {
				ldb, ldc := n+3, n+5
				for _, product := range []productFunc[T]{k.Product, k.AddProduct} {
					b := o.matrix(depth, n, ldb)
					product(m, n, depth, o.matrix(m, depth, depth+1), depth+1, 1, b, ldb, o.matrix(m, n, ldc), ldc)
					product(m, n, depth, o.matrix(depth, m, m+2), 1, m+2, b, ldb, o.matrix(m, n, ldc), ldc)
				}
			})
		}
	}
}

func TestAddDots(t *testing.T) { onEachSet(t, testAddDots, testAddDots) }

func testAddDots[T Float](t *testing.T, k *Set[T]) {
	for _, depth := range []Depth{Contiguous(Block), {Length: 2 * Block, Runs: 3, Stride: 2*Block + 7}} {
		extent := (depth.Runs-1)*depth.Stride + depth.Length
		lda, ldb := extent+1, extent+2
		for _, m := range []int{0, 1, 2, 3, 4, 5, 6, 17} {
			for _, n := range []int{0, 1, 2, 3, 4, 5, 19} {
				matchesLoop(t, k, fmt.Sprintf("%d×%d×%v", m, n, depth), extent, func(k *Set[T], o *operands[T]) {
					k.AddDots(m, n, depth, o.matrix(m, extent, lda), lda, o.matrix(n, extent, ldb), ldb, o.matrix(m, n, n+3), n+3)
				})
			}
		}
	}
}

func TestLaneDots(t *testing.T) { onEachSet(t, testLaneDots, testLaneDots) }

func testLaneDots[T Float](t *testing.T, k *Set[T]) {
	const ld, step = Block + 3, 2*Block + 1
	for _, n := range []int{0, 1, 5} {
		for _, depth := range []int{0, 1, 4, 17} {
			matchesLoop(t, k, fmt.Sprintf("%d×%d", n, depth), 2*depth, func(k *Set[T], o *operands[T]) {
				a := o.matrix(depth, Block, ld)
				k.LaneDots(n, depth, a, o.matrix(n, len(a), step), ld, step, o.slice(n*Block))
			})
		}
	}
}

func TestJets(t *testing.T) { onEachSet(t, testJets, testJets) }

func testJets[T Float](t *testing.T, k *Set[T]) {
	const width, ld = ChannelsWithRate * Block, ChannelsWithRate*Block + 5
	for _, units := range []int{0, 1, 2, 3, 17} {
		matchesLoop(t, k, fmt.Sprint(units, " units"), 12, func(k *Set[T], o *operands[T]) {
			k.TanhValues(o.slice(units), o.matrix(units, Block, Block+1), Block+1)
			k.TanhJets(o.slice(units), o.matrix(units, width, ld), ld)
			k.TanhRates(units, o.matrix(units, width, ld), ld)
			k.RateCotangents(units, o.matrix(units, width, ld), o.matrix(units, width, ld), ld)
			k.TanhCotangents(units, o.matrix(units, width, ld), o.matrix(units, width, ld), ld)
		})
	}
}

func TestShortSlicesPanic(t *testing.T) { onEachSet(t, testShortSlicesPanic, testShortSlicesPanic) }

func testShortSlicesPanic[T Float](t *testing.T, k *Set[T]) {
	const n = Channels * Block
	enough, short := make([]T, n), make([]T, n-1)
	for name, call := range map[string]func(){
		"Add":            func() { k.Add(enough, enough, short) },
		"Exp":            func() { k.Exp(enough, short) },
		"Dot":            func() { k.Dot(enough, short) },
		"Product":        func() { k.Product(Channels, Block, 1, enough, 1, 1, enough, Block, short, Block) },
		"AddDots":        func() { k.AddDots(1, 1, Contiguous(n), short, 0, enough, 0, enough, 0) },
		"LaneDots":       func() { k.LaneDots(1, Channels, enough, short, Block, 0, enough) },
		"TanhJets":       func() { k.TanhJets(enough[:1], short, n) },
		"TanhRates":      func() { k.TanhRates(1, enough, n) },
		"RateCotangents": func() { k.RateCotangents(1, enough, enough, n) },
		"TanhCotangents": func() { k.TanhCotangents(1, enough, short, n) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s took a slice that is too short", name)
				}
			}()
			call()
		}()
	}
}

func TestAligned(t *testing.T) {
	for n := 1; n < 100; n++ {
		if s := Aligned[float32](n); len(s) != n || uintptr(unsafe.Pointer(&s[0]))%cacheLine != 0 {
			t.Fatalf("Aligned(%d) has length %d at %p", n, len(s), s)
		}
	}
}
