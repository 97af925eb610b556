package graph

import (
	"maps"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/network"
	"pinnoc/internal/model/harmonic"
)

// A Superposition is a sum of models as one model. Their networks lie side by side in its own, with no weight between them.
type Superposition struct {
	Ansatz   Ansatz
	summands []Ansatz
	places   [][len(learnerOps)]network.Place // of each summand's learners, but for the hidden units
}

// Superpose declares the sum of the summands, each times its factor. None may have sensors.
func Superpose(summands []Ansatz, factors []*Expr) (s Superposition, err error) {
	g, summands := factors[0].graph, shareHarmonics(summands)
	s = Superposition{summands: summands, places: make([][len(learnerOps)]network.Place, len(summands))}
	joint := [...][]*Expr{s.joinNetworks(g, opNetwork), s.joinNetworks(g, opCaseNetwork), s.joinSources(g)}
	zero := g.Constant(0)
	sum := Solution{State: zero, Control: zero, Adjoint: zero}
	for k, a := range summands {
		one := a.solution(a.declare(g, func(o op, _ Node, _ []*Expr) []*Expr {
			learner := o.learnerIndex()
			return joint[learner][s.places[k][learner].FirstOutput:]
		}))
		add := func(total, e *Expr) *Expr { return total.Add(e.Mul(factors[k])) }
		sum.State, sum.Control, sum.Adjoint = add(sum.State, one.State), add(sum.Control, one.Control), add(sum.Adjoint, one.Adjoint)
		for _, name := range slices.Sorted(maps.Keys(one.Auxiliary)) {
			total, begun := sum.Auxiliary[name]
			if !begun {
				total = zero
			}
			sum = sum.With(name, add(total, one.Auxiliary[name]))
		}
	}
	s.Ansatz, err = sum.Ansatz()
	return s, err
}

// shareHarmonics returns the same forms with one set of harmonic functions between them, which a graph then evaluates once.
func shareHarmonics(forms []Ansatz) (shared []Ansatz) {
	var sets []*harmonic.Functions
	count := 0
	for _, a := range forms {
		a.Nodes = slices.Clone(a.Nodes)
		first := make([]int, len(a.Harmonics))
		for k, f := range a.Harmonics {
			first[k], count, sets = count, count+f.Count(), append(sets, f)
		}
		for i, n := range slices.Backward(a.Nodes) { // so that a set's outputs come before it loses its number
			if n.Op == ops[opHarmonic].name {
				a.Nodes[i].Index = 0
			} else if n.Op == ops[opChannel].name && a.Nodes[n.Args[0]].Op == ops[opHarmonic].name {
				a.Nodes[i].Index += first[a.Nodes[n.Args[0]].Index]
			}
		}
		shared = append(shared, a)
	}
	if sets != nil {
		sets = []*harmonic.Functions{harmonic.Join(sets)}
	}
	for k := range shared {
		shared[k].Harmonics = sets
	}
	return shared
}

// joinNetworks declares one network with the inputs and outputs of all the summands', and notes their places in it.
func (s Superposition) joinNetworks(g *Graph, o op) (outputs []*Expr) {
	var inputs []*Expr
	var with attributes
	for k, a := range s.summands {
		i := slices.IndexFunc(a.Nodes, func(n Node) bool { return n.Op == ops[o].name })
		if i < 0 {
			continue
		}
		place, exprs := &s.places[k][o.learnerIndex()], a.declare(g, func(op, Node, []*Expr) []*Expr { return nil })
		for _, arg := range a.Nodes[i].Args {
			if !slices.Contains(inputs, exprs[arg]) {
				inputs = append(inputs, exprs[arg])
			}
			place.Inputs = append(place.Inputs, slices.Index(inputs, exprs[arg]))
		}
		own := a.attributes(o, a.Nodes[i])
		place.FirstOutput, with = with.outputs, attributes{outputs: with.outputs + own.outputs, depth: own.depth}
	}
	if inputs == nil {
		return nil
	}
	return g.learner(o, with, inputs).outputs()
}

// joinSources does so for the point sources.
func (s Superposition) joinSources(g *Graph) (outputs []*Expr) {
	all := new(green.Sources)
	for k, a := range s.summands {
		if a.Sources != nil {
			s.places[k][opSources.learnerIndex()].FirstOutput = 2 * all.Pairs
			all.Append(a.Sources)
		}
	}
	if all.Pairs == 0 {
		return nil
	}
	return g.Sources(all)
}

// Join returns the sum of the summands' models.
func (s Superposition) Join(models []Model) Model {
	sum := Model{Ansatz: s.Ansatz, Hidden: make([]int, len(models[0].Hidden))}
	for _, m := range models {
		sum.Blocks = append(sum.Blocks, m.Hidden)
		for i, width := range m.Hidden {
			sum.Hidden[i] += width
		}
	}
	sum.Theta = make([]float64, sum.Shape().Size())
	s.pair(sum, func(summand, own, joint int) { sum.Theta[joint] += models[summand].Theta[own] }) // two inputs may be one
	return sum
}

// Split is the inverse of Join. It reports whether the model has the form of this superposition.
func (s Superposition) Split(sum Model) (models []Model, ok bool) {
	if len(sum.Blocks) != len(s.summands) || sum.Shape().Size() != (Model{Ansatz: s.Ansatz, Hidden: sum.Hidden}).Shape().Size() {
		return nil, false
	}
	for k, a := range s.summands {
		m := Model{Ansatz: a, Hidden: sum.Blocks[k]}
		m.Theta = make([]float64, m.Shape().Size())
		models = append(models, m)
	}
	left := slices.Clone(sum.Theta)
	s.pair(sum, func(summand, own, joint int) { models[summand].Theta[own], left[joint] = left[joint], 0 })
	return models, true
}

// pair visits each parameter of each summand, with its index in the sum's θ.
func (s Superposition) pair(sum Model, visit func(summand, own, joint int)) {
	whole, before := sum.Shape(), make([]int, len(sum.Hidden))
	strength, _ := whole.span(opSources)
	for k, hidden := range sum.Blocks {
		part := Model{Ansatz: s.summands[k], Hidden: hidden}.Shape()
		for _, o := range []op{opNetwork, opCaseNetwork} {
			own, _ := part.span(o)
			joint, _ := whole.span(o)
			place := s.places[k][o.learnerIndex()]
			place.FirstUnits = before
			for i, index := range part.network(o).Within(whole.network(o), place) {
				visit(k, own+i, joint+index)
			}
		}
		for own, end := part.span(opSources); own < end; own, strength = own+1, strength+1 {
			visit(k, own, strength)
		}
		for i, width := range hidden {
			before[i] += width
		}
	}
}
