package problem

import (
	"cmp"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

const (
	maxSpots = 32
	faint    = 0.02 // share of a term's range below which a feature is ignored
)

// Spot is a narrow feature of the data. Within Radius of Centre it falls to half its height.
type Spot struct {
	Centre geometry.Point
	Radius float64
}

// Spots returns the features of the data that are narrower than about 1/30 of
// the domain, strongest first, so that no solver steps over them: peaks, tiny
// discs, single hot samples. A thin smooth ridge gives a few spots along it; a
// thin strip between jumps gives none, since Interfaces has both its sides.
func (in *Instance) Spots() []Spot {
	if in.spots == nil {
		return nil
	}
	return slices.Clip(in.spots())
}

// A feature is a spot with what is needed to rank it.
type feature struct {
	Spot
	height float64 // above or below its surroundings
	ridge  bool
}

func (f feature) strength() float64 { return f.height * f.Radius }

// hides reports whether g, which is no higher, is f found again or a ripple beside it.
func (f feature) hides(g feature, side float64) bool {
	distance := f.Centre.Sub(g.Centre).Norm()
	alike := f.Radius < 4*g.Radius
	return alike && (distance <= f.Radius || g.height < f.height/4 && distance < 6*f.Radius) || f.ridge && g.ridge && distance < side/8
}

// findSpots searches the data of a problem whose parameters are bound.
func (p *Problem) findSpots() []Spot {
	r := plane(p.Domain)
	var all []feature
	for _, f := range p.integrands() {
		if f.Field != p.Zoning {
			all = append(all, r.features(f.Field)...)
		}
	}
	for _, z := range p.Zones { // which need no search
		if radius := z.Box.Size().Norm() / 2; radius < outlook*p.Domain.Bounds().Side()/2 && !p.WallControl() {
			all = append(all, feature{Spot{z.Inside, radius}, 1, false})
		}
	}
	for k, c := range p.Conditions {
		wall := r.boundary()
		wall.arcs = p.scopeOf(k).arcs
		if c.Fixed() {
			all = append(all, wall.features(c.Value)...)
		}
		for _, e := range p.wallData(c) {
			all = append(all, wall.features(Field{Formula: e})...)
		}
	}
	all = r.distinct(all)
	slices.SortStableFunc(all, func(f, g feature) int { return cmp.Compare(g.strength(), f.strength()) })
	var spots []Spot
	for _, f := range all[:min(len(all), maxSpots)] {
		spots = append(spots, f.Spot)
	}
	return spots
}

// features returns the features of one field, with heights relative to its
// range. A formula is searched term by term, so that a large smooth term does
// not hide a small narrow one.
func (r scope) features(f Field) []feature {
	var found []feature
	switch {
	case f.Samples != nil:
		found = r.measure(f.Samples.At, r.outliers(f.Samples))
	case f.Formula != nil && spatial(f.Formula):
		terms := slices.DeleteFunc(f.Formula.Terms(), func(e *formula.Expr) bool { return !spatial(e) })
		for _, term := range terms {
			found = append(found, r.measure(function(term), r.scan(term))...)
		}
	}
	if found == nil {
		return nil
	}
	scale := r.values(f).width()
	for _, g := range found {
		scale = max(scale, g.height)
	}
	for i := range found {
		found[i].height /= scale
	}
	return slices.DeleteFunc(found, func(g feature) bool { return g.height < 1e-9 })
}

// distinct keeps the highest of the features that hide each other.
func (r scope) distinct(all []feature) []feature {
	slices.SortStableFunc(all, func(f, g feature) int { return cmp.Compare(g.height, f.height) })
	var kept []feature
	for _, g := range all {
		if !slices.ContainsFunc(kept, func(f feature) bool { return f.hides(g, r.domain.Bounds().Side()) }) {
			kept = append(kept, g)
		}
	}
	return kept
}

// ShortStretches are those whose condition holds on much less than the inradius. From a distance they are spots.
func (l *Layout) ShortStretches() (spots []Spot) {
	for _, s := range l.Stretches {
		arc := l.Arc(s)
		continued := func(other Stretch) bool {
			gap := min(l.Arc(other).At(0).Sub(arc.At(1)).Norm(), l.Arc(other).At(1).Sub(arc.At(0)).Norm())
			return other.Condition == s.Condition && gap < l.domain.Resolution()
		}
		if arc.Length() < l.domain.Inradius()/4 && len(spots) < maxSpots/4 && !slices.ContainsFunc(l.Stretches, continued) {
			spots = append(spots, Spot{arc.At(0.5), arc.Length() / 2})
		}
	}
	return spots
}
