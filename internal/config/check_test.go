package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem"
)

func TestSenselessSettingsAreRefused(t *testing.T) {
	for list, want := range map[string]string{
		"SYSTEM=full|BOUNDARY_POINTS=0":             "without its boundary conditions",
		"BOUNDARY_POINTS=100":                       "without PINN_SYSTEM=full",
		"GAMMA_SAMPLES=20":                          "without a range of γ",
		"GAMMA=0.1..1|GAMMA_SAMPLES=1":              "at least 2",
		"WEIGHTS_INTERVAL=10":                       "without a scheme",
		"WEIGHTS=ntk|WEIGHTS_ALPHA=0.5":             "without PINN_WEIGHTS=invdirichlet or relobralo",
		"PRESET=3b|WEIGHTS_TAU=2":                   "without PINN_WEIGHTS=relobralo",
		"WEIGHTS=ntk|EPOCHS=0":                      "PINN_WEIGHTS has no effect",
		"PRESET=1a|EPOCHS=0":                        "trains nothing",
		"TASK=baseline|EPOCHS=5":                    "PINN_EPOCHS has no effect on the task baseline",
		"TASK=experiment|GAMMA=1":                   "set PINN_TASK to solve or baseline",
		"RUNS=3":                                    "set PINN_TASK to experiment",
		"TASK=evaluate|AT=a.csv":                    "needs PINN_MODEL",
		"MODEL=other.json":                          "PINN_MODEL: no such model",
		"DOMAIN=disc(0,0,1)":                        "PINN_DOMAIN is set but PINN_TARGET is not",
		"TARGET=none":                               "nothing is tracked",
		"WALLS=top: flux=0|SOURCE=1":                "PINN_SOURCE is set but PINN_TARGET is not",
		"WALLS=top: flux=0 #, target=1|SOURCE=1":    "PINN_SOURCE is set but PINN_TARGET is not",
		"DIFFUSION=2":                               "PINN_DIFFUSION is set but PINN_TARGET is not",
		"VELOCITY=1,0":                              "PINN_VELOCITY is set but PINN_TARGET is not",
		"SOURCE=1":                                  "PINN_SOURCE is set but PINN_TARGET is not",
		"BOUNDARY=1":                                "PINN_BOUNDARY is set but PINN_TARGET is not",
		"TARGET=data/missing.csv":                   `PINN_TARGET: there is no file "data/missing.csv"`,
		"TARGET=./missing":                          "there is no file",
		"UPPER=limit.csv":                           "PINN_INITIAL and PINN_FINAL_TARGET take one",
		"DURATION=30 min|INITIAL=0":                 "has no unit",
		"DURATION=2|INITIAL=0|TARGET=t/T":           "PINN_TARGET has a capital T",
		"DURATION=2|INITIAL=0|WALLS=top: flux=20-T": "PINN_WALLS has a capital T",
		"DURATION=T|INITIAL=0|DEFINE=T=2":           "PINN_DEFINE has a capital T",
		"DURATION=1|SOURCE=t":                       "set it or PINN_FINAL_TARGET",
		"DURATION=1|INITIAL=./missing":              "PINN_INITIAL: there is no file",
		"MISFIT=1|GAMMA=1":                          "PINN_MISFIT and PINN_GAMMA",
		"MISFIT=1|PRESET=1a":                        "PINN_MISFIT and PINN_PRESET",
		"MISFIT=1|PARAMS=a=1..2":                    "PINN_MISFIT and PINN_PARAMS",
		"MISFIT=0":                                  "PINN_MISFIT=0 is not valid",
		"MISFIT=a|DEFINE=a=x1":                      "PINN_MISFIT: give one number",
		"SENSORS=a.csv|GAMMA=1..2":                  "set PINN_TASK=baseline",
		"SENSORS=a.csv|PARAMS=a=1..2":               "set PINN_TASK=baseline",
		"SENSORS=log|GAMMA=1..2|TASK=baseline":      `PINN_SENSORS: there is no file "log"`,
		"SPARSITY=0..1":                             "PINN_SPARSITY=beta",
		"EPOCHS=10.000":                             "whole number",
		"TOLERANCE=1e-999":                          "give a number",
		"ORDER=7":                                   "from 1 to 6",
		"HIDDEN=40,,40":                             "widths",
		"HIDDEN=8" + strings.Repeat(",8", 16):       "up to 16 widths",
		"TASK=experiment|SHARD=3/2":                 "1 ≤ i ≤ n",
		"GAMA=1":                                    "did you mean PINN_GAMMA?",
		"gamma=1":                                   "did you mean PINN_GAMMA?",
		"TOL=1":                                     "did you mean PINN_TOLERANCE?",
		"TIMELIMIT=1":                               "did you mean PINN_TIME_LIMIT?",
		"OUTPUT=1":                                  "did you mean PINN_OUT?",
		"STEPS=1":                                   "did you mean PINN_NEWTON_STEPS?",
		"LR=1":                                      "did you mean PINN_LEARNING_RATE?",
		"BOUNDARY_POINT=1":                          "did you mean PINN_BOUNDARY_POINTS?",
	} {
		if _, err := load(t, list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", list, err, want)
		}
	}
}

func TestEverySettingWithOddValues(t *testing.T) {
	odd := []string{"-1", "0", "1e300", "1e999", "NaN", "Inf", "ntkk", "1,5,"}
	valid := map[string][]string{
		"PINN_TARGET": {"-1", "0"}, "PINN_SOURCE": {"-1", "0"}, "PINN_BOUNDARY": {"-1", "0"},
		"PINN_LOWER": {"-1", "0"}, "PINN_UPPER": {"Inf", "-1", "0"}, "PINN_REACTION": {"-1", "0"},
		"PINN_SPARSITY": {"0"}, "PINN_TOLERANCE": {"0"}, "PINN_NEWTON_STEPS": {"0"}, "PINN_SEED": {"0"}, "PINN_HIDDEN": {"1,5,"},
		"PINN_LEARNING_RATE": {"1e300"}, "PINN_WEIGHTS_TAU": {"1e300"},
		"PINN_WEIGHTS_ALPHA": {"0"}, "PINN_WEIGHTS_EPSILON": {"0"}, "PINN_WEIGHTS_RHO": {"0"},
		"PINN_INITIAL": {"-1", "0"}, "PINN_FINAL_TARGET": {"-1", "0"},
		"PINN_OUT": odd, "PINN_AT": odd,
	}
	for _, v := range describe(Default()) {
		// In this environment the variable has an effect.
		env := map[string]string{"PINN_SYSTEM": "full", "PINN_WEIGHTS": "relobralo", "PINN_GAMMA": "0.1..1", "PINN_TARGET": "1"}
		if !v.serves(Solve) {
			env = map[string]string{"PINN_TASK": "experiment"}
		}
		if slices.Contains([]string{"PINN_DURATION", "PINN_INITIAL", "PINN_CAPACITY", "PINN_FINAL_TARGET", "PINN_FINAL_OBSERVE"}, v.name) {
			env = map[string]string{"PINN_DURATION": "1", "PINN_INITIAL": "1", "PINN_TARGET": "1", "PINN_FINAL_TARGET": "1"}
		}
		delete(env, v.name)
		unset, _ := loadEnvironment(t, env)
		env[v.name] = " "
		if empty, err := loadEnvironment(t, env); err != nil || !reflect.DeepEqual(empty, unset) {
			t.Errorf("an empty %s is not as if unset: %v", v.name, err)
		}
		for _, value := range odd {
			env[v.name] = value
			s, err := loadEnvironment(t, env)
			if err == nil && s.Problem != unset.Problem {
				_, err = problem.New(s.Problem)
			}
			if slices.Contains(valid[v.name], value) != (err == nil) || err != nil && !strings.Contains(err.Error(), v.name) {
				t.Errorf("%s=%s: got %v", v.name, value, err)
			}
		}
	}
}
