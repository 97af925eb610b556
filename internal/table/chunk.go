package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// chunk is a run of records that one worker parses into the table's rows from start on.
type chunk struct {
	scanner
	start, rows int
	columns     []findings
	marks       markSet // the decimal marks that numbers have shown beyond doubt
	err         error
}

// findings are the first cells of a column that are no number, or that read like 1.234 or 1,234.
type findings struct{ unreadable, doubtfulPoint, doubtfulComma fault }

func (c *chunk) parse(h header, t *Table) {
	c.columns = make([]findings, len(h.names))
	cells := make([]string, 0, len(h.names)+1)
	for c.text != "" {
		line := c.line
		if cells, c.err = c.next(cells); c.err != nil {
			return
		}
		if c.skips(cells, h) {
			continue
		}
		if len(cells) > len(h.names) {
			c.err = fmt.Errorf("line %d: %.60q has %d cells, but the header names %d; name every column, and if commas are decimal marks, separate the cells with semicolons",
				line, strings.Join(cells, string(c.separator)), len(cells), len(h.names))
			return
		}
		row := c.start + c.rows
		t.Lines[row] = line
		for i, column := range t.Columns {
			column[row] = math.NaN()
			if i < len(cells) {
				column[row] = c.read(cells[i], line, &c.columns[i])
			}
		}
		c.rows++
	}
}

// skips reports whether a record is no data: an empty row, a comment, a lone note, a repeated header,
// or a row of units above the first numbers.
func (c *chunk) skips(cells []string, h header) bool {
	switch {
	case len(cells) == 0:
		return true
	case hasLeadingDigit(cells[0]):
		return false
	case isComment(cells) || slices.Equal(cells, h.cells):
		return true
	case !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }):
		return false // missing values, which are not to pass unseen
	case len(cells) == 1:
		return true
	}
	return c.start+c.rows == 0 && !slices.ContainsFunc(cells, hasLeadingDigit)
}

// isComment tells "# note" from a row that starts with a label such as "#3", or with "#N/A".
func isComment(cells []string) bool {
	return len(cells) > 0 && (cells[0] == "#" || strings.HasPrefix(cells[0], "# ") || strings.HasPrefix(cells[0], "%"))
}

func (c *chunk) read(cell string, line int, found *findings) float64 {
	value, mark, ok := parseNumber(cell)
	switch {
	case !ok:
		if found.unreadable.line == 0 && !isBlank(cell) {
			found.unreadable = fault{line, cell, "is not a finite number; write one such as 1.5 or 2e-3, without a unit"}
		}
		return math.NaN()
	case mark == doubtfulPoint && found.doubtfulPoint.line == 0:
		found.doubtfulPoint = fault{line: line, cell: cell}
	case mark == doubtfulComma && found.doubtfulComma.line == 0:
		found.doubtfulComma = fault{line: line, cell: cell}
	}
	c.marks |= mark
	return value
}

// fault judges a column's findings once the whole file is known. A mark that could also group thousands
// is a decimal mark if the file's other numbers say so or, where they are silent, if its separator does.
func (f findings) fault(marks markSet, separator byte) fault {
	point, comma := marks&clearPoint != 0, marks&clearComma != 0
	result := f.unreadable
	if comma || !point && separator == ';' {
		result = result.or(ambiguous(f.doubtfulPoint))
	}
	if point || !comma && separator != ';' {
		result = result.or(ambiguous(f.doubtfulComma))
	}
	return result
}

func ambiguous(f fault) fault {
	f.cause = fmt.Sprintf("is ambiguous, as its mark may group thousands; write %s or %s0, whichever is meant",
		strings.NewReplacer(".", "", ",", "").Replace(f.cell), f.cell)
	return f
}
