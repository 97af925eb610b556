package problem

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// MaxZones limits PINN_ZONES.
const MaxZones = 64

const zoneGrammar = "write zones such as west: rect(0,0.4,0,1); east: x1>0.6"

// A Zone is a part of the domain, or of the controlled walls, on which the control is one number. It stays in place over a family.
type Zone struct {
	Name         string        // as typed
	Where        *formula.Expr // 1 in it and else 0, in the coordinates alone
	Inside       geometry.Point
	Box          geometry.Box  // round it
	Lower, Upper *formula.Expr // the tightest values of the bounds in it, in γ, the parameters and t; nil for none

	rule  func() Rule
	spans []geometry.Span // of the walls, if it lies on them
}

// Rule is an accurate quadrature on the zone, of some thousand points.
func (z Zone) Rule() Rule { return z.rule() }

// opensZone matches a name and its colon. The colon of a choice, c ? a : b, has a question mark before it.
var opensZone = regexp.MustCompile(`^[\s\pZ]*([^\s\pZ:?][^:?\n]*?)[\s\pZ]*:`)

func splitZones(text string) ([]string, error) {
	return splitList(text, MaxZones, func(item, line string) bool {
		return opensZone.MatchString(line) && strings.Count(item, ":") > strings.Count(item, "?")
	})
}

// readZones returns the number of the zone at each place, counted from 1, and 0 outside them all.
func (p *Problem) readZones(text string) (zoning *formula.Expr, err error) {
	items, err := splitZones(text)
	if err != nil {
		return nil, err
	}
	if len(items) > MaxZones {
		return nil, fmt.Errorf("there are %d zones, and the limit is %d; join some with ||, or unset it for a control that varies freely", len(items), MaxZones)
	} else if len(items) == 0 {
		return nil, nil
	} else if _, everywhere := p.Control.Formula.Constant(); !everywhere {
		return nil, errors.New("the zones say where the control acts, and so does PINN_CONTROL; unset that, or write its condition into the zones with &&")
	}
	conditions := make([]*formula.Expr, len(items))
	for i, item := range items {
		head := opensZone.FindStringSubmatch(item)
		if head == nil {
			return nil, fmt.Errorf("%.60q needs a name, a colon and a condition; %s", brief(item), zoneGrammar)
		}
		if conditions[i], err = p.addZone(head[1], item[len(head[0]):]); err != nil {
			return nil, fmt.Errorf("the zone %.40q: %w", head[1], err)
		}
	}
	if err := p.requireApart(); err != nil {
		return nil, err
	}
	zoning = formula.Number(0)
	for i, where := range slices.Backward(conditions) {
		zoning = formula.Call(formula.Cond, where, formula.Number(float64(i+1)), zoning)
	}
	if !p.WallControl() {
		return zoning, nil
	}
	for k, c := range p.Conditions {
		if c.Controlled() {
			gain := c.Flux.Formula.Derivative(Control)
			p.Conditions[k].gain.Formula = gain
			acting := formula.Call(formula.Cond, zoning, gain, formula.Number(0))
			p.Conditions[k].Flux.Formula, p.Conditions[k].Zoning.Formula = withGain(c.Flux.Formula, acting), zoning
		}
	}
	return nil, nil
}

// addZone returns the zone's condition, with the parameters still in it.
func (p *Problem) addZone(name, text string) (*formula.Expr, error) {
	if slices.ContainsFunc(p.Zones, func(z Zone) bool { return strings.EqualFold(z.Name, name) }) {
		return nil, errors.New("its name is given twice; rename one, or join them with ||")
	} else if strings.Count(text, ":") > strings.Count(text, "?") {
		return nil, errors.New("it runs into the next zone; put ; between them")
	}
	condition, err := p.parseCondition(text)
	if err != nil {
		return nil, err
	}
	if input := p.VaryingIn(condition); p.Evolves() && condition.Uses(Time) {
		return nil, errors.New("a zone cannot vary in time; to switch it off for a while, write that into PINN_LOWER and PINN_UPPER")
	} else if input != "" {
		return nil, fmt.Errorf("a zone cannot move with %s yet; make one run for each place, or let PINN_CONTROL move", input)
	}
	z := Zone{Name: name, Where: indicator(condition.Bind(p.Values(p.Middle())))}
	if z.Where, err = plane(p.Domain).accept(z.Where); err != nil {
		return nil, err
	}
	z.Box, z.rule = p.boxAround(z.Where), sync.OnceValue(func() Rule { return p.ruleOn(z.Where) })
	r := plane(p.Domain)
	r.variables[0].Range, r.variables[1].Range = Range{z.Box.Min.X1, z.Box.Max.X1}, Range{z.Box.Min.X2, z.Box.Max.X2}
	switch centre := z.Box.Centre(); {
	case p.WallControl() && len(z.Rule().Points) == 0:
		return nil, errors.New("it is empty: a flux in PINN_WALLS has u, so zones divide those walls, and its condition holds on no part of them")
	case p.WallControl():
		z.spans, z.Inside = p.spansOf(z.Where), z.Rule().Points[len(z.Rule().Points)/2]
	case r.clearlyIn(r.compile(z.Where), []float64{centre.X1, centre.X2}):
		z.Inside = centre
	default:
		at := r.pointWhere(z.Where)
		if at == nil {
			return nil, errors.New("it is empty, as its condition holds nowhere in the domain; check it against the domain's coordinates")
		}
		z.Inside = place(at)
	}
	p.Zones = append(p.Zones, z)
	return condition, nil
}

// requireApart refuses zones that share more than a border.
func (p *Problem) requireApart() error {
	for i, a := range p.Zones {
		for _, b := range p.Zones[:i] {
			shared := min(min(a.Box.Max.X1, b.Box.Max.X1)-max(a.Box.Min.X1, b.Box.Min.X1), min(a.Box.Max.X2, b.Box.Max.X2)-max(a.Box.Min.X2, b.Box.Min.X2))
			if shared < p.Domain.Resolution() && !p.WallControl() || p.WallControl() && !slices.ContainsFunc(a.spans, b.meets) {
				continue
			}
			if both := p.ruleOn(formula.Call(formula.And, a.Where, b.Where)); len(both.Points) > 0 && both.Size() > 1e-6*min(a.Rule().Size(), b.Rule().Size()) {
				x := both.Points[len(both.Points)/2]
				return fmt.Errorf("the zones %.40q and %.40q overlap, as at (%.4g, %.4g); move one, or take it out of the other, as in a && !b", b.Name, a.Name, x.X1, x.X2)
			}
		}
	}
	return nil
}

// meets reports whether a zone on walls has more than a point in common with a span.
func (z Zone) meets(s geometry.Span) bool {
	return slices.ContainsFunc(z.spans, func(own geometry.Span) bool {
		return own.Wall == s.Wall && min(own.To, s.To)-max(own.From, s.From) > 1e-9
	})
}

// zoneEnds returns the values of a wall's parameter at which zones end within a stretch.
func (l *Layout) zoneEnds(s Stretch) (ends []float64) {
	near := l.domain.Resolution() / l.domain.Walls()[s.Wall].Length()
	for _, z := range l.Zones {
		for _, span := range z.spans {
			for _, t := range [...]float64{span.From, span.To} {
				if span.Wall == s.Wall && s.From+near < t && t < s.To-near {
					ends = append(ends, t)
				}
			}
		}
	}
	slices.Sort(ends)
	return slices.CompactFunc(ends, func(a, b float64) bool { return math.Abs(a-b) < near })
}

// ZoneNumber is that of the zone, in the cells or on a controlled wall, from 1. It is 0 elsewhere.
func (p *Problem) ZoneNumber() *formula.Expr {
	return p.Everywhere(p.OnWalls(cmp.Or(p.Zoning.Formula, formula.Number(0))), func(k int) *formula.Expr { return p.OnWalls(p.Conditions[k].Zoning.Formula) })
}

// zonesUnderstood lists the zones' names and conditions.
func (p *Problem) zonesUnderstood() string {
	var parts []string
	for _, z := range p.Zones {
		parts = append(parts, z.Name+": "+z.Where.String())
	}
	return strings.Join(parts, "; ")
}
