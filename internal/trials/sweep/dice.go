package sweep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
)

type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) logarithmic(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) chance(p float64) bool { return d.Float64() < p }

var interval = regexp.MustCompile(`([\[{])(\S+) ([^\]}]+)[\]}]`)

// text picks one of the patterns, and fills each [low high] with a uniform number, and each {low high} with a logarithmic one.
func (d dice) text(patterns ...string) string {
	return interval.ReplaceAllStringFunc(patterns[d.IntN(len(patterns))], func(match string) string {
		parts, draw := interval.FindStringSubmatch(match), d.between
		if parts[1] == "{" {
			draw = d.logarithmic
		}
		low, _ := strconv.ParseFloat(parts[2], 64)
		high, _ := strconv.ParseFloat(parts[3], 64)
		return fmt.Sprintf("(%.3g)", draw(low, high))
	})
}
