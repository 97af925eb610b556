package table

import (
	"encoding/csv"
	"fmt"
	"strings"
)

// records reads text through encoding/csv, and knows the lines of the file.
type records struct {
	csv   *csv.Reader
	first int // the file's line at which the text starts
}

// record is the trimmed cells of a row, without empty ones at its end.
type record struct {
	cells      []string
	line, next int // its first line, and the one after its last
}

// newRecords takes a space as the separator to mean any run of spaces and tabs.
func newRecords(text string, first int, separator rune) (records, error) {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	text, err := tightenQuotes(text, first, separator)
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace = separator, separator == ' '
	r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = -1, true, true
	return records{r, first}, err
}

// read returns the next record, whose cells last until the one after it, or io.EOF.
func (r records) read() (record, error) {
	cells, err := r.csv.Read()
	if err != nil {
		return record{}, err
	}
	line, _ := r.csv.FieldPos(0)
	result := record{line: r.first + line - 1, next: r.first + line}
	for i, cell := range cells {
		result.next += strings.Count(cell, "\n")
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			result.cells = cells[:i+1]
		}
	}
	return result, nil
}

// tightenQuotes moves the quotation marks of a padded cell to its ends, where encoding/csv looks for them.
func tightenQuotes(text string, first int, separator rune) (string, error) {
	if !strings.Contains(text, `"`) {
		return text, nil
	}
	padding, ends := strings.ReplaceAll(" \t", string(separator), ""), string(separator)+"\n"
	var tight strings.Builder
	for text != "" {
		quoted, isQuoted := strings.CutPrefix(strings.TrimLeft(text, padding), `"`)
		var inner string
		if isQuoted {
			end := closingQuote(quoted)
			if end < 0 {
				return "", fmt.Errorf("line %d: a quotation mark is never closed; remove it or add its partner", first+strings.Count(tight.String(), "\n"))
			}
			inner, text = quoted[:end], quoted[end+1:]
		}
		end := strings.IndexAny(text, ends)
		if end < 0 {
			end = len(text)
		}
		cell, next := text[:end], min(end+1, len(text))
		if isQuoted {
			cell = `"` + inner + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		tight.WriteString(cell + text[end:next])
		text = text[next:]
	}
	return tight.String(), nil
}

// closingQuote returns the index of the first quotation mark that is not doubled, or -1.
func closingQuote(text string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return i
		}
	}
	return -1
}
