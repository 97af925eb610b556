package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// Limits that keep the squares in the objective within float64.
const (
	maxValue       = 1e100 // of data and parameters
	maxScaledGamma = 1e30  // of γλ₁² and of its reciprocal
)

// New reads a statement, and checks it for every case of the family. An error
// names the setting at fault.
func New(s Statement) (*Problem, error) {
	s.Params = strings.Join(paramItems(s.Params), ",") // as readers of a saved model expect them
	return (&Problem{Statement: s}).read()
}

// A stage reads or checks a part of the statement. Its errors are put down to the setting.
type stage struct {
	setting string
	run     func() error
}

func (p *Problem) read() (*Problem, error) {
	s := p.Statement
	p.untargeted = s.Target == "" && s.TargetSamples == nil && s.TracksBesideTarget()
	for _, stage := range p.stages() {
		if err := stage.run(); err != nil {
			return nil, fmt.Errorf("%s: %w", stage.setting, p.explainTime(err))
		}
	}
	return p.Whole(), nil
}

func (p *Problem) stages() []stage {
	var data, lateData, checks []stage
	for _, d := range Data() {
		read := stage{d.Setting, func() error { return p.readDatum(d) }}
		if d.late {
			lateData = append(lateData, read)
		} else if d.read != nil {
			data = append(data, read)
		}
		if d.check != nil {
			checks = append(checks, stage{d.Setting, func() error { return d.check(p) }})
		}
	}
	slices.Reverse(checks) // later rows hold the higher derivatives, on which the others' checks rest
	return slices.Concat(
		[]stage{
			{"PINN_DEFINE", p.readDefinitions},
			{"PINN_DOMAIN", p.readDomain},
			{"PINN_GAMMA", p.readGamma},
			{"PINN_PARAMS", p.readParams},
			{"PINN_DURATION", p.readDuration},
			{"PINN_WALLS", p.readWalls},
		},
		data,
		[]stage{
			{"PINN_WALLS", p.readWallValues},
			{"PINN_SENSORS", p.readSensors},
			// The states within reach are now known, for which formulas in y are checked.
			{"PINN_WALLS", p.readFluxes},
			{"PINN_DIFFUSION", p.findMaterials},
		},
		lateData,
		[]stage{
			{"PINN_SENSORS", p.findSensorStretches},
			{"PINN_OBSERVE", p.findEquivalent},
			{"PINN_LOWER and PINN_UPPER", p.checkBounds},
		},
		checks,
		[]stage{
			{"PINN_DURATION", p.checkDuration},
			{"PINN_WALLS", p.requireHeld},
			{"PINN_GAMMA", p.checkGamma},
			{"PINN_TARGET, PINN_SOURCE and PINN_BOUNDARY", p.checkSize},
			{"PINN_PARAMS", p.checkParamsUsed},
		})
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

func (p *Problem) readInside(text string) (*formula.Expr, error) { return p.readOn(p.scope(), text) }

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

// Restore reads the statement of a saved model. It accepts what New has come to refuse since models were
// first saved, and gives an ambiguous formula the meaning that the model was trained for.
func Restore(s Statement) (*Problem, error) {
	if p, err := (&Problem{Statement: s, restored: true}).read(); err == nil {
		return p, nil
	}
	for _, list := range []*string{&s.Domain, &s.Gamma, &s.Params} {
		*list = formula.RestateNumbers(*list)
	}
	names := append(inputNames(s), "x1", "x2", State)
	for _, d := range Data() {
		*d.text(&s) = formula.Restate(*d.text(&s), names...)
	}
	return (&Problem{Statement: s, restored: true}).read()
}
