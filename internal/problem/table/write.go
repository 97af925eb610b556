package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"

	"pinnoc/internal/compute/parallel"
)

// chunkRows is how many rows one worker formats at a time.
const chunkRows = 4096

// Write writes a header and the columns, each number with the fewest digits that read back exactly, and NaN as an empty cell.
func Write(w io.Writer, names []string, columns [][]float64) error {
	if len(names) != len(columns) || len(names) == 0 {
		return fmt.Errorf("a table has %d names for %d columns", len(names), len(columns))
	}
	rows := len(columns[0])
	for i, column := range columns {
		if len(column) != rows {
			return fmt.Errorf("column %s has %d rows, not %d", names[i], len(column), rows)
		}
	}
	if err := csv.NewWriter(w).WriteAll([][]string{names}); err != nil {
		return err
	}

	pool := parallel.NewPool(min(runtime.GOMAXPROCS(0), 1+rows/chunkRows))
	defer pool.Close()
	// While one batch is formatted, the one before it is written.
	batch, previous := make([][]byte, 4*pool.Workers()), make([][]byte, 4*pool.Workers())
	var err error
	for start := 0; start < rows && err == nil; start += len(batch) * chunkRows {
		pool.For(1+len(batch), func(_, job int) {
			if job == 0 {
				err = writeAll(w, previous)
				return
			}
			from := start + (job-1)*chunkRows
			batch[job-1] = appendRows(batch[job-1][:0], columns, from, min(from+chunkRows, rows))
		})
		batch, previous = previous, batch
	}
	if err != nil {
		return err
	}
	return writeAll(w, previous)
}

func writeAll(w io.Writer, texts [][]byte) error {
	for _, text := range texts {
		if len(text) == 0 {
			continue
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

func appendRows(text []byte, columns [][]float64, from, to int) []byte {
	// A value that repeats the one above it, as γ and a grid's coordinates do, is copied.
	above := make([]struct{ start, end int }, len(columns))
	for row := from; row < to; row++ {
		for i, column := range columns {
			start := len(text)
			switch value := column[row]; {
			case row > from && math.Float64bits(value) == math.Float64bits(column[row-1]):
				text = append(text, text[above[i].start:above[i].end]...)
			case !math.IsNaN(value):
				text = strconv.AppendFloat(text, value, 'g', -1, 64)
			}
			above[i].start, above[i].end = start, len(text)
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
