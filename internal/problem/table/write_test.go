package table

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var names = []string{"x1", "x2", "t"}

func randomColumns(rng *rand.Rand, rows int) [][]float64 {
	columns := [][]float64{make([]float64, rows), make([]float64, rows), make([]float64, rows)}
	for i := range rows {
		columns[0][i] = float64(i/7) / 8
		columns[1][i] = rng.NormFloat64()
		columns[2][i] = math.Ldexp(rng.NormFloat64(), rng.IntN(2000)-1000)
	}
	return columns
}

func TestWrittenNumbersReadBackInAnyDialect(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{1, 2, 5, 30, 100, chunkRows, chunkRows + 1, 9*chunkRows + 3} {
		want := randomColumns(rng, rows)
		var written strings.Builder
		if err := Write(&written, names, want); err != nil {
			t.Fatal(err)
		}
		for _, dialect := range [][]string{{}, {",", ";", ".", ","}, {",", "\t", "\n", "\r\n"}, {",", "  "}, {"\n", ",\n\n"}} {
			text := strings.NewReplacer(dialect...).Replace(written.String())
			table, err := parse("data.csv", text, false)
			if got, err := numbers(table, err, names...); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%d rows as %q differ: %v", rows, dialect, err)
			}
			if last := strings.Count(strings.TrimSpace(text), "\n") + 1; table.Lines[rows-1] != last {
				t.Errorf("%d rows as %q end on line %d, not %d", rows, dialect, table.Lines[rows-1], last)
			}
		}
	}
}

func TestWrittenText(t *testing.T) {
	var text strings.Builder
	nan := math.NaN()
	if err := Write(&text, []string{"a", "b,c"}, [][]float64{{0.1, 0.1, 1e-7}, {nan, nan, 2}}); err != nil {
		t.Fatal(err)
	}
	if want := "a,\"b,c\"\n0.1,\n0.1,\n1e-07,2\n"; text.String() != want {
		t.Errorf("got %q, want %q", text.String(), want)
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestWriteReportsAFullDisk(t *testing.T) {
	for _, rows := range []int{100, 20 * chunkRows} {
		if err := Write(&fullDisk{50}, names, randomColumns(rand.New(rand.NewPCG(1, 2)), rows)); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%d rows: got %v", rows, err)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	columns := make([][]float64, len(names))
	for i := range 3_000_000 {
		columns[i%3] = append(columns[i%3], rng.NormFloat64())
	}
	var text strings.Builder
	path := filepath.Join(b.TempDir(), "data.csv")
	if err := errors.Join(Write(&text, names, columns), os.WriteFile(path, []byte(text.String()), 0o600)); err != nil {
		b.Fatal(err)
	}
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, err := Read(path); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			if err := Write(io.Discard, names, columns); err != nil {
				b.Fatal(err)
			}
		}
	})
}
