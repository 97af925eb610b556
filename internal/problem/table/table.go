// Package table reads numeric CSV as spreadsheets and people save it, and writes it back plainly.
package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Table holds the columns of a file. A cell that is blank or holds no number is NaN.
type Table struct {
	Names    []string // in lower case and without units; x and y, or ParaView's points, are x1 and x2 where those are absent
	Columns  [][]float64
	Lines    []int      // the file's line of each row
	Headings []string   // as written
	Units    []string   // in lower case; "" where the file gives none
	Cells    [][]string // by column, as written; only ReadLog keeps them

	path   string
	faults []fault // each column's first cell that is neither a number nor blank
}

// fault is a cell that cannot be read. Its line is 0 if there is none.
type fault struct {
	line        int
	cell, cause string
}

// or returns f if it is a fault, and else the later one.
func (f fault) or(later fault) fault {
	if f.line > 0 {
		return f
	}
	return later
}

// Column returns the named column, whatever its cells hold. Numbers also checks them.
func (t *Table) Column(name string) ([]float64, bool) {
	i := slices.Index(t.Names, normalise(name))
	if i < 0 {
		return nil, false
	}
	return t.Columns[i], true
}

// Truncate keeps the first rows of a logger's file, of which there must be some.
func (t *Table) Truncate(rows int) {
	t.Lines = t.Lines[:rows]
	for i := range t.Columns {
		t.Columns[i], t.Cells[i] = t.Columns[i][:rows], t.Cells[i][:rows]
		if t.faults[i].line > t.Lines[rows-1] {
			t.faults[i] = fault{}
		}
	}
}

// Unit returns the unit that the file gives for the named column, or "".
func (t *Table) Unit(name string) string {
	if i := slices.Index(t.Names, normalise(name)); i >= 0 {
		return t.Units[i]
	}
	return ""
}

// Numbers returns the named column, or an error that names the first line without a number in it.
func (t *Table) Numbers(name string) ([]float64, error) {
	key := normalise(name)
	i := slices.Index(t.Names, key)
	switch {
	case i < 0:
		return nil, fmt.Errorf("%s has no column %s; its header names %.200q", t.path, name, strings.Join(t.Names, ", "))
	case slices.Contains(t.Names[i+1:], key):
		return nil, fmt.Errorf("%s has two columns named %s; rename or delete one", t.path, name)
	}
	return t.filled(i, name)
}

// filled returns the i-th column, which must have no blank cell.
func (t *Table) filled(i int, name string) ([]float64, error) {
	column, err := t.NumbersIn(i)
	if err != nil {
		return nil, err
	}
	if row := slices.IndexFunc(column, math.IsNaN); row >= 0 {
		return nil, fmt.Errorf("%s, line %d: column %s has no value; fill it in or delete the row", t.path, t.Lines[row], name)
	}
	return column, nil
}

// NumbersIn returns the i-th column, and lets blank cells pass as NaN.
func (t *Table) NumbersIn(i int) ([]float64, error) {
	if f := t.faults[i]; f.line > 0 {
		return nil, fmt.Errorf("%s, line %d, column %s: %.40q %s", t.path, f.line, t.Names[i], f.cell, f.cause)
	}
	return t.Columns[i], nil
}
