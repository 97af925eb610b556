package problem

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pinnoc/internal/problem/samples"
)

const lShape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"

// stated returns the paper's problem with changes such as "Target=x1; Gamma=1".
func stated(changes string) Statement {
	s := Paper()
	for change := range strings.SplitSeq(changes, "; ") {
		if field, value, ok := strings.Cut(change, "="); ok {
			reflect.ValueOf(&s).Elem().FieldByName(field).SetString(value)
		}
	}
	return s
}

func mustNew(t testing.TB, s Statement) *Problem {
	t.Helper()
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// grid samples f at n×n points of [-reach, reach]².
func grid(n int, reach float64, f Func) *samples.Data {
	var d samples.Data
	for i := range n {
		for j := range n {
			x1, x2 := reach*(2*float64(i)/float64(n-1)-1), reach*(2*float64(j)/float64(n-1)-1)
			d.X1, d.X2, d.Values = append(d.X1, x1), append(d.X2, x2), append(d.Values, f(x1, x2))
		}
	}
	return &d
}

func TestWrongProblemsAreRefused(t *testing.T) {
	for changes, want := range map[string]string{
		"Domain=disc(0,0)":        "PINN_DOMAIN|3 numbers",
		"Target=1e-90*(x1>0)":     "PINN_TARGET|smaller units",
		"Target=0; Source=1e-200": "PINN_SOURCE|smaller units",
		"Lower=inf":               "PINN_LOWER|inf",
		"Upper=-inf":              "PINN_UPPER|inf",
		"Gamma=0":                 "PINN_GAMMA|positive",
		"Gamma=-1..1":             "PINN_GAMMA|positive",
		"Gamma=NaN":               "PINN_GAMMA|number",
		"Gamma=1/0":               "PINN_GAMMA|finite",
		"Gamma=":                  "PINN_GAMMA|nothing is given",
		"Gamma=1e300":             "PINN_GAMMA|proportion",
		"Gamma=1..1e-4":           "PINN_GAMMA|write 0.0001..1",
		"Gamma=1...5":             "PINN_GAMMA|two points",
		"Gamma=1..":               "PINN_GAMMA|upper end",
		"Params=mu":               "PINN_PARAMS|no =",
		"Params=2a=1":             "PINN_PARAMS|not a name",
		"Params=sin=1":            "PINN_PARAMS|another name",
		"Params=in=1":             "PINN_PARAMS|another name",
		"Params=Y=1":              "PINN_PARAMS|another name",
		"Params=gamma=1..2":       "PINN_PARAMS|PINN_GAMMA",
		"Params=a=1,A=2":          "PINN_PARAMS|twice",
		"Params=a=2..1":           "PINN_PARAMS|a: |reversed",
		"Params=a=1..2":           "PINN_PARAMS|no formula depends on a",

		"Params=z=1," + strings.Join(strings.Split("abcdfghijklmn", ""), "=0..1,") + "=0..1": "PINN_PARAMS|13 parameters vary|limit is 12",

		"Target=x1+y":                                        "PINN_TARGET|position 4",
		"Target=1/0":                                         "PINN_TARGET|is infinite, and",
		"Target=1e200":                                       "PINN_TARGET|beyond",
		"Target=1/x1":                                        "PINN_TARGET|x1 = 0,",
		"Target=log(x1)":                                     "PINN_TARGET|undefined|x1 = -1",
		"Target=log(x1); Domain=rect(0,1,0,1)":               "PINN_TARGET|infinite|x1 = 0,",
		"Source=1/(x1-0.3137)":                               "PINN_SOURCE|x1 = 0.3137,",
		"Source=1/((x1-0.3137)^2+(x2+0.177)^2)":              "PINN_SOURCE|x1 = 0.3137, x2 = -0.177",
		"Source=1000+log(abs(cos(x1+2)))":                    "PINN_SOURCE|without bound|x1 = -0.429203",
		"Source=x2+1e-9/(x1^2-0.5)":                          "PINN_SOURCE|0.707106",
		"Source=tan(2*x1)":                                   "PINN_SOURCE|without bound|0.785398",
		"Source=sin(x1-0.3)/(x1-0.3)":                        "PINN_SOURCE|undefined|x1 = 0.3,",
		"Source=sqrt((x1-0.31)^2+(x2-0.47)^2-1e-12)":         "PINN_SOURCE|undefined",
		"Source=exp(1000*x1)":                                "PINN_SOURCE|infinite",
		"Source=sqrt(x1)<1":                                  "PINN_SOURCE|undefined",
		"Source=1/(1-x1^2-x2^2); Domain=disc(0,0,1)":         "PINN_SOURCE",
		"Source=1/(x1-1e6-pi/9); Domain=rect(1e6,1e6+1,0,1)": "PINN_SOURCE",
		"Source=1/(x1-pi*1e-7); Domain=rect(0,1e-6,0,1e-6); Gamma=1e-27":       "PINN_SOURCE|3.14159",
		"Source=sqrt(1-x1^2-x2^2)+1/((x1-.3)^2+(x2-.1)^2); Domain=disc(0,0,1)": "PINN_SOURCE|x1 = 0.3, x2 = 0.1",
		"Target=1/(mu-1.234); Params=mu=0.5..3":                                "PINN_TARGET|mu = 1.234",
		"Target=log(gamma-1e-3); Gamma=1e-4..1":                                "PINN_TARGET|gamma = 0.0001",
		"Boundary=1/(x1-0.3137)":                                               "PINN_BOUNDARY|boundary|x1 = 0.3137",
		"Boundary=log((x1-.6)^2+(x2-.8)^2); Domain=disc(0,0,1)":                "PINN_BOUNDARY|x1 = 0.6, x2 = 0.8",
		"Upper=1/x2":       "PINN_UPPER|x2 = 0",
		"Lower=2; Upper=1": "PINN_LOWER and PINN_UPPER|bound 2 is above the upper bound 1,",
		"Lower=2*exp(-((x1-.31)^2+x2^2)/1e-8); Upper=1": "PINN_LOWER and PINN_UPPER|x1 = 0.3",
		"Lower=1; Upper=top; Params=top=0.999..5":       "PINN_LOWER and PINN_UPPER|top = 0.999",
		"Reaction=-5*y":                               "PINN_REACTION|ill-posed|-5 is not above −λ₁ = -4.935",
		"Reaction=-pi^2/2*y":                          "PINN_REACTION|ill-posed",
		"Reaction=-y^3":                               "PINN_REACTION|ill-posed|y = 3",
		"Reaction=-exp(y)":                            "PINN_REACTION|ill-posed",
		"Reaction=k*y; Params=k=-6..1":                "PINN_REACTION|ill-posed|k = -6",
		"Reaction=y^3-y; Domain=rect(0,9,0,9)":        "PINN_REACTION|ill-posed",
		"Reaction=-y^3; Target=0; Source=50; Gamma=1": "PINN_REACTION|ill-posed",
		"Reaction=-y^3; Target=0; Lower=50":           "PINN_REACTION|ill-posed",
		"Reaction=log(y)":                             "PINN_REACTION|y = 0|states from 0 to 3",
		"Reaction=1/x1":                               "PINN_REACTION|x1 = 0",
		"Reaction=sqrt(y)":                            "PINN_REACTION|first derivative",
		"Reaction=y>1.234":                            "PINN_REACTION|jumps with y at y = 1.234",
		"Reaction=y^3+(y>x1+2 ? 1 : 0)":               "PINN_REACTION|jumps with y",
	} {
		_, err := New(stated(changes))
		for part := range strings.SplitSeq(want, "|") {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want %q", changes, err, part)
			}
		}
	}
}

func TestSoundProblemsAreAccepted(t *testing.T) {
	for _, changes := range []string{
		"Reaction=0*y", "", "Gamma=10^-4 .. 1", "Lower= ; Upper=None", "Params= Mu = 1/2..max(2,3), top=2,; Target=MU*x1; Upper=top",
		"Target=1/(x1+1.000001)", "Target=1/(x1^2-2*x1+1.0001)", "Target=sqrt(x1); Domain=rect(0,1,0,1)",
		"Target=x1>0 ? sqrt(x1) : 0", "Target=x1>0 ? x1*log(x1) : 0", "Target=x1==0 ? 1 : sin(x1)/x1",
		"Target=x1==0 ? 0.5 : (1-cos(x1))/x1^2", "Target=exp(-1/x1^2)", "Target=min(1/abs(x1-0.3),10)", "Target=atan2(x2,x1)",
		"Target=x1!=0.3 ? (x1-0.3)/abs(x1-0.3) : 0", "Target=abs(x1)^0.1", "Target=x1^x2; Domain=rect(0,1,1,2)",
		"Target=log(x1^2+x2^2); Domain=disc(0,0,1) - disc(0,0,0.001)", "Target=1/((x1-.5)^2+(x2-.5)^2); Domain=" + lShape,
		"Target=1/(x1^2+x2^2-1.00001); Domain=disc(0,0,1)", "Boundary=log(x1^2+x2^2)", "Boundary=x1/sqrt(x1^2+x2^2)",
		"Lower=x1; Upper=x1", "Lower=0.1*3; Upper=0.3", "Lower=x1+x2-1; Upper=0; Domain=" + lShape,
		"Lower=a*x1; Upper=a*x1+b*x2^2; Params=a=0..1,b=0..1",
		"Reaction=y^3", "Reaction=exp(y)", "Reaction=y^3-y", "Reaction=-y", "Reaction=-4.9*y", "Reaction=x1", "Reaction=4*sin(y)",
		"Reaction=y*abs(y)", "Reaction=max(y-1,0)", "Reaction=y>1 ? (y-1)^2 : 0", "Reaction=y>1 ? y-1 : 0", "Reaction=(x1>0)*y",
		"Reaction=-y^3; Target=1", "Reaction=-9*y; Domain=" + lShape, "Reaction=exp(y); Source=1e5; Gamma=1",
		"Reaction=y^3; Target=0", "Reaction=log(y); Boundary=293; Target=300", "Reaction=1e-8*(y^4-293^4); Boundary=293; Target=400",
	} {
		if _, err := New(stated(changes)); err != nil {
			t.Errorf("%s: %v", changes, err)
		}
	}
}

func TestConstantsDoNotCountAmongTheParameters(t *testing.T) {
	s := Paper()
	for k := range 3 * MaxParams {
		s.Params += fmt.Sprintf("a%d=1..%d,", k, 1+k%3/2)
		s.Target += fmt.Sprintf("+a%d*x2", k)
		s.Boundary += fmt.Sprintf("+a%d*(x1>0)", k)
	}
	if p, err := New(s); err != nil || p.NumVarying() != MaxParams {
		t.Errorf("got %v", err)
	}
}

func TestInfiniteBoundsAreNone(t *testing.T) {
	for _, changes := range []string{"Lower=-inf; Upper=inf", "Lower=-Infinity; Upper=+Inf", "Lower=none; Upper=None"} {
		if mustNew(t, stated(changes)).Bounded() {
			t.Errorf("%s bounds the control", changes)
		}
	}
}

func TestSmallDataAreAcceptedBesideLargeOnes(t *testing.T) {
	for _, changes := range []string{"Target=0", "Target=1e-25", "Source=1e-200", "Target=exp(-1e5*((x1-0.3)^2+x2^2))"} {
		mustNew(t, stated(changes))
	}
}

func TestARootThatVanishesOnACurvedWallIsFiniteThere(t *testing.T) {
	p := mustNew(t, stated("Domain=disc(0,0,1); Target=sqrt(1-x1^2-x2^2)"))
	in := p.At(p.Middle())
	for k := range 100 {
		if v := in.Target.at(p.Domain.Walls()[0].At(float64(k) / 100)); !(math.Abs(v) < 1e-7) {
			t.Fatalf("the target is %v on the wall", v)
		}
	}
	if v := in.Target(0.6, 0); math.Abs(v-0.8) > 1e-15 || len(in.Interfaces) > 0 {
		t.Errorf("the target is %v at (0.6, 0), with %d interfaces", v, len(in.Interfaces))
	}
}

func TestSamplesMustCoverTheDomain(t *testing.T) {
	s := stated("Source=heat.csv")
	s.SourceSamples = grid(11, 0.5, func(x1, _ float64) float64 { return x1 })
	if _, err := New(s); err == nil || !strings.HasPrefix(err.Error(), "PINN_SOURCE: heat.csv: ") {
		t.Errorf("got %v", err)
	}
	s.Domain = "disc(0,0,0.5)"
	p := mustNew(t, s)
	if v := p.Source.Func()(0.13, 0.2); math.Abs(v-0.13) > 1e-12 {
		t.Errorf("the source is %v at x1 = 0.13", v)
	}
}

func BenchmarkNew(b *testing.B) {
	for name, changes := range map[string]string{
		"paper":      "",
		"semilinear": "Domain=" + lShape + "; Reaction=y^3; Lower=0; Upper=3+x1",
		"unprovable": "Domain=disc(0,0,1); Target=mu*sqrt(1-x1^2-x2^2); Params=mu=1..2",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p := mustNew(b, stated(changes))
				p.At(p.Middle())
			}
		})
	}
}

func TestRestoreAcceptsWhatNewHasComeToRefuse(t *testing.T) {
	for _, s := range []Statement{
		{Walls: "bottom: flux=heat; all: flux=-y", Define: "heat=2*u"},
		{Zones: "a: x1>0", Lower: "(0.1<t<0.2)*x1", Upper: "0.1<t<0.2 ? x1+0.1 : 2", Duration: "2", Initial: "0"},
	} {
		s.Domain, s.Gamma = Paper().Domain, "1e-3"
		if _, err := New(s); err == nil {
			t.Errorf("New accepts %+v", s)
		}
		if _, err := Restore(s); err != nil {
			t.Error(err)
		}
	}
}

func TestRestoreExplainsAFaultBesideAStaircase(t *testing.T) {
	if _, err := Restore(stated("Target=mod(x1,0.5)*a; Params=a=")); err == nil || !strings.HasPrefix(err.Error(), "PINN_PARAMS: a:") {
		t.Errorf("got %v", err)
	}
}
