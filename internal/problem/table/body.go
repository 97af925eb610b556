package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// findings are the first cells of a column that are no number, or that read like 1.234 or 1,234.
type findings struct{ unreadable, doubtfulPoint, doubtfulComma fault }

// readBody appends the rows below the header to t, and keeps each column's first fault.
func (t *Table) readBody(h header, body string) error {
	rows, err := newRecords(body, h.next, h.separator)
	if err != nil {
		return err
	}
	found := make([]findings, len(h.names))
	var marks markSet // the decimal marks that the file's numbers show
	for {
		row, err := rows.read()
		switch {
		case errors.Is(err, io.EOF):
			for _, f := range found {
				t.faults = append(t.faults, f.fault(marks, h.separator))
			}
			return nil
		case err != nil:
			return err
		case isRemark(row.cells, h):
			continue
		case len(t.Lines) == 0 && isUnits(row.cells) && !h.isSpoilt(row.cells[0]):
			t.takeUnits(row.cells)
			continue
		case len(row.cells) > len(h.names):
			return fmt.Errorf("line %d: %.60q has %d cells, but the header names %d; name every column, and if commas are decimal marks, separate the cells with semicolons",
				row.line, strings.Join(row.cells, string(h.separator)), len(row.cells), len(h.names))
		}
		t.Lines = append(t.Lines, row.line)
		for i := range t.Columns {
			cell := ""
			if i < len(row.cells) {
				cell = row.cells[i]
			}
			if t.Cells != nil {
				if t.Cells[i] = append(t.Cells[i], cell); !strings.ContainsFunc(cell, unicode.IsDigit) || cell[0] == '#' { // as in #DIV/0!
					cell = ""
				}
			}
			value, mark := found[i].read(cell, row.line)
			t.Columns[i], marks = append(t.Columns[i], value), marks|mark
		}
	}
}

// isRemark reports whether a record is an empty row, a comment, a repeated header or a lone note.
// Missing values are none of these, as they are not to pass unseen.
func isRemark(cells []string, h header) bool {
	return len(cells) == 0 || isComment(cells) || slices.Equal(cells, h.cells) ||
		len(cells) == 1 && !hasLeadingDigit(cells[0]) && !isBlank(cells[0]) && !h.isSpoilt(cells[0])
}

var spoiltNumber = regexp.MustCompile(`(?i)\pN|^#|^[-+]?inf`)

// isSpoilt reports whether a cell of a file with one column was meant as a number. No other cell there tells it from a note.
func (h header) isSpoilt(cell string) bool {
	return len(h.names) == 1 && spoiltNumber.MatchString(cell)
}

// isComment tells "# note" from a row that starts with a label such as "#3", or with "#N/A".
func isComment(cells []string) bool {
	return len(cells) > 0 && (cells[0] == "#" || strings.HasPrefix(cells[0], "# ") || strings.HasPrefix(cells[0], "%"))
}

// isUnits reports whether a record has words and no numbers.
func isUnits(cells []string) bool {
	return !slices.ContainsFunc(cells, hasLeadingDigit) && slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

func (t *Table) takeUnits(cells []string) {
	for i, cell := range cells[:min(len(cells), len(t.Units))] {
		if t.Units[i] == "" {
			t.Units[i] = bareUnit(cell)
		}
	}
}

func (f *findings) read(cell string, line int) (float64, markSet) {
	value, mark, ok := parseNumber(cell)
	switch {
	case !ok:
		if f.unreadable.line == 0 && !isBlank(cell) {
			f.unreadable = fault{line, cell, "is not a finite number; write one such as 1.5 or 2e-3, without a unit"}
		}
		return math.NaN(), 0
	case mark == doubtfulPoint:
		f.doubtfulPoint = f.doubtfulPoint.or(fault{line: line, cell: cell})
	case mark == doubtfulComma:
		f.doubtfulComma = f.doubtfulComma.or(fault{line: line, cell: cell})
	}
	return value, mark
}

// fault judges a column's findings once the whole file is known. A mark that could also group thousands
// is a decimal mark if the file's other numbers say so or, where they are silent, if its separator does.
func (f findings) fault(marks markSet, separator rune) fault {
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
