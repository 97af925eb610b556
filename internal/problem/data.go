package problem

import (
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/samples"
)

// A Datum is a row of the table of the problem's data. Settings, help, checks, the summary, a run's
// identity and every search for jumps and spots go by that table.
type Datum struct {
	Symbol  string // in the Lagrangian; a vector's components add 1 and 2 to it
	Setting string
	Default string // "" for none
	Meaning string
	Role    Role

	text       func(*Statement) *string
	items      func(text string) ([]string, error)                  // nil unless it is a list
	samples    func(*Statement) **samples.Data                      // nil if it takes no file
	fields     func(*Problem) []*Field                              // one for each component
	read       func(p *Problem, text string) (*formula.Expr, error) // nil for the walls, the sensors and the duration, which have stages of their own
	late       bool                                                 // read after the others, as it needs the states within reach or the fluxes
	understood func(*Problem) string                                // nil if its fields say all
	check      func(*Problem) error                                 // once all data are read; may be nil
}

// A Role is the way in which a datum enters the optimality system.
type Role int

// The roles.
const (
	AsTarget      Role = iota
	AsSource           // in the unit of the control, as a bound is
	AsBound            // on the control
	AsCoefficient      // of the state or its gradient
	OnWalls
	AsRegion // 1 where the control acts
	AsWeight // of the misfit
	AsPrice  // of the control
	AtPoints
	AsDuration
	AsInitial
	AsCapacity
	AsFinalTarget
	AsFinalWeight
)

// overTime are the roles that only a problem with a duration has.
var overTime = []Role{AsInitial, AsCapacity, AsFinalTarget, AsFinalWeight}

// Data returns the table. New rows go at its end, since its order is part of a run's identity.
func Data() []Datum {
	return []Datum{
		{Symbol: "y_d", Setting: "PINN_TARGET", Default: "3*(x1>=0)", Meaning: "a formula or a CSV file", Role: AsTarget,
			text: func(s *Statement) *string { return &s.Target }, samples: func(s *Statement) **samples.Data { return &s.TargetSamples },
			fields: func(p *Problem) []*Field { return []*Field{&p.Target} }, read: (*Problem).readInside},
		{Symbol: "f", Setting: "PINN_SOURCE", Default: "0", Meaning: "a formula or a CSV file", Role: AsSource,
			text: func(s *Statement) *string { return &s.Source }, samples: func(s *Statement) **samples.Data { return &s.SourceSamples },
			fields: func(p *Problem) []*Field { return []*Field{&p.Source} }, read: (*Problem).readInside},
		{Symbol: "g", Setting: "PINN_BOUNDARY", Default: "0", Meaning: "a formula", Role: OnWalls,
			text:   func(s *Statement) *string { return &s.Boundary },
			fields: func(p *Problem) []*Field { return []*Field{&p.Boundary} }, read: (*Problem).readBoundary},
		{Symbol: "c", Setting: "PINN_REACTION", Default: "0", Meaning: "a formula in y, x1, x2", Role: AsCoefficient,
			text:   func(s *Statement) *string { return &s.Reaction },
			fields: func(p *Problem) []*Field { return []*Field{&p.Reaction} }, read: (*Problem).readReaction, late: true, check: (*Problem).requireCoercive},
		{Symbol: "u_a", Setting: "PINN_LOWER", Meaning: "a formula", Role: AsBound,
			text:   func(s *Statement) *string { return &s.Lower },
			fields: func(p *Problem) []*Field { return []*Field{&p.Lower} }, read: readBound("-")},
		{Symbol: "u_b", Setting: "PINN_UPPER", Meaning: "a formula", Role: AsBound,
			text:   func(s *Statement) *string { return &s.Upper },
			fields: func(p *Problem) []*Field { return []*Field{&p.Upper} }, read: readBound("+")},
		{Symbol: "κ", Setting: "PINN_DIFFUSION", Default: "1", Meaning: "a formula above 0", Role: AsCoefficient,
			text:   func(s *Statement) *string { return &s.Diffusion },
			fields: func(p *Problem) []*Field { return []*Field{&p.Diffusion} }, read: steady((*Problem).readInside),
			check: func(p *Problem) error { return p.requirePositive("κ", p.Diffusion) }},
		{Symbol: "b", Setting: "PINN_VELOCITY", Default: "0, 0", Meaning: "two smooth formulas", Role: AsCoefficient,
			text:   func(s *Statement) *string { return &s.Velocity },
			fields: func(p *Problem) []*Field { return []*Field{&p.Velocity[0], &p.Velocity[1]} }, read: (*Problem).readContinuous},
		{Symbol: "∂Ω", Setting: "PINN_WALLS", Meaning: "clauses such as top: flux=0", Role: OnWalls,
			text: func(s *Statement) *string { return &s.Walls }, items: splitClauses, fields: (*Problem).wallFields, understood: (*Problem).wallsUnderstood},
		{Symbol: "χ", Setting: "PINN_CONTROL", Default: "1", Meaning: "a condition: where u acts", Role: AsRegion,
			text:   func(s *Statement) *string { return &s.Control },
			fields: func(p *Problem) []*Field { return []*Field{&p.Control} }, read: steady((*Problem).readControl), check: (*Problem).checkControl},
		{Symbol: "w", Setting: "PINN_OBSERVE", Default: "1", Meaning: "a condition or a weight", Role: AsWeight,
			text:   func(s *Statement) *string { return &s.Observe },
			fields: func(p *Problem) []*Field { return []*Field{&p.Observe} }, read: steady((*Problem).readObserve)},
		{Symbol: "Z", Setting: "PINN_ZONES", Meaning: "name: condition; … u is constant on each", Role: AsRegion,
			text: func(s *Statement) *string { return &s.Zones }, items: splitZones, understood: (*Problem).zonesUnderstood,
			fields: func(p *Problem) []*Field { return []*Field{&p.Zoning} }, read: (*Problem).readZones, late: true, check: (*Problem).boundZones},
		{Symbol: "yᵢ", Setting: "PINN_SENSORS", Meaning: "a CSV file of readings at points", Role: AtPoints,
			text: func(s *Statement) *string { return &s.Sensors }, understood: (*Problem).sensorsUnderstood,
			fields: func(*Problem) []*Field { return nil }},
		{Symbol: "β", Setting: "PINN_SPARSITY", Default: "0", Meaning: "the price of ‖u‖₁", Role: AsPrice,
			text:   func(s *Statement) *string { return &s.Sparsity },
			fields: func(p *Problem) []*Field { return []*Field{&p.Sparsity} }, read: steady((*Problem).readSparsity)},
		{Symbol: "T", Setting: "PINN_DURATION", Meaning: "a time; formulas may then use t", Role: AsDuration,
			text: func(s *Statement) *string { return &s.Duration }, understood: (*Problem).durationUnderstood,
			fields: func(*Problem) []*Field { return nil }},
		{Symbol: "y_0", Setting: "PINN_INITIAL", Meaning: "y at t = 0: a formula or a CSV file", Role: AsInitial,
			text: func(s *Statement) *string { return &s.Initial }, samples: func(s *Statement) **samples.Data { return &s.InitialSamples },
			fields: func(p *Problem) []*Field { return []*Field{&p.Initial} }, read: (*Problem).readInitial},
		{Symbol: "ρ", Setting: "PINN_CAPACITY", Default: "1", Meaning: "a formula above 0", Role: AsCapacity,
			text:   func(s *Statement) *string { return &s.Capacity },
			fields: func(p *Problem) []*Field { return []*Field{&p.Capacity} }, read: steady((*Problem).readInside),
			check: func(p *Problem) error { return p.requirePositive("ρ", p.Capacity) }},
		{Symbol: "y_T", Setting: "PINN_FINAL_TARGET", Meaning: "for y at t = T: a formula or a CSV file", Role: AsFinalTarget,
			text: func(s *Statement) *string { return &s.FinalTarget }, samples: func(s *Statement) **samples.Data { return &s.FinalSamples },
			fields: func(p *Problem) []*Field { return []*Field{&p.FinalTarget} }, read: (*Problem).readFinalTarget},
		{Symbol: "w_T", Setting: "PINN_FINAL_OBSERVE", Default: "1", Meaning: "a condition or a weight", Role: AsFinalWeight,
			text:   func(s *Statement) *string { return &s.FinalObserve },
			fields: func(p *Problem) []*Field { return []*Field{&p.FinalObserve} }, read: (*Problem).readFinalObserve},
	}
}

// Text returns where a statement holds the datum as it was typed. An empty text stands for the default.
func (d Datum) Text(s *Statement) *string { return d.text(s) }

// Samples returns where a statement holds the datum's samples, or nil if it takes no file.
func (d Datum) Samples(s *Statement) **samples.Data {
	if d.samples == nil {
		return nil
	}
	return d.samples(s)
}

// Understood returns the datum as it was read, which is "" for samples and for none.
func (d Datum) Understood(p *Problem) string {
	if d.understood != nil {
		return d.understood(p)
	}
	var components []string
	for _, f := range d.fields(p) {
		if f.Formula != nil {
			components = append(components, f.Formula.String())
		}
	}
	return strings.Join(components, ", ")
}

// Usual reports whether the problem has the datum's default.
func (d Datum) Usual(p *Problem) bool {
	return d.Understood(p) == d.Default && (d.samples == nil || d.fields(p)[0].Samples == nil)
}

// A component is one field of a datum.
type component struct {
	*Field
	Datum
	symbol string
}

// components lists the fields that are given, of the data in these roles or else of all.
func (p *Problem) components(roles ...Role) (all []component) {
	for _, d := range Data() {
		fields := d.fields(p)
		for k, f := range fields {
			c := component{f, d, d.Symbol}
			if len(fields) > 1 {
				c.symbol += string(rune('1' + k))
			}
			if *f != (Field{}) && (roles == nil || slices.Contains(roles, d.Role)) {
				all = append(all, c)
			}
		}
	}
	return all
}

// inCells are the roles of the data that are integrated over the domain.
var inCells = []Role{AsTarget, AsSource, AsBound, AsCoefficient, AsRegion, AsWeight, AsInitial, AsCapacity, AsFinalTarget, AsFinalWeight}
