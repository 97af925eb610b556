package samples

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func loadString(t *testing.T, text string) (*Data, error) {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestFilesOfTheSameSamplesLoadAlike(t *testing.T) {
	want := &Data{X1: []float64{0, 0, 0.3}, X2: []float64{0, 1, 0}, Values: []float64{5, 6, 7}}
	for _, text := range []string{
		"x1,x2,y\n0,0,5\n0,1,6\n0.3,0,7\n",
		"x,y,z\n0.3,0,7\n0,1,6\n-0,0,5\n",
		",x1,x2,T,sensor\n0,0,1,6,a\n1,0,0,5,b\n2,0.3,0,7,c\n",
		"x1,x2,T\n0.30000000000000004,0,7\n0,0,5\n0,1,6\n0.3,0,7\n0,0,5\n",
		"x1,x2,t,T\n0,0,2,5\n0,1,2,6\n0.3,0,2,7\n",
		"x,y,z,T\n0,0,2,5\n0,1,2,6\n0.3,0,2,7\n",
		"\"Time\",\"T\",\"vtkValidPointMask\",\"vtkOriginalPointIds\",\"Points:0\",\"Points:1\",\"Points:2\"\n" +
			"0,5,1,0,0,0,0\n0,6,1,1,0,1,1e-17\n0,7,1,2,0.3,0,0\n0,0,0,3,0.3,1,0\n",
		"Point ID,Points_0,Points_1,Points_2,Points_Magnitude,T\n0,0,0,0,0,5\n1,0,1,0,1,6\n2,0.3,0,0,0.3,7\n",
		"x1,x2,T\n0,0,5\n0,1,6\n0.3,0,7\n1,1,NaN\n2,2,\n",
	} {
		if got, err := loadString(t, text); err != nil || !reflect.DeepEqual(got, want) || math.Signbit(got.X1[0]) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"x1,x2,T\n0,0,5\n0,1,6\n\n0,0,4\n":                 "lines 2 and 5 give the point (0, 0) the different values 5 and 4",
		"x1,x2,T\n0,0,\n":                                  "column t is empty",
		"x1,x2\n0,0\n":                                     "no column of values",
		"x1,x2,a,b\n0,0,1,2\n":                             `several columns of values ("a, b")`,
		"x,y,z,T\n0,0,1,2\n0,1,2,2\n":                      `several columns of values ("z, t")`,
		"T,Points:0,Points:1,Points:2\n1,0,0,0\n2,0,1,3\n": "Points:2 runs from 0 to 3",
		"x1,x2,t,y\n0,0,1,2\n0,0,2,2\n":                    "cannot vary in time",
		"time,T\n0,20\n9,80\n":                             "write the schedule as a formula",
		"x1,x2,T\n0,0,hot\n":                               `line 2, column t: "hot"`,
		"x1,x2,T\n0,0,1\n0,1,1O\n":                         `line 3, column t: "1O"`,
		"x1,x2,T\n0,0,1\n1,1,\n":                           "there are 1 samples",
		"x1,x2,T\n0,0,1\n1,1,2\n2,2,3\n":                   "one line",
		"x1,x2,T\n0,0,1\n1,0,2\n0,1,-1e300\n":              "over the limit",
	} {
		d, err := loadString(t, text)
		if err == nil {
			_, err = New(d)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// A saved model's samples have not been through Load.
func FuzzNew(f *testing.F) {
	f.Add([]byte("\x00\x00\x01\x09\x00\x02\x00\x09\x03\x09\x09\x04"), 1.0)
	f.Add([]byte(strings.Repeat("abc", 30)+"xyzzyxa1b"), 1e-30)
	f.Fuzz(func(t *testing.T, bytes []byte, scale float64) {
		var d Data
		for ; len(bytes) >= 3; bytes = bytes[3:] {
			d.X1, d.X2 = append(d.X1, scale*float64(bytes[0])), append(d.X2, scale*float64(bytes[1]))
			d.Values = append(d.Values, float64(bytes[2]))
		}
		field, err := New(&d)
		if err != nil {
			return
		}
		for _, p := range even(9) {
			if v := field.At(scale*200*p.X1, scale*200*p.X2); math.IsNaN(v) || math.IsInf(v, 0) {
				t.Fatalf("%g at %v", v, p)
			}
		}
	})
}
