package table

import (
	"math"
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
	var err error
	if i := strings.IndexByte(cell, ','); i >= 0 {
		var space [32]byte
		text := append(space[:0], cell...)
		text[i] = '.'
		value, err = strconv.ParseFloat(string(text), 64)
		if mark = clearComma; mayGroup(cell, i) {
			mark = doubtfulComma
		}
	} else {
		value, err = strconv.ParseFloat(cell, 64)
		if i = strings.IndexByte(cell, '.'); i >= 0 {
			if mark = clearPoint; mayGroup(cell, i) {
				mark = doubtfulPoint
			}
		}
	}
	return value, mark, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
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
