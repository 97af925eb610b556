package green

import (
	"math"
	"sync"
)

// The table of Bessel functions has so many rows for each unit of log x.
const firstLog, lastLog, rowsPerUnit = -17, 4, 128

// A besselTable holds K₀(x), x K₁(x) and x² K₀(x).
type besselTable [][3]float64

// bessel fills it by the trapezoidal rule on ∫ exp(−x cosh t) cosh νt dt.
var bessel = sync.OnceValue(func() (table besselTable) {
	const step = 0.2
	for row := range (lastLog-firstLog)*rowsPerUnit + 1 {
		x := math.Exp(firstLog + float64(row)/rowsPerUnit)
		k0, k1 := math.Exp(-x)*step/2, math.Exp(-x)*step/2
		for t := step; x*math.Cosh(t) < 50; t += step {
			term := math.Exp(-x*math.Cosh(t)) * step
			k0, k1 = k0+term, k1+term*math.Cosh(t)
		}
		table = append(table, [3]float64{k0, x * k1, x * x * k0})
	}
	return table
})

// at returns K₀(x) and x K₁(x) to ten decimals, by Hermite's interpolation: each column is minus the slope of the one before.
func (table besselTable) at(logX float64) (k0, xk1 float64) {
	if !(logX < lastLog) {
		return 0, 0
	}
	place := max(logX-firstLog, 0) * rowsPerUnit
	row := min(int(place), len(table)-2)
	t := place - float64(row)
	a, b := &table[row], &table[row+1]
	at := func(k int) float64 {
		rise := b[k] - a[k]
		return a[k] + t*rise + t*(1-t)*((1-t)*(-a[k+1]/rowsPerUnit-rise)+t*(b[k+1]/rowsPerUnit+rise))
	}
	return at(0), at(1)
}
