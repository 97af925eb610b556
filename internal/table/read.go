package table

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pinnoc/internal/parallel"
)

// Limits on a file. They are checked before its rows are parsed.
const (
	MaxBytes   = 1 << 30
	MaxRows    = 10_000_000
	MaxColumns = 1000
	MaxCells   = 100_000_000
)

// chunkBytes is how much text one worker parses at a time.
const chunkBytes = 1 << 18

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB; split it or thin it out", MaxBytes>>20)

// Read reads a CSV file. Columns x1 and x2, where present, must hold a number in every row.
func Read(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parse(path, text)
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

func parse(path, text string) (*Table, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	head, body, err := findHeader(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	chunks, capacity := cut(body)
	if limit := min(MaxRows, MaxCells/len(head.names)); capacity > limit {
		return nil, fmt.Errorf("%s: %d lines of %d columns are over the limit of %d lines; split the file or thin it out",
			path, capacity, len(head.names), limit)
	}

	t := &Table{Names: head.names, Lines: make([]int, capacity), path: path}
	for range t.Names {
		t.Columns = append(t.Columns, make([]float64, capacity))
	}
	pool := parallel.NewPool(max(1, min(runtime.GOMAXPROCS(0), len(chunks))))
	defer pool.Close()
	pool.For(len(chunks), func(_, i int) { chunks[i].parse(head, t) })
	if err := t.gather(chunks, head.separator); err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}

	if len(t.Lines) == 0 {
		return nil, fmt.Errorf("%s has no rows of numbers below its header", path)
	}
	for _, name := range []string{"x1", "x2"} {
		if slices.Contains(t.Names, name) {
			if _, err := t.Numbers(name); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

// cut divides the body into chunks of whole records, and gives each room for one row a line.
func cut(body scanner) (chunks []chunk, capacity int) {
	quoted := strings.Contains(body.text, `"`) // then a line break may lie inside a cell
	for body.text != "" {
		end := len(body.text)
		if !quoted && end > chunkBytes {
			if i := strings.IndexByte(body.text[chunkBytes:], '\n'); i >= 0 {
				end = chunkBytes + i + 1
			}
		}
		part := body
		part.text, body.text = body.text[:end], body.text[end:]
		chunks = append(chunks, chunk{scanner: part, start: capacity})
		lines := strings.Count(part.text[:end-1], "\n") + 1
		body.line += lines
		capacity += lines
	}
	return chunks, capacity
}

// gather closes the gaps that skipped lines left between the chunks' rows, and keeps each column's first fault.
func (t *Table) gather(chunks []chunk, separator byte) error {
	var rows int
	var marks markSet
	for _, c := range chunks {
		if c.err != nil {
			return c.err
		}
		if rows != c.start {
			copy(t.Lines[rows:], t.Lines[c.start:][:c.rows])
			for _, column := range t.Columns {
				copy(column[rows:], column[c.start:][:c.rows])
			}
		}
		rows += c.rows
		marks |= c.marks
	}
	t.Lines, t.faults = t.Lines[:rows], make([]fault, len(t.Names))
	for i := range t.Columns {
		t.Columns[i] = t.Columns[i][:rows]
		for _, c := range chunks {
			t.faults[i] = t.faults[i].or(c.columns[i].fault(marks, separator))
		}
	}
	return nil
}
