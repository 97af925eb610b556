package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

type note struct {
	Text    string    `json:"text"`
	Numbers []float64 `json:"numbers"`
}

func saved(t *testing.T, n note) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "note.json")
	if err := Save(path, "note", n); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestSavedValuesComeBackExactly(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := note{rapid.String().Draw(r, "text"), rapid.SliceOfN(rapid.Float64Range(-1e308, 1e308), 1, 9).Draw(r, "numbers")}
		path, _ := saved(t, want)
		if got, err := Load[note](path, "note"); err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestChecksumGoesByValuesNotBySpelling(t *testing.T) {
	want := note{"x1 >= 0", []float64{1e-7, 2}}
	_, data := saved(t, want)
	respelt := strings.NewReplacer("\n", "\r\n\t", "1e-7", "1.0E-07", `\u003e`, ">").Replace(string(data))
	if got, err := decode[note]([]byte(respelt), "note"); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestDamagedFilesAreRefusedByName(t *testing.T) {
	path, data := saved(t, note{"a", []float64{0.125}})
	for _, c := range [][3]string{
		{"0.125", "0.126", "edited"},
		{`"version": 1`, `"version": 2`, "newer"},
		{`"version": 1`, `"version": 0`, "edited"},
		{`"kind": "note"`, `"kind": "model"`, "not a pinnoc note"},
		{`"text"`, `"more": 1, "text"`, "edited"},
		{"]", "", "truncated"},
	} {
		if err := os.WriteFile(path, bytes.Replace(data, []byte(c[0]), []byte(c[1]), 1), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load[note](path, "note"); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s → %s: got %v", c[0], c[1], err)
		}
	}
	for n := range len(bytes.TrimSpace(data)) {
		if _, err := decode[note](data[:n], "note"); err == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
}

func TestMissingAndOversizedFiles(t *testing.T) {
	path, _ := saved(t, note{})
	if _, err := Load[note](path+"x", "note"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing: got %v", err)
	}
	if err := os.Truncate(path, MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Load[note](path, "note"); err == nil || !strings.Contains(err.Error(), "larger") {
		t.Errorf("oversized: got %v", err)
	}
}

func TestFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path, before := saved(t, note{Text: "old"})
	err := WriteFile(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	})
	after, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), path) || !bytes.Equal(before, after) || len(entries) != 1 {
		t.Fatalf("error %v, %d bytes, entries %v", err, len(after), entries)
	}
}

func TestWriteSurvivesOneFailure(t *testing.T) {
	path, tries := filepath.Join(t.TempDir(), "file"), 0
	if err := os.Mkdir(path, 0o777); err != nil { // which no file can be renamed to
		t.Fatal(err)
	}
	err := WriteFile(path, func(w io.Writer) error {
		if tries++; tries == 2 {
			_ = os.Remove(path)
		}
		_, err := io.WriteString(w, "text")
		return err
	})
	if got, _ := os.ReadFile(path); err != nil || string(got) != "text" {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestLongArraysComeBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	long := func() (numbers []float64) {
		for range longArray / 10 {
			numbers = append(numbers, rng.NormFloat64()*math.Pow10(rng.IntN(60)-30))
		}
		return append(numbers, math.Copysign(0, -1), 1e21, 3)
	}
	type unsorted struct {
		Z, A note
		Rows [][]float64
	}
	want, path := unsorted{note{`[1,"]`, long()}, note{"{[", long()}, [][]float64{{1}, long(), {}}}, filepath.Join(t.TempDir(), "long.json")
	if err := Save(path, "note", want); err != nil {
		t.Fatal(err)
	}
	if got, err := Load[unsorted](path, "note"); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("other values, or %v", err)
	}
	if text, _ := os.ReadFile(path); bytes.Count(text, []byte("\n")) > 100 {
		t.Error("the arrays were not set aside")
	}

	for _, name := range []string{"\x00", "\x000"} { // a logger that loses its power leaves such bytes before a sensor's name
		want := note{name, long()}
		if err := Save(path, "note", want); err != nil {
			t.Fatal(err)
		}
		if got, err := Load[note](path, "note"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: other values, or %v", name, err)
		}
	}
}
