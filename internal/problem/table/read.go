package table

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file. They are checked before its rows are parsed.
const (
	MaxBytes   = 1 << 30
	MaxRows    = 10_000_000
	MaxColumns = 1000
	MaxCells   = 100_000_000
)

// maxSeparators on one line bounds the memory for a record. A spreadsheet may pad each row with thousands.
const maxSeparators = 1 << 20

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB; split it or thin it out", MaxBytes>>20)

// Read reads a CSV file. Columns x1 and x2, where present, must hold a number in every row.
func Read(path string) (*Table, error) { return read(path, false) }

// ReadLog is Read for a logger's file. It keeps the cells' text, and takes a word such as OPEN for a missing number.
// It leaves x1 and x2 unchecked, as closing rows of statistics have none.
func ReadLog(path string) (*Table, error) { return read(path, true) }

func read(path string, log bool) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parse(path, text, log)
}

func readText(file *os.File) (string, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("this is a folder, not a CSV file")
	case info.Size() > MaxBytes:
		return "", errTooLarge
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	limited := &io.LimitedReader{R: file, N: MaxBytes + 1} // a pipe has no size
	if _, err := io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return "", err
	}
	if limited.N == 0 {
		return "", errTooLarge
	}
	return text.String(), nil
}

func parse(path, text string, log bool) (*Table, error) {
	// Where lines end in CR alone, a quoted cell may still hold an LF.
	if strings.Count(text, "\r") > strings.Count(text, "\n") && !strings.Contains(text, "\r\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	head, body, err := findHeader(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	lines, err := countLines(head, body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t := &Table{Names: head.names, Lines: make([]int, 0, lines), Headings: head.cells, Units: head.units, path: path}
	if log {
		t.Cells = make([][]string, len(t.Names))
	}
	for range t.Names {
		t.Columns = append(t.Columns, make([]float64, 0, lines))
	}
	if err := t.readBody(head, body); err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	if len(t.Lines) == 0 {
		return nil, fmt.Errorf("%s has no rows of numbers below its header", path)
	}
	for _, name := range []string{"x1", "x2"} {
		if slices.Contains(t.Names, name) && !log {
			if _, err := t.Numbers(name); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

// countLines returns the number of lines in the body, if it is within the limits.
func countLines(h header, body string) (lines int, err error) {
	for line := range strings.Lines(body) {
		if len(line) > maxSeparators && strings.Count(line, string(h.separator)) > maxSeparators {
			return 0, fmt.Errorf("line %d has more than %d cells; put each row on a line of its own", h.next+lines, MaxColumns)
		}
		lines++
	}
	if limit := min(MaxRows, MaxCells/len(h.names)); lines > limit {
		return 0, fmt.Errorf("%d lines of %d columns are over the limit of %d lines; split the file or thin it out", lines, len(h.names), limit)
	}
	return lines, nil
}
