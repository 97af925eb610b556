//go:build !linux

package main

import (
	"math"
	"os"
)

func forgetPeak() {}

func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }
