package formula

import (
	"fmt"
	"regexp"
	"slices"
)

// shapes makes the condition that (x1, x2) lies in a shape. Its outline counts as inside, so that a shape
// holds a wall with which it is flush, and leaves no gap to its neighbour.
var shapes = map[string]func(args []*Expr) (*Expr, error){
	"rect": inRectangle, "rectangle": inRectangle,
	"disc": inDisc, "disk": inDisc, "circle": inDisc,
	"polygon": inPolygon,
}

var coordinates = [2]*Expr{Variable("x1"), Variable("x2")}

func between(low, x, high *Expr) *Expr {
	return build(And, build(LessEq, low, x), build(LessEq, x, high))
}

func inRectangle(v []*Expr) (*Expr, error) {
	if len(v) != 4 {
		return nil, fmt.Errorf("it takes 4 numbers, not %d; write rect(x1min,x1max,x2min,x2max)", len(v))
	}
	for axis := range 2 {
		if low, high := v[2*axis], v[2*axis+1]; build(LessEq, high, low).is(1) {
			return nil, fmt.Errorf("x%[1]dmin = %[2]v is not below x%[1]dmax = %[3]v; the order is rect(x1min,x1max,x2min,x2max)", axis+1, low, high)
		}
	}
	return build(And, between(v[0], coordinates[0], v[1]), between(v[2], coordinates[1], v[3])), nil
}

func inDisc(v []*Expr) (*Expr, error) {
	if len(v) != 3 {
		return nil, fmt.Errorf("it takes 3 numbers, not %d; write disc(c1,c2,radius)", len(v))
	}
	if build(LessEq, v[2], zero).is(1) {
		return nil, fmt.Errorf("the radius is %v, and must be positive; the order is disc(c1,c2,radius)", v[2])
	}
	return build(LessEq, add(pow(offset(0, v[0]), two), pow(offset(1, v[1]), two)), pow(v[2], two)), nil
}

// offset is a coordinate less its value at some point.
func offset(axis int, from *Expr) *Expr {
	if from.Op == Const && from.Value < 0 {
		return add(coordinates[axis], neg(from))
	}
	return sub(coordinates[axis], from)
}

// shape returns the condition for a call such as disc(0,0,1).
func shape(name string, args []*Expr) (*Expr, error) {
	for i, arg := range args {
		if slices.ContainsFunc([]string{"x1", "x2", "y"}, arg.Uses) {
			return nil, fmt.Errorf("number %d varies from point to point; give a number, or a formula in the parameters", i+1)
		}
		if arg.Op == Const && !sub(arg, arg).is(0) {
			return nil, fmt.Errorf("number %d is %v; give a finite number", i+1, arg.Value)
		}
	}
	return shapes[name](args)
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
