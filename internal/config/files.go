package config

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
	"pinnoc/internal/problem/sensors"
)

// fileName matches what no formula can be: text that starts as a path does, or ends in an extension
// (which 1.e3 and np.pi do not). So what a setting means never depends on which files exist.
var fileName = regexp.MustCompile(`^(\.{0,2}|~|[A-Za-z]:)[/\\]|[^.]\.(gz|[A-Za-z]{3}\w*)$`)

// namesFile reports whether the value of a setting is a path.
func namesFile(name, value string) bool {
	takesSamples := func(d problem.Datum) bool { return d.Setting == name && d.Samples(new(problem.Statement)) != nil }
	return value != "" && slices.Contains([]string{"PINN_OUT", "PINN_AT", "PINN_MODEL"}, name) ||
		value != "" && name == "PINN_SENSORS" && keyword(value) != "none" ||
		fileName.MatchString(value) && slices.ContainsFunc(problem.Data(), takesSamples)
}

// loadFiles reads the files that the problem's data name. saved is the problem of PINN_MODEL, or the default one.
func (s *Settings) loadFiles(saved problem.Statement) (err error) {
	p := &s.Problem
	for _, d := range problem.Data() {
		switch text := *d.Text(p); {
		case d.Role == problem.AtPoints:
			p.SensorTable, err = contentOf(d.Setting, text, saved.Sensors, saved.SensorTable, s.loadSensors)
		case d.Samples(p) != nil:
			*d.Samples(p), err = contentOf(d.Setting, text, *d.Text(&saved), *d.Samples(&saved), samples.Load)
		case fileName.MatchString(formula.Uncommented(text)):
			err = fmt.Errorf("%s=%.60q looks like a file, but only PINN_TARGET, PINN_SOURCE, PINN_SENSORS, PINN_INITIAL and PINN_FINAL_TARGET take one; give a formula", d.Setting, text)
		}
		if err != nil {
			return err
		}
	}
	if p.TargetSamples != nil && p.TargetSamples != saved.TargetSamples && p.TargetSamples.Few() && p.Duration == "" {
		s.Notes = append(s.Notes, fmt.Sprintf("PINN_TARGET has only %d scattered samples, and their interpolant is tracked everywhere; "+
			"if they are readings, give the file as PINN_SENSORS instead, which fits them only where they were taken", len(p.TargetSamples.Values)))
	}
	return nil
}

// contentOf returns nil for a formula. A saved model's copy stands in for its file where that is gone.
func contentOf[T samples.Data | problem.SensorTable](name, value, savedValue string, saved *T, load func(path string) (*T, error)) (*T, error) {
	if !given(name) {
		return saved, nil
	}
	if !namesFile(name, value) {
		return nil, nil
	}
	data, err := load(value)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && value == savedValue:
		return saved, nil
	case missing:
		return nil, fmt.Errorf("%s: there is no file %q; check its name and the folder that you are in", name, value)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

func (s *Settings) loadSensors(path string) (*problem.SensorTable, error) {
	file, err := sensors.Load(path)
	if err != nil {
		return nil, err
	}
	for _, note := range file.Notes {
		s.Notes = append(s.Notes, path+": "+note)
	}
	defined, _ := s.Problem.Definitions()
	if domain, err := geometry.ParseWith(defined, s.Problem.Domain); err == nil { // else problem.New says what is wrong
		if err := file.MeantFor(domain.Bounds()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return &file.SensorTable, nil
}
