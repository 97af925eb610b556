package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// arguments covers every magnitude, the range up to limit densely, and the special values.
func arguments[T Float](limit float64) []T {
	rng := rand.New(rand.NewPCG(3, 4))
	x := []T{0, T(math.Copysign(0, -1)), T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN())}
	for e := -1074; e < 1024; e++ {
		x = append(x, T(math.Ldexp(1+rng.Float64(), e)), T(-math.Ldexp(1+rng.Float64(), e)))
	}
	for len(x) < 500*Block {
		x = append(x, T((2*rng.Float64()-1)*[]float64{1, limit}[len(x)%2]))
	}
	return x
}

// checkFunction allows a relative error of ulps·ε, or one step among subnormals.
func checkFunction[T Float](t *testing.T, function func(dst, a []T), truth func(float64) float64, x []T, ulps float64) []T {
	smallest := math.SmallestNonzeroFloat64
	if sizeOf[T]() == 4 {
		smallest = math.SmallestNonzeroFloat32
	}
	y := make([]T, len(x))
	function(y, x)
	for i := range x {
		got, want := float64(y[i]), truth(float64(x[i]))
		if rounded := float64(T(want)); got == rounded || math.IsNaN(got) && math.IsNaN(want) {
			continue
		}
		if math.IsInf(want, 0) || !(math.Abs(got-want) <= max(ulps*epsilon[T]()*math.Abs(want), smallest)) {
			t.Fatalf("f(%v) = %v, want %v", x[i], y[i], want)
		}
	}
	return y
}

func TestTanh(t *testing.T) { onEachSet(t, testTanh, testTanh) }

func testTanh[T Float](t *testing.T, k *Set[T]) {
	for _, y := range checkFunction(t, k.Tanh, math.Tanh, arguments[T](25), 3) {
		if y < -1 || y > 1 {
			t.Fatalf("tanh reaches %v", y)
		}
	}
}

func TestExp(t *testing.T) { onEachSet(t, testExp, testExp) }

func testExp[T Float](t *testing.T, k *Set[T]) {
	truth := func(x float64) float64 {
		if x > 709 { // on amd64, math.Exp overflows a little early
			return math.Exp(x-700) * math.Exp(700)
		}
		return math.Exp(x)
	}
	checkFunction(t, k.Exp, truth, arguments[T](120), 2)
	checkFunction(t, k.Exp, truth, arguments[T](760), 2)
}

// Kernels that flush subnormal numbers must put the CPU's mode back.
func TestSubnormalsSurviveKernels(t *testing.T) {
	k, ones := For[float64](), make([]float64, Block)
	for i := range ones {
		ones[i] = 1
	}
	c := make([]float64, Block)
	k.Product(1, Block, 1, []float64{0x1p-1022}, 1, 1, ones, Block, c, Block)
	if math.Float64bits(c[0]/2) != 1<<51 {
		t.Fatalf("half of %v is %v", c[0], c[0]/2)
	}
}
