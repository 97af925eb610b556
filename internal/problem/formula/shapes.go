package formula

import (
	"fmt"
	"regexp"
	"slices"
)

// A Shape is what a domain is made of, and what a formula may ask whether a point lies in.
type Shape int

// The shapes.
const (
	Rectangle Shape = iota + 1
	Disc
	Polygon
)

var shapes = map[string]Shape{"rect": Rectangle, "rectangle": Rectangle, "disc": Disc, "disk": Disc, "circle": Disc, "polygon": Polygon}

// ShapeNamed returns 0 for a word that names none.
func ShapeNamed(name string) Shape { return shapes[name] }

// Check refuses numbers that are too few, too many or, as far as they are constant, in the wrong order.
func (s Shape) Check(v []*Expr) error {
	switch {
	case s == Rectangle && len(v) != 4:
		return fmt.Errorf("it takes 4 numbers, not %d; write rect(x1min,x1max,x2min,x2max)", len(v))
	case s == Rectangle:
		for axis := range 2 {
			if low, high := v[2*axis], v[2*axis+1]; Call(LessEq, high, low).is(1) {
				return fmt.Errorf("x%[1]dmin = %[2]v is not below x%[1]dmax = %[3]v; the order is rect(x1min,x1max,x2min,x2max)", axis+1, low, high)
			}
		}
	case s == Disc && len(v) != 3:
		return fmt.Errorf("it takes 3 numbers, not %d; write disc(c1,c2,radius)", len(v))
	case s == Disc && Call(LessEq, v[2], zero).is(1):
		return fmt.Errorf("the radius is %v, and must be positive; the order is disc(c1,c2,radius)", v[2])
	case s == Polygon && (len(v) < 6 || len(v)%2 != 0):
		return fmt.Errorf("it takes two numbers for each of 3 or more vertices, not %d numbers; write polygon(a1,a2, b1,b2, c1,c2, …)", len(v))
	}
	return nil
}

var coordinates = [2]*Expr{Variable("x1"), Variable("x2")}

func between(low, x, high *Expr) *Expr {
	return Call(And, Call(LessEq, low, x), Call(LessEq, x, high))
}

// offset is a coordinate less its value at some point.
func offset(axis int, from *Expr) *Expr {
	if from.Op == Const && from.Value < 0 {
		return add(coordinates[axis], neg(from))
	}
	return sub(coordinates[axis], from)
}

// condition is 1 where (x1, x2) lies in the shape. Its outline counts as inside, so that a shape
// holds a wall with which it is flush, and leaves no gap to its neighbour.
func (s Shape) condition(v []*Expr) (*Expr, error) {
	for i, arg := range v {
		if slices.ContainsFunc([]string{"x1", "x2", "y"}, arg.Uses) {
			return nil, fmt.Errorf("number %d varies from point to point; give a number, or a formula in the parameters", i+1)
		}
		if arg.Op == Const && !sub(arg, arg).is(0) {
			return nil, fmt.Errorf("number %d is %v; give a finite number", i+1, arg.Value)
		}
	}
	if err := s.Check(v); err != nil {
		return nil, err
	}
	switch s {
	case Rectangle:
		return Call(And, between(v[0], coordinates[0], v[1]), between(v[2], coordinates[1], v[3])), nil
	case Disc:
		return Call(LessEq, add(pow(offset(0, v[0]), two), pow(offset(1, v[1]), two)), pow(v[2], two)), nil
	}
	return inPolygon(v)
}

var opensPolygon = regexp.MustCompile(`\bpolygon *$`)

// unbracketVertices blanks the brackets in polygon((0,0), (1,0), (0,1)), as the parser knows no pairs.
func (s source) unbracketVertices() {
	type bracket struct {
		at            int
		polygon, list bool
	}
	var open []bracket
	for i, r := range s.plain {
		switch last := len(open) - 1; {
		case r == '(':
			open = append(open, bracket{at: i, polygon: opensPolygon.MatchString(string(s.plain[max(0, i-20):i]))})
		case r == ',' && last >= 0:
			open[last].list = true
		case r == ')':
			if b := open[last]; b.list && last > 0 && open[last-1].polygon && s.besideSeparator(b.at, -1) && s.besideSeparator(i, +1) {
				s.plain[b.at], s.plain[i] = ' ', ' '
			}
			open = open[:last]
		}
	}
}

// besideSeparator reports whether an argument ends next to a place within brackets, backwards or forwards.
func (s source) besideSeparator(place, step int) bool {
	for place += step; s.plain[place] == ' '; {
		place += step
	}
	return slices.Contains([]rune("(,)"), s.plain[place])
}
