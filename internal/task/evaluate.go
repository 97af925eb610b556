package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// Evaluate answers PINN_AT from the saved PINN_MODEL, with no training and no baseline. Both must be set.
func Evaluate(ctx context.Context, s Request, stdout, stderr io.Writer) error {
	started := time.Now()
	bar := progress.New(stderr)
	defer bar.Close()
	bar.Phase("reading PINN_AT")
	model, p := s.Saved, s.Saved.Solves
	q, err := promptly(ctx, func() (*query, error) {
		if err := requireOwnProblem(s); err != nil {
			return nil, err
		}
		return readQuery(s.At, p)
	})
	if err != nil {
		return err
	}
	owner := store.Owner{Task: string(config.Evaluate), Identity: hash(model.Network)}
	ownFolder := false
	folder, err := openFolder(folderName(s.Out, owner.Task, p, owner, filepath.Clean(s.At)), s.Settings, func(f *store.Folder) error {
		if ownFolder = f.Result(store.ModelPath(s.Model)) == store.ModelFile; ownFolder {
			return nil
		}
		return claimFor(owner, s.Settings)(f)
	})
	if err != nil {
		return err
	}
	defer folder.Close()

	bar.Phase("evaluating the model")
	pool := parallel.NewPool(allCores())
	defer pool.Close()
	if _, err := promptly(ctx, func() (*query, error) { return q, q.answer(ctx, folder, pool, model.Network) }); err != nil {
		return err
	}
	if !ownFolder { // where the report is that of the model's training
		report := store.Header{Status: string(train.Finished), Settings: s.Environment(), Seconds: store.Seconds{Total: since(started)}}
		if err := cmp.Or(store.WriteReport(folder.Path(store.ReportFile), report), writeSettings(folder, s.Settings)); err != nil {
			return err
		}
	}
	bar.Close()
	var out summary
	out.problem(p)
	q.summarise(&out, folder)
	switch status := train.Status(lastReport(filepath.Dir(store.ModelPath(s.Model))).Status); status {
	case train.Missed, train.Diverged, train.Interrupted:
		out.line("Note", "these values are not checked to any tolerance: the %s beside the model has the status %s", store.ReportFile, status)
	}
	_, err = fmt.Fprint(stdout, &out)
	return err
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
	return refuse("the settings state another problem than the model's, which has %s: unset them, give a family's γ and parameters as columns of PINN_AT, or set PINN_TASK=solve",
		cmp.Or(strings.Join(differences, " and "), "other samples in PINN_TARGET or PINN_SOURCE"))
}

func since(t time.Time) float64 { return time.Since(t).Seconds() }
