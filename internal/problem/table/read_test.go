package table

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func readString(t testing.TB, text string) (*Table, error) {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func numbers(t *Table, err error, names ...string) (columns [][]float64, _ error) {
	for i := 0; i < len(names) && err == nil; i++ {
		var column []float64
		column, err = t.Numbers(names[i])
		columns = append(columns, column)
	}
	return columns, err
}

func TestSavedFormsReadAlike(t *testing.T) {
	const clean = "x1,x2,t\n0.5,-1,1250.5\n1.125,2e-3,3\n"
	want := [][]float64{{0.5, 1.125}, {-1, 2e-3}, {1250.5, 3}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":               clean,
		"no last line break":  strings.TrimSpace(clean),
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16":              utf16,
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"spaces":              strings.ReplaceAll(clean, ",", " , "),
		"bars":                strings.ReplaceAll(clean, ",", "|"),
		"trailing separators": strings.ReplaceAll(clean, "\n", ",,\n"),
		"empty rows":          "\n" + strings.ReplaceAll(clean, "\n", "\n\n , ,\n"),
		"titles":              "T over x and y\nPlate 7, run 2, 2025\nsep=,\n\n" + clean,
		"notes":               clean + "# measured, twice\nEnd of data,,\n",
		"decimal commas":      "X1;X2;T\n0,5;-1;1250,5\n1,125;2E-03;3\n",
		"quoted commas":       "\"x\",\"y\",\"t\"\n\"0,5\", \"-1\" ,\"1.250,5\"\n\"1,125\",\"0,002\",\"3\"",
		"grouped":             "x1,x2,t\n.5,−1,\"1,250.5\"\n+1.125,2D-3,3.\n",
		"grouped by spaces":   "x1;x2;t\n0,5;-1;1\u00a0250,5\n1,125;0,002;3\n",
		"NumPy":               "# x y t\n0.5 -1 1250.5\n  1.125 \t 2e-3   3\n",
		"COMSOL":              "% Dimension: 2\n% x    y    T (K)\n0.5  -1  1250.5\n1.125  2e-3  3\n",
		"units":               "x_1 [m],x 2 (m),T (\xb0C)\n-,m,K\n0.5,-1,1250.5\n1.125,2e-3,3\n",
		"index and order":     ",t,x2,x1\n0,1250.5,-1,0.5\n1,3,2e-3,1.125\n",
		"text columns":        "name,x1,x2,t,note\n#1,0.5,-1,1250.5,\"a, \"\"b\"\"\nc\"\n5\" pipe,1.125,2e-3,3,7\n",
		"broken header cells": "\"x1\n[m]\",\"x2\r\nm\",\"T\n(K)\"\n0.5,-1,1250.5\n1.125,2e-3,3\n",
		"broken cells and CR": "Plate\r\"x\n[m]\";y;T;\"run\n7;8\"\r0,5;-1;1250,5\r1,125;2e-3;3\r",
		"inch marks":          "x,y,t,2\" pipe\n0.5,-1,1250.5,\"a\nb\"\n1.125,2e-3,3\n",
		"title with a quote":  "\"Plate 7\n\"x\",\"y\",t\n0.5,-1,1250.5\n1.125,2e-3,3\n",
		"ParaView's data":     "\"T\",\"Points:0\",\"Points:1\",\"Points:2\"\n1250.5,0.5,-1,0\n3,1.125,0.002,0\n",
		"ParaView's sheet":    "Point ID,Points_0,Points_1,Points_2,T\n0,0.5,-1,0,1250.5\n1,1.125,0.002,0,3\n",
		"repeated header":     "x1,x2,t\n0.5,-1,1250.5\nx1,x2,t\n1.125,2e-3,3\n",
	} {
		table, err := readString(t, text)
		if got, err := numbers(table, err, "x1", "x2", "T"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestValueColumnMayBeCalledY(t *testing.T) {
	table, err := readString(t, "y,x1,x2\n1,2,3\n")
	if got, err := numbers(table, err, "x1", "x2", "y"); err != nil || !reflect.DeepEqual(got, [][]float64{{2}, {3}, {1}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOtherTablesAndLines(t *testing.T) {
	table, err := readString(t, "Training\nepoch,loss,note\n\n1,,\"a\nb\"\n2,0.5\n")
	if err != nil {
		t.Fatal(err)
	}
	if loss, _ := table.Column("Loss"); !slices.Equal(table.Lines, []int{4, 6}) || !math.IsNaN(loss[0]) || loss[1] != 0.5 {
		t.Errorf("lines %v, loss %v", table.Lines, loss)
	}
}

func TestUnitsAreKept(t *testing.T) {
	for _, header := range []string{"X [mm],Y (MM),T", "% x (mm)  y [ mm ]  T (deg C)", "x,y,T\nmm,[mm],K", "\"x\nmm\",\"y\n[mm]\",T"} {
		row := "\n1,2,3\n"
		if header[0] == '%' {
			row = "\n1 2 3\n"
		}
		if table, err := readString(t, header+row); err != nil || table.Unit("x1") != "mm" || table.Unit("x2") != "mm" {
			t.Errorf("%q: got %+v, %v", header, table, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "found no header",
		"0,0,1\n1,0,2\n":                  "found no header",
		"x1,x2,t\n":                       "no rows",
		"x1,t\n1,2\n":                     "no column x2",
		"\"x1\n[m]\",x2,t\n1,2,3\n1,,3\n": "line 4: column x2 has no value",
		"x1,x2,t\n" + strings.Repeat("1,", maxSeparators+1):        "line 2 has more than",
		"x1,x2,t,T\n1,2,3,4\n":                                     "two columns named t",
		"x1,x2,t\n1,2,3\n1,,3\n":                                   "line 3: column x2 has no value",
		"x1,x2,t\n1,2,3\n1,2\n":                                    "line 3: column t has no value",
		"x1,x2,t\n1,2,3\nNaN,NaN,NaN\n":                            "line 3: column x1 has no value",
		"x1,x2,t\nNaN,NaN,NaN\n1,2,3\n":                            "line 2: column x1 has no value",
		"x1,x2,t\n1,2,3\nNaN,,\n":                                  "line 3: column x1 has no value",
		"x1,x2,t\n\n1,2,3 K\n":                                     `line 3, column t: "3 K" is not a finite number`,
		"x1,x2,t\n1,2,1e999\n":                                     `"1e999" is not a finite number`,
		"x1,x2,t\n1,2,inf\n":                                       `"inf" is not a finite number`,
		"x1,x2,t,\n0,5,1,3\n":                                      `line 2: "0,5,1,3" has 4 cells`,
		"x1;x2;t\n1;2;1.234\n":                                     "write 1234 or 1.2340",
		"x1\tx2\tt\n1\t2\t1,234\n":                                 "write 1234 or 1,2340",
		"x1;x2;t\n1;2;1.234\n0,5;1;2\n":                            `line 2, column t: "1.234" is ambiguous`,
		"x1,x2,t,n\n1,2,3,\"a\n4,5,6,b\n":                          "line 2: a quotation mark is never closed",
		"x1,x2,t" + strings.Repeat(",c", MaxColumns) + "\n1,2,3\n": "more than 1000 columns",
		"x1,x2,t\n" + strings.Repeat("\n", MaxRows+1):              "over the limit",
	} {
		table, err := readString(t, text)
		if _, err := numbers(table, err, "x1", "x2", "t"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestHugeFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if err := file.Truncate(MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(file.Name()); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("x1,x2,t\n0.5,-1,3\n")
	f.Add("title\r\nx;y;\"a\"\"b\"\r\n1.250,5;\"2\n\";NaN\r\n")
	f.Add("# x y t [K]\n1 2 \"3\"")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := parse("fuzz.csv", text, false)
		if err != nil {
			return
		}
		for i, column := range table.Columns {
			if len(column) != len(table.Lines) || slices.ContainsFunc(column, func(v float64) bool { return math.IsInf(v, 0) }) {
				t.Errorf("column %q is %v for the lines %v", table.Names[i], column, table.Lines)
			}
		}
		if !slices.IsSorted(table.Lines) || table.Lines[len(table.Lines)-1] > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
			t.Errorf("lines %v", table.Lines)
		}
	})
}

func TestSingleColumn(t *testing.T) {
	for _, text := range []string{"mu\n1.500\n2\n", "\"Mu [K]\"\r\n1,5\r\n2\r\n"} {
		table, err := readString(t, text)
		if got, err := numbers(table, err, "mu"); err != nil || !reflect.DeepEqual(got, [][]float64{{1.5, 2}}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
