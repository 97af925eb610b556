package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// MaxStretches limits the parts into which names, clauses and materials cut the boundary.
const MaxStretches = 512

// readWalls gives each stretch the last clause that sets its value or flux, and the last that sets its target.
// What is left has y = g. The fluxes are read afterwards, once the states within reach are known.
func (p *Problem) readWalls() error {
	clauses, err := parseClauses(p.Statement.Walls)
	if err != nil {
		return err
	}
	for _, side := range p.Domain.Sides() {
		p.Stretches = append(p.Stretches, Stretch{Span: side.Span, Name: side.Name})
	}
	p.clauses = clauses
	selections := make([]func(Stretch) bool, len(clauses))
	for i, c := range clauses {
		if selections[i], err = p.selection(&clauses[i]); err != nil {
			return c.fault("%w", err)
		}
	}
	for i, s := range p.Stretches {
		var source wallSource
		for k := range clauses {
			c := &clauses[k]
			if selected := selections[k](s); selected && c.settings["y"]+c.settings["flux"] != "" {
				source.condition = c
			}
			if c.settings["target"] != "" && selections[k](s) {
				source.target = c
			}
		}
		if !slices.Contains(p.wallSources, source) {
			p.wallSources = append(p.wallSources, source)
		}
		p.Stretches[i].Condition = slices.Index(p.wallSources, source)
	}
	p.Conditions = make([]Condition, len(p.wallSources))
	return nil
}

// A wallSource is the clauses that make a Condition. Either may be nil.
type wallSource struct{ condition, target *clause }

// selection cuts the stretches where the clause begins and ends, and returns its test for a stretch.
func (p *Problem) selection(c *clause) (func(Stretch) bool, error) {
	known := p.wallNames()
	for _, name := range c.names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the domain has no wall %.30q; its walls are %s", name, brief(strings.Join(known, ", ")))
		}
	}
	named := func(s Stretch) bool {
		return slices.ContainsFunc(namesOf(p.Domain, s), func(name string) bool { return slices.Contains(c.names, name) })
	}
	if c.where == "" {
		return named, nil
	}
	where, err := p.parseCondition(c.where)
	if err != nil {
		return nil, fmt.Errorf("after where: %w", err)
	}
	if input := p.VaryingIn(where); input != "" {
		return nil, fmt.Errorf("the end of a condition cannot move with %s; write the choice into a flux, as in flux = x1<%[1]s ? 0 : -1e3*(y-20)", input)
	}
	c.selector, where = where, indicator(where.Bind(p.Values(p.Middle())))
	if _, err := p.onStretches(named).accept(where); err != nil && !p.restored {
		return nil, fmt.Errorf("after where: %w", err)
	}
	traces := map[int]*trace{}
	for _, s := range slices.Clone(p.Stretches) {
		if !named(s) || traces[s.Wall] != nil {
			continue
		}
		f := p.newTrace(geometry.Span{Wall: s.Wall, To: 1}, where)
		if traces[s.Wall] = f; len(f.gaps)+len(p.Stretches) > MaxStretches || f.unseen > 0 {
			return nil, fmt.Errorf("it cuts the walls into over %d parts; write so fine a pattern into a flux", MaxStretches)
		}
		for _, gap := range f.gaps {
			if f.at(gap.From) != f.at(gap.To) {
				p.cut(s.Wall, gap.At(0.5))
			}
		}
	}
	selected := func(s Stretch) bool { return named(s) && traces[s.Wall].at(s.At(0.4713)) != 0 }
	if !slices.ContainsFunc(p.Stretches, selected) {
		return nil, errors.New("the condition after where holds on no part of these walls; check it against their coordinates")
	}
	return selected, nil
}

// readWallValues reads the clauses' values and targets.
func (p *Problem) readWallValues() (err error) {
	for k, source := range p.wallSources {
		c, r := &p.Conditions[k], p.scopeOf(k)
		c.Name = "the other walls"
		if source.target != nil {
			if c.Target.Formula, err = p.readOn(r, source.target.settings["target"]); err != nil {
				return source.target.fault("%w", err)
			}
			c.Name = source.target.head
		}
		switch from := source.condition; {
		case from == nil:
			c.Value = p.Boundary
			continue
		case from.settings["y"] == "":
			c.Flux.Formula = formula.Number(0) // until it is read
		default:
			c.Value.Formula, err = p.readOn(r, from.settings["y"])
		}
		if unknown, ok := errors.AsType[formula.UnknownName](err); ok && unknown.Name == "u" {
			return source.condition.fault("the control cannot set a wall's value yet; flux=1e3*(u-y) comes close, with a factor far above κ over the domain's size")
		} else if err != nil {
			return source.condition.fault("%w", err)
		}
		if c.Name = source.condition.head; source.target != nil && source.target != source.condition {
			c.Name += " with the target of " + source.target.head
		}
	}
	return p.requireFreeTargets()
}

// requireFreeTargets refuses a target that no control can move the state towards.
func (p *Problem) requireFreeTargets() error {
	for _, source := range p.wallSources {
		free := func(other wallSource) bool {
			return other.target == source.target && other.condition != nil && other.condition.settings["flux"] != ""
		}
		if source.target != nil && !slices.ContainsFunc(p.wallSources, free) {
			return source.target.fault("the state is fixed on these walls, so no control can move it towards the target; give them a flux, as in flux=0")
		}
	}
	return nil
}

// readFluxes reads the fluxes, which must be smooth in y and linear in u.
func (p *Problem) readFluxes() error {
	for k, source := range p.wallSources {
		if p.Conditions[k].Fixed() {
			continue
		}
		flux, err := p.readFlux(p.scopeOf(k), source.condition.settings["flux"])
		if err != nil {
			return source.condition.fault("%w", err)
		}
		p.Conditions[k].Flux.Formula = flux
	}
	for _, c := range p.clauses {
		if !p.WallControl() && !p.restored && p.namesControl(c.settings["flux"]) {
			return c.fault("the control cannot act, as its factor is 0 or a later clause replaces this one on all its walls; put the general clauses first")
		}
	}
	return nil
}

// namesControl reports whether a flux cannot be read without u. Unlike its formula, that shows a u whose factor is 0.
func (p *Problem) namesControl(flux string) bool {
	names := append(p.scope().names(), State)
	_, without := p.defined.Parse(flux, names...)
	_, with := p.defined.Parse(flux, append(names, "u")...)
	return without != nil && with == nil
}

func (p *Problem) readFlux(r scope, text string) (*formula.Expr, error) {
	flux, err := p.parse(text, append(r.names(), State, "u")...)
	if err != nil {
		return nil, err
	}
	if flux.Uses("u") && slices.Contains(r.names(), "u") {
		return nil, errors.New("u is the control here, and a parameter too; rename the parameter")
	}
	gain := flux.Derivative("u")
	if gain.Uses("u") || len(flux.Switches("u")) > 0 {
		return nil, errors.New("the flux must be linear in u; to limit the control, use PINN_LOWER and PINN_UPPER")
	}
	acts := flux.Uses("u")
	if gain, err = p.acceptInState(r, gain); err != nil {
		return nil, err
	}
	if size := r.times(Param{State, p.givenStates()}); acts && !size.somewhere(gain) {
		return nil, errors.New("the factor of u is 0 on all these walls, so the control cannot act; check it against their coordinates")
	}
	if flux, err = p.acceptInState(r, flux.Bind(map[string]float64{"u": 0})); err != nil {
		return nil, err
	}
	return withGain(flux, gain), nil
}

// withGain returns a flux with this factor of the control.
func withGain(flux, gain *formula.Expr) *formula.Expr {
	return formula.Call(formula.Add, flux.Bind(map[string]float64{Control: 0}), formula.Call(formula.Mul, gain, formula.Variable(Control)))
}

// wallsUnderstood lists each stretch's condition, whatever the clauses were that led to it. It is "" if there are none.
func (p *Problem) wallsUnderstood() string {
	var parts []string
	for _, s := range p.Stretches {
		if c := p.Conditions[s.Condition]; p.wallSources[s.Condition] != (wallSource{}) {
			parts = append(parts, fmt.Sprintf("%s %d %.12g..%.12g: y=%s flux=%s target=%s", s.Name, s.Wall, s.From, s.To, c.Value.text(), c.Flux.text(), c.Target.text()))
		}
	}
	return strings.Join(parts, "; ")
}
