package table

import (
	"cmp"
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
	record       // as written
	names, units []string
	separator    rune
}

// findHeader returns the header and the text that follows it. The header is the last record above the numbers
// that names the coordinates; failing that, the last that has several cells. Other lines above it are titles.
func findHeader(text string) (best header, body string, err error) {
	for rest, line := text, 1; line <= maxTitleLines && rest != "" && len(text)-len(rest) < maxHeaderBytes; rest, line = afterLines(rest, 1), line+1 {
		start := wholeQuotes(rest)
		if len(start) > maxHeaderBytes || line >= best.next && startsBody(start, best) {
			break
		}
		for _, separator := range separators {
			h := readHeader(start, line, separator)
			if h.rank() > best.rank() || h.rank() == best.rank() && h.rank() > 0 && line >= best.next {
				best, body = h, afterLines(rest, h.next-line)
			}
		}
	}
	switch only := findLoneHeader(text); {
	case best.rank() == 0 && only.names != nil:
		return only, afterLines(text, only.next-1), nil
	case best.rank() == 0:
		err = errors.New("found no header; the file must be CSV text with a line of column names, such as x1,x2,value, above its numbers")
	case len(best.names) > MaxColumns:
		err = fmt.Errorf("the header has more than %d columns; delete those that are not needed", MaxColumns)
	}
	return best, body, err
}

var oneName = regexp.MustCompile(`^\pL[\pL\d_]*$`)

// findLoneHeader returns that of a single column: the first line above the numbers that is one name.
func findLoneHeader(text string) (h header) {
	for line := 1; line <= maxTitleLines && text != ""; text, line = afterLines(text, 1), line+1 {
		start := wholeQuotes(text)
		if len(start) > maxHeaderBytes || hasLeadingDigit(start) {
			break
		}
		for _, separator := range "\t;," { // a tab leaves decimal commas whole, and the others may trail
			if one := readHeader(start, line, separator); len(one.names) == 1 && (oneName.MatchString(one.names[0]) || timeName.MatchString(one.names[0])) && h.names == nil {
				h = one
			}
		}
	}
	return h
}

func afterLines(text string, n int) string {
	for range n {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// wholeQuotes returns the first line of text, with as many more as it takes to pair its quotation marks, if they can be.
func wholeQuotes(text string) string {
	end, marks := 0, 0
	for line := range strings.Lines(text) {
		if end, marks = end+len(line), marks+strings.Count(line, `"`); end > maxHeaderBytes {
			break
		} else if marks%2 == 0 {
			return text[:end]
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// firstRecord has no cells if the text is empty or leaves a quote open.
func firstRecord(text string, line int, separator rune) record {
	firstLine, _, _ := strings.Cut(text, "\n")
	for _, part := range []string{firstLine, text} {
		if rows, err := newRecords(part, line, separator); err == nil {
			first, _ := rows.read()
			return first
		}
	}
	return record{}
}

// startsBody reports whether text starts with a row of numbers, below a header that needs no bettering.
func startsBody(text string, h header) bool {
	if h.rank() < namesCoordinates {
		return false
	}
	cells := firstRecord(text, h.next, h.separator).cells
	return !isComment(cells) && slices.ContainsFunc(cells, isNumber)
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

// unit matches one in brackets, or a length on the last line of a cell.
var unit = regexp.MustCompile(`\s*(\[[^\]]*\]|\([^)]*\)|\n *(?:[kcmµμu]?m|in)$)`)

func bareUnit(text string) string { return strings.ToLower(strings.Trim(text, "[]() \t\r\n")) }

// coordinateNames stand for x1 and x2 where those are absent, the earlier before the later.
var coordinateNames = [][2]string{{"x", "y"}, {"points:0", "points:1"}}

// coordinate matches pos_x, x position and x_mm.
var coordinate = regexp.MustCompile(`^(?:pos(?:ition)?[ _.-]?)?(x[12]?|y)(?:[ _.-]?(?:pos|position|coord|coordinate))?(?:(?:[_/ ]| / | in )([kcmµμu]?m))?$`)

// shortenCoordinates leaves a header alone that has a plain x or x1, as x_pos may then be a parameter.
func (h header) shortenCoordinates() {
	if slices.Contains(h.names, "x") || slices.Contains(h.names, "x1") {
		return
	}
	for i, name := range h.names {
		if parts := coordinate.FindStringSubmatch(name); parts != nil {
			h.names[i], h.units[i] = parts[1], cmp.Or(h.units[i], parts[2])
		}
	}
}

func readHeader(text string, line int, separator rune) header {
	text = strings.TrimLeft(text, "#%") // NumPy and COMSOL write the header as a comment
	if separator == ' ' {               // a unit stays with its name
		text = unit.ReplaceAllStringFunc(text, func(u string) string {
			return strings.NewReplacer(" ", "", "\t", "").Replace(u)
		})
	}
	h := header{record: firstRecord(text, line, separator), separator: separator}
	for _, cell := range h.cells {
		h.names, h.units = append(h.names, normalise(cell)), append(h.units, bareUnit(unit.FindString(cell)))
	}
	h.shortenCoordinates()
	for _, pair := range coordinateNames {
		x, y := slices.Index(h.names, pair[0]), slices.Index(h.names, pair[1])
		if x >= 0 && y >= 0 && !slices.Contains(h.names, "x1") && !slices.Contains(h.names, "x2") {
			h.names[x], h.names[y] = "x1", "x2"
		}
	}
	return h
}

var spellings = map[string]string{
	"x_1": "x1", "x 1": "x1", "x-1": "x1", "x₁": "x1",
	"x_2": "x2", "x 2": "x2", "x-2": "x2", "x₂": "x2",
	"γ":        "gamma",
	"points_0": "points:0", "points_1": "points:1", "points_2": "points:2",
}

// normalise returns the name under which a column is known.
func normalise(cell string) string {
	name := strings.ToLower(strings.Trim(strings.Join(strings.Fields(unit.ReplaceAllString(cell, "")), " "), " '"))
	if usual, ok := spellings[name]; ok {
		return usual
	}
	return name
}
