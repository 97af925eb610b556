package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem"
)

// Sizes below this share of the largest are not typical, however many: they are the tails of a peak.
const tailShare = 1e-3

// A Floor is the least size that a family's errors are relative to. Near a case whose solution vanishes,
// no model could keep its error small beside the solution's own size.
// It holds the cases that say what is typical; the zero Floor is 0.
type Floor struct{ typical []*Reference }

// NewFloor takes the typical sizes from cases spread over the family. Over γ alone, no solution vanishes.
func NewFloor(p *problem.Problem, spread []*Reference) (f Floor) {
	if len(varying(p)) > 0 {
		for _, r := range spread {
			f.typical = append(f.typical, &Reference{Case: r.Case, Scale: r.Scale})
		}
	}
	return f
}

// At returns a share of each field's median size, over the cases within half a decade of γ in which it does not vanish.
func (f Floor) At(gamma float64) (least Errors) {
	for k, field := range least.fields() {
		var sizes []Norms
		for _, r := range f.typical {
			if math.Abs(math.Log10(r.Case.Gamma/gamma)) <= 0.5 && !slices.Contains(r.Zero, fieldNames[k]) {
				sizes = append(sizes, *r.size.fields()[k])
			}
		}
		if len(sizes) > 0 {
			slices.SortFunc(sizes, func(a, b Norms) int { return cmp.Compare(a.L2, b.L2) })
			largest := sizes[len(sizes)-1].L2
			sizes = slices.DeleteFunc(sizes, func(n Norms) bool { return n.L2 < tailShare*largest })
			median := sizes[(len(sizes)-1)/2]
			*field = Norms{problem.VanishingShare * median.L2, problem.VanishingShare * median.Max}
		}
	}
	return least
}

// Apply makes a case's errors relative to the floor, in the fields that vanish or lie below it.
func (f Floor) Apply(r *Reference) {
	least := f.At(r.Case.Gamma)
	own := r.size
	r.last.Store(nil)
	for k, field := range r.size.fields() {
		name, floor := fieldNames[k], *least.fields()[k]
		if floor.L2 > field.L2 || floor.L2 > 0 && slices.Contains(r.Zero, name) {
			*field, r.Floored = floor, append(r.Floored, name)
			r.Zero = slices.DeleteFunc(slices.Clone(r.Zero), func(zero string) bool { return zero == name })
		}
	}
	r.Estimate *= max(own.State.L2/r.size.State.L2, own.Control.L2/r.size.Control.L2)
}
