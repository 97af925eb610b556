package problem

import (
	"cmp"
	"context"
	"slices"
)

// MostPieces is the most ranges into which Split cuts an input.
const MostPieces = 16

// Moved returns the transition with the other inputs of its cases as in c.
func (p *Problem) Moved(t Transition, c Case) Transition {
	for i, own := range t.Cases {
		t.Cases[i] = Case{c.Gamma, slices.Clone(c.Params)}
		if k := slices.Index(p.Params, t.Input); k >= 0 {
			t.Cases[i].Params[k] = own.Params[k]
		} else {
			t.Cases[i].Gamma = own.Gamma
		}
	}
	return t
}

// Place is a round value of the input in the middle of the transition.
func (t Transition) Place() float64 {
	if t.Jump() {
		return shortest(t.Low, t.High)
	}
	return shortest(t.Input.between(t.Low, t.High, 0.4), t.Input.between(t.Low, t.High, 0.6))
}

// Split cuts an input's range into pieces that hold no abrupt transition along it. They leave out
// the very place of a jump. It returns nil if more than MostPieces are needed.
func (p *Problem) Split(ctx context.Context, input Param, abrupt func(Transition) bool) ([]Range, error) {
	const tail = 1e-3 // of the largest rise; in a piece of its own, what is left of a peak would look as steep as the peak
	pieces, largest := []Range{input.Range}, map[string]float64{}
	for i := 0; i < len(pieces); {
		input.Range = pieces[i]
		found, err := p.within(input).Transitions(ctx)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(t Transition) bool { return t.Input.Name != input.Name || t.Oblique || !abrupt(t) })
		for _, t := range found {
			largest[t.Setting] = max(largest[t.Setting], t.rise)
		}
		found = slices.DeleteFunc(found, func(t Transition) bool { return !t.Jump() && t.rise < tail*largest[t.Setting] })
		if len(found) == 0 {
			i++
			continue
		}
		steepest := slices.MinFunc(found, func(a, b Transition) int { return cmp.Compare(a.Step, b.Step) })
		parts := steepest.cut()
		if pieces = slices.Replace(pieces, i, i+1, parts...); len(pieces) > MostPieces || slices.Contains(parts, input.Range) {
			return nil, nil
		}
	}
	return pieces, nil
}

// cut returns the input's range in pieces: before the transition, round it unless it is a jump, and after it.
func (t Transition) cut() []Range {
	v, near, far := t.Input, 4*t.Step, 16*t.Step
	if t.Jump() {
		near, far = 0, 2*t.Step
	}
	low := shortest(v.shifted(t.Low, -far), v.shifted(t.Low, -near))
	high := shortest(v.shifted(t.High, near), v.shifted(t.High, far))
	pieces := []Range{{v.Low, low}, {low, high}, {high, v.High}}
	if t.Jump() {
		pieces = slices.Delete(pieces, 1, 2)
	}
	return slices.DeleteFunc(pieces, Range.Fixed)
}

// within returns the problem with another range for one input.
func (p *Problem) within(input Param) *Problem {
	q := *p
	q.Params = slices.Clone(p.Params)
	if k := slices.IndexFunc(q.Params, func(v Param) bool { return v.Name == input.Name }); k >= 0 {
		q.Params[k] = input
	} else {
		q.Gamma = input.Range
	}
	return &q
}
