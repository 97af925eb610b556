package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// timeName matches t, time, t_s and time / min.
var timeName = regexp.MustCompile(`^(?:t|time)(?:(?:[_/ ]| / | in )(ms|s|sec|seconds|min|minutes|h|hours))?$`)

// seconds are those in the units of time that are longer.
var seconds = map[string]float64{"min": 60, "minutes": 60, "h": 3600, "hours": 3600}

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

// Times returns the column of times, which are meant for a duration. A plain t goes before the others, which may be parameters.
func (t *Table) Times(duration float64) ([]float64, error) {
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
	column, err := t.filled(found[0], "t")
	if err != nil {
		return nil, err
	}
	named := cmp.Or(t.Units[found[0]], timeName.FindStringSubmatch(t.Names[found[0]])[1])
	if converted := seconds[named] * slices.Max(column); 0 < converted && converted <= 1.001*duration {
		return nil, fmt.Errorf("%s: the times seem to be in %s, and the duration in s: they end at %g, and it is %g; give both in one unit, or if they are meant as they are, head the column t",
			t.path, named, slices.Max(column), duration)
	}
	return column, nil
}
