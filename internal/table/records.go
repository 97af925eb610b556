package table

import (
	"encoding/csv"
	"fmt"
	"regexp"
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

// quotedCells match, by separator, a cell that opens with a quotation mark. The groups are the padding before it,
// its text, the closing mark if there is one, and what follows that.
var quotedCells = func() map[rune]*regexp.Regexp {
	patterns := map[rune]*regexp.Regexp{}
	for _, separator := range separators {
		padding := strings.ReplaceAll(" \t", string(separator), "")
		patterns[separator] = regexp.MustCompile(fmt.Sprintf(`(?m)(?:^|[%c])([%s]*)"((?:[^"]|"")*)("|\z)([^%[1]c\n]*)`, separator, padding))
	}
	return patterns
}()

// tightenQuotes moves the quotation marks of a padded cell to its ends, where encoding/csv looks for them.
func tightenQuotes(text string, first int, separator rune) (string, error) {
	if !strings.Contains(text, `"`) {
		return text, nil
	}
	var tight strings.Builder
	for {
		at := quotedCells[separator].FindStringSubmatchIndex(text)
		if at == nil {
			return tight.String() + text, nil
		}
		tight.WriteString(text[:at[2]])
		if at[6] == at[7] {
			return "", fmt.Errorf("line %d: a quotation mark is never closed; remove it or add its partner", first+strings.Count(tight.String(), "\n"))
		}
		tight.WriteString(`"` + text[at[4]:at[5]] + strings.ReplaceAll(text[at[8]:at[9]], `"`, `""`) + `"`)
		text = text[at[1]:]
	}
}
