package sensors

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "log.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// Each of these has 20.5 at (0.1, 0.2) and 31 at (0.3, 0.4). Beside it are its σ, names and lines, and a part of its notes.
var understood = map[string][2]string{
	"x1,x2,y\n0.1,0.2,20.5\n0.3,0.4,31": {"[] [] [2 3]"},
	"Rig 4\n\nProbe;X [m];Y [m];T [°C];Std. dev. [K]\nA;0,1;0,2;20,5;0,3\n;;;;\nB;0,3;0,4;31;0,5":                                    {"[0.3 0.5] [A B] [4 6]"},
	"timestamp,scan,channel,name,x,y,temperature,sigma,status\n2026-03-01 10:00,1,101,A,0.1,0.2,20.5,1,OK\n,1,102,B,0.3,0.4,31,2,OK": {"[1 2] [A B] [2 3]"},
	"t [s]\tpos_x\tpos_y\tT\tbattery_V\tambient temp\terror\n0.5\t0.1\t0.2\t20.5\t3.3\t21.2\t0\n1.7\t0.3\t0.4\t31\t3.2\t21.4\t0":     {"[] [] [2 3]"},
	"ch,x_m,y_m,temp_C,temp_std,unit\n7,0.1,0.2,20.5,1,C\n9,0.3,0.4,31,2,C":                                                          {"[1 2] [7 9] [2 3]"},
	"name,x1,x2,reading,sigma,state,misfit\nA,0.1,0.2,20.5,1,20.4,-0.1\nB,0.3,0.4,31,1,31.2,0.2":                                     {"[1 1] [A B] [2 3]"},
	"x,y,z,value,lap\n0.1,0.2,5,20.5,1\n0.3,0.4,5,31,2":                                                                              {"[] [] [2 3]", `"value", and not "z", "lap"`},
	"t,x,y,T_meas,sigma_T\n0.5,0.1,0.2,20.5,1\n7,0.3,0.4,31,2":                                                                       {"[1 2] [] [2 3]", `"T_meas", and not "t"`},
	"time,x,y,c\n0.5,0.1,0.2,20.5\n0.7,0.3,0.4,31":                                                                                   {"[] [] [2 3]", `"c", and not "time"`},
	"x,y,T\n0.1,0.2,20.5\n1,1,\n1,2,OPEN\n1,3,-9999\n1,4,+9.9E+37\n1,5,#DIV/0!\n0.3,0.4,31":                                          {"[] [] [2 8]", "5 of 7 rows"},
	"x,y,T,status,valid\n0.1,0.2,20.5,ok,1\n1,1,0,Fault,1\n1,2,5,ok,0\n0.3,0.4,31,,1":                                                {"[] [] [2 5]", "the first on line 3"},
	"id,x,y,T\nA,0.1,0.2,20.5\nB,0.3,0.4,31\nAverage,0.2,0.3,25.75\nMax,0.3,0.4,31":                                                  {"[] [A B] [2 3]", "from line 4 on"},
}

func TestLoggersFilesAreUnderstood(t *testing.T) {
	for text, want := range understood {
		f, err := load(t, text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		got, notes := fmt.Sprint(f.X1, f.X2, f.Readings, f.Sigma, f.Names, f.Lines), strings.Join(f.Notes, "\n")
		if got != "[0.1 0.3] [0.2 0.4] [20.5 31] "+want[0] || !strings.Contains(notes, want[1]) || want[1] == "" && notes != "" {
			t.Errorf("%q gives %s and the notes %q", text, got, notes)
		}
	}
	if f, err := load(t, "x,y,p\n0,0,9999\n1,1,9870"); err != nil || len(f.Readings) != 2 {
		t.Errorf("9999 among its like was taken for an error code: %v", err)
	}
}

var refused = map[string]string{
	"x,y,temperature,humidity\n0,0,20.5,40\n1,1,31,47": `"temperature", "humidity"; name the right one reading`,
	"x,y,T (min),T (max)\n0,0,20,21\n1,1,30,35":        "several columns",
	"x,y,scan 1,scan 2\n0,0,20.1,20.2\n1,1,30.5,35.1":  "give each reading a row",
	"x,y,scan1,scan2\n0,0,1,1.5\n1,1,2,2.5":            `"scan1", "scan2"`,
	"x,y,ch 1,ch 2\n0,0,20,21\n1,1,30,31":              `"ch 1", "ch 2"`,
	"x,y,c,power\n0,0,20 ppm,4.5\n1,1,31 ppm,2.5":      `"c", "power"`,
	"x,y,T,lap\n0,0,,1\n1,1,,2":                        `"T" has no valid reading`,
	"x,y,time\n0,0,1.5":                                "no column of readings",
	"x,y,T\n0,0,20\n1,1,3l.5":                          "line 3",
	"x,y,T\n0,0,20\n1,,31":                             "line 3",
	"x,y,T,sd\n0,0,20,1\n1,1,31,":                      "line 3",
	"x,y,reading,variance\n0,0,20,4":                   "square root",
	"x,y,T,sd,error\n0,0,20,1,0.5":                     "name the right one sigma",
	"x,y,T,uncertainty [%]\n0,0,20,1":                  "in the unit of the readings",
	"x,y,T [K],sigma [mK]\n0,0,20,1":                   "in the unit of the readings",
}

func TestDoubtfulFilesAreRefused(t *testing.T) {
	for text, want := range refused {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for text := range understood {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := load(t, text)
		if err != nil {
			return
		}
		n := len(file.Readings)
		if n == 0 || len(file.X1) != n || len(file.X2) != n || len(file.Lines) != n || len(file.Names)%n != 0 || len(file.Sigma)%n != 0 ||
			slices.ContainsFunc(slices.Concat(file.X1, file.X2, file.Readings, file.Sigma), func(v float64) bool { return !isNumber(v) }) {
			t.Errorf("%q gives %+v", text, file)
		}
	})
}
