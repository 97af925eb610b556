package experiment

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task"
	"pinnoc/internal/train"
)

// result is what the study keeps of a finished run: all that drawing needs.
type result struct {
	Status train.Status
	Reason string
	// Cases are a model's errors on its baseline's vertices, as the paper measures them, or a finite element
	// solution's against the exact series on the paper's vertices.
	Cases []judged
	// Series is a finite element solution's error over the whole domain.
	Series measure.Errors

	Model          graph.Model
	History        []train.Record
	Gradients      [][]float64
	TrainingGammas []float64
	Epochs, Steps  int

	Seconds    float64 // of training or solving, without judging
	Start, End time.Time
	Machine    string
}

type judged struct {
	Gamma  float64
	Errors measure.Errors
}

func (r result) diverged() bool { return r.Status == train.Diverged }

// hopeless is the error of a run that diverged.
var hopeless = func() measure.Errors {
	n := measure.Norms{L2: math.Inf(1), Max: math.Inf(1)}
	return measure.Errors{State: n, Control: n, Adjoint: n}
}()

// errorsAt returns the errors at one of the values of γ at which the run was judged.
// A report leaves out those at which the model is not finite.
func (r result) errorsAt(gamma float64) measure.Errors {
	i := slices.IndexFunc(r.Cases, func(c judged) bool { return c.Gamma == gamma })
	if r.diverged() || i < 0 {
		return hopeless
	}
	return r.Cases[i].Errors
}

const resultFile, resultKind = "result.json", "study result"

func (st study) folder(r run) string { return filepath.Join(st.kept, r.key()) }

func (st study) load(r run) (result, error) {
	return store.Load[result](filepath.Join(st.folder(r), resultFile), resultKind)
}

// pending returns the runs that have no sound result yet.
func (st study) pending(runs []run) []run {
	return slices.DeleteFunc(slices.Clone(runs), func(r run) bool {
		_, err := st.load(r)
		return err == nil
	})
}

// do finishes a run, from its checkpoint if it has one, and keeps the result.
func (st study) do(ctx context.Context, r run, workers int, advance func(float64)) error {
	dir, start := st.folder(r), time.Now()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var kept result
	var err error
	if r.settings.Task == config.Baseline {
		kept, err = solveElements(ctx, r, workers)
	} else {
		kept, err = trainModel(ctx, r, dir, workers, advance)
	}
	if err != nil {
		return err
	}
	kept.End, kept.Machine = time.Now(), machine()
	// A resumed run counts its earlier training too.
	kept.Start = kept.End.Add(-max(kept.End.Sub(start), time.Duration(kept.Seconds*float64(time.Second))))
	return store.Save(filepath.Join(dir, resultFile), resultKind, kept)
}

func trainModel(ctx context.Context, r run, dir string, workers int, advance func(float64)) (result, error) {
	options := task.Options{Workers: workers, Diagnose: r.diagnose, Progress: func(p train.Progress) {
		if r.settings.Method.System != train.Balanced && p.Done < p.Total { // only these have one phase of known length
			advance(float64(p.Done) / float64(p.Total))
		}
	}}
	for _, gamma := range r.gammas {
		options.Cases = append(options.Cases, problem.Case{Gamma: gamma})
	}
	outcome, err := task.Train(ctx, r.settings, dir, options)
	if err != nil {
		return result{}, err
	}
	state := outcome.State
	kept := result{Status: state.Status, Reason: task.Reason(state.Stop), Model: state.Best, History: state.History,
		Gradients: state.Gradients, TrainingGammas: state.TrainingGammas,
		Epochs: state.Epochs, Steps: state.NewtonSteps, Seconds: state.Seconds}
	for _, c := range outcome.Report.Cases {
		kept.Cases = append(kept.Cases, judged{c.Gamma, c.Vertices})
	}
	return kept, nil
}
