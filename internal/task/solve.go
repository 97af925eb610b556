package task

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"pinnoc/internal/progress"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// Solve trains a model, judges it against finite elements, and writes all of a run's files.
func Solve(ctx context.Context, s Request, stdout, stderr io.Writer) (train.Status, error) {
	bar := progress.New(stderr)
	defer bar.Close()
	deadline := sync.OnceValue(func() time.Time { return time.Now().Add(s.TimeLimit) }) // from the start of training
	r, err := openRun(s, s.Out, Options{Progress: func(p train.Progress) {
		if s.Tolerance == 0 {
			show(bar, p, 0)
		} else {
			show(bar, p, time.Until(deadline()))
		}
	}})
	if err != nil {
		return "", err
	}
	defer r.close()
	r.fem.bar = bar

	settled := r.settled(r.pictures()...)
	if !settled {
		if err := r.completeWithPictures(ctx); err != nil {
			return "", err
		}
	}
	status := train.Status(r.Report.Status)
	answers := r.query != nil && status != train.Interrupted && status != train.Diverged
	if answers {
		if err := r.query.answer(ctx, r.folder, r.job.Pool, r.State.Best); err != nil {
			return "", err
		}
	}
	bar.Close()
	out := solveSummary(r.problem, *r.Report, r.Asked.Tolerance)
	if r.Afresh {
		out.line("Note", "the network of PINN_MODEL does not fit this problem and method, so a new one was trained")
	}
	switch {
	case settled:
		out.line("Note", "this run was complete already, so nothing was trained")
	case !answers && r.folder.Has(store.ValuesFile):
		out.line("Note", "%s is from the run's earlier model: run again with PINN_AT to renew it", store.ValuesFile)
	}
	if answers {
		r.query.summarise(out, r.folder)
	}
	out.line("Files", "%s", r.folder.Dir)
	_, err = fmt.Fprint(stdout, out)
	return status, err
}

// pictures lists the files that Solve writes beyond those of Train.
func (r *run) pictures() []string {
	files := []string{store.SolutionPlot, store.MeshFile, store.TrainingPlot}
	if r.problem.Family() {
		files = append(files, store.ErrorsPlot)
	}
	if !r.problem.Gamma.Fixed() {
		files = append(files, store.TradeoffPlot, store.TradeoffFile)
	}
	return files
}

func (r *run) completeWithPictures(ctx context.Context) error {
	err := r.complete(ctx, func() error {
		jobs := []func() error{func() error { return store.WriteFile(r.folder.Path(store.TrainingPlot), r.training().Draw) }}
		if r.hasModel() && r.State.Status != train.Diverged {
			jobs = append(jobs, r.fem.views(r.folder, &r.State.Best)...)
		}
		return together(jobs...)
	})
	if err != nil {
		return err
	}
	if r.problem.Family() && len(r.Report.Cases) > 0 && r.State.Status != train.Diverged {
		if err := r.drawFamily(ctx); ctx.Err() != nil {
			r.Report.Status, r.Report.Reason = string(train.Interrupted), ""
		} else if err != nil {
			return err
		}
	}
	return r.seal()
}

// show puts progress on the bar. A phase with no fixed end has the time until the limit, if that is positive.
func show(bar *progress.Bar, p train.Progress, left time.Duration) {
	fraction, text := -1.0, fmt.Sprintf("%s %d", p.Phase, p.Done)
	if p.Total > 0 {
		fraction, text = float64(p.Done)/float64(p.Total), fmt.Sprintf("%s/%d", text, p.Total)
	}
	text += fmt.Sprintf(", loss %.2e", p.Loss)
	if worst := max(p.Verdict.State, p.Verdict.Control); worst > 0 {
		text += fmt.Sprintf(", error %.1e", worst)
	}
	if p.Total == 0 && left > 0 {
		text += fmt.Sprintf(", at most %v left", left.Round(time.Second))
	}
	bar.Set(fraction, text)
}
