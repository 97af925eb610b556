package problem

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem/formula"
)

// Steps are shares of an input's range.
const (
	widestStep = 1.0 / 64 // evenly spread cases see what is less steep
	jumpStep   = 1e-9     // what is steeper counts as a jump
)

// unbent is the largest Bend of a datum that is continuous across a jump of its parts.
const unbent = 1e-6

// VanishingShare is the share of its typical size in a family below which a field counts as nearly vanishing.
const VanishingShare = 0.1

// A Transition is a short range along γ or a parameter in which a datum jumps, has a kink or changes fast.
type Transition struct {
	Setting string // of the datum
	Input   Param  // along which it lies
	Range          // of that input
	// Step is the share of the input's range within which a part of the datum changes by a quarter.
	Step float64
	// Cases cross it at even distances: one before it, its beginning, middle and end, and one after it.
	// Near an end of the input's range they begin there.
	Cases [5]Case
	// Bend is the datum's largest second difference over Cases, relative to its size, at a few places.
	Bend float64
	rise float64 // that difference itself
	// Oblique is set if its place depends on another input too.
	Oblique bool
	// Part is the subexpression that makes it, if that is finite and the same in all places, and Values is its range.
	Part   *formula.Expr
	Values Range
}

// Jump reports whether the transition has no width.
func (t Transition) Jump() bool { return t.Step <= jumpStep }

// Transitions searches the data by interval arithmetic, and returns what it finds, the largest bend first.
// A jump or a spot that merely moves through the domain is no transition, unless it moves fast. Time counts as a place.
func (p *Problem) Transitions(ctx context.Context) ([]Transition, error) {
	var all []Transition
	for _, d := range p.Snapshots().varyingData() {
		for _, e := range subexpressions(d.formula, d.names) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			all = append(all, d.transitions(e)...)
		}
	}
	slices.SortStableFunc(all, func(a, b Transition) int { return cmp.Compare(b.Bend, a.Bend) })
	var distinct []Transition
	for _, t := range all {
		if i := slices.IndexFunc(distinct, t.repeats); i < 0 {
			distinct = append(distinct, t)
		} else if distinct[i].Part == nil {
			distinct[i].Part, distinct[i].Values = t.Part, t.Values
		}
	}
	return distinct, nil
}

func (t Transition) repeats(u Transition) bool {
	return t.Input == u.Input && t.overlaps(u.Range) && t.Step <= 4*u.Step && u.Step <= 4*t.Step
}

// A varyingDatum is a formula that depends on the case.
type varyingDatum struct {
	scope
	setting string
	formula *formula.Expr
	program *formula.Program
	inputs  []Param     // γ and the parameters
	names   []string    // of those that vary
	samples [][]float64 // scattered points of the scope
	size    float64     // the norm of its values there
}

func (p *Problem) varyingData() (data []varyingDatum) {
	var names []string
	for _, input := range p.Whole().Varying() {
		names = append(names, input.Name)
	}
	add := func(setting string, e *formula.Expr, r scope) {
		if e == nil || !slices.ContainsFunc(names, e.Uses) {
			return
		}
		if e.Uses(State) {
			r = r.times(Param{State, p.States()})
		}
		d := varyingDatum{scope: r, setting: setting, formula: e, program: r.compile(e), inputs: p.Whole().inputs(), names: names}
		r.sample(func(at ...float64) float64 {
			d.samples = append(d.samples, slices.Clone(at))
			return 0
		})
		d.samples = d.samples[len(d.samples)-64:]
		for _, at := range d.samples {
			for i, v := range r.variables[2:] {
				at[2+i] = min(max(at[2+i], v.Low), v.High) // a fixed value must not be rounded
			}
		}
		d.size = floats.Norm(d.at(nil), 2)
		data = append(data, d)
	}
	for _, c := range p.components() {
		if c.Role != OnWalls {
			add(c.Setting, c.Formula, p.scope())
		}
	}
	for k, c := range p.Conditions {
		setting := "PINN_WALLS"
		if p.wallSources[k].condition == nil {
			setting = "PINN_BOUNDARY"
		}
		add(setting, c.Value.Formula, p.scopeOf(k))
		for _, e := range c.data() {
			add("PINN_WALLS", e, p.scopeOf(k))
		}
	}
	return data
}

// transitions returns those that one subexpression makes: where it is steep or, for a kink, where its slope is.
func (d varyingDatum) transitions(e *formula.Expr) []Transition {
	s := d.part(e, len(d.inputs))
	if len(s.places) > 0 {
		if e.Op == formula.Add || e.Op == formula.Sub || e.Op == formula.Neg {
			return nil // these are steep only where a term is
		}
		return d.follow(s)
	}
	found := d.follow(s)
	steep := len(found)
	for _, axis := range s.inputs {
		for _, kink := range d.follow(d.part(e.Derivative(d.variables[axis].Name), len(d.inputs))) {
			if !slices.ContainsFunc(found, kink.repeats) {
				found = append(found, kink)
			}
		}
	}
	if len(found) == 0 || s.values.width() == 0 {
		return found
	}
	if e, flaw := d.requireFinite(e); flaw == "" { // it may stand in a branch that is not always taken
		for i, t := range found {
			// A guard such as mu==0 jumps where the datum does not, and the solution is no function of it.
			if guard := i < steep && t.Jump() && t.Bend < unbent; !guard {
				found[i].Part, found[i].Values = e, s.values
			}
		}
	}
	return found
}

// follow descends to the part's steepest points, and searches along each input through them.
func (d varyingDatum) follow(s *part) (found []Transition) {
	if s.bending == nil {
		return nil
	}
	rng := rand.New(rand.NewPCG(4, 4))
	for range min(2*len(s.inputs)-1, 4) {
		lead, _ := s.descend(s.box(), slices.Concat(s.inputs, s.places), 40, rng)
		for _, i := range s.inputs { // an equality holds at a round number, if anywhere
			v := d.variables[i]
			lead[i] = shortest(v.shifted(lead[i], -1e-11), v.shifted(lead[i], 1e-11))
		}
		for _, axis := range s.bending {
			steepRanges := s.steepRanges(lead, axis, rng)
			if len(s.places) > 0 && slices.ContainsFunc(steepRanges, steepRange.wide) {
				steepRanges = append(steepRanges, s.standing(lead, axis, d.samples[:6], rng)...)
			}
			for _, steep := range slices.DeleteFunc(steepRanges, steepRange.wide) {
				found = append(found, d.cross(s, lead, axis, steep))
			}
		}
	}
	return found
}

// cross lays cases across a steep range, with the inputs that the part does not use set so that the datum bends most.
func (d varyingDatum) cross(s *part, lead []float64, axis int, steep steepRange) Transition {
	v := d.variables[axis]
	mid := min(max(v.between(steep.Low, steep.High, 0.5), steep.Low), steep.High)
	if steep.step <= jumpStep && steep.Contains(0) {
		mid = 0
	}
	gap := max(v.share(steep.Low, steep.High)/2, 2*steep.step, jumpStep)
	t := Transition{Setting: d.setting, Input: v, Range: Range{v.shifted(mid, -gap), v.shifted(mid, gap)}, Step: max(steep.step, jumpStep)}
	along, largest, size := v.fiveAbout(mid, gap), -1.0, 0.0
	for _, others := range d.samples[:16] {
		var inputs [5][]float64
		for k := range inputs {
			point := slices.Clone(others)
			for _, i := range s.inputs {
				point[i] = lead[i]
			}
			point[axis] = along[k]
			inputs[k] = point[2 : 2+len(d.inputs)]
		}
		if bend, here := d.bend(inputs); bend > largest {
			largest, size = bend, here
			for k, values := range inputs {
				t.Cases[k] = Case{values[0], values[1:]}
			}
		}
		if len(s.inputs) == len(d.names) {
			break
		}
	}
	t.rise, t.Bend = largest, largest/max(size, VanishingShare*d.size, math.SmallestNonzeroFloat64)
	t.Oblique = s.oblique(lead, axis, t.Range)
	return t
}

// fiveAbout returns five values of the range that are a gap apart, with mid in their middle if there is room.
func (v Param) fiveAbout(mid, gap float64) (values [5]float64) {
	from, place := mid, 2
	if v.share(v.Low, mid) < 2*gap {
		from, place = v.Low, 0
	} else if v.share(mid, v.High) < 2*gap {
		from, place = v.High, 4
	}
	for k := range values {
		values[k] = v.shifted(from, float64(k-place)*gap)
	}
	return values
}

// oblique reports whether the part is steep along the axis only outside the range, when the other inputs differ a little.
func (s *part) oblique(lead []float64, axis int, within Range) bool {
	return len(s.inputs) > 1 && slices.ContainsFunc([]float64{-0.1, -0.01, 0.01, 0.1}, func(shift float64) bool {
		beside := slices.Clone(lead)
		for _, i := range s.inputs {
			beside[i] = s.variables[i].shifted(lead[i], shift/math.Sqrt(float64(i)))
		}
		there := s.steepRanges(beside, axis, rand.New(rand.NewPCG(4, 4)))
		return len(there) > 0 && !slices.ContainsFunc(there, func(u steepRange) bool { return u.overlaps(within) })
	})
}

// at returns the datum's values at its samples, with their γ and parameters replaced by those given, if any.
func (d varyingDatum) at(inputs []float64) []float64 {
	values := make([]float64, len(d.samples))
	for i, sample := range d.samples {
		point := slices.Clone(sample)
		copy(point[2:], inputs)
		if v := d.program.At(point...); finite(v) {
			values[i] = v
		}
	}
	return values
}

// bend returns the datum's largest second difference over five cases, and its largest size.
func (d varyingDatum) bend(inputs [5][]float64) (bend, size float64) {
	var values [5][]float64
	for k := range values {
		values[k] = d.at(inputs[k])
		size = max(size, floats.Norm(values[k], 2))
	}
	return Bend(values), size
}

// Bend returns the largest Euclidean norm of a second difference of five fields.
func Bend(fields [5][]float64) (bend float64) {
	for k := range 3 {
		difference := floats.AddTo(make([]float64, len(fields[k])), fields[k], fields[k+2])
		floats.AddScaled(difference, -2, fields[k+1])
		bend = max(bend, floats.Norm(difference, 2))
	}
	return bend
}
