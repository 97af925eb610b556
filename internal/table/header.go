package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The header must lie within this many lines and bytes of the file's start.
const (
	maxTitleLines  = 100
	maxHeaderBytes = 1 << 16
)

// separators are tried in this order. A space stands for any run of spaces and tabs.
const separators = ",;\t| "

type header struct {
	cells     []string // as written
	names     []string
	separator byte
}

// findHeader returns the header and a scanner of what follows it. The header is the last line above the numbers
// that names the coordinates; failing that, the last that has several cells. Other lines above it are titles.
func findHeader(text string) (header, scanner, error) {
	var best header
	var body scanner
	rest, bestRank := text, 0
	for number := 1; number <= maxTitleLines && rest != "" && len(text)-len(rest) < maxHeaderBytes; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if len(line) > maxHeaderBytes {
			break
		}
		if bestRank > 0 && startsBody(line, best, bestRank) {
			break
		}
		for _, separator := range []byte(separators) {
			h := readHeader(line, separator)
			if rank := h.rank(); rank > bestRank || rank == bestRank && rank > 0 && body.line <= number {
				best, bestRank, body = h, rank, scanner{text: rest, line: number + 1, separator: separator}
			}
		}
	}
	switch {
	case bestRank == 0:
		return best, body, errors.New("found no header; the file must be CSV text with a line of column names, such as x1,x2,value, above its numbers")
	case len(best.names) > MaxColumns:
		return best, body, fmt.Errorf("the header has more than %d columns; delete those that are not needed", MaxColumns)
	}
	return best, body, nil
}

// startsBody reports whether the line is a row of numbers below a header that needs no bettering.
func startsBody(line string, h header, rank int) bool {
	s := scanner{text: line, separator: h.separator}
	cells, _ := s.next(nil)
	return rank >= namesCoordinates && !isComment(cells) && slices.ContainsFunc(cells, isNumber)
}

// Ranks of a line as a header.
const (
	namesColumns = 1 + iota
	namesCoordinatesLoosely
	namesCoordinates
)

func (h header) rank() int {
	coordinates := slices.Contains(h.names, "x1") && slices.Contains(h.names, "x2")
	switch {
	case coordinates && h.separator != ' ':
		return namesCoordinates
	case coordinates:
		return namesCoordinatesLoosely // so may a title: "T over x and y"
	case len(h.names) > 1 && h.separator != ' ' && !slices.ContainsFunc(h.cells, hasLeadingDigit):
		return namesColumns
	}
	return 0
}

var unit = regexp.MustCompile(`\s*(\[[^\]]*\]|\([^)]*\))`)

func readHeader(line string, separator byte) header {
	line = strings.TrimLeft(line, "#%") // NumPy and COMSOL write the header as a comment
	if separator == ' ' {
		line = unit.ReplaceAllString(line, "")
	}
	s := scanner{text: line, separator: separator}
	cells, _ := s.next(nil) // a line with an open quote has no cells, and is no header
	h := header{cells: cells, separator: separator}
	for _, cell := range cells {
		h.names = append(h.names, normalise(cell))
	}
	x, y := slices.Index(h.names, "x"), slices.Index(h.names, "y")
	if x >= 0 && y >= 0 && !slices.Contains(h.names, "x1") && !slices.Contains(h.names, "x2") {
		h.names[x], h.names[y] = "x1", "x2"
	}
	return h
}

var spellings = map[string]string{
	"x_1": "x1", "x 1": "x1", "x-1": "x1", "x₁": "x1",
	"x_2": "x2", "x 2": "x2", "x-2": "x2", "x₂": "x2",
	"γ": "gamma",
}

// normalise returns the name under which a column is known.
func normalise(cell string) string {
	name := strings.ToLower(strings.Trim(unit.ReplaceAllString(cell, ""), " '"))
	if usual, ok := spellings[name]; ok {
		return usual
	}
	return name
}
