package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest problem file.
const MaxFileBytes = 1 << 20

// A File is a problem file: variables as sh would read them. The zero File sets nothing.
type File struct {
	path    string
	entries map[string]entry // those that the environment does not override
}

type entry struct {
	value string
	line  int
}

// ReadFile reads a problem file, and checks the names in it.
func ReadFile(path string) (File, error) {
	source, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, fmt.Errorf("there is no problem file %q; check its name and the folder that you are in (--help shows the usage)", path)
	} else if err != nil {
		return File{}, err
	}
	defer func() { _ = source.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxFileBytes+1))
	if err != nil {
		return File{}, fmt.Errorf("%w; give a problem file, with lines such as PINN_GAMMA=1e-4", err)
	} else if len(text) > MaxFileBytes {
		return File{}, fmt.Errorf("%s is over %d MiB, the limit of a problem file; samples belong in a CSV file that PINN_TARGET names", path, MaxFileBytes>>20)
	}
	entries, err := parseFile(string(text))
	if err != nil {
		return File{}, fmt.Errorf("%s, %w", path, err)
	} else if len(entries) == 0 {
		return File{}, fmt.Errorf("%s sets no PINN_ variable; write lines such as PINN_GAMMA=1e-4", path)
	}
	for name, other := range map[string]string{"PINN_GAMMA": "PINN_MISFIT", "PINN_MISFIT": "PINN_GAMMA"} { // two ways to set γ
		if chosen(other) {
			delete(entries, name)
		}
	}
	for name, e := range entries {
		if namesFile(name, e.value) {
			e.value = beside(path, e.value)
		}
		if entries[name] = e; given(name) {
			delete(entries, name)
		}
	}
	return File{path, entries}, nil
}

// beside returns a path that the file gives, as seen from the current folder.
func beside(file, path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) || filepath.Dir(file) == "." {
		return path
	}
	if path = filepath.Join(filepath.Dir(file), path); !fileName.MatchString(path) {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// apply puts into the environment, for envconfig, those of the file's variables that pass the test, and takes the others out.
func (f File) apply(wanted func(variable) bool) {
	for _, v := range describe(Default()) {
		if e, ok := f.entries[v.name]; ok && e.value != "" && wanted(v) {
			_ = os.Setenv(v.name, strings.ReplaceAll(e.value, "\x00", "\uFFFD")) // only a NUL could fail
		} else if ok {
			_ = os.Unsetenv(v.name)
		}
	}
}

var (
	subject     = regexp.MustCompile(`^(PINN_\w+(, | and | or )?)+`)
	settingName = regexp.MustCompile(`PINN_\w+`)
	excerpt     = regexp.MustCompile(`"…?([^"…]+)`)
)

// Locate adds the file and line to an error that starts with the names of settings which the file gives.
func (f File) Locate(err error) error {
	var lines []string
	for _, name := range settingName.FindAllString(subject.FindString(err.Error()), -1) {
		if e, ok := f.entries[name]; ok {
			if quoted := excerpt.FindStringSubmatch(err.Error()); quoted != nil && strings.Count(e.value, quoted[1]) == 1 {
				e.line += strings.Count(e.value[:strings.Index(e.value, quoted[1])], "\n")
			}
			lines = append(lines, fmt.Sprint("line ", e.line))
		}
	}
	if lines == nil {
		return err
	}
	return fmt.Errorf("%s, %s: %w", f.path, strings.Join(lines, " and "), err)
}

// Departures lists where the file states another problem than s does, as it may if s is that of a saved model.
func (f File) Departures(s Settings) (notes []string) {
	for _, v := range describe(s) {
		e, ok := f.entries[v.name]
		if ok && e.value != "" && slices.Contains(ProblemVariables(), v.name) && v.name != "PINN_MISFIT" && !namesFile(v.name, e.value) &&
			!slices.Equal(strings.Fields(e.value), strings.Fields(v.value)) {
			notes = append(notes, fmt.Sprintf("%s, line %d is passed over: the model has %s=%.60q", f.path, e.line, v.name, v.value))
		}
	}
	return notes
}
