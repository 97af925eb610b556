package formula

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestShapes(t *testing.T) {
	for text, want := range map[string][4]float64{ // at (0,0), (1,0.5), (0.5,0.25) and (2,2)
		"rect(0,1,0,0.5)":                           {1, 1, 1, 0},
		"Rectangle(0.1,a,0,1)":                      {0, 1, 1, 0},
		"disc(1,0,0.5) ? 400 : 15":                  {15, 400, 15, 15},
		"circle(2,2,a) or disk(0,0,0.1)":            {1, 0, 0, 1},
		"not rect(0,1,0,1) and x1>0":                {0, 0, 0, 1},
		"polygon((0,0), (1,0), (max(1,0), (1)/2))":  {1, 1, 1, 0},
		"polygon(0,0, 0,2, 1,2, 2,2, 0.4,0.4, 0,0)": {1, 0, 0, 1},
	} {
		e, err := Parse(text, "x1", "x2", "a")
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range [][2]float64{{0, 0}, {1, 0.5}, {0.5, 0.25}, {2, 2}} {
			if got := e.Compile("x1", "x2", "a").At(x[0], x[1], 1); got != want[i] {
				t.Errorf("%s is %v at %v", text, got, x)
			}
		}
	}
}

func TestBadShapes(t *testing.T) {
	for text, want := range map[string]string{
		"rect(0,1,1,0)":                    "x2min = 1 is not below x2max = 0",
		"rect(0,1,0)":                      "takes 4 numbers, not 3",
		"disc(0,0,-1)":                     "must be positive",
		"disc(0,0,1/0)":                    "number 3 is +Inf",
		"disc(x1,0,1)":                     "number 1 varies",
		"disc":                             "write disc(…)",
		"polygon(0,0,1,1,1)":               "not 5 numbers",
		"polygon(0,0,1,1,2,2)":             "no area",
		"polygon(0,0,1,1,1,0,0,1)":         "crosses or touches itself",
		"polygon(0,0,2,0,2,1,1,0,0,1)":     "crosses or touches itself",
		"polygon(0,0,2,0,1,0,1,1)":         "crosses or touches itself",
		"polygon(2*(0,0), (1,0), (0,1))":   "unexpected ,",
		"polygon((0,0), (1,0), (0,1)) + (": "never closed",
	} {
		if _, err := Parse(text, "x1", "x2"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// On a lattice all arithmetic is exact, and sides often lie in one line.
func TestPolygonsHoldTheirInsideAndOutline(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for tried := 0; tried < 400; {
		var v []vertex
		var fixed, moving []string
		for range 3 + random.IntN(7) {
			a, b := random.IntN(3), random.IntN(3)
			v, fixed, moving = append(v, complex(float64(a), float64(b))), append(fixed, fmt.Sprint(a, ",", b)), append(moving, fmt.Sprint(a, "*s,", b))
		}
		text := "polygon(" + strings.Join(fixed, ", ") + ")"
		e, err := Parse(text, "x1", "x2")
		if err != nil {
			continue
		}
		tried++
		if n := len(e.Interfaces()); n > len(v) {
			t.Fatalf("%s has %d interfaces", text, n)
		}
		m, err := Parse("polygon("+strings.Join(moving, ", ")+")", "x1", "x2", "s")
		if err != nil {
			t.Fatal(err)
		}
		still, moved := e.Func(), m.Bind(map[string]float64{"s": 1}).Func()
		for k := range 17 * 17 {
			p := complex(float64(k%17)/4-1, float64(k/17)/4-1)
			want, corner := byAngles(v, p)
			if got := still(real(p), imag(p), 0); got != want {
				t.Fatalf("%s is %v at %v", text, got, p)
			}
			if got := moved(real(p), imag(p), 0); got != want && !corner {
				t.Fatalf("with a parameter, %s is %v at %v", text, got, p)
			}
		}
	}
}

// byAngles adds up the angles under which p sees the sides.
func byAngles(v []vertex, p vertex) (inside float64, corner bool) {
	turn := 0.0
	for i, a := range v {
		b := v[(i+1)%len(v)]
		if cross(a-p, b-p) == 0 && dot(a-p, b-p) <= 0 {
			return 1, slices.Contains(v, p)
		}
		turn += math.Atan2(cross(a-p, b-p), dot(a-p, b-p))
	}
	return math.Round(math.Abs(turn) / (2 * math.Pi)), false
}

func TestNeighboursLeaveNoGap(t *testing.T) {
	e, err := Parse("polygon(0.1,0.2, 0.7,0.3, 0.9,1.3) || polygon(0.1,0.2, 0,1, 0.9,1.3)", "x1", "x2")
	if err != nil {
		t.Fatal(err)
	}
	for s := 0.001; s < 1; s += 0.001 {
		if e.Func()(0.1+0.8*s, 0.2+1.1*s, 0) != 1 {
			t.Fatalf("there is a gap at %v of the shared side", s)
		}
	}
}

// Turning a lattice polygon leaves its ties to rounding.
func TestTurnedPolygons(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	v := []vertex{0, 5, 5 + 5i, 5i}
	for range 3000 {
		turn, at := cmplx.Rect(1e-3, 7*random.Float64()), random.IntN(len(v))
		next := slices.Replace(slices.Clone(v), at, at+max(0, len(v)/20, random.IntN(3)-1), complex(float64(random.IntN(6)), float64(random.IntN(6))))
		var args []*Expr
		for _, p := range next {
			args = append(args, Number(real(1+p*turn)), Number(imag(1+p*turn)))
		}
		e, err := inPolygon(args)
		if _, exact := simple(slices.Clone(next)); (err == nil) != (exact == nil) {
			t.Fatalf("%v is judged otherwise when turned: %v, %v", next, err, exact)
		} else if err != nil {
			continue
		}
		v = next
		inside := e.Func()
		for range 200 {
			p := complex(9*random.Float64()-2, 9*random.Float64()-2)
			if want, _ := byAngles(v, p); inside(real(1+p*turn), imag(1+p*turn), 0) != want {
				t.Fatalf("%v, turned by %v, is not %v at %v", v, turn, want, p)
			}
		}
	}
}
