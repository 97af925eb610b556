package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/kernel"
)

// An example is a network with random parameters, input jets and cotangents.
type example struct {
	Shape
	theta, inputs, cotangent []float64
}

func random(rng *rand.Rand, n int, deviation float64) []float64 {
	s := make([]float64, n)
	for i := range s {
		s[i] = deviation * rng.NormFloat64()
	}
	return s
}

func newExample(s Shape) example {
	rng := rand.New(rand.NewPCG(1, 2))
	theta := s.Glorot(rng)
	floats.Add(theta, random(rng, len(theta), 0.05))
	return example{s, theta, random(rng, s.Inputs*Channels*Block, 1), random(rng, s.Outputs*Channels*Block, 1)}
}

func onExamples(t *testing.T, test func(*testing.T, example)) {
	for _, name := range kernel.Available() {
		restore := kernel.Use(name)
		for _, s := range []Shape{{2, nil, 1}, {1, []int{1}, 1}, {3, []int{17, 5}, 2}, {7, []int{4, 33, 9, 6}, 5}} {
			t.Run(fmt.Sprint(name, s), func(t *testing.T) { test(t, newExample(s)) })
		}
		restore()
	}
}

func checkClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if relative := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(relative <= tolerance) {
		t.Errorf("%s: relative error %.2g, want at most %.2g", what, relative, tolerance)
	}
}

func convert[To, From kernel.Float](s []From) []To {
	converted := make([]To, len(s))
	for i, v := range s {
		converted[i] = To(v)
	}
	return converted
}

// channel picks one channel from each unit's jet.
func channel(jets []float64, c int) (values []float64) {
	for jet := range slices.Chunk(jets, Channels*Block) {
		values = append(values, jet[c*Block:][:Block]...)
	}
	return values
}

// values evaluates the network by its definition, at a distance (h1, h2) from
// each point. The inputs are quadratics in x that have the example's jets.
func (e example) values(h1, h2 float64) []float64 {
	units := channel(e.inputs, 0)
	for c, factor := range []float64{h1, h2, (h1*h1 + h2*h2) / 4} {
		floats.AddScaled(units, factor, channel(e.inputs, c+1))
	}
	theta := e.theta
	for i, out := range append(slices.Clone(e.Hidden), e.Outputs) {
		in, next := len(units)/Block, make([]float64, out*Block)
		for j := range next {
			unit, p := j/Block, j%Block
			next[j] = theta[out*in+unit]
			for l := range in {
				next[j] += theta[unit*in+l] * units[l*Block+p]
			}
			if i < len(e.Hidden) {
				next[j] = math.Tanh(next[j])
			}
		}
		units, theta = next, theta[out*in+out:]
	}
	return units
}

func TestForwardAgainstFiniteDifferences(t *testing.T) {
	onExamples(t, func(t *testing.T, e example) {
		const h = 1e-4
		centre, east, west, north, south := e.values(0, 0), e.values(h, 0), e.values(-h, 0), e.values(0, h), e.values(0, -h)
		var want [Channels][]float64
		for i := range centre {
			laplacian := (east[i] + west[i] + north[i] + south[i] - 4*centre[i]) / (h * h)
			for c, v := range []float64{centre[i], (east[i] - west[i]) / (2 * h), (north[i] - south[i]) / (2 * h), laplacian} {
				want[c] = append(want[c], v)
			}
		}
		jets := NewSweep[float64](e.Shape, Channels).Forward(e.theta, e.inputs)
		for c, tolerance := range []float64{1e-14, 1e-6, 1e-6, 1e-6} {
			checkClose(t, fmt.Sprint("channel ", c), channel(jets, c), want[c], tolerance)
		}
		checkClose(t, "values alone", NewSweep[float64](e.Shape, 1).Forward(e.theta, channel(e.inputs, 0)), centre, 1e-14)
	})
}

func TestRowsAgainstFiniteDifferences(t *testing.T) {
	onExamples(t, func(t *testing.T, e example) {
		const h = 1e-6
		s, rows := NewSweep[float64](e.Shape, Channels), make([]float64, e.Size()*Block)
		s.Forward(e.theta, e.inputs)
		s.Rows(e.theta, e.cotangent, rows)
		for _, l := range e.layers() {
			for _, i := range []int{l.offset, (l.offset + l.biasOffset()) / 2, l.biasOffset() - 1, l.biasOffset(), l.end() - 1} {
				want := make([]float64, Block)
				for _, step := range []float64{h, -h} {
					theta := slices.Clone(e.theta)
					theta[i] += step
					for j, v := range s.Forward(theta, e.inputs) {
						want[j%Block] += e.cotangent[j] * v / (2 * step)
					}
				}
				checkClose(t, fmt.Sprint("parameter ", i), rows[i*Block:][:Block], want, 1e-7)
			}
		}
	})
}

func TestBackwardAndRowNormsAgainstRows(t *testing.T) {
	onExamples(t, func(t *testing.T, e example) {
		s, rows := NewSweep[float64](e.Shape, Channels), make([]float64, e.Size()*Block)
		gradient, norms := slices.Clone(e.theta), slices.Repeat([]float64{7}, Block)
		s.Forward(e.theta, e.inputs)
		s.Backward(e.theta, e.cotangent, gradient)
		s.RowNorms(e.theta, e.cotangent, norms)
		s.Rows(e.theta, e.cotangent, rows)

		wantGradient, wantNorms := slices.Clone(e.theta), make([]float64, Block)
		for i, v := range rows {
			wantGradient[i/Block] += v
			wantNorms[i%Block] += v * v
		}
		checkClose(t, "gradient", gradient, wantGradient, 1e-13)
		checkClose(t, "norms", norms, wantNorms, 1e-13)
		if !slices.Equal(e.cotangent, newExample(e.Shape).cotangent) {
			t.Error("the cotangent was changed")
		}
	})
}

// everything returns the outputs, gradient, rows and norms in precision T.
func everything[T kernel.Float](e example) (run func(), results [][]T) {
	s := NewSweep[T](e.Shape, Channels)
	theta, inputs, cotangent := convert[T](e.theta), convert[T](e.inputs), convert[T](e.cotangent)
	results = [][]T{nil, make([]T, e.Size()), make([]T, e.Size()*Block), make([]T, Block)}
	return func() {
		results[0] = s.Forward(theta, inputs)
		s.Backward(theta, cotangent, results[1])
		s.Rows(theta, cotangent, results[2])
		s.RowNorms(theta, cotangent, results[3])
	}, results
}

func TestSingleAgainstDouble(t *testing.T) {
	onExamples(t, func(t *testing.T, e example) {
		runSingle, single := everything[float32](e)
		runDouble, double := everything[float64](e)
		runSingle()
		runDouble()
		for i, what := range []string{"outputs", "gradient", "rows", "norms"} {
			checkClose(t, what, convert[float64](single[i]), double[i], 1e-5)
		}
		if allocations := testing.AllocsPerRun(2, runSingle); allocations > 0 {
			t.Errorf("the sweeps allocate %v times", allocations)
		}
	})
}

func TestRatesAndValuesAloneAgainstFiniteDifferences(t *testing.T) {
	onExamples(t, func(t *testing.T, e example) {
		const h = 1e-6
		rng := rand.New(rand.NewPCG(3, 4))
		for _, channels := range []int{1, ChannelsWithRate} {
			s, rows := NewSweep[float64](e.Shape, channels), make([]float64, e.Size()*Block)
			inputs, cotangent := random(rng, e.Inputs*channels*Block, 1), random(rng, e.Outputs*channels*Block, 1)
			outputs := slices.Clone(s.Forward(e.theta, inputs))
			s.Rows(e.theta, cotangent, rows)
			direction, got, want := random(rng, e.Size(), 1), make([]float64, Block), make([]float64, Block)
			for i, v := range rows {
				got[i%Block] += direction[i/Block] * v
			}
			for _, step := range []float64{h, -h} {
				for j, v := range s.Forward(floats.AddScaledTo(make([]float64, e.Size()), e.theta, step, direction), inputs) {
					want[j%Block] += cotangent[j] * v / (2 * step)
				}
			}
			checkClose(t, fmt.Sprint("rows of ", channels, " channels"), got, want, 1e-7)
			if channels == 1 {
				continue
			}
			pick := func(jets []float64, c int) (values []float64) {
				for jet := range slices.Chunk(jets, channels*Block) {
					values = append(values, jet[c*Block:][:Block]...)
				}
				return values
			}
			rates := make([]float64, e.Outputs*Block)
			for _, step := range []float64{h, -h} {
				later := pick(inputs, 0)
				floats.AddScaled(later, step, pick(inputs, Channels))
				floats.AddScaled(rates, 0.5/step, NewSweep[float64](e.Shape, 1).Forward(e.theta, later))
			}
			checkClose(t, "rates", pick(outputs, Channels), rates, 1e-7)
		}
	})
}
