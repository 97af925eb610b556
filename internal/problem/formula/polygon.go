package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// MaxVertices is the most that a polygon in a formula may have.
const MaxVertices = 200

// slight is the angle, or the share of a length, that is put down to rounding.
const slight = 1e-9

// A vertex is x1 + i·x2.
type vertex = complex128

func dot(a, b vertex) float64   { return real(cmplx.Conj(a) * b) }
func cross(a, b vertex) float64 { return imag(cmplx.Conj(a) * b) }
func unit(a vertex) vertex      { return a / complex(cmplx.Abs(a), 0) }

// byPosition orders vertices from left to right, and then upwards.
func byPosition(a, b vertex) int {
	return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b)))
}

func inPolygon(v []*Expr) (*Expr, error) {
	switch {
	case len(v) > 2*(MaxVertices+1): // the first may be repeated at the end
		return nil, fmt.Errorf("it has more than %d vertices; simplify its outline, and use disc for circles", MaxVertices)
	case slices.ContainsFunc(v, func(e *Expr) bool { return e.Op != Const }):
		return inMovingPolygon(v), nil
	}
	var vertices []vertex
	for pair := range slices.Chunk(v, 2) {
		vertices = append(vertices, complex(pair[0].Value, pair[1].Value))
	}
	vertices, err := simple(vertices)
	if err != nil {
		return nil, err
	}
	first := slices.Index(vertices, slices.MinFunc(vertices, byPosition))
	loop := slices.Concat(vertices[first:], vertices[:first+1])
	if cross(loop[1]-loop[0], loop[len(loop)-2]-loop[0]) < 0 {
		slices.Reverse(loop)
	}
	last := slices.Index(loop, slices.MaxFunc(loop, byPosition))
	return Call(And, leftOf(loop[:last+1]), leftOf(loop[last:])), nil
}

// simple drops the vertices that are no corners, and refuses a polygon that meets itself.
func simple(v []vertex) ([]vertex, error) {
	at := func(i int) vertex { return v[i%len(v)] }
	for i := 0; i < len(v) && len(v) > 2; i++ {
		if onSide(v[i], at(i+len(v)-1), at(i+1)) {
			v, i = slices.Delete(v, i, i+1), -1
		}
	}
	if len(v) < 3 {
		return nil, errors.New("its vertices enclose no area; give three or more that are not in one line")
	}
	text := func(p vertex) string { return fmt.Sprintf("(%.10g, %.10g)", real(p), imag(p)) }
	for i := range v {
		for j := i + 2; j < i+len(v)-1; j++ {
			a, b, c, d := at(i), at(i+1), at(j), at(j+1)
			if onSide(a, c, d) || straddles(a, b, c, d) && straddles(c, d, a, b) || onSide(b, c, d) {
				return nil, fmt.Errorf("it crosses or touches itself where the side %s to %s meets the side %s to %s; list the vertices in order round the boundary",
					text(a), text(b), text(c), text(d))
			}
		}
	}
	return v, nil
}

func onSide(p, a, b vertex) bool {
	if a == b {
		return p == a
	}
	t := (p - a) / (b - a)
	return math.Abs(imag(t)) <= slight && math.Abs(real(t)-0.5) <= 0.5+slight
}

// straddles reports whether c and d lie on different sides of the line through a and b.
func straddles(a, b, c, d vertex) bool {
	s, t := imag((c-a)/(b-a)), imag((d-a)/(b-a))
	return min(s, t) < -slight && max(s, t) > slight
}

// leftOf is the region to the left of a chain whose first and last sides run on for ever. It splits the chain at a
// vertex of its convex hull, so that only the sides' own lines occur (Dobkin, Guibas, Hershberger and Snoeyink, 1988).
func leftOf(chain []vertex) *Expr {
	n := len(chain) - 1
	if n == 1 {
		return halfPlane(chain[0], chain[1])
	}
	start, end := unit(chain[1]-chain[0]), unit(chain[n]-chain[n-1])
	outwards := start - end
	if cmplx.Abs(outwards) < slight {
		outwards = start * 1i
	}
	tip := slices.MaxFunc(chain[1:n], func(a, b vertex) int {
		return cmp.Or(cmp.Compare(dot(outwards, a-b), 0), cmp.Compare(cross(outwards, a-b), 0))
	})
	k, join := slices.Index(chain, tip), And
	if cross(tip-chain[k-1], chain[k+1]-tip) < 0 {
		join = Or
	}
	return Call(join, leftOf(chain[:k+1]), leftOf(chain[k:]))
}

// halfPlane is the left of the line from a to b. Both directions compare the same two numbers, so that rounding opens no gap.
func halfPlane(a, b vertex) *Expr {
	if byPosition(a, b) > 0 {
		other := halfPlane(b, a)
		return Call(LessEq, other.Args[1], other.Args[0])
	}
	switch d := b - a; {
	case real(d) == 0:
		return Call(LessEq, coordinates[0], Number(real(a)))
	case imag(d) == 0:
		return Call(LessEq, Number(imag(a)), coordinates[1])
	default:
		d /= complex(max(real(d), math.Abs(imag(d))), 0)
		return Call(LessEq, offset(0, Number(real(a))).Times(imag(d)), offset(1, Number(imag(a))).Times(real(d)))
	}
}

// inMovingPolygon takes the winding number, as it is not known which corners are convex. The count along a ray to the
// right includes the left and lower sides, and that to the left the others.
func inMovingPolygon(v []*Expr) *Expr {
	right, left := zero, zero
	for i := 0; i < len(v); i += 2 {
		a2, b1, b2 := v[i+1], v[(i+2)%len(v)], v[(i+3)%len(v)]
		along, across := mul(sub(b2, a2), offset(0, v[i])), mul(sub(b1, v[i]), offset(1, a2))
		side := sub(Call(Less, along, across), Call(Less, across, along))
		// A side that passes the point's height adds 1 if it rises, and −1 if it falls.
		passes := func(below Op) *Expr { return sub(Call(below, a2, coordinates[1]), Call(below, b2, coordinates[1])) }
		right = add(right, mul(passes(LessEq), Call(Equal, side, passes(LessEq))))
		left = add(left, mul(passes(Less), Call(Equal, side, neg(passes(Less)))))
	}
	return Call(Or, right, left)
}
