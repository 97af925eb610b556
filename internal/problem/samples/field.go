package samples

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// maxMagnitude keeps squares of coordinates and values within float64.
const maxMagnitude = 1e100

// Field interpolates Data. It is C¹, passes through the samples, and is exact for quadratics,
// yet keeps close to the range of the nearby samples where they are rough.
type Field struct {
	data *Data
	interpolant
}

type interpolant interface {
	at(p geometry.Point) float64
	// reaches reports whether the samples are near enough to p to speak for it.
	reaches(p geometry.Point) bool
	spacing() float64
}

// New prepares the interpolation of d, in O(n log n).
func New(d *Data) (*Field, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	if g, ok := newGrid(d); ok {
		return &Field{d, g}, nil
	}
	points := make([]geometry.Point, len(d.Values))
	for i := range points {
		points[i] = d.point(i)
	}
	return &Field{d, newScatter(points, d.Values)}, nil
}

// At returns the interpolant's value, which is finite everywhere. It is safe for concurrent use.
func (f *Field) At(x1, x2 float64) float64 { return f.at(geometry.Point{X1: x1, X2: x2}) }

// Spacing returns the typical distance between samples.
func (f *Field) Spacing() float64 { return f.spacing() }

// Data returns the samples.
func (f *Field) Data() *Data { return f.data }

func (d *Data) point(i int) geometry.Point { return geometry.Point{X1: d.X1[i], X2: d.X2[i]} }

// check guards against all that a file or a saved model may hold.
func (d *Data) check() error {
	n := len(d.Values)
	switch {
	case len(d.X1) != n || len(d.X2) != n:
		return fmt.Errorf("%d values have %d and %d coordinates", n, len(d.X1), len(d.X2))
	case n < 3 || n > MaxSamples:
		return fmt.Errorf("there are %d samples with a value; give between 3 and %d", n, MaxSamples)
	}
	for _, column := range [][]float64{d.X1, d.X2, d.Values} {
		if i := slices.IndexFunc(column, func(v float64) bool { return !(math.Abs(v) <= maxMagnitude) }); i >= 0 {
			return fmt.Errorf("the sample %g at (%g, %g) is over the limit of %g; use other units", d.Values[i], d.X1[i], d.X2[i], maxMagnitude)
		}
	}
	var longest geometry.Point
	for i := range n {
		if v := d.point(i).Sub(d.point(0)); v.Dot(v) > longest.Dot(longest) {
			longest = v
		}
	}
	for i := range n {
		if area := math.Abs(d.point(i).Sub(d.point(0)).Cross(longest)); area > 1e-6*longest.Dot(longest) && area > 1/maxMagnitude {
			return nil
		}
	}
	return errors.New("the samples lie on one line; they must spread over the domain in both x1 and x2")
}
