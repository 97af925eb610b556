package problem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

const triangle, ring = "; Domain=polygon(0,0, 1,0, 0,1)", "; Domain=disc(0,0,1) - disc(0.1,0.3,0.2)"

func TestTiesHaveTheirExactValueAllAlongAWall(t *testing.T) {
	for _, c := range []struct {
		changes string
		want    []float64 // on each wall
	}{
		{"x1<=0 ? 100 : (x2>=0.7 ? 75 : (x1>=0.3 ? 25 : 0)); Domain=rect(0,0.3,0,0.7)", []float64{0, 25, 75, 100}},
		{"x1>=0.1+0.2; Domain=rect(0,0.3,0,1)", []float64{0, 1, 0, 0}},
		{"x1==3*l; Params=l=0.1; Domain=rect(0,0.3,0,1)", []float64{0, 1, 0, 0}},
		{"(x1>=1)+(x2>=1)", []float64{0, 1, 1, 0}},
		{"(x1>1-1e-15)+2*(abs(x2)<1e-20); Domain=rect(0,1,0,1)", []float64{2, 1, 0, 0}},
		{"x1+x2>=1" + triangle, []float64{0, 1, 0}},
		{"x1+x2<1" + triangle, []float64{1, 0, 1}},
		{"x2!=1-x1" + triangle, []float64{1, 0, 1}},
		{"x1+x2>1-1e-12" + triangle, []float64{0, 1, 0}},
		{"x1+x2>=1+1e-12" + triangle, []float64{0, 0, 0}},
		{"x1*x2*(1-x1-x2)>0" + triangle, []float64{0, 0, 0}},
		{"abs(x1)+abs(x2)==1" + triangle, []float64{0, 1, 0}},
		{"1-x1-x2 ? 2 : 3" + triangle, []float64{2, 3, 2}},
		{"a*x1+a*x2>=a; Params=a=0.3..3" + triangle, []float64{0, 1, 0}},
		{"x1^2+x2^2>=1" + ring, []float64{1, 0}},
		{"sqrt((x1-0.1)^2+(x2-0.3)^2)==0.2" + ring, []float64{0, 1}},
		{"x1>=1 || x2>=1" + ring, []float64{0, 0}},
		{"sqrt(1-x1^2-x2^2); Domain=disc(0,0,1)", []float64{0}},
		{"atan2(x1+x2-1,-1)>3" + triangle, []float64{0, 1, 0}},
		{"x1-1e6+x2>=1; Domain=polygon(1e6,0, 1e6+1,0, 1e6,1)", []float64{0, 1, 0}},
		{"x1/3e-9+x2/7e-9>=1; Gamma=1e-37; Domain=polygon(0,0, 3e-9,0, 0,7e-9)", []float64{0, 1, 0}},
	} {
		p := mustNew(t, stated("Boundary="+c.changes))
		in, everywhere := p.At(p.Middle()), function(p.OnWalls(p.Boundary.Formula).Bind(p.Values(p.Middle())))
		for i, w := range p.Domain.Walls() {
			for k := 1.0; k < 200; k++ {
				x := w.At(k / 200)
				anchor, _ := p.BoundaryAt(x).Bind(p.Values(p.Middle())).Constant()
				if got := in.Boundary.at(x); got != c.want[i] {
					t.Fatalf("%s: g = %v at %v, want %v", c.changes, got, x, c.want[i])
				}
				if w.Radius == 0 && (anchor != c.want[i] || everywhere.at(x) != c.want[i]) {
					t.Fatalf("%s: the formulas give %v and %v at %v, want %v", c.changes, anchor, everywhere.at(x), x, c.want[i])
				}
			}
		}
	}
}

func TestEachSideOfARandomPolygonCanHaveItsOwnValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 100 {
		size, shift := math.Pow(10, 8*rng.Float64()-4), 10*rng.NormFloat64()
		a, b, c := size*(1+rng.Float64()), size*(1+rng.Float64()), size*shift
		changes := fmt.Sprintf("Gamma=%v; Boundary=(x1-(%v))/%v+x2/%v>=1; Domain=polygon(%[2]v,0, %[2]v+%[3]v,0, %[2]v,%[4]v)", math.Pow(size, 4), c, a, b)
		if got, want := instance(t, stated(changes)).BaseState(), math.Hypot(a, b)/(a+b+math.Hypot(a, b)); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s: the mean is %v, want %v", changes, got, want)
		}
	}
}

func TestBoundsDoNotFlickerOnAWall(t *testing.T) {
	in := instance(t, stated("Lower=x1^2+x2^2>=1 ? 2 : -1"+ring))
	for k := range 100 {
		if x := in.Domain.Walls()[0].At(float64(k) / 100); in.Control(x.X1, x.X2, 0) != 2 || in.Control(0.999*x.X1, 0.999*x.X2, 0) != 0 {
			t.Fatalf("the control is wrong at %v, or beside it", x)
		}
	}
}

func TestNarrowFeaturesCountInTheMean(t *testing.T) {
	const square = "; Domain=rect(0,1,0,1)"
	for changes, integral := range map[string]float64{
		"abs(x1-0.3137)<1e-8" + square:                              4e-8,
		"(x1-0.3137)^2<1e-12" + square:                              4e-6,
		"x1+exp(-((x1-0.3137)/1e-6)^2)" + square:                    2 + 2e-6*math.SqrtPi,
		"x2+tanh((x1-0.7)/1e-7)-tanh((x1-0.70001)/1e-7)-1" + square: 4e-5 - 2,
		"1/(1+exp((x1-0.3)/1e-5))" + square:                         1.6,
		"1/(1+((x1-0.5)/1e-7)^2)" + square:                          4e-7*math.Atan(5e6) + 8e-14,
		"sin(500*x1)" + square:                                      2*(1-math.Cos(500))/500 + math.Sin(500),
		"1/sqrt(abs(x1-0.5)+1e-9)" + square:                         8*(math.Sqrt(0.5+1e-9)-math.Sqrt(1e-9)) + 2/math.Sqrt(0.5+1e-9),
		"min(x1+x2, 2*x1+0.5)>=1" + triangle:                        0.75 * math.Sqrt2,
		"x1+exp(-((x1-0.3)/1e-5)^2)+x2>1.5" + triangle:              2e-5 * math.Sqrt2 * math.Sqrt(math.Ln2),
		"x2>=sqrt(1-x1^2); Domain=disc(0,0,1)":                      math.Pi,
		"(x1>0.2)+(x1>0.4)+(x2>0.5)>=2" + square:                    2.4,
		"x2>1-1e-9; Domain=disc(0,0,1)":                             2 * math.Acos(1-1e-9),
	} {
		in := instance(t, stated("Boundary="+changes))
		if got := in.BaseState() * in.Domain.Perimeter(); math.Abs(got-integral) > 1e-10*max(1, integral) || in.BoundaryDoubt() > 0 {
			t.Errorf("%s: ∫g = %v, want %v; doubt %v", changes, got, integral, in.BoundaryDoubt())
		}
	}
}

func TestATieMayHoldOnHalfOfAHole(t *testing.T) {
	in := instance(t, stated("Boundary=x2-0.3==sqrt(abs(0.04-(x1-0.1)^2)); Domain=rect(-2,2,-1,1)-disc(0.1,0.3,0.2)"))
	for k := 0.5; k < 100; k++ {
		if x := in.Domain.Walls()[4].At(k / 100); (in.Boundary.at(x) == 1) != (x.X2 > 0.3) {
			t.Fatalf("g = %v at %v", in.Boundary.at(x), x)
		}
	}
}

func TestFeaturesTooManyToCountLeaveADoubt(t *testing.T) {
	if doubt := instance(t, stated("Boundary=sin(1e7*x1)>0.9999999")).BoundaryDoubt(); doubt < 0.1 {
		t.Errorf("the doubt is %v", doubt)
	}
}
