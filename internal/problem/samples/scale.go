package samples

import (
	"fmt"

	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/units"
)

func (d *Data) extent() units.Extent { return units.ExtentOf(d.X1, d.X2, d.Units) }

// MeantFor returns an error, with both extents, if the samples seem to have other coordinates than the domain.
// Samples in smaller units cover it all the same, with a corner of theirs.
func (f *Field) MeantFor(d *geometry.Domain) error {
	extent, box := f.data.extent(), d.Bounds()
	const remedy = "give both in the same coordinates, or if the file is meant to reach so far, crop it to near the domain"
	if mistake, found := extent.Mistake(box); found {
		return fmt.Errorf("%s: %s; %s", mistake.Cause, extent.Beside(box), remedy)
	}
	x1, x2 := f.data.within(box)
	if !resolves(x1, extent.Size().X1, box.Size().X1) || !resolves(x2, extent.Size().X2, box.Size().X2) {
		return fmt.Errorf("the samples are too sparse for so small a domain, with %d of %d in it: %s; check the units, and %s",
			len(x1), len(f.data.X1), extent.Beside(box), remedy)
	}
	return nil
}

// within returns the coordinates of the samples in the box, or just outside it.
func (d *Data) within(box geometry.Box) (x1, x2 []float64) {
	pad := box.Size().Scale(0.01)
	low, high := box.Min.Sub(pad), box.Max.Add(pad)
	for i := range d.X1 {
		if p := d.point(i); low.X1 <= p.X1 && p.X1 <= high.X1 && low.X2 <= p.X2 && p.X2 <= high.X2 {
			x1, x2 = append(x1, p.X1), append(x2, p.X2)
		}
	}
	return x1, x2
}

// resolves reports whether, along one axis, the samples in the domain are enough to believe that their file is
// meant to be so much longer than it. Those of a file of about its length may be as few as they like.
func resolves(inside []float64, file, domain float64) bool {
	lines := 3
	switch {
	case file <= 4*domain:
		return true
	case file > 20*domain:
		lines = 5
	}
	if len(inside) < lines*lines {
		return false
	}
	a := newAxis(inside)
	return len(a) >= lines && a.extent() >= domain/3
}
