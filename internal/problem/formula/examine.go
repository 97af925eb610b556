package formula

import (
	"math"
	"slices"
)

// resolvedDegree is the degree of the polynomials by which an Examiner measures smoothness.
const resolvedDegree = 8

const (
	none = -1
	// A level that bends less than this is monotone with room to spare, so quadrature finds all of its zero set.
	steady = 0.5
	// These keep the search for the cuts' crossings short.
	mostCuts, mostPencils = 16, 4
)

// A Finding is what is known of a formula on a patch.
type Finding struct {
	Centred
	// Remainder estimates its mean distance from polynomials of resolvedDegree between the cuts. It comes
	// from enclosures, not from samples, so no feature is too narrow to raise it.
	Remainder float64
	// Cause is the step that varies too fast for a smaller remainder.
	Cause int32

	byCore Interval // its derivative by its core, unless it is one
	jump   int32    // a level across which it may jump, or none
	cut    bool     // whether it is a switch whose level is steady and may change sign
}

// Jumps reports whether the formula may jump on the patch.
func (f *Finding) Jumps() bool { return f.jump != none }

// blame adds to the remainder. Earlier causes keep the blame unless this one is far
// greater, since an operand that is not resolved hides all that follows from it.
func (f *Finding) blame(remainder float64, cause int32) {
	if !(remainder < f.Width()) {
		remainder = f.Width()
	}
	if remainder > 16*f.Remainder {
		f.Cause = cause
	}
	f.Remainder = min(f.Remainder+remainder, f.Width())
}

// An Examiner studies formulas on one patch at a time. Each goroutine needs its own.
type Examiner struct {
	*Regularity
	findings []Finding
	needed   []bool
	// Cuts are the levels along whose zero sets the formulas jump or have a kink on the patch.
	Cuts []int32
}

// Examiner returns a new examiner.
func (r *Regularity) Examiner() *Examiner {
	return &Examiner{Regularity: r, findings: make([]Finding, len(r.steps)), needed: make([]bool, len(r.steps))}
}

// Finding returns what Examine found of the k-th formula.
func (e *Examiner) Finding(k int) *Finding { return &e.findings[e.outputs[k]] }

// Examine studies the formulas on the patch over which the coordinates range.
func (e *Examiner) Examine(x *[2]Centred) {
	e.run(x, len(e.steps))
	if tangled := e.findCuts(); tangled != none {
		for k := range e.outputs {
			e.Finding(k).blame(math.Inf(1), tangled)
		}
	}
}

// Slopes encloses the gradient of the function in whose direction a cause varies. It overwrites the findings.
func (e *Examiner) Slopes(cause int32, x *[2]Centred) [2]Interval {
	core := e.cores[cause]
	e.run(x, int(core)+1)
	return e.findings[core].Slopes
}

func (e *Examiner) run(x *[2]Centred, steps int) {
	for i := range steps {
		s, f := &e.steps[i], &e.findings[i]
		*f = Finding{jump: none}
		switch s.op {
		case Const:
			f.Centre = math.Float64frombits(s.bits)
			f.Interval = spanning(f.Centre, f.Centre)
			continue
		case Var:
			f.Centred = x[s.a]
			continue
		}
		a, b, c := &e.findings[s.a], &e.findings[s.b], &e.findings[s.c]
		f.Interval, f.Centre = enclose(s.op, a.Interval, b.Interval, c.Interval), apply(s.op, a.Centre, b.Centre, c.Centre)
		if taken := e.branch(s); taken != none {
			*f = e.findings[taken]
			f.cut, f.byCore = false, e.byCore(taken)
		} else if e.switches(s) {
			e.switched(s, f)
		} else {
			e.composed(int32(i), f)
		}
	}
}

func (e *Examiner) switches(s *step) bool {
	return s.op.logical() || s.op == Min || s.op == Max || s.op == Cond
}

// branch returns the operand that a choice takes on the whole patch, or none.
func (e *Examiner) branch(s *step) int32 {
	switch condition, level := &e.findings[s.a], &e.findings[s.c]; {
	case s.op == Cond && condition.Low > 0, s.op == Max && level.High <= 0, s.op == Min && level.Low >= 0:
		return s.b
	case s.op == Cond && condition.High == 0:
		return s.c
	case s.op == Max && level.Low >= 0, s.op == Min && level.High <= 0:
		return s.a
	}
	return none
}

// switched examines a comparison, a choice or logic.
func (e *Examiner) switched(s *step, f *Finding) {
	if f.Width() == 0 {
		return
	}
	chooses := s.op == Min || s.op == Max || s.op == Cond
	first := true
	for k, operand := range s.operands() {
		o := &e.findings[operand]
		if f.jump == none {
			f.jump = o.jump
		}
		if !chooses || s.op == Cond && k == 0 {
			// What is missed of a condition is the share of the patch on which it is misjudged.
			f.blame(scaled(scaled(o.Remainder, 1/o.Width()), f.Width()), o.Cause)
			continue
		}
		f.blame(o.Remainder, o.Cause)
		for axis, slope := range o.Slopes {
			if !first {
				slope = slope.union(f.Slopes[axis])
			}
			f.Slopes[axis] = slope
		}
		if first {
			f.byCore = e.byCore(operand)
		}
		f.byCore, first = f.byCore.union(e.byCore(operand)), false
	}
	switch level := &e.findings[s.c]; {
	case s.op.compares():
		e.cutAlong(s.c, f, 1)
		if level.jump == none {
			f.jump = s.c
		}
	case s.op == Min || s.op == Max:
		e.cutAlong(s.c, f, 2*min(-level.Low, level.High))
	}
}

// cutAlong leaves a switch to quadrature if its level is steady, and otherwise counts its whole effect as missed.
func (e *Examiner) cutAlong(index int32, f *Finding, effect float64) {
	switch level := &e.findings[index]; {
	case level.spread() == 0: // it changes sign only where it jumps
	case level.jump != none:
		f.blame(effect, level.jump)
	case level.bend() <= steady:
		f.cut = true
	default:
		f.blame(effect, index)
	}
}

// composed examines a smooth operation, by the chain rule.
func (e *Examiner) composed(i int32, f *Finding) {
	if f.Width() == 0 && !e.isPoint(i) {
		return
	}
	s := &e.steps[i]
	var by [2]Interval
	by[0], by[1] = partials(s.op, e.findings[s.a].Interval, e.findings[s.b].Interval, f.Interval)
	operands := s.operands()
	for k, operand := range operands {
		o := &e.findings[operand]
		f.Slopes[0], f.Slopes[1] = f.Slopes[0].plus(by[k].times(o.Slopes[0])), f.Slopes[1].plus(by[k].times(o.Slopes[1]))
		f.jump, f.byCore = max(f.jump, o.jump), f.byCore.plus(by[k].times(e.byCore(operand)))
	}
	if core := &e.findings[e.cores[i]]; core != f { // this is tighter where the core recurs, as in r*(1-r)
		f.Slopes = [2]Interval{f.byCore.times(core.Slopes[0]), f.byCore.times(core.Slopes[1])}
	}
	branchCut := s.op == Atan2 && e.findings[s.b].Low <= 0 && e.findings[s.a].Holds(0)
	if f.jump == none && !branchCut {
		f.tighten()
	}
	for k, operand := range operands {
		if o := &e.findings[operand]; o.Remainder > 0 {
			f.blame(scaled(by[k].Magnitude(), o.Remainder), o.Cause)
		}
	}
	if ratio, cause := e.convergence(i); ratio != 0 {
		if jump := e.findings[cause].jump; jump != none && !(ratio < 1) {
			cause = jump // it may be the jump that widens the enclosure
		}
		ratio = ratio * ratio * ratio * ratio
		f.blame(scaled(f.Width(), ratio*ratio), cause)
	}
	if branchCut {
		e.cutAlong(s.a, f, 2*math.Pi)
		f.jump = s.a
	}
}

func (e *Examiner) byCore(i int32) Interval {
	if e.cores[i] == i && e.steps[i].op != Const {
		return always
	}
	return e.findings[i].byCore
}

// isPoint reports whether step i has one value because the patch is a point, where slopes are still wanted.
func (e *Examiner) isPoint(i int32) bool {
	s := &e.steps[i]
	return !slices.ContainsFunc(s.operands(), func(k int32) bool { return e.findings[k].Width() > 0 })
}

// findCuts lists the cuts that reach a result. It returns one that is tangled with the others, or none.
func (e *Examiner) findCuts() (tangled int32) {
	e.Cuts = e.Cuts[:0]
	clear(e.needed)
	for _, output := range e.outputs {
		e.needed[output] = true
	}
	for i := len(e.steps) - 1; i >= 0; i-- {
		s, f := &e.steps[i], &e.findings[i]
		if !e.needed[i] || f.Width() == 0 || s.op == Var {
			continue
		}
		if taken := e.branch(s); taken != none {
			e.needed[taken] = true
			continue
		}
		for _, operand := range s.operands() {
			e.needed[operand] = true
		}
		if f.cut && !slices.Contains(e.Cuts, s.c) {
			e.Cuts = append(e.Cuts, s.c)
		}
	}
	pencils := 0
	for k, cut := range e.Cuts {
		if !slices.ContainsFunc(e.Cuts[:k], func(other int32) bool { return e.pencil(cut) == e.pencil(other) }) {
			pencils++
		}
		if k == mostCuts || pencils > mostPencils {
			e.Cuts = e.Cuts[:k]
			return cut
		}
	}
	for k, cut := range e.Cuts {
		if slices.ContainsFunc(e.Cuts[:k], func(other int32) bool { return e.mayEncloseALens(cut, other) }) {
			return cut
		}
	}
	return none
}

func (e *Examiner) pencil(level int32) int32 { return e.pencils[e.cores[level]] }

// mayEncloseALens reports whether two zero sets may cross twice on the patch. Quadrature could step over what lies between.
func (e *Examiner) mayEncloseALens(first, second int32) bool {
	a, b := &e.findings[first], &e.findings[second]
	cross := a.Slopes[0].times(b.Slopes[1]).plus(a.Slopes[1].times(b.Slopes[0]).negated())
	return e.pencil(first) != e.pencil(second) && a.bend()+b.bend() > 0 && cross.Holds(0)
}
