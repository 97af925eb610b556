package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/kelseyhightower/envconfig"

	"pinnoc/internal/problem"
	"pinnoc/internal/train"
	"pinnoc/weights"
)

// Load reads the environment. Each of these overrides the one before: the defaults, the problem and system
// that saved returns for PINN_MODEL, the preset, the file, the variables. Formulas are left for problem.New to check.
func Load(file File, saved func(path string) (problem.Statement, train.System, error)) (Settings, error) {
	if err := checkNames(); err != nil {
		return Settings{}, err
	}
	for _, v := range describe(Default()) {
		if !given(v.name) {
			_ = os.Unsetenv(v.name) // an empty variable counts as unset, but envconfig would decode it
		}
	}
	// A first reading finds the variables on which the others' defaults depend.
	asked := Default()
	file.apply(func(v variable) bool { return v.name == "PINN_TASK" })
	if err := decode(&asked); err != nil {
		return Settings{}, err
	}
	file.apply(func(v variable) bool { return v.serves(asked.Task) })
	if err := decode(&asked); err != nil {
		return Settings{}, err
	}
	if err := asked.checkTask(); err != nil {
		return Settings{}, err
	}
	base, err := defaultsFor(asked, saved)
	if err != nil {
		return Settings{}, err
	}
	// A second shows which of the file's settings have no effect, and a last one goes without them. Neither can fail after the first.
	whole, s := base, base
	_ = decode(&whole)
	file.apply(func(v variable) bool { return v.serves(whole.Task) && whole.lacks(v.name) == "" })
	_ = decode(&s)
	s.fitTarget()
	s.fitCounts()
	s.fitTimeLimit()
	if err := s.checkCombinations(); err != nil {
		return Settings{}, err
	}
	if err := s.readMisfit(); err != nil {
		return Settings{}, err
	}
	if err := s.loadFiles(base.Problem); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// given reports whether the variable is set and not empty.
func given(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" }

// chosen reports whether the variable is given, and not as none.
func chosen(name string) bool { return given(name) && keyword(os.Getenv(name)) != "none" }

func decode(s *Settings) error {
	spec := bind(s)
	err := errors.Join(envconfig.Process(prefix, spec), spec.Data.decode())
	if bad, ok := errors.AsType[*envconfig.ParseError](err); ok {
		return fmt.Errorf("%s=%.60q is not valid: %w", bad.KeyName, bad.Value, bad.Err)
	}
	return err
}

// defaultsFor returns the settings that hold where no variable is given.
func defaultsFor(asked Settings, saved func(path string) (problem.Statement, train.System, error)) (s Settings, err error) {
	if s = Default(); asked.Preset != "" {
		if s, err = Preset(asked.Preset); err != nil {
			return s, err
		}
	}
	if asked.Model != "" {
		statement, system, err := saved(asked.Model)
		if err != nil {
			return s, fmt.Errorf("PINN_MODEL: %w", err)
		}
		if s.variesGamma() {
			statement.Gamma = s.Problem.Gamma
		}
		if s.Problem = statement; asked.Preset == "" {
			s.Method.System = cmp.Or(system, s.Method.System)
		}
	}
	if given("PINN_SYSTEM") {
		s.Method.System = asked.Method.System
	}
	if s.Method.System != train.Balanced {
		s.Tolerance, s.Method.NewtonSteps = 0, 0
	}
	if given("PINN_WEIGHTS") {
		s.Method.Weights = weights.Defaults(asked.Method.Weights.Scheme)
	}
	return s, nil
}

// fitCounts makes m_B and N_γ follow the system and γ where a preset's were overridden,
// and takes the paper's m_B = 0 and N_γ = 1 to mean that they play no part.
func (s *Settings) fitCounts() {
	fit := func(n *int, name string, needed bool, neutral, paper int) {
		switch {
		case !needed && (!given(name) || *n == neutral):
			*n = train.Automatic
		case needed && !given(name) && s.Preset != "":
			*n = paper
		}
	}
	fit(&s.Method.BoundaryPoints, "PINN_BOUNDARY_POINTS", s.Method.System == train.Full, 0, train.PaperBoundaryPoints)
	fit(&s.Method.GammaSamples, "PINN_GAMMA_SAMPLES", s.variesGamma(), 1, train.PaperGammaSamples)
}

// fitTarget takes the default target away where walls, sensors or the final state are tracked.
func (s *Settings) fitTarget() {
	if s.Problem.TracksBesideTarget() && !given("PINN_TARGET") && s.Model == "" {
		s.Problem.Target = ""
	}
}

// fitTimeLimit leaves the default limit to runs that seek a tolerance. The others end by themselves.
func (s *Settings) fitTimeLimit() {
	switch {
	case given("PINN_TIME_LIMIT"):
	case s.Tolerance > 0:
		s.TimeLimit = Default().TimeLimit
	default:
		s.TimeLimit = 0
	}
}
