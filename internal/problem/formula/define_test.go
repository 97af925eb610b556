package formula

import (
	"fmt"
	"strings"
	"testing"
)

func TestDefinitions(t *testing.T) {
	d, err := Define("K=3, r = k/2 # in m; or so\r\n core=disc(0,0,r);\n loss = k*\n (y - a)\nflat=x1\n==0;", "x1", "x2", "y", "a")
	if err != nil {
		t.Fatal(err)
	}
	e, err := d.Parse("(core or flat) ? loss^2 : -k", "x1", "x2", "y", "a")
	if err != nil {
		t.Fatal(err)
	}
	if at := e.Compile("x1", "x2", "y", "a").At; at(1, 1, 5, 3) != 36 || at(1, 2, 5, 3) != -3 || at(0, 2, 4, 3) != 9 {
		t.Errorf("read as %v", e)
	}
	if v, err := d.ParseNumber("2*r"); v != 3 || err != nil {
		t.Errorf("2*r is %v, %v", v, err)
	}
	if _, err := d.Parse("1+loss", "x1", "x2", "a"); err == nil || !strings.Contains(err.Error(), "loss depends on y") {
		t.Errorf("a definition brought in the state: %v", err)
	}
}

func TestBadDefinitions(t *testing.T) {
	doubling := "d0=x1"
	for i := range 100 {
		doubling += fmt.Sprintf("; d%d=d%d+d%[2]d", i+1, i)
	}
	for text, want := range map[string]string{
		"k=1; K=2":                  "k is defined twice",
		"k=2*m; m=1":                "m is used before it is defined",
		"k=k":                       "k is used before it is defined",
		"a=1":                       "a already names",
		"sin=1":                     "already has a meaning",
		"disc=1":                    "already names a shape",
		"f(x)=1":                    "not a name",
		"k 1":                       "has no =",
		"k=":                        "k: nothing is given",
		"heat=1; k=haet":            "did you mean heat?",
		"k=2; m=k(1)":               "k is not a function",
		"k=2; m=k or x1>0":          "joins conditions",
		doubling:                    "d13: the formula has more than 10000",
		strings.Repeat("k=1;", 201): "the limit is 200",
	} {
		if _, err := Define(text, "x1", "x2", "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}
