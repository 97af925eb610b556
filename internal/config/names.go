package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// checkNames refuses a variable that looks like ours but is not.
func checkNames() error {
	var known []string
	for _, v := range describe(Default()) {
		known = append(known, v.name)
	}
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, value, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		if !strings.HasPrefix(upper, prefix+"_") {
			continue
		}
		// On Windows a name in lower case is found under its capitals.
		if !slices.Contains(known, upper) || os.Getenv(upper) != value {
			return fmt.Errorf("%.60s is not a setting; did you mean %s? (--help lists them all)", name, nearest(upper, known))
		}
	}
	return nil
}

// otherNames are what other programs call some settings.
var otherNames = map[string]string{
	"LR": "LEARNING_RATE", "LAYERS": "HIDDEN", "WIDTH": "HIDDEN", "WIDTHS": "HIDDEN", "DEPTH": "HIDDEN",
	"TIMEOUT": "TIME_LIMIT", "CELLS": "MESH", "DEGREE": "ORDER", "DTYPE": "PRECISION", "ITERATIONS": "EPOCHS",
}

// nearest returns the known name that is the closest in spelling, preferring one that holds the name or begins it.
func nearest(name string, known []string) string {
	word := strings.TrimPrefix(name[:min(len(name), 60)], prefix+"_")
	if usual, ok := otherNames[word]; ok {
		return prefix + "_" + usual
	}
	distance := func(candidate string) int {
		candidate = strings.TrimPrefix(candidate, prefix+"_")
		d := 100 * levenshtein.ComputeDistance(word, candidate)
		if len(word) >= 3 && (strings.Contains(candidate, word) || strings.HasPrefix(word, candidate)) {
			return min(d, 200+d/100) // as far as a little over two slips
		}
		return d
	}
	return slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
}
