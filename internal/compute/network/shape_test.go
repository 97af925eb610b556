package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestSize(t *testing.T) {
	if got, want := (Shape{2, []int{40, 40, 20}, 2}).Size(), 3*40+41*40+41*20+21*2; got != want {
		t.Errorf("got %d parameters, want %d", got, want)
	}
}

func TestGlorot(t *testing.T) {
	s := Shape{50, []int{150}, 100}
	theta := s.Glorot(rand.New(rand.NewPCG(1, 2)))
	for i, want := range []float64{2.0 / 200, 2.0 / 250} {
		l := s.layers()[i]
		if got := stat.Variance(weights(l, theta), nil); math.Abs(got/want-1) > 0.05 {
			t.Errorf("layer %d has variance %v, want %v", i, got, want)
		}
		if floats.Norm(biases(l, theta), 1) != 0 {
			t.Errorf("layer %d has biases", i)
		}
	}
}

func TestWidenKeepsTheFunctionAndCanLearn(t *testing.T) {
	e, wide := newExample(Shape{3, []int{5, 4, 6}, 2}), Shape{3, []int{9, 4, 7}, 2}
	theta := e.Widen(e.theta, wide.Hidden, rand.New(rand.NewPCG(3, 4)))
	s := NewSweep[float64](wide, Channels)
	checkClose(t, "outputs", s.Forward(theta, e.inputs), NewSweep[float64](e.Shape, Channels).Forward(e.theta, e.inputs), 1e-14)

	gradient := make([]float64, wide.Size())
	s.Backward(theta, e.cotangent, gradient)
	if slices.Contains(weights(wide.layers()[3], gradient), 0) {
		t.Error("a new unit is dead")
	}
}
