package problem

import (
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
)

// splitList cuts a list of clauses or zones at semicolons, and before each line that opens an item after a whole one.
// It drops comments and empty items. most is the limit on their number, which sets that on the length.
func splitList(text string, most int, opens func(item, line string) bool) (items []string, err error) {
	if longest := most * formula.MaxLength / 4; len(text) > longest {
		return nil, fmt.Errorf("it has %d characters, and the limit is %d; name its parts in PINN_DEFINE", len(text), longest)
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(formula.Uncommented(text), "\r", "\n"), ";") {
		start, end := 0, 0
		for line := range strings.Lines(part) {
			if opens(part[start:end], line) {
				items, start = append(items, part[start:end]), end
			}
			end += len(line)
		}
		items = append(items, part[start:])
	}
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" }), nil
}
