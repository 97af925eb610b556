package recipe

import (
	"os"
	"strconv"
)

// Knob is temporary.
func Knob(name string, v float64) float64 {
	if s := os.Getenv("K_" + name); s != "" {
		v, _ = strconv.ParseFloat(s, 64)
	}
	return v
}
