package problem

import (
	"errors"
	"fmt"
	"slices"

	"pinnoc/internal/formula"
	"pinnoc/internal/geometry"
	"pinnoc/internal/samples"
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
	for _, stage := range []struct {
		setting string
		run     func() error
	}{
		{"PINN_DOMAIN", p.readDomain},
		{"PINN_GAMMA", p.readGamma},
		{"PINN_PARAMS", func() (err error) { p.Params, err = parseParams(s.Params); return err }},
		{"PINN_TARGET", func() (err error) { p.Target, err = p.readField(s.Target, s.TargetSamples); return err }},
		{"PINN_SOURCE", func() (err error) { p.Source, err = p.readField(s.Source, s.SourceSamples); return err }},
		{"PINN_BOUNDARY", func() (err error) { p.Boundary, err = p.region().boundary().read(s.Boundary); return err }},
		{"PINN_LOWER", func() (err error) { p.Lower, err = p.readBound(s.Lower, "-"); return err }},
		{"PINN_UPPER", func() (err error) { p.Upper, err = p.readBound(s.Upper, "+"); return err }},
		{"PINN_LOWER and PINN_UPPER", p.checkBounds},
		{"PINN_REACTION", p.readReaction},
		{"PINN_TARGET, PINN_SOURCE and PINN_BOUNDARY", p.checkSize},
		{"PINN_PARAMS", p.checkParamsUsed},
	} {
		if err := stage.run(); err != nil {
			return nil, fmt.Errorf("%s: %w", stage.setting, err)
		}
	}
	return p, nil
}

func (p *Problem) readDomain() (err error) {
	p.Domain, err = geometry.Parse(p.Statement.Domain)
	if unknown, ok := errors.AsType[formula.UnknownName](err); ok && slices.Contains(inputNames(p.Statement), unknown.Name) {
		return fmt.Errorf("the domain cannot depend on parameters, and %s is one; write a number in its place, and make one run for each shape", unknown.Name)
	}
	return err
}

// inputNames returns gamma and the parameters' names. A fault in the parameters is left for their own stage.
func inputNames(s Statement) []string {
	names := []string{"gamma"}
	params, _ := parseParams(s.Params)
	for _, param := range params {
		names = append(names, param.Name)
	}
	return names
}

func (p *Problem) readGamma() (err error) {
	if p.Gamma, err = parseRange(p.Statement.Gamma); err != nil {
		return err
	}
	switch {
	case p.Gamma.Low < 0:
		return fmt.Errorf("γ must be positive, not %g, which would reward a large control; try 1e-3, or a range such as 1e-4..1", p.Gamma.Low)
	case p.Gamma.Low == 0:
		return errors.New("γ must be positive, not 0, as both solvers get the control by dividing the adjoint by γ; try a small one such as 1e-6, " +
			"which between two bounds comes near the bang-bang control, or a range such as 1e-4..1")
	}
	eigenvalue := p.Domain.EigenvalueBound()
	for _, gamma := range []float64{p.Gamma.Low, p.Gamma.High} {
		if size := stiffness(gamma, eigenvalue); size < 1/maxStiffness || size > maxStiffness {
			return fmt.Errorf("γ = %g is out of all proportion to the domain: γλ₁² must lie between %g and %g, and is 1 near γ = %.1g",
				gamma, 1/maxStiffness, maxStiffness, 1/stiffness(1, eigenvalue))
		}
	}
	return nil
}

func (p *Problem) readField(text string, data *samples.Data) (Field, error) {
	if data == nil {
		e, err := p.region().read(text)
		return Field{Formula: e}, err
	}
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
	if err != nil {
		return Field{}, fmt.Errorf("%s: %w", text, err)
	}
	return Field{Samples: field}, nil
}

func (p *Problem) checkParamsUsed() error {
	formulas := present(p.Target.Formula, p.Source.Formula, p.Boundary, p.Lower, p.Upper, p.Reaction)
	for _, param := range p.Params {
		if !slices.ContainsFunc(formulas, func(e *formula.Expr) bool { return e.Uses(param.Name) }) {
			return fmt.Errorf("no formula depends on %s; use it in the target, source, boundary values, bounds or reaction, or remove it", param.Name)
		}
	}
	return nil
}

// present returns the formulas that are not nil.
func present(formulas ...*formula.Expr) []*formula.Expr {
	return slices.DeleteFunc(formulas, func(e *formula.Expr) bool { return e == nil })
}
