package mesh

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pinnoc/internal/problem/geometry"
)

type wall = geometry.Wall

func line(x1, x2, y1, y2 float64) wall {
	return wall{From: point{X1: x1, X2: x2}, To: point{X1: y1, X2: y2}}
}

func ring(x1, x2, radius float64) wall {
	start := point{X1: x1 + radius, X2: x2}
	return wall{From: start, To: start, Centre: point{X1: x1, X2: x2}, Radius: radius}
}

func level(x2 float64) wall { return line(-1, x2, 2, x2) }

func sides(left, right, bottom, top float64) []wall {
	return []wall{line(left, bottom, right, bottom), line(right, bottom, right, top), line(right, top, left, top), line(left, top, left, bottom)}
}

// A layout is the unit square or disc with curves drawn over it.
type layout struct {
	round  bool
	curves []wall
}

// placed turns, scales and moves the layout, and returns the parts of its curves that lie in the domain.
func (l layout) placed(t *testing.T, rng *rand.Rand) (d *geometry.Domain, seams []geometry.Arc) {
	scale := math.Pow(10, 6*rng.Float64()-3)
	turn, shift := geometry.Heading(2*math.Pi*rng.Float64()).Scale(scale), point{X1: scale * math.Pow(10, 3*rng.Float64())}
	place := func(x1, x2 float64) point { return shift.Add(turn.Scale(x1)).Add(turn.Left().Scale(x2)) }
	text := "polygon("
	for _, w := range sides(0, 1, 0, 1) {
		text += fmt.Sprintf("%v,%v,", place(w.From.X1, w.From.X2).X1, place(w.From.X1, w.From.X2).X2)
	}
	if text = text[:len(text)-1] + ")"; l.round {
		text = fmt.Sprintf("disc(%v,%v,%v)", place(0.5, 0.5).X1, place(0.5, 0.5).X2, scale/2)
	}
	d = parse(t, text)
	var curves []wall
	for _, w := range l.curves {
		if c := place(w.Centre.X1, w.Centre.X2); w.Radius > 0 {
			curves = append(curves, ring(c.X1, c.X2, scale*w.Radius))
		} else {
			curves = append(curves, wall{From: place(w.From.X1, w.From.X2), To: place(w.To.X1, w.To.X2)})
		}
	}
	for _, piece := range d.Arrange(curves) {
		seams = append(seams, piece.Arc)
	}
	return d, seams
}

// checkSeams verifies that the edges on each seam add up to it, and that points on and beside it are found.
func checkSeams(t *testing.T, d *geometry.Domain, m *Mesh, seams []geometry.Arc) {
	t.Helper()
	lengths, slack := make([]float64, len(seams)), make([]float64, len(seams))
	for k, s := range seams {
		for _, end := range []point{s.At(0), s.At(1)} {
			moved := weld(d)
			for _, v := range m.Vertices {
				moved = min(moved, v.Sub(end).Norm())
			}
			slack[k] = max(slack[k], 2*moved+1e-10*d.Bounds().Side())
		}
	}
	for i := range m.Triangles {
		shape := m.Shape(i)
		for side := range 3 {
			from, to := whole[(side+1)%3], whole[(side+2)%3]
			a, middle, b := shape.At(from), shape.At(from.Add(to).Scale(0.5)), shape.At(to)
			for k, s := range seams {
				if max(s.Distance(a), s.Distance(middle), s.Distance(b)) < slack[k] && !m.Boundary[m.Sides[i][side]] {
					if r := s.Curve.Radius; r > 0 {
						lengths[k] += r * math.Asin(b.Sub(a).Norm()/(2*r))
					} else {
						lengths[k] += b.Sub(a).Norm() / 2
					}
				}
			}
		}
	}
	for k, s := range seams {
		if math.Abs(lengths[k]-s.Length()) > 4*weld(d) {
			t.Fatalf("edges cover %g of the %g of seam %+v", lengths[k], s.Length(), s)
		}
		for _, fraction := range []float64{0, 1e-6, 1e-3, 0.37, 0.99} {
			p := s.At(fraction)
			i, r, ok := m.Locate(p)
			l := Barycentric(r)
			inside := point{X1: max(0, l[1]), X2: max(0, l[2])}.Scale(1 / (max(0, l[0]) + max(0, l[1]) + max(0, l[2])))
			if !ok || slices.Min(l[:]) < -1e-2 || m.At(i, inside).Sub(p).Norm() > 1e-6*d.Bounds().Side() {
				t.Fatalf("%v, at %g of seam %+v, is located at %v of triangle %d", p, fraction, s, r, i)
			}
		}
	}
}

// check meshes a layout, refines it at random and towards the seams' ends, and returns the first mesh's size.
func (l layout) check(t *testing.T, rng *rand.Rand) (triangles int) {
	t.Helper()
	d, seams := l.placed(t, rng)
	m, err := Generate(d, (0.15+0.3*rng.Float64())*d.Bounds().Side(), seams...)
	if err != nil {
		t.Fatalf("%+v: %v", l, err)
	}
	triangles = len(m.Triangles)
	checkCover(t, d, m)
	checkSeams(t, d, m, seams)
	times := make([]int, triangles)
	for i := range times {
		times[i] = rng.IntN(5) * rng.IntN(2)
	}
	m = m.Refine(times).RefineTo(func(centre point, _ float64) float64 {
		size := math.Inf(1)
		for _, s := range seams {
			size = min(size, max(1e-3*d.Bounds().Side(), 2*s.At(0).Sub(centre).Norm()))
		}
		return size
	}, 8*triangles)
	checkCover(t, d, m)
	checkSeams(t, d, m, seams)
	for i := 0; i < len(m.Triangles); i += 7 {
		if got, _, ok := m.Locate(m.At(i, point{X1: 0.2, X2: 0.5})); !ok || got != i {
			t.Fatalf("a point of triangle %d was found in %d (%t)", i, got, ok)
		}
	}
	return triangles
}

func TestAwkwardSeamsTakeFewTriangles(t *testing.T) {
	for name, l := range map[string]layout{
		"a disc":                      {curves: []wall{ring(0.6, 0.5, 0.2)}},
		"a disc that touches 4 walls": {curves: []wall{ring(0.5, 0.5, 0.5)}},
		"a disc that nearly touches":  {curves: []wall{ring(0.5, 0.3, 0.3-1e-6)}},
		"a disc that barely crosses":  {curves: []wall{ring(0.5, 0.3, 0.3+1e-6)}},
		"discs that touch":            {curves: []wall{ring(0.3, 0.5, 0.2), ring(0.6, 0.5, 0.1), ring(0.25, 0.5, 0.15)}},
		"discs and a line that touch": {curves: []wall{ring(0.3, 0.5, 0.2), ring(0.6, 0.5, 0.1), line(0.5, 0, 0.5, 1)}},
		"a thin crescent":             {true, []wall{ring(0.51, 0.5, 0.49)}},
		"a coating":                   {true, []wall{ring(0.5, 0.5, 0.4999)}},
		"two uneven coatings":         {true, []wall{ring(0.5003, 0.5, 0.499), ring(0.5, 0.5002, 0.498)}},
		"thin layers":                 {curves: []wall{level(0.3), level(0.30001), line(0, 0.3001, 1, 0.3002), level(1e-5)}},
		"a thin strip":                {curves: sides(0.2, 0.7, 0.5, 0.5001)},
		"a square close to a wall":    {curves: sides(0.2, 0.7, 1e-4, 0.5)},
		"squares with one corner":     {curves: slices.Concat(sides(0.2, 0.5, 0.2, 0.5), sides(0.5, 0.9, 0.5, 0.7))},
		"a fan":                       {curves: []wall{line(0, 0, 1, 0.001), line(0, 0, 1, 0.1), line(0, 0, 1, 0.5), line(0, 0, 1, 1), line(0, 0, 0.3, 1)}},
		"a speck":                     {curves: []wall{ring(0.3, 0.4, 1e-5)}},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(turns) {
				if n := l.check(t, rand.New(rand.NewPCG(seed, 3))); n > 3000 {
					t.Errorf("%d triangles", n)
				}
			}
		})
	}
}

const turns, layouts = 2, 40

// The curves lie on a coarse grid, so that many touch or meet in one point, or else just beside it.
func TestRandomSeamsAreFollowed(t *testing.T) {
	for seed := range uint64(layouts) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 4))
			l, noise := layout{round: rng.IntN(3) == 0}, float64(rng.IntN(2))*math.Pow(10, -1-3*rng.Float64())
			tick := func(n int) float64 { return float64(1+rng.IntN(n))/10 + noise*rng.Float64() }
			for range 1 + rng.IntN(5) {
				w := ring(tick(9), tick(9), tick(4))
				if rng.IntN(2) == 0 {
					p, way := point{X1: tick(9), X2: tick(9)}, geometry.Heading(math.Pi*float64(rng.IntN(4))/4+noise*rng.Float64()).Scale(2)
					w = wall{From: p.Sub(way), To: p.Add(way)}
				}
				if !slices.ContainsFunc(append(l.curves, ring(0.5, 0.5, 0.5)), func(o wall) bool { return max(o.Distance(w.At(0.45)), o.Distance(w.At(0.55))) < 1e-9 }) {
					l.curves = append(l.curves, w)
				}
			}
			if n := l.check(t, rng); n > 3000 {
				t.Errorf("%+v: %d triangles", l, n)
			}
		})
	}
}
