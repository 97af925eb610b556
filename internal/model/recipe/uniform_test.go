package recipe

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestUniformPointsOfASlantedSliverHaveItsCentroid(t *testing.T) {
	d, err := geometry.Parse("polygon(0,0, 1,1, 1.00001,0.99999)")
	if err != nil {
		t.Fatal(err)
	}
	const n = 10_000
	mean := 0.0
	for _, x := range Uniform(d, n, rand.New(rand.NewPCG(1, 1))) {
		mean += x.X1 / n
	}
	if math.Abs(mean-2.0/3) > 0.01 {
		t.Errorf("the mean of x₁ is %v", mean)
	}
}
