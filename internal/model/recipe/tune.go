package recipe

import (
	"os"
	"strconv"
)

func Tune(name string, v float64) float64 {
	if x, err := strconv.ParseFloat(os.Getenv("T_"+name), 64); err == nil {
		return x
	}
	return v
}
