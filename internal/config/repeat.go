package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"pinnoc/weights"
)

// Environment returns the variables that repeat the run, defaults included.
func (s Settings) Environment() map[string]string {
	env := map[string]string{}
	for _, v := range describe(s) {
		if v.value != "" && v.serves(s.Task) && s.lacks(v.name) == "" {
			env[v.name] = v.value
		}
	}
	if s.Misfit > 0 {
		delete(env, "PINN_GAMMA")
	}
	if s.Method.Epochs == 0 && s.Method.Weights.Scheme != weights.None { // the preset's, which would be refused if it were typed
		delete(env, "PINN_WEIGHTS")
	}
	return env
}

// FileHeader starts every problem file that a run writes, and tells it from a user's own.
const FileHeader = "# To repeat this run: pinnoc problem.env\n"

// File returns the problem file that repeats the run. It leaves the choice of a folder open, and
// its paths are absolute, so that sh may source it from anywhere.
func (s Settings) File() string {
	var text strings.Builder
	env, group := s.Environment(), ""
	delete(env, "PINN_OUT")
	if s.Problem.Target == "" && s.Model == "" { // none is the default then
		delete(env, "PINN_TARGET")
	}
	for _, v := range describe(s) {
		value, ok := env[v.name]
		if group = cmp.Or(v.group, group); !ok {
			continue
		}
		if namesFile(v.name, value) {
			if s.Model != "" && !given(v.name) && v.name != "PINN_MODEL" && v.name != "PINN_AT" {
				continue // the samples are the model's
			}
			if whole, err := filepath.Abs(value); err == nil && exists(whole) {
				value = whole
			}
		}
		if group != "" {
			text.WriteString("\n# " + group + "\n")
		}
		text.WriteString(v.name + "=" + quote(value) + "\n")
		group = ""
	}
	return FileHeader + text.String()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
