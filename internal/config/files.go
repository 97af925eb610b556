package config

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/samples"
)

// fileName matches what no formula can be: text that starts as a path does, or ends in an extension
// (which 1.e3 and np.pi do not). So what a setting means never depends on which files exist.
var fileName = regexp.MustCompile(`^(\.{0,2}|~|[A-Za-z]:)[/\\]|[^.]\.(gz|[A-Za-z]{3}\w*)$`)

// namesFile reports whether the value of a setting is a path.
func namesFile(name, value string) bool {
	takesSamples := func(d problem.Datum) bool { return d.Setting == name && d.Samples(new(problem.Statement)) != nil }
	return value != "" && slices.Contains([]string{"PINN_OUT", "PINN_AT", "PINN_MODEL"}, name) ||
		fileName.MatchString(value) && slices.ContainsFunc(problem.Data(), takesSamples)
}

// loadSamples reads the files that the target and the source name. saved is the problem of PINN_MODEL, or the default one.
func loadSamples(p *problem.Statement, saved problem.Statement) (err error) {
	for _, d := range problem.Data() {
		switch text := *d.Text(p); {
		case d.Samples(p) != nil:
			if *d.Samples(p), err = samplesOf(d.Setting, text, *d.Text(&saved), *d.Samples(&saved)); err != nil {
				return err
			}
		case fileName.MatchString(text):
			return fmt.Errorf("%s=%.60q looks like a file, but only PINN_TARGET and PINN_SOURCE take one; give a formula", d.Setting, text)
		}
	}
	return nil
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
