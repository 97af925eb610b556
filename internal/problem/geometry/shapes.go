package geometry

import (
	"fmt"
	"slices"

	"pinnoc/internal/problem/formula"
)

func buildShape(shape formula.Shape, v []float64, hole bool) (Loop, error) {
	numbers := make([]*formula.Expr, len(v))
	for i := range v {
		numbers[i] = formula.Number(v[i])
	}
	if err := shape.Check(numbers); err != nil {
		return Loop{}, err
	}
	switch shape {
	case formula.Rectangle:
		return buildRectangle(v, hole)
	case formula.Disc:
		return buildDisc(v, hole)
	}
	return buildPolygon(v, hole)
}

func buildRectangle(v []float64, hole bool) (Loop, error) {
	box := Box{Point{v[0], v[2]}, Point{v[1], v[3]}}
	if err := checkSize(box); err != nil {
		return Loop{}, err
	}
	if size := box.Size(); min(size.X1, size.X2) <= minGap*box.Side() {
		return Loop{}, fmt.Errorf("its sides are %g and %g, and their ratio must stay below %g; check their units", size.X1, size.X2, 1/minGap)
	}
	loop, err := polygon(box.vertices(), hole)
	return loop.withSides(box.vertices(), func(i int) string { return [...]string{"bottom", "right", "top", "left"}[i] }), err
}

func buildDisc(v []float64, hole bool) (Loop, error) {
	loop := circle(Point{v[0], v[1]}, v[2], hole)
	return loop, checkSize(loop.Bounds())
}

func buildPolygon(v []float64, hole bool) (Loop, error) {
	vertices := make([]Point, len(v)/2)
	for i := range vertices {
		vertices[i] = Point{v[2*i], v[2*i+1]}
	}
	if box := BoxAround(vertices...); box.Side() > 0 {
		if err := checkSize(box); err != nil {
			return Loop{}, err
		}
	}
	loop, err := polygon(slices.Clone(vertices), hole)
	return loop.withSides(vertices, func(i int) string { return fmt.Sprint("side", i+1) }), err
}

// checkSize refuses a shape that float64 cannot resolve, or whose λ₁² it cannot hold.
func checkSize(b Box) error {
	switch {
	case b.magnitude() > maxOffset*b.Side():
		return fmt.Errorf("its size %g is lost in rounding at a distance of %g from the origin; move the origin nearer", b.Side(), b.magnitude())
	case b.Side() < minSize || b.Side() > maxSize:
		return fmt.Errorf("its size is %g, and must lie between %g and %g; choose another unit of length", b.Side(), minSize, maxSize)
	}
	return nil
}

// checkHoles requires each hole to lie inside the outer boundary, and clear of it and of the other holes.
func checkHoles(loops []Loop) error {
	least := minGap * loops[0].Bounds().Side()
	for i := 1; i < len(loops); i++ {
		hole := loops[i]
		if at, ok := touching(loops[0], hole, least); ok {
			return fmt.Errorf("hole %d touches or leaves the domain near %s; keep it strictly inside, or draw a notch as part of a polygon", i, at.text())
		}
		if at := hole.Walls[0].From; !loops[0].encloses(at) {
			return fmt.Errorf("hole %d lies outside the domain, as at %s; in A - B, B must lie strictly inside A", i, at.text())
		}
		if hole.Bounds().Side() <= least {
			return fmt.Errorf("hole %d is under %g of the domain's size; enlarge it or leave it out", i, minGap)
		}
		for j := 1; j < i; j++ {
			if at, ok := touching(loops[j], hole, least); ok {
				return fmt.Errorf("holes %d and %d touch or overlap near %s; move them apart, or draw them as one polygon", j, i, at.text())
			}
			if loops[j].encloses(hole.Walls[0].From) || hole.encloses(loops[j].Walls[0].From) {
				return fmt.Errorf("of holes %d and %d, one lies inside the other; leave the inner one out", j, i)
			}
		}
	}
	return nil
}

func touching(a, b Loop, least float64) (Point, bool) {
	for _, v := range a.Walls {
		for _, w := range b.Walls {
			if distance, at := gap(w, v); distance <= least {
				return at, true
			}
		}
	}
	return Point{}, false
}
