package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// timeName matches t, time, t_s and time / min.
var timeName = regexp.MustCompile(`^(?:t|time)(?:(?:[_/ ]| / | in )(?:ms|s|sec|seconds|min|minutes|h|hours))?$`)

// IsTime reports whether the i-th column is headed as the time is. A capital T is the temperature, unless the whole header is in capitals.
func (t *Table) IsTime(i int) bool {
	small := func(heading string) bool {
		bare := unit.ReplaceAllString(heading, "")
		return bare != strings.ToUpper(bare)
	}
	if t.Names[i] == "t" && !small(t.Headings[i]) {
		return slices.Contains([]string{"s", "ms", "min", "h"}, t.Units[i]) || t.Units[i] == "" && !slices.ContainsFunc(t.Headings, small)
	}
	return timeName.MatchString(t.Names[i])
}

// Times returns the column of times. A plain t goes before the others, which may be parameters.
func (t *Table) Times() ([]float64, error) {
	var found []int
	for i := range t.Names {
		if t.IsTime(i) {
			found = append(found, i)
		}
	}
	if plain := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return t.Names[i] != "t" }); len(plain) > 0 {
		found = plain
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("%s has two columns of times, %.40q and %.40q; keep one, and name it t", t.path, t.Headings[found[0]], t.Headings[found[1]])
	case len(found) == 0 && slices.Contains(t.Names, "t"):
		return nil, fmt.Errorf("%s has no column t, and its T may be a temperature; head the times with a small t", t.path)
	case len(found) == 0:
		return nil, fmt.Errorf("%s has no column t; add one with each row's time, as its header names only %.200q", t.path, strings.Join(t.Names, ", "))
	}
	column, err := t.NumbersIn(found[0])
	if row := slices.IndexFunc(column, math.IsNaN); row >= 0 {
		return nil, t.blank(row, "t")
	}
	return column, err
}
