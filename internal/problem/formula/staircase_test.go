package formula

import (
	"math"
	"strings"
	"testing"
)

func unrolled(text string) (*Expr, error) {
	d, _ := Define("floor=3", "t")
	e, err := d.Parse(text, "t", "y")
	if err != nil {
		return nil, err
	}
	return e.Unroll([]string{"t"}, []Interval{{Low: -4, High: 12}})
}

func TestStaircasesAreExactInTheirBox(t *testing.T) {
	mod := func(a, b float64) float64 { return math.Mod(math.Mod(a, b)+b, b) }
	for text, want := range map[string]func(float64) float64{
		"floor(t)":                math.Floor,
		"ceil(t/2)":               func(t float64) float64 { return math.Ceil(t / 2) },
		"mod(t, floor)":           func(t float64) float64 { return mod(t, 3) },
		"floor(mod(t-1, 4)/2)":    func(t float64) float64 { return math.Floor(mod(t-1, 4) / 2) },
		"mod(7, 2) + floor(-0.5)": func(float64) float64 { return 0 },
	} {
		e, err := unrolled(text)
		if err != nil {
			t.Fatal(text, err)
		}
		if e, err = Parse(e.String(), "t"); err != nil || e.has(func(n *Expr) bool { return n.Op == floor }) {
			t.Fatalf("%s is not written out: %v", text, err)
		}
		for at, f := -4.0, e.Compile("t"); at <= 12; at += 0.25 {
			if got := f.At(at); got != want(at) {
				t.Errorf("%s is %v at %v, want %v", text, got, at, want(at))
			}
		}
	}
}

func TestStaircasesThatCannotBeWrittenOut(t *testing.T) {
	for text, want := range map[string]string{
		"floor(100*t)": "from -400 to 1200", "mod(1, t)": "200 steps", "mod(t, 0)": "divides by 0", "floor(y)": "cannot take the state",
		"mod(t)": "mod(t, period)", "ceil(1, 5)": "1 argument", "t % 3": "mod(a, b)", "floor(10*mod(10*t, 1))": "200 steps", "floor(floor(10*t)/2)": "use fewer steps",
	} {
		if _, err := unrolled(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
