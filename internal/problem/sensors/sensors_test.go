package sensors

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pinnoc/internal/problem"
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
	"id,x,y,T\nA,0.1,0.2,20.5\nB,0.3,0.4,31\nAverage,,,25.75\nCount,,,2 rows":                                                        {"[] [A B] [2 3]", "from line 4 on"},
	"x,y,T\n0.1,0.2,20.5\n0.3,0.4,31\nTotal,,51.5":                                                                                   {"[] [] [2 3]", "from line 4 on"},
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
	"x,y,c,power\n0,0,OPEN,4.5\n1,1,31 ppm,2.5":        `"c", "power"`,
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

func TestAnyOrderOfColumnsAndRowsGivesTheSameReadings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	oneOf := func(texts ...string) string { return texts[rng.IntN(len(texts))] }
	for range 200 {
		place := strings.Split(oneOf("x1|x2", "X [m]|Y [m]", "pos_x|pos_y"), "|")
		rows := [][]string{
			{place[0], place[1], oneOf("reading", "T [°C]", "Temperature", "value"), oneOf("sigma", "Std. dev.", "SD"), oneOf("name", "Probe"), "Status", "time"},
			{"0.1", "0.2", "20.5", "0.3", "A", "OK", "0.5"},
			{"0.3", "0.4", "-31", "1e-1", "B", "ok", "1.5"},
			{"0.1", "0.2", "21.25", "2", "A", "", "2.5"},
			{"0.5", "0.6", oneOf("", "OPEN", "-9999", "#N/A"), "1", "C", "OK", "3.5"},
			{"0.7", "0.8", "0", "1", "D", oneOf("Fault", "open"), "4.5"},
		}
		rng.Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
		order, separator, quote, end := rng.Perm(len(rows[0])), oneOf(",", ";", "\t"), oneOf("", `"`), oneOf("\n", "\r\n", "\r")
		mark := "."
		if separator != "," {
			mark = oneOf(".", ",")
		}
		text := oneOf("", "\uFEFF", "Rig 4"+end+end)
		for _, row := range rows {
			var cells []string
			for _, i := range order {
				cells = append(cells, quote+strings.Replace(row[i], ".", mark, 1)+quote)
			}
			text += strings.Join(cells, separator) + end
		}
		f, err := load(t, text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var got []string
		for row, name := range f.Names {
			got = append(got, fmt.Sprintf("%s %g %g %g %g", name, f.X1[row], f.X2[row], f.Readings[row], f.Deviation(row)))
		}
		if slices.Sort(got); strings.Join(got, ", ") != "A 0.1 0.2 20.5 0.3, A 0.1 0.2 21.25 2, B 0.3 0.4 -31 0.1" {
			t.Fatalf("%q gives %q", text, got)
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
		if !strings.ContainsAny(text, "\r\uFEFF") && utf8.ValidString(text) {
			again, againErr := load(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))
			if !reflect.DeepEqual(again, file) {
				t.Fatalf("as Windows saves it, it gives %+v, %v, and not %+v, %v", again, againErr, file, err)
			}
		}
		if err != nil {
			if !strings.Contains(err.Error(), "log.csv") || strings.Contains(err.Error(), "\n") {
				t.Fatalf("the refusal is not one line that names the file: %q", err)
			}
			return
		}
		n := len(file.Readings)
		if n == 0 || len(file.X1) != n || len(file.X2) != n || len(file.Lines) != n || len(file.Names)%n != 0 || len(file.Sigma)%n != 0 ||
			slices.ContainsFunc(slices.Concat(file.X1, file.X2, file.Readings, file.Sigma), func(v float64) bool { return !isNumber(v) }) {
			t.Fatalf("it gives %+v", file)
		}
		checkPlaced(t, &file.SensorTable)
	})
}

// checkPlaced requires that each row belongs to one sensor of a problem, unless the sensors are refused.
func checkPlaced(t *testing.T, table *problem.SensorTable) {
	p, err := problem.New(problem.Statement{Domain: "rect(-1,2,-1,2)", Gamma: "1e-3", Sensors: "log.csv", SensorTable: table})
	if err != nil {
		if !strings.HasPrefix(err.Error(), "PINN_SENSORS: ") && !strings.HasPrefix(err.Error(), "PINN_GAMMA: ") { // σ gives γ its scale
			t.Fatal(err)
		}
		return
	}
	rows := 0
	for _, s := range p.Sensors {
		if rows += len(s.Rows); !(s.Weight > 0) || !isNumber(s.Reading+s.Scatter) {
			t.Errorf("a sensor is %+v", s)
		}
	}
	if rows != len(table.Readings) {
		t.Errorf("%d of %d rows belong to a sensor", rows, len(table.Readings))
	}
}
