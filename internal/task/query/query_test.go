package query

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem"
)

func queryOf(t *testing.T, p *problem.Problem, text string) (*Query, error) {
	path := filepath.Join(t.TempDir(), "at.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, p)
}

func TestTimesOfAQuery(t *testing.T) {
	p := problemOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "1", Target: "1", Duration: "2000/3", Initial: "0", Zones: "a: x1<0.5"})
	for _, text := range []string{"x1,x2,t\n0,0,0\n1,1,666.667\n", "Time [s];x;y\n0;0;0\n666,667;1;1\n", "x,y,T,t\n0,0,20,0\n1,1,80,666.667\n", "t\n0\n666.667\n",
		"time [s]\n0\n666.667\n", "Run 7\n\nt / s\n0\n666.667\n", "t,\n0,\n666.667,\n"} {
		if q, err := queryOf(t, p, text); err != nil || !slices.Equal(q.Times, []float64{0, p.Duration}) {
			t.Errorf("%q: got %v, %v", text, q, err)
		}
	}
	for text, want := range map[string]string{
		"x1,x2,t\n0,0,0\n0,0,668\n": "line 3 (row 2): t = 668 is outside", "t\n-1\n": "t = -1 is outside", "x1,x2\n0,0\n": "no column t",
		"x1,x2,T\n0,0,20\n": "may be a temperature", "x1,x2,t\n0,0,1\n0,0,\n": "line 3: column t has no value",
		"t\n#DIV/0!\n1\n": "line 2, column t", "t\n0\nabout 5\n": "line 3, column t",
		"x1,x2,t [min]\n0,0,10\n": "seem to be in min", "x1,x2,time_h\n0,0,0.1\n": "seem to be in h",
	} {
		if _, err := queryOf(t, p, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	p = problemOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "1", Target: "T", Params: "T=1..3"})
	if q, err := queryOf(t, p, "x1,x2,T\n0,0,2\n"); err != nil || q.Times != nil || !slices.Equal(q.CaseOf(0).Params, []float64{2}) {
		t.Errorf("a parameter named t: got %v, %v", q, err)
	}
}

func problemOf(t *testing.T, s problem.Statement) *problem.Problem {
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}
