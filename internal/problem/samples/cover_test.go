package samples

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

const (
	square = "rect(-1,1,-1,1)"
	disc   = "disc(0,0,1)"
	lShape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"
)

func domainOf(t *testing.T, text string) *geometry.Domain {
	d, err := geometry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestUsualLayoutsCover(t *testing.T) {
	for _, l := range layouts {
		for _, n := range []int{8, 11, 50} {
			domain := square
			if l.round {
				domain = disc
			}
			if err := interpolate(t, l.points(n), wave).Covers(domainOf(t, domain)); err != nil {
				t.Errorf("%s of %d²: %v", l.name, n, err)
			}
		}
	}
	if err := interpolate(t, even(20), wave).Covers(domainOf(t, "rect(-1,1.1,-1,1.1)")); err != nil {
		t.Errorf("a grid without its last lines: %v", err)
	}
}

func TestSamplesInsideTheDomainCoverIt(t *testing.T) {
	for _, text := range []string{square, disc, lShape, square + " - disc(0.2,0,0.5)", "polygon(-0.97,-0.7, 0.96,-0.13, -0.8,0.55)"} {
		d := domainOf(t, text)
		for seed := range uint64(10) {
			for name, points := range map[string][]geometry.Point{"grid": even(20 + 5*int(seed)), "random": random(10+4*int(seed), seed)} {
				if err := interpolate(t, keep(points, d.Contains), wave).Covers(d); err != nil {
					t.Errorf("%s, %s %d: %v", text, name, seed, err)
				}
			}
		}
	}
}

func TestGapsAreRefusedWithAPoint(t *testing.T) {
	for gap, inside := range map[string]func(geometry.Point) bool{
		"half":     func(p geometry.Point) bool { return p.X1 > 0 },
		"strip":    func(p geometry.Point) bool { return p.X2 < -0.75 },
		"band":     func(p geometry.Point) bool { return math.Abs(p.X1) < 0.3 },
		"quadrant": func(p geometry.Point) bool { return p.X1 > 0 && p.X2 > 0 },
		"hole":     func(p geometry.Point) bool { return p.Norm() < 0.3 },
		"corners":  func(p geometry.Point) bool { return p.Norm() > 1 },
	} {
		for name, points := range map[string][]geometry.Point{"grid": even(50), "random": random(50, 1)} {
			err := interpolate(t, keep(points, func(p geometry.Point) bool { return !inside(p) }), wave).Covers(domainOf(t, square))
			_, place, _ := strings.Cut(fmt.Sprint(err), "near ")
			var p geometry.Point
			if _, bad := fmt.Sscanf(place, "(%g, %g)", &p.X1, &p.X2); bad != nil || !inside(p) {
				t.Errorf("%s without its %s: %v", name, gap, err)
			}
		}
	}
	for _, points := range [][]geometry.Point{even(2), even(3), random(3, 1)} {
		if interpolate(t, points, wave).Covers(domainOf(t, "rect(-3,1,-3,1)")) == nil {
			t.Errorf("%d samples on a quarter of the domain cover it", len(points))
		}
	}
}
