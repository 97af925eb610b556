package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// A lead is a place where data may have a narrow peak (sign 1) or dip (sign −1).
type lead struct {
	at         geometry.Point
	sign       float64
	size, bump float64 // of the box in which it was seen, and of what was seen
}

// A survey is the leads of one function, and the range of its values.
type survey struct {
	leads  []lead
	values Range
}

// threshold is the least height that counts.
func (s survey) threshold() float64 { return faint*s.values.width() + 1e-12*s.values.magnitude() }

// scan looks for leads in a formula with a quadtree. From 1/32 of the domain
// down, it opens only boxes whose enclosure shows values that their samples do
// not, so it finds a feature however narrow but does not trace a jump.
func (r scope) scan(e *formula.Expr) survey {
	const firstDepth, lastDepth, beam = 5, 26, 256
	type tile struct {
		geometry.Box
		hidden float64
	}
	program, f := r.compile(e), function(e)
	s, size := survey{values: noValues}, r.domain.Bounds().Side()
	tiles := []tile{{Box: r.domain.Bounds()}}
	for depth := 0; depth <= lastDepth && len(tiles) > 0; depth, size = depth+1, size/2 {
		var open []tile
		for _, t := range tiles {
			enclosure := program.Enclose(formula.Interval{Low: t.Min.X1, High: t.Max.X1}, formula.Interval{Low: t.Min.X2, High: t.Max.X2})
			centre, ok := r.representative(t.Box)
			if !ok {
				continue
			}
			if s.values = s.values.with(f.at(centre)); enclosure.High-enclosure.Low <= s.threshold() {
				continue
			}
			seen := s.look(r, f, t.Box, centre, size, depth >= firstDepth)
			if t.hidden = max(enclosure.High-seen.High, seen.Low-enclosure.Low); depth < firstDepth || t.hidden > s.threshold() {
				open = append(open, t)
			}
		}
		if len(open) > beam {
			slices.SortStableFunc(open, func(a, b tile) int { return cmp.Compare(b.hidden, a.hidden) })
			open = open[:beam]
		}
		tiles = tiles[:0]
		for _, t := range open {
			for _, quarter := range quarters(t.Box, size/2) {
				tiles = append(tiles, tile{Box: quarter})
			}
		}
	}
	return s
}

// quarters halves the sides of b that are well above the given length.
func quarters(b geometry.Box, length float64) []geometry.Box {
	cuts := func(low, high float64) []float64 {
		if high-low > 1.1*length {
			return []float64{low, (low + high) / 2, high}
		}
		return []float64{low, high}
	}
	var parts []geometry.Box
	x1, x2 := cuts(b.Min.X1, b.Max.X1), cuts(b.Min.X2, b.Max.X2)
	for i := range len(x1) - 1 {
		for j := range len(x2) - 1 {
			parts = append(parts, geometry.Box{Min: geometry.Point{X1: x1[i], X2: x2[j]}, Max: geometry.Point{X1: x1[i+1], X2: x2[j+1]}})
		}
	}
	return parts
}

// look samples f at the corners and centre of b and returns their range. In a
// small box whose samples are far from a plane, the extreme ones are leads.
func (s *survey) look(r scope, f Func, b geometry.Box, centre geometry.Point, size float64, small bool) Range {
	points := [5]geometry.Point{b.Min, {X1: b.Max.X1, X2: b.Min.X2}, b.Max, {X1: b.Min.X1, X2: b.Max.X2}, centre}
	var v [5]float64
	seen := noValues
	for i, p := range points {
		points[i] = r.project(p)
		v[i] = f.at(points[i])
		seen, s.values = seen.with(v[i]), s.values.with(v[i])
	}
	bump := max(math.Abs(v[4]-(v[0]+v[2])/2), math.Abs(v[4]-(v[1]+v[3])/2))
	if small && finite(bump) && bump > s.threshold()/2 {
		s.leads = append(s.leads,
			lead{points[slices.Index(v[:], seen.High)], 1, size, bump},
			lead{points[slices.Index(v[:], seen.Low)], -1, size, bump})
	}
	return seen
}

// outliers looks for leads in samples: the extreme ones of each small bin, if
// they stand out from their neighbours by more than most extremes do, as noise does not.
func (r scope) outliers(field *samples.Field) survey {
	const bins = 64
	data, b, spacing := field.Data(), r.domain.Bounds(), field.Spacing()
	s := survey{values: noValues}
	extremes := make([][2]int, (bins+1)*(bins+1)) // in each bin, one more than the index of the least and of the greatest
	for i, v := range data.Values {
		p := geometry.Point{X1: data.X1[i], X2: data.X2[i]}
		if !r.domain.Contains(p) {
			continue
		}
		s.values = s.values.with(v)
		offset := p.Sub(b.Min).Scale(bins / b.Side())
		bin := &extremes[int(offset.X1)*(bins+1)+int(offset.X2)]
		for k, sign := range []float64{-1, 1} {
			if bin[k] == 0 || sign*v > sign*data.Values[bin[k]-1] {
				bin[k] = i + 1
			}
		}
	}
	var bumps []float64
	reach := max(2*spacing, b.Side()/bins)
	for _, bin := range extremes {
		for k, sign := range []float64{-1, 1} {
			if i := bin[k] - 1; i >= 0 {
				p, around := geometry.Point{X1: data.X1[i], X2: data.X2[i]}, 0.0
				for j := 0; j < len(compass); j += len(compass) / 4 {
					around += Func(field.At).at(p.Add(compass[j].Scale(reach))) / 4
				}
				bump := sign * (data.Values[i] - around)
				s.leads, bumps = append(s.leads, lead{p, sign, spacing, bump}), append(bumps, math.Abs(bump))
			}
		}
	}
	slices.Sort(bumps)
	s.leads = slices.DeleteFunc(s.leads, func(l lead) bool { return l.bump <= max(s.threshold()/2, 8*bumps[len(bumps)/2]) })
	return s
}
