package table

import (
	"fmt"
	"strings"
)

// scanner splits text into records. Unlike encoding/csv it allocates nothing, allows spaces
// round quoted cells, and can take runs of spaces as the separator.
type scanner struct {
	text      string // what is left
	line      int    // the line at which text starts
	separator byte
}

// next returns the trimmed cells of the next record, without empty ones at its end, in the space of cells.
// It keeps at most one cell more than MaxColumns.
func (s *scanner) next(cells []string) ([]string, error) {
	cells = cells[:0]
	rest, after, _ := strings.Cut(s.text, "\n")
	for more := true; more && len(cells) <= MaxColumns; {
		rest = s.skipSpaces(rest)
		var cell, tail string
		if rest != "" && rest[0] == '"' {
			// The closing quote may be on a later line.
			open := s.text[len(s.text)-len(after)-len(rest)-lineBreak(s.text, after):]
			end := closingQuote(open)
			if end < 0 {
				return nil, fmt.Errorf("line %d: a quotation mark is never closed; remove it or add its partner", s.line)
			}
			if cell = open[1:end]; end < len(rest) {
				rest = rest[end+1:]
			} else {
				s.line += strings.Count(cell, "\n")
				rest, after, _ = strings.Cut(open[end+1:], "\n")
			}
			if tail, rest, more = s.cutCell(rest); strings.TrimSpace(tail) != "" {
				cell += tail
			}
		} else {
			cell, rest, more = s.cutCell(rest)
		}
		cells = append(cells, strings.TrimSpace(cell))
	}
	s.text = after
	s.line++
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, nil
}

// lineBreak returns the number of bytes, 0 or 1, between the present line of text and what comes after.
func lineBreak(text, after string) int {
	if after == "" && !strings.HasSuffix(text, "\n") {
		return 0
	}
	return 1
}

func (s *scanner) skipSpaces(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' && s.separator != '\t') {
		text = text[1:]
	}
	return text
}

func (s *scanner) cutCell(text string) (cell, rest string, more bool) {
	i := strings.IndexByte(text, s.separator)
	if s.separator == ' ' {
		i = strings.IndexAny(text, " \t")
	}
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+1:], true
}

// closingQuote returns the index of the quote that ends the cell opened by text[0], or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if i+1 == len(text) || text[i+1] != '"' {
			return i
		}
		i++ // a doubled quote stands for itself
	}
	return -1
}
