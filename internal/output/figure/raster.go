package figure

import (
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// Raster divides a domain's bounding box into the cells at whose centres a map
// needs its values.
type Raster struct {
	Domain        *geometry.Domain
	Columns, Rows int
}

// Field is a named value for each cell of a Raster, row by row from the bottom
// left, and NaN outside the domain.
type Field struct {
	Name   string
	Values []float64
}

// NewRaster has that many cells along the longer side. They are square, unless the
// domain is so thin that too few would lie across it.
func NewRaster(d *geometry.Domain, pixels int) Raster {
	const fewest = 8
	columns, rows := fit(d, pixels, pixels)
	return Raster{d, max(columns, fewest), max(rows, fewest)}
}

// fit returns the largest size with the domain's aspect that lies within the given one.
func fit(d *geometry.Domain, width, height int) (int, int) {
	size := d.Bounds().Size()
	scale := min(float64(width)/size.X1, float64(height)/size.X2)
	return int(math.Round(scale * size.X1)), int(math.Round(scale * size.X2))
}

// Inside returns the cell centres that lie in the domain, and their cells.
func (r Raster) Inside() (points []geometry.Point, index []int) {
	box := r.Domain.Bounds()
	size := box.Size()
	points, index = make([]geometry.Point, 0, r.Rows*r.Columns), make([]int, 0, r.Rows*r.Columns)
	for row := range r.Rows {
		for column := range r.Columns {
			p := geometry.Point{
				X1: box.Min.X1 + size.X1*(float64(column)+0.5)/float64(r.Columns),
				X2: box.Min.X2 + size.X2*(float64(row)+0.5)/float64(r.Rows),
			}
			if r.Domain.Contains(p) {
				points, index = append(points, p), append(index, row*r.Columns+column)
			}
		}
	}
	return points, index
}

// Field spreads values over the cells that Inside returned.
func (r Raster) Field(name string, index []int, values []float64) Field {
	f := Field{name, slices.Repeat([]float64{math.NaN()}, r.Rows*r.Columns)}
	for i, v := range values[:min(len(values), len(index))] {
		f.Values[index[i]] = v
	}
	return f
}

// stencil interpolates one pixel of a picture from the four cells around it.
type stencil struct {
	x, y    int32 // from the picture's top left
	cells   [4]int32
	weights [4]float32
}

// stencils covers the domain's pixels in a picture of that size, so that its edge
// is as sharp as the picture allows. Interpolation is bilinear in the cells that
// lie inside.
func (r Raster) stencils(width, height int) []stencil {
	inside := make([]bool, r.Rows*r.Columns)
	_, cells := r.Inside()
	for _, cell := range cells {
		inside[cell] = true
	}
	_, pixels := Raster{r.Domain, width, height}.Inside()
	stencils := make([]stencil, 0, len(pixels))
	for _, pixel := range pixels {
		x, y := pixel%width, pixel/width
		column, across := between(x, width, r.Columns)
		row, up := between(y, height, r.Rows)
		s, total := stencil{x: int32(x), y: int32(height - 1 - y)}, float32(0)
		var anchor int32
		for k, weight := range [4]float32{(1 - across) * (1 - up), across * (1 - up), (1 - across) * up, across * up} {
			if cell := (row+k/2)*r.Columns + column + k%2; weight > 0 && inside[cell] {
				s.cells[k], s.weights[k], total, anchor = int32(cell), weight, total+weight, int32(cell)
			}
		}
		if total == 0 {
			continue
		}
		for k, weight := range s.weights {
			s.weights[k] /= total
			if weight == 0 {
				s.cells[k] = anchor // since 0 × NaN is NaN
			}
		}
		stencils = append(stencils, s)
	}
	return stencils
}

// between finds the cell before a pixel's centre, and the way from it to the next.
func between(pixel, pixels, cells int) (int, float32) {
	at := min(max((float64(pixel)+0.5)*float64(cells)/float64(pixels)-0.5, 0), float64(cells-1))
	return int(at), float32(at - math.Floor(at))
}
