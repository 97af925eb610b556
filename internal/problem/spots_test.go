package problem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

func spot(x1, x2, radius float64) Spot { return Spot{geometry.Point{X1: x1, X2: x2}, radius} }

func checkSpots(t *testing.T, name string, s Statement, want ...Spot) {
	t.Helper()
	got := instance(t, s).Spots()
	alike := func(a, b Spot) bool {
		return a.Centre.Sub(b.Centre).Norm() < b.Radius/2 && a.Radius > b.Radius/1.5 && a.Radius < 1.5*b.Radius
	}
	if !slices.EqualFunc(got, want, alike) {
		t.Errorf("%s: got %.5g, want %.5g", name, got, want)
	}
}

func TestNarrowFeaturesAreFound(t *testing.T) {
	const peak = "exp(-((x1-0.31)^2+(x2+0.2)^2)/1e-5)"
	hot := spot(0.31, -0.2, math.Sqrt(1e-5*math.Ln2))
	for changes, want := range map[string][]Spot{
		"Target=" + peak:     {hot},
		"Source=-" + peak:    {hot},
		"Upper=9-" + peak:    {hot},
		"Reaction=y*" + peak: {hot},
		"Target=293+100*sin(3*x1)*x2+3*(x1>0.3)+0.01*" + peak: {hot},
		"Target=(1+x1*(1-x1))*(1+" + peak + ")":               {hot},
		"Target=max(x1<0.28," + peak + ")":                    {hot},
		"Target=1/(1e-6+(x1-0.31)^2+x2^2)":                    {spot(0.31, 0, 1e-3)},
		"Target=(x1-0.4)^2+(x2-0.123)^2<0.005^2":              {spot(0.4, 0.123, 0.005)},
		"Target=x1^2+x2^2<1e-10":                              {spot(0, 0, 1e-5)},
		"Target=0.3<x1<0.304 && -0.5<x2<-0.497":               {spot(0.302, -0.4985, 0.0025)},
		"Target=exp(-((x1-1)^2+(x2-0.3)^2)/1e-5)":             {spot(1, 0.3, hot.Radius)},
		"Boundary=exp(-((x1-1)^2+(x2-0.3)^2)/1e-5)":           {spot(1, 0.3, hot.Radius)},
		"Target=" + peak + "+9*(x1^2+(x2-.5)^2<1e-4)":         {spot(0, 0.5, 0.01), hot},
		"Target=(x1-.3)^2+x2^2<1e-5 || (x1-.32)^2+x2^2<4e-5":  {spot(0.32, 0, 0.0063), spot(0.3, 0, 0.0032)},
	} {
		checkSpots(t, changes, stated(changes), want...)
	}
}

func TestOrdinaryDataHaveNoSpots(t *testing.T) {
	for _, changes := range []string{
		"", "Target=1", "Target=x1==0", "Target=x1+x2>=2", "Target=x1*(1-x1)*x2", "Target=sin(5*pi*x1)*sin(4*pi*x2)", "Target=exp(-(x1^2+x2^2)/0.01)", "Target=exp(9*x1)",
		"Target=x1+0.3*x2>0.1", "Target=(x1-0.2)^2+x2^2<0.25", "Target=x1^2+x2^2<0.01", "Target=abs(x1)<0.5 && abs(x2)<0.3",
		"Target=(x1>0)*(1-x1)*cos(x2)", "Target=tanh((x1-0.1*x2)/0.001)", "Target=1-abs(x1)", "Target=1-sqrt(x1^2+x2^2)",
		"Target=abs(x1-0.3)<0.001", "Target=abs(x1-0.37*x2)<0.001", "Target=x1>0; Domain=" + lShape, "Target=exp((x1^2+x2^2-1)/0.001); Domain=disc(0,0,1)",
		"Target=sqrt(1-x1^2-x2^2); Domain=disc(0,0,1)", "Boundary=x1*x2+(x1>0.2)", "Boundary=exp(-(x1^2+x2^2)/1e-5)",
		"Target=exp(-((x1-.5)^2+(x2-.5)^2)/1e-5); Domain=" + lShape,
	} {
		checkSpots(t, changes, stated(changes))
	}
}

func TestASmoothRidgeHasSpotsAlongIt(t *testing.T) {
	spots := instance(t, stated("Target=exp(-(x1-0.31-0.2*x2)^2/1e-6)")).Spots()
	astray := func(s Spot) bool { return math.Abs(s.Centre.X1-0.31-0.2*s.Centre.X2) > 1e-3 || s.Radius > 0.02 }
	if len(spots) < 3 || slices.ContainsFunc(spots, astray) {
		t.Errorf("got %.5g", spots)
	}
}

func TestRandomPeaksAreFoundInAnyUnits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		size := math.Pow(10, 6*rng.Float64()-3)
		s := spot(size*(100.05+0.9*rng.Float64()), size*(0.05+0.9*rng.Float64()), size*math.Pow(10, -2-3*rng.Float64()))
		squared := fmt.Sprintf("((x1-%v)^2+(x2-%v)^2)/%v^2", s.Centre.X1, s.Centre.X2, s.Radius)
		changes := fmt.Sprintf("Domain=rect(%v,%v,0,%v); Target=%v*"+[]string{"2^(-%s)", "(%s<1)", "1/(1+%s)"}[i%3],
			100*size, 101*size, size, math.Pow(10, 12*rng.Float64()-6), squared)
		checkSpots(t, changes, stated(changes), s)
	}
}

func TestSpotsInSamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	smooth := func(x1, x2 float64) float64 { return 293 + math.Sin(3*x1)*x2 }
	for name, c := range map[string]struct {
		f    Func
		want []Spot
	}{
		"smooth": {f: smooth},
		"noisy":  {f: func(x1, x2 float64) float64 { return smooth(x1, x2) + 0.05*rng.NormFloat64() }},
		"step":   {f: func(x1, x2 float64) float64 { return math.Copysign(1, x1-0.2*x2) }},
		"one hot sample": {func(x1, x2 float64) float64 {
			if math.Hypot(x1-0.31, x2+0.2) < 1e-3 {
				return smooth(x1, x2) + 1
			}
			return smooth(x1, x2)
		}, []Spot{spot(0.31, -0.2, 0.005)}},
	} {
		s := Paper()
		s.TargetSamples = grid(201, 1, c.f)
		checkSpots(t, name, s, c.want...)
	}
}

func BenchmarkSpots(b *testing.B) {
	for name, changes := range map[string]string{
		"paper": "", "smooth": "Target=x1*(1-x1)*sin(pi*x2)", "peak": "Target=exp(-((x1-0.31)^2+(x2+0.2)^2)/1e-5)",
		"disc": "Target=(x1-0.2)^2+x2^2<0.25", "strip": "Target=abs(x1-0.37*x2)<0.001",
	} {
		b.Run(name, func(b *testing.B) {
			p := mustNew(b, stated(changes))
			for b.Loop() {
				p.At(p.Middle()).Spots()
			}
		})
	}
}

func TestOneHotSampleAmongScatteredOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	data := &samples.Data{X1: []float64{0.31}, X2: []float64{-0.2}, Values: []float64{5}}
	for range 20_000 {
		x1, x2 := 2.1*rng.Float64()-1.05, 2.1*rng.Float64()-1.05
		data.X1, data.X2, data.Values = append(data.X1, x1), append(data.X2, x2), append(data.Values, math.Sin(3*x1)*x2)
	}
	s := Paper()
	s.SourceSamples = data
	spots := instance(t, s).Spots()
	if len(spots) == 0 || spots[0].Radius > 0.04 || spots[0].Centre.Sub(geometry.Point{X1: 0.31, X2: -0.2}).Norm() > spots[0].Radius {
		t.Errorf("got %.5g", spots)
	}
}
