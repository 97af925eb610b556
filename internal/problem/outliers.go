package problem

import (
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// outliers looks for leads in samples: the extreme ones of each small bin, if
// they stand out from their neighbours by more than most extremes do, as noise does not.
func (r region) outliers(field *samples.Field) survey {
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
