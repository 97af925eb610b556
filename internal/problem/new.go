package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// Limits that keep the squares in the objective within float64.
const (
	maxValue     = 1e100 // of data and parameters
	maxStiffness = 1e30  // of γλ₁² and of its reciprocal
)

// New reads a statement, and checks it for every case of the family. An error
// names the setting at fault.
func New(s Statement) (*Problem, error) { return (&Problem{Statement: s}).read() }

func (p *Problem) read() (*Problem, error) {
	s := p.Statement
	p.untargeted = s.Target == "" && s.TargetSamples == nil && s.TracksBesideTarget()
	type stage struct {
		setting string
		run     func() error
	}
	stages := []stage{
		{"PINN_DEFINE", p.readDefinitions},
		{"PINN_DOMAIN", p.readDomain},
		{"PINN_GAMMA", p.readGamma},
		{"PINN_PARAMS", func() (err error) { p.Params, err = p.parseParams(s.Params); return err }},
		{"PINN_DURATION", p.readDuration},
		{"PINN_WALLS", p.readWalls},
	}
	var ofState []stage // formulas in y are checked for the states that the other data lead to
	for _, d := range Data() {
		switch read := (stage{d.Setting, func() error { return p.readDatum(d) }}); {
		case d.Role == AsDuration:
		case d.Role == AtPoints:
			stages, ofState = append(stages, stage{d.Setting, p.readSensors}), append(ofState, stage{d.Setting, p.findSensorStretches})
		case d.read == nil:
			stages, ofState = append(stages, stage{d.Setting, p.readWallValues}), append(ofState, stage{d.Setting, p.readFluxes}, stage{"PINN_DIFFUSION", p.findMaterials})
		case d.Symbol == "c", d.Symbol == "Z": // the fluxes say whether zones lie on walls
			ofState = append(ofState, read)
		default:
			stages = append(stages, read)
		}
	}
	stages = append(append(stages, ofState...), stage{"PINN_OBSERVE", p.findEquivalent})
	stages = append(stages, stage{"PINN_LOWER and PINN_UPPER", p.checkBounds})
	for _, d := range slices.Backward(Data()) { // later rows hold the higher derivatives, on which the others' checks rest
		if d.check != nil {
			stages = append(stages, stage{d.Setting, func() error { return d.check(p) }})
		}
	}
	for _, stage := range append(stages,
		stage{"PINN_DURATION", p.checkDuration}, stage{"PINN_WALLS", p.requireHeld}, stage{"PINN_GAMMA", p.checkGamma}, stage{"PINN_TARGET, PINN_SOURCE and PINN_BOUNDARY", p.checkSize}, stage{"PINN_PARAMS", p.checkParamsUsed}) {
		if err := stage.run(); err != nil {
			return nil, fmt.Errorf("%s: %w", stage.setting, p.explainTime(err))
		}
	}
	return p.Whole(), nil
}

func (p *Problem) readDatum(d Datum) (err error) {
	text, fields := cmp.Or(*d.text(&p.Statement), d.Default), d.fields(p)
	if d.Role == AsTarget && p.untargeted {
		text = "0"
	}
	if d.samples != nil && *d.samples(&p.Statement) != nil {
		if fields[0].Samples, err = p.readSamples(*d.samples(&p.Statement)); err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
		return nil
	}
	texts := []string{text}
	if len(fields) > 1 {
		if texts = formula.Components(text); len(texts) != len(fields) {
			return fmt.Errorf("it has %d components, and needs %d; write them with a comma between, and decimals with a point, as in 1.5, -x1", len(texts), len(fields))
		}
	}
	for k, f := range fields {
		if f.Formula, err = d.read(p, texts[k]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Problem) readInside(text string) (*formula.Expr, error) { return p.readOn(p.region(), text) }

// readBoundary reads g, which need be finite only where no clause sets a condition.
func (p *Problem) readBoundary(text string) (*formula.Expr, error) {
	return p.readOn(p.onStretches(func(s Stretch) bool { return p.wallSources[s.Condition].condition == nil }), text)
}

func (p *Problem) readDomain() (err error) {
	p.Domain, err = geometry.ParseWith(p.defined, p.Statement.Domain)
	if unknown, ok := errors.AsType[formula.UnknownName](err); ok && slices.Contains(inputNames(p.Statement), unknown.Name) {
		return fmt.Errorf("the domain cannot depend on parameters, and %s is one; write a number in its place, and make one run for each shape", unknown.Name)
	}
	p.domain, p.eigenvalue = p.Domain, sync.OnceValue(p.findEigenvalue)
	return err
}

func (p *Problem) readGamma() (err error) {
	if p.Gamma, err = p.parseRange(p.Statement.Gamma); err != nil {
		return err
	}
	switch {
	case p.Gamma.Low < 0:
		return fmt.Errorf("γ must be positive, not %g, which would reward a large control; try 1e-3, or a range such as 1e-4..1", p.Gamma.Low)
	case p.Gamma.Low == 0:
		return errors.New("γ must be positive, not 0, as both solvers get the control by dividing the adjoint by γ; try a small one such as 1e-6, " +
			"which between two bounds comes near the bang-bang control, or a range such as 1e-4..1")
	}
	return nil
}

func (p *Problem) checkGamma() error {
	eigenvalue := p.At(p.Middle()).Typical().Diffusion * p.Domain.EigenvalueBound()
	for _, gamma := range []float64{p.Gamma.Low, p.Gamma.High} {
		if size := stiffness(gamma*p.Equivalent.Gamma(), eigenvalue); size < 1/maxStiffness || size > maxStiffness {
			return fmt.Errorf("γ = %g is out of all proportion to the domain: γλ₁² must lie between %g and %g, and is 1 near γ = %.1g",
				gamma, 1/maxStiffness, maxStiffness, 1/stiffness(p.Equivalent.Gamma(), eigenvalue))
		}
	}
	return nil
}

func (p *Problem) readSamples(data *samples.Data) (*samples.Field, error) {
	field, err := samples.New(data)
	if err == nil && !p.restored {
		err = field.MeantFor(p.Domain)
	}
	if err == nil {
		err = field.Covers(p.Domain)
	}
	if err == nil && slices.ContainsFunc(data.Values, func(v float64) bool { return !moderate(v) }) {
		err = fmt.Errorf("a value is beyond %g; choose larger units", maxValue)
	}
	return field, err
}

func (p *Problem) checkParamsUsed() error {
	for _, param := range p.Whole().Params {
		inDatum := func(c component) bool { return c.Formula != nil && c.Formula.Uses(param.Name) }
		inWhere := func(c clause) bool { return c.selector != nil && c.selector.Uses(param.Name) }
		if !slices.ContainsFunc(p.components(), inDatum) && !slices.ContainsFunc(p.clauses, inWhere) {
			return fmt.Errorf("no formula depends on %s; use it in one of the problem's data, or remove it", param.Name)
		}
	}
	return nil
}
