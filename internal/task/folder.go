package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// folderName returns PINN_OUT, or else a name that tells a reader what the run is and a hash that
// tells it from all others.
func folderName(out, kind string, p *problem.Problem, unique ...any) string {
	if out != "" {
		return out
	}
	gamma := strings.ReplaceAll(p.Gamma.String(), "..", "-to-")
	return filepath.Join("results", "runs", fmt.Sprintf("%s-gamma-%s-%s", kind, gamma, hash(unique...)[:10]))
}

// openFolder locks the folder, lets take decide whether the run may write there, and makes sure that
// none of the run's data files is one that it would replace.
func openFolder(dir string, s config.Settings, take func(*store.Folder) error) (*store.Folder, error) {
	folder, err := store.Open(dir)
	if err != nil {
		return nil, refuse("%w: set PINN_OUT to another folder", err)
	}
	folder.OverTime = s.Problem.Duration != "" && !s.Task.ReadsModel()
	inputs := [][2]string{{"PINN_AT", s.At}}
	for _, d := range problem.Data() {
		inputs = append(inputs, [2]string{d.Setting, *d.Text(&s.Problem)})
	}
	for _, input := range inputs {
		if name := folder.Result(input[1]); name != "" {
			folder.Close()
			return nil, refuse("%s: %s is the %s of %s, which the run may replace: copy it elsewhere, or set PINN_OUT to another folder", input[0], input[1], name, dir)
		}
	}
	if err := take(folder); err != nil {
		folder.Close()
		return nil, refuse("%w: set PINN_OUT to another folder, or delete this one", err)
	}
	return folder, nil
}

// claimFor is the plain claim: the folder is this run's, or holds no results.
func claimFor(owner store.Owner, s config.Settings) func(*store.Folder) error {
	return func(f *store.Folder) error { return claim(f, owner, func() bool { return reportsOn(f, s) }) }
}

// writeSettings writes the problem file that repeats the run, unless the user has a file of that name there.
func writeSettings(f *store.Folder, s config.Settings) error {
	path := f.Path(store.ProblemFile)
	if held, _ := os.ReadFile(path); len(held) > 0 && !bytes.HasPrefix(held, []byte(config.FileHeader)) || string(held) == s.File() {
		return nil
	}
	return store.WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, s.File())
		return err
	})
}

// claim takes the folder for the owner. If its run.json is lost or damaged, its other files may show that it is the owner's.
func claim(f *store.Folder, owner store.Owner, shown func() bool) error {
	held, err := f.Owner()
	if held == (store.Owner{}) && !errors.Is(err, store.ErrNewer) && shown() {
		return f.SetOwner(owner)
	}
	return f.Claim(owner)
}

// reportsOn reports whether the folder's report is of a run with these settings, but for those that may change.
func reportsOn(f *store.Folder, s config.Settings) bool {
	then, now := lastReport(f.Dir).Settings, s.Environment()
	for _, name := range []string{"PINN_OUT", "PINN_AT", "PINN_TOLERANCE", "PINN_TIME_LIMIT", "PINN_MESH", "PINN_ORDER"} {
		delete(then, name)
		delete(now, name)
	}
	for name, usual := range config.Default().Environment() { // an older report does not name the settings that came later
		if _, named := then[name]; !named && now[name] == usual {
			delete(now, name)
		}
	}
	return len(then) > 0 && maps.Equal(then, now)
}

// lastReport returns what can be read of the folder's report.
func lastReport(dir string) store.Report {
	var report store.Report
	if data, err := os.ReadFile(filepath.Join(dir, store.ReportFile)); err != nil || json.Unmarshal(data, &report) != nil {
		return store.Report{}
	}
	return report
}
