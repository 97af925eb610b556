package samples

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

// verdict maps points of [−1,1]² onto the bounds of a shape, and checks them against the domain as a run does.
func verdict(t *testing.T, points []geometry.Point, shape, unit, domain string) error {
	box, d := domainOf(t, shape).Bounds(), &Data{Units: [2]string{unit, unit}}
	for _, p := range points {
		d.X1, d.X2 = append(d.X1, box.Centre().X1+p.X1*box.Size().X1/2), append(d.X2, box.Centre().X2+p.X2*box.Size().X2/2)
		d.Values = append(d.Values, wave(p.X1, p.X2))
	}
	f, err := New(d)
	if err != nil {
		t.Fatal(err)
	}
	return cmp.Or(f.MeantFor(domainOf(t, domain)), f.Covers(domainOf(t, domain)))
}

const plate = "rect(0,0.3,0,0.2)"

func TestOtherUnitsAreRefusedWithBothExtents(t *testing.T) {
	for _, c := range []struct{ file, unit, domain, cause string }{
		{"rect(0,300,0,200)", "mm", plate, "in mm, and the domain in m"},
		{"rect(0,300,0,200)", "", plate, "in mm, and the domain in m"},
		{"rect(-50,500,-50,500)", "mm", plate, "in mm, and the domain in m"},
		{"rect(-50,500,-50,500)", "", plate, "too sparse"},
		{"rect(0,30,0,20)", "", plate, "in cm, and the domain in m"},
		{"rect(0,11.8,0,7.9)", "", plate, "in inches, and the domain in m"},
		{"rect(0,20,0,20)", "in", plate, "in inches, and the domain in m"},
		{"rect(0,300,0,0.2)", "", plate, "x1 seems to be in mm"},
		{"rect(0,0.3,0,20)", "", plate, "x2 seems to be in cm"},
		{"rect(0,0.3,0,500)", "", plate, "too sparse"},
		{"rect(0,0.2,0,0.3)", "", plate, "swapped"},
		{"rect(0,200,0,300)", "", plate, "swapped, and to be in mm"},
		{"rect(0,300,0,200)", "", "rect(0,30,0,20)", "in mm, and the domain in cm"},
		{"rect(-20,320,-20,220)", "mm", "rect(0,30,0,20)", "in mm, and the domain in cm"},
		{"rect(0,10,0,10)", "mm", "rect(0,1,0,1)", "in mm, and the domain in cm"},
		{"rect(0,304.8,0,203.2)", "", "rect(0,12,0,8)", "in mm, and the domain in inches"},
		{"rect(0,30.48,0,20.32)", "cm", "rect(0,12,0,8)", "in cm, and the domain in inches"},
		{"rect(-150,150,-150,150)", "", "disc(0,0,0.15)", "in mm, and the domain in m"},
		{plate, "", "rect(0,300,0,200)", "in m, and the domain in mm"},
		{"rect(0,12,0,8)", "", "rect(0,300,0,200)", "in inches, and the domain in mm"},
	} {
		for _, points := range [][]geometry.Point{even(4), even(31), even(81), random(30, 1)} {
			err, box := fmt.Sprint(verdict(t, points, c.file, c.unit, c.domain)), domainOf(t, c.domain).Bounds()
			extent := fmt.Sprintf("the domain x1 = %g..%g, x2 = %g..%g", box.Min.X1, box.Max.X1, box.Min.X2, box.Max.X2)
			if !strings.Contains(err, c.cause) || !strings.Contains(err, "the file spans x1 = ") || !strings.Contains(err, extent) {
				t.Errorf("%d samples on %s %s for %s: %s", len(points), c.file, c.unit, c.domain, err)
			}
		}
	}
}

func TestDenseSamplesInOtherUnitsAreRefused(t *testing.T) {
	for _, file := range []string{"rect(0,30,0,20)", "rect(0,11.8,0,7.9)", "rect(0,300,0,200)"} {
		points := even(61) // graded towards the origin, so that hundreds lie in the domain
		for i, p := range points {
			points[i] = geometry.Point{X1: 2*math.Pow((p.X1+1)/2, 5) - 1, X2: 2*math.Pow((p.X2+1)/2, 5) - 1}
		}
		if err := verdict(t, points, file, "", plate); !strings.Contains(fmt.Sprint(err), "and the domain in m:") {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestSamplesOfALargerAreaAreAccepted(t *testing.T) {
	for _, c := range []struct {
		file, unit, domain string
		points             []geometry.Point
	}{
		{"rect(-0.1,0.5,-0.1,0.5)", "", plate, even(2)},
		{"rect(0,1,0,1)", "", plate, even(21)},
		{"rect(-1,1,-1,1)", "m", plate, random(50, 1)},
		{"rect(0,10,0,10)", "", "rect(0,1,0,1)", even(51)},
		{"rect(-2.5,2.5,-2.5,2.5)", "", square, random(12, 1)},
		{"rect(0,10,0,10)", "cm", "rect(0,4,0,4)", even(11)},
		{"rect(0,10,0,10)", "", "rect(0,10,0,1)", even(41)},
		{"rect(0,30,0,20)", "m", plate, even(501)},
		{"rect(0,300,0,200)", "mm", "rect(0,300,0,200)", even(5)},
		{"rect(0,300,0,200)", "mm", "rect(100,130,50,70)", even(61)},
	} {
		if err := verdict(t, c.points, c.file, c.unit, c.domain); err != nil {
			t.Errorf("%s %s for %s: %v", c.file, c.unit, c.domain, err)
		}
	}
}
