package config

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"

	"pinnoc/internal/problem"
	"pinnoc/internal/samples"
)

// fileName matches what no formula can be: text that starts as a path does, or ends in an extension
// (which 1.e3 and np.pi do not). So what a setting means never depends on which files exist.
var fileName = regexp.MustCompile(`^(\.{0,2}|~|[A-Za-z]:)[/\\]|[^.]\.(gz|[A-Za-z]{3}\w*)$`)

// loadSamples reads the files that the target and the source name. saved is the problem of PINN_MODEL, or the default one.
func loadSamples(p *problem.Statement, saved problem.Statement) (err error) {
	for _, v := range [][2]string{{"PINN_BOUNDARY", p.Boundary}, {"PINN_LOWER", p.Lower}, {"PINN_UPPER", p.Upper}, {"PINN_REACTION", p.Reaction}} {
		if fileName.MatchString(v[1]) {
			return fmt.Errorf("%s=%.60q looks like a file, but only PINN_TARGET and PINN_SOURCE take one; give a formula", v[0], v[1])
		}
	}
	if p.TargetSamples, err = samplesOf("PINN_TARGET", p.Target, saved.Target, saved.TargetSamples); err != nil {
		return err
	}
	p.SourceSamples, err = samplesOf("PINN_SOURCE", p.Source, saved.Source, saved.SourceSamples)
	return err
}

// samplesOf returns nil for a formula. A saved model's samples stand in for their file where that is gone.
func samplesOf(name, value, savedValue string, saved *samples.Data) (*samples.Data, error) {
	if !given(name) {
		return saved, nil
	}
	if !fileName.MatchString(value) {
		return nil, nil
	}
	data, err := samples.Load(value)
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
