package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// rounded moves each coordinate to its shortest decimal within a share of its range.
func (s *search) rounded(at []float64, share float64) []float64 {
	short := slices.Clone(at)
	for _, i := range s.axes {
		r := s.variables[i].Range
		if math.Abs(at[i]) <= share*r.width() && r.Contains(0) {
			short[i] = 0
			continue
		}
		for digits := range 17 {
			v, _ := strconv.ParseFloat(strconv.FormatFloat(at[i], 'e', digits, 64), 64)
			if math.Abs(v-at[i]) <= share*r.width() && r.Contains(v) {
				short[i] = v
				break
			}
		}
	}
	return short
}

// where spells the coordinates that matter, as " at x1 = 0, x2 = 1", or not at all if none do.
func (s *search) where(at []float64) string {
	var parts []string
	short := s.rounded(at, 1e-7)
	for _, i := range s.axes {
		parts = append(parts, fmt.Sprintf("%s = %v", s.variables[i].Name, short[i]))
	}
	if parts == nil {
		return ""
	}
	return " at " + strings.Join(parts, ", ")
}
