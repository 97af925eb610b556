package geometry

import (
	"cmp"
	"fmt"
	"slices"
)

// A Side is a part of the boundary that has a name of its own: left, rim, side2 or hole1.
type Side struct {
	Span
	Name string
}

// A namedWall is a side as it was typed, before collinear ones were merged.
type namedWall struct {
	Wall
	name string
}

func (l Loop) withSides(vertices []Point, name func(int) string) Loop {
	for i, w := range through(vertices, false).Walls {
		l.typed = append(l.typed, namedWall{w, name(i)})
	}
	return l
}

// Sides returns the named parts, which cover the walls in order. All walls of a hole have its name.
func (d *Domain) Sides() (sides []Side) {
	outer := d.Loops[0]
	for _, typed := range outer.typed {
		if typed.Length() > d.allowance {
			i, _ := d.NearestWall(typed.At(0.5))
			from, to := d.walls[i].Parameter(typed.From), d.walls[i].Parameter(typed.To)
			sides = append(sides, Side{Span{i, min(from, to), max(from, to)}, typed.name})
		}
	}
	slices.SortFunc(sides, func(a, b Side) int { return cmp.Or(cmp.Compare(a.Wall, b.Wall), cmp.Compare(a.From, b.From)) })
	if outer.round() {
		sides = []Side{{Span{0, 0, 1}, "rim"}}
	}
	next := len(outer.Walls)
	for k, hole := range d.Loops[1:] {
		for range hole.Walls {
			sides, next = append(sides, Side{Span{next, 0, 1}, fmt.Sprint("hole", k+1)}), next+1
		}
	}
	return sides
}
