package task

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// openForModel opens the folder of a task that reads a model, which may be the model's own. conclude writes the
// task's report and settings, except there, where they are those of the training.
func openForModel(s Request, asked string) (folder *store.Folder, conclude func(started time.Time) error, err error) {
	owner, ownFolder := store.Owner{Task: string(s.Task), Identity: hash(s.Saved.Network)}, false
	folder, err = openFolder(folderName(s.Out, owner.Task, s.Saved.Solves, owner, asked), s.Settings, func(f *store.Folder) error {
		if ownFolder = f.Result(store.ModelPath(s.Model)) == store.ModelFile; ownFolder {
			return nil
		}
		return claimFor(owner, s.Settings)(f)
	})
	return folder, func(started time.Time) error {
		if ownFolder {
			return nil
		}
		report := store.Header{Status: string(train.Finished), Settings: s.Environment(), Seconds: store.Seconds{Total: since(started)}}
		return cmp.Or(store.WriteReport(folder.Path(store.ReportFile), report), writeSettings(folder, s.Settings))
	}, err
}

// requireOwnProblem lets the problem's variables stay set after a solve, as long as they state the model's problem.
func requireOwnProblem(s Request) error {
	if reflect.DeepEqual(s.Problem, s.Saved.Problem) {
		return nil
	}
	if p, err := problem.New(s.Problem); err == nil && problemHash(p) == problemHash(s.Saved.Solves) {
		return nil
	}
	asked, own := config.Settings{Task: config.Solve, Problem: s.Problem}.Environment(), config.Settings{Task: config.Solve, Problem: s.Saved.Problem}.Environment()
	var differences []string
	for _, name := range config.ProblemVariables() {
		if asked[name] != own[name] {
			differences = append(differences, fmt.Sprintf("%s=%.60s", name, own[name]))
		}
	}
	remedy := "unset them"
	if s.Task == config.Evaluate {
		remedy += ", give a family's γ and parameters as columns of PINN_AT"
	}
	return refuse("the settings state another problem than the model's, which has %s: %s, or set PINN_TASK=solve",
		cmp.Or(strings.Join(differences, " and "), "other numbers in the file of PINN_TARGET, PINN_SOURCE, PINN_SENSORS, PINN_INITIAL or PINN_FINAL_TARGET"), remedy)
}
