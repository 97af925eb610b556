package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// onEachSet runs a test in both precisions on each instruction set of this CPU.
func onEachSet(t *testing.T, single func(*testing.T, *Set[float32]), double func(*testing.T, *Set[float64])) {
	for _, name := range Available() {
		restore := Use(name)
		t.Run(name+"/float32", func(t *testing.T) { single(t, For[float32]()) })
		t.Run(name+"/float64", func(t *testing.T) { double(t, For[float64]()) })
		restore()
	}
}

func epsilon[T Float]() float64 {
	if sizeOf[T]() == 4 {
		return 0x1p-23
	}
	return 0x1p-52
}

// guard is the number of NaNs round an operand. It is odd, so that operands are
// not aligned.
const guard = 67

// operands hands out seeded random slices, and remembers them with their guards.
type operands[T Float] struct {
	rng     *rand.Rand
	buffers [][]T
}

// slice returns n numbers in (−1, 1). Reading past it spoils a result, and
// writing past it spoils a guard.
func (o *operands[T]) slice(n int) []T {
	buffer := make([]T, guard+n+guard)
	for i := range buffer {
		buffer[i] = T(math.NaN())
	}
	s := buffer[guard : guard+n : guard+n]
	for i := range s {
		s[i] = T(2*o.rng.Float64() - 1)
	}
	o.buffers = append(o.buffers, buffer)
	return s
}

// matrix returns the shortest slice that holds such a matrix.
func (o *operands[T]) matrix(rows, columns, ld int) []T {
	return o.slice(max(0, rows-1)*ld + columns)
}

// matchesLoop makes the same call on k and on the Go loops, and compares all
// operands and guards afterwards, to an absolute error of ulps·ε.
func matchesLoop[T Float](t *testing.T, k *Set[T], name string, ulps int, call func(*Set[T], *operands[T])) {
	t.Helper()
	run := func(k *Set[T]) [][]T {
		o := &operands[T]{rng: rand.New(rand.NewPCG(1, 2))}
		call(k, o)
		return o.buffers
	}
	loops := portable[T]()
	got := run(k)
	for operand, buffer := range run(&loops) {
		for i, want := range buffer {
			have := got[operand][i]
			bothNaN := math.IsNaN(float64(have)) && math.IsNaN(float64(want))
			if !bothNaN && !(math.Abs(float64(have-want)) <= float64(ulps)*epsilon[T]()) {
				t.Fatalf("%s: operand %d has %v at %d, want %v", name, operand, have, i-guard, want)
			}
		}
	}
}
