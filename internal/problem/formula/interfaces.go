package formula

import "slices"

// Interface is a curve, the zero set of Level, along which a formula jumps or
// has a kink. The set may hold more than the curve: a side of a box is a whole line.
//
// Level becomes an input of a network, so it is freed of kinks, roots and poles
// wherever algebra can do so: abs(x1)<0.5 has the levels x1-0.5 and -x1-0.5, and
// sqrt(a)<c has a-c^2. What algebra cannot free, such as sin(9*sqrt(a))<0 or a
// comparison with more than maxBranches branches, stays as it was written.
type Interface struct {
	Level *Expr
	Jump  bool // false for a kink
}

// maxBranches bounds the smooth branches into which one expression is split,
// since each abs, min or max in a sum doubles their number.
const maxBranches = 64

// Interfaces returns the curves in the plane of x1 and x2 along which e is not smooth.
func (e *Expr) Interfaces() []Interface { return Interfaces(e) }

// Interfaces returns the interfaces of several formulas, each once. Those that
// move with the state y are no fixed curves, and are left out.
func Interfaces(formulas ...*Expr) []Interface {
	f := finder{algebra: newAlgebra(), places: map[string]int{}, seen: map[visit]bool{}}
	f.branches = reducer(f.branchesOf)
	for _, e := range formulas {
		f.walk(e, true)
	}
	return f.found
}

type finder struct {
	algebra
	branches func(*Expr) []*Expr
	found    []Interface
	places   map[string]int // in found, by signature
	seen     map[visit]bool
}

type visit struct {
	node  *Expr
	kinks bool
}

// walk notes the interfaces of e. A kink inside a comparison leaves no trace in
// its value, so there only jumps count.
func (f *finder) walk(e *Expr, kinks bool) {
	if f.seen[visit{e, kinks}] || !f.spatial(e) {
		return
	}
	f.seen[visit{e, kinks}] = true
	switch {
	case e.Op.compares():
		kinks = false
		f.note(sub(e.Args[0], e.Args[1]), true)
	case e.Op == Atan2 && !e.Args[1].nonNegative():
		f.note(e.Args[0], true) // the branch cut
	case kinks && e.Op == Abs:
		f.note(e.Args[0], false)
	case kinks && (e.Op == Min || e.Op == Max):
		f.note(sub(e.Args[0], e.Args[1]), false)
	}
	for _, arg := range e.Args {
		f.walk(arg, kinks)
	}
}

// note records the curves on which the switch changes sign.
func (f *finder) note(change *Expr, jump bool) {
	branches := f.branches(change)
	if branches == nil {
		f.record(change, jump)
	}
	for _, branch := range branches {
		for _, level := range f.levels(branch, maxRewrites) {
			f.record(level, jump)
		}
	}
}

func (f *finder) record(level *Expr, jump bool) {
	key := signature(level, f.number)
	if key == "" || !f.spatial(level) || f.stateful(level) {
		return
	}
	if place, ok := f.places[key]; ok {
		f.found[place].Jump = f.found[place].Jump || jump
		return
	}
	f.places[key] = len(f.found)
	f.found = append(f.found, Interface{level, jump})
}

// branchesOf returns expressions without switches, one of which equals n at
// each point, given those of its arguments; or nil if they are too many.
func (f *finder) branchesOf(n *Expr, args [][]*Expr) []*Expr {
	switch {
	case len(args) == 0 || !f.spatial(n):
		return []*Expr{n}
	case n.Op.logical():
		return []*Expr{zero, one}
	case n.Op == Cond:
		args = args[1:]
	}
	first, last := args[0], args[len(args)-1]
	if first == nil || last == nil {
		return nil
	}
	var all []*Expr
	switch {
	case n.Op == Min || n.Op == Max || n.Op == Cond:
		all = slices.Concat(first, last)
	case n.Op == Abs:
		for _, a := range first {
			all = append(all, a, neg(a))
		}
	case len(args) == 1:
		for _, a := range first {
			all = append(all, n.with([]*Expr{a}))
		}
	case len(first)*len(last) <= maxBranches:
		for _, a := range first {
			for _, b := range last {
				all = append(all, n.with([]*Expr{a, b}))
			}
		}
	}
	seen := map[int]bool{}
	all = slices.DeleteFunc(all, func(e *Expr) bool {
		repeated := seen[f.number(e)]
		seen[f.number(e)] = true
		return repeated
	})
	if len(all) > maxBranches {
		return nil
	}
	return all
}

// Switches returns the differences a-b of the comparisons in e that involve the named variable.
func (e *Expr) Switches(name string) []*Expr {
	var all []*Expr
	reduce(e, func(n *Expr, args []bool) bool {
		uses := n.Op == Var && n.Name == name || slices.Contains(args, true)
		if uses && n.Op.compares() {
			all = append(all, sub(n.Args[0], n.Args[1]))
		}
		return uses
	})
	return all
}
