package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// markSet says which decimal marks were seen. In 1.234 or 1,234 the mark is doubtful: it may group thousands.
type markSet uint8

const (
	clearPoint markSet = 1 << iota
	clearComma
	doubtfulPoint
	doubtfulComma
)

// parseNumber reads a finite number with either decimal mark. A doubtful mark is taken as decimal.
func parseNumber(cell string) (value float64, mark markSet, ok bool) {
	if !hasLeadingDigit(cell) {
		return 0, 0, false
	}
	if value, mark, ok = parsePlain(cell); ok {
		return value, mark, true
	}
	return parseTypeset(cell)
}

// parsePlain reads a number with at most one mark.
func parsePlain(cell string) (value float64, mark markSet, ok bool) {
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	i := max(strings.IndexByte(cell, '.'), strings.IndexByte(cell, ','))
	return value, markAt(cell, i), err == nil
}

// markAt classifies the mark at index i of a number; -1 stands for none.
func markAt(cell string, i int) markSet {
	if i < 0 {
		return 0
	}
	switch comma, doubtful := cell[i] == ',', mayGroup(cell, i); {
	case comma && doubtful:
		return doubtfulComma
	case comma:
		return clearComma
	case doubtful:
		return doubtfulPoint
	}
	return clearPoint
}

// mayGroup reports whether the mark at i has three digits after it, and one to three without a leading zero before.
func mayGroup(cell string, i int) bool {
	if len(cell)-i != 4 || strings.ContainsAny(cell[i:], "eE") {
		return false
	}
	whole := strings.TrimLeft(cell[:i], "+-")
	return len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0'
}

var (
	typography   = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "D", "e", "d", "e")
	groupedPoint = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$`)
	groupedComma = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?$`)
)

// parseTypeset reads what parsePlain does not: a true minus sign, Fortran's exponent, grouped thousands.
func parseTypeset(cell string) (value float64, mark markSet, ok bool) {
	cell = typography.Replace(cell)
	if value, mark, ok = parsePlain(cell); ok {
		return value, mark, true
	}
	var grouping string
	switch {
	case groupedPoint.MatchString(cell):
		grouping = ", '"
	case groupedComma.MatchString(cell):
		grouping = ". '"
	default:
		return 0, 0, false
	}
	return parsePlain(strings.Map(func(r rune) rune {
		if strings.ContainsRune(grouping, r) {
			return -1
		}
		return r
	}, cell))
}

func isNumber(cell string) bool {
	_, _, ok := parseNumber(cell)
	return ok
}

// hasLeadingDigit reports whether the cell starts as a number does.
func hasLeadingDigit(cell string) bool {
	for _, r := range cell {
		switch r {
		case '-', '+', '.', ',', '−', '–':
		default:
			return '0' <= r && r <= '9'
		}
	}
	return false
}

var blanks = []string{"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"}

// isBlank reports whether the cell is one of the ways in which programs write that a value is missing.
func isBlank(cell string) bool {
	return slices.ContainsFunc(blanks, func(blank string) bool { return strings.EqualFold(cell, blank) })
}
