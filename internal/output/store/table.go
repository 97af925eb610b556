package store

import (
	"io"

	"pinnoc/internal/problem/table"
)

// WriteTable writes columns of numbers as CSV.
func WriteTable(path string, names []string, columns [][]float64) error {
	return WriteFile(path, func(w io.Writer) error { return table.Write(w, names, columns) })
}
