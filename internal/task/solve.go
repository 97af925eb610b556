package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/summary"
	"pinnoc/internal/task/zones"
	"pinnoc/internal/train"
)

// Solve trains a model, judges it against finite elements, and writes all of a run's files.
// It keeps to the time limit if ctx comes from Within.
func Solve(ctx context.Context, s Request, stdout, stderr io.Writer) (train.Status, error) {
	bar := progress.New(stderr)
	defer bar.Close()
	bar.Phase("checking the problem")
	started, deadline := time.Now(), solversDeadline(ctx, s.TimeLimit)
	settings, choice, err := chooseGamma(ctx, s.Settings, bar)
	if err != nil {
		return "", err
	}
	r, err := promptly(ctx, func() (*run, error) {
		return openRun(Request{settings, s.Saved}, s.Out, Options{Progress: func(p train.Progress) { show(bar, p, time.Until(deadline)) }})
	})
	if err != nil {
		return "", err
	}
	defer r.close()
	r.started, r.fem.bar, r.fem.seconds, r.job.Deadline = started, bar, choice.seconds, deadline

	solve := &solveRun{run: r, wasComplete: r.isComplete(r.criteria(), pictures(r.problem)...), damaged: r.damaged()}
	unwritten := cmp.Or(writeSettings(r.folder, settings), choice.write(r.folder, r.problem))
	var end conclusion
	if end, err = Await(ctx, Patience, func() (conclusion, error) { return solve.work(ctx) }); err != nil {
		if end, err = solve.salvage(ctx, err); err != nil {
			return "", err
		}
	}
	bar.Close()
	results, _ := lastReport(r.folder.Dir).Results()
	choice.summarise(end.summary, r.problem, results)
	if solve.exported.Load() {
		end.summary.Exports(r.folder)
	}
	end.summary.Line("Files", "%s", r.folder.Dir)
	_, err = fmt.Fprint(stdout, end.summary)
	return end.status, cmp.Or(end.failure, unwritten, err)
}

// A solveRun is the task solve under way: a run with its pictures, its values and its summary.
type solveRun struct {
	*run
	wasComplete bool
	damaged     []string
	untouched   bool        // the model has not been trained further
	reported    atomic.Bool // report.json is up to date
	exported    atomic.Bool // so are model.onnx and the page
	answered    bool
	failure     error // of files whose loss must not cost the others
}

// A conclusion is what the user is told.
type conclusion struct {
	status  train.Status
	summary *summary.Text
	failure error
}

// work does all that is left to do.
func (s *solveRun) work(ctx context.Context) (conclusion, error) {
	if !s.wasComplete {
		if err := s.completeWithPictures(ctx); err != nil {
			return conclusion{}, err
		}
	}
	s.reported.Store(true)
	s.failure = cmp.Or(s.failure, s.export(s.State, *s.Report), s.writeTables())
	status := train.Status(s.Report.Status)
	if status == train.Converged || status == train.Finished || status == train.Missed && !s.answered && ctx.Err() == nil {
		if err := s.answer(ctx); err != nil {
			return conclusion{}, err
		}
	}
	return conclusion{status, s.summary(), s.failure}, nil
}

// writeTables writes those of the zones and the sensors. They cost so little that every start renews them.
func (s *solveRun) writeTables() error {
	if len(s.Report.Cases) == 0 {
		return nil
	}
	if own, _ := s.Report.Results(); s.problem.Zones != nil && (s.query == nil || !s.query.Placeless) {
		table := zones.Reported(s.problem, own)
		if s.problem.Evolves() {
			var err error
			if table, err = zones.OfModel(s.job.Pool, s.problem, s.State.Best, table.Cases); err != nil {
				return err
			}
		}
		if err := table.Write(s.folder, s.problem); err != nil {
			return err
		}
	}
	if s.problem.Sensors == nil {
		return nil
	}
	f, err := s.State.Best.Evaluate(s.job.Pool, graph.PointsAt(measure.SensorPoints(s.problem.Sensors), s.fem.shownCase))
	if err != nil {
		return err
	}
	return writeSensors(s.folder, s.problem, f.State)
}

// export renews model.onnx and the page at every start too, so that they never lag behind the model or its verdict.
func (s *solveRun) export(state *train.State, report store.Report) error {
	if !state.HasModel() {
		return nil
	}
	err := writeExports(s.folder, s.problem, state.Best, verdictOf(report))
	s.exported.Store(err == nil)
	return err
}

func (s *solveRun) answer(ctx context.Context) error {
	if s.query == nil {
		return nil
	}
	s.fem.bar.Phase("evaluating at the points of PINN_AT")
	err := s.query.Answer(ctx, s.folder, s.job.Pool, s.problem, s.State.Best)
	s.answered = err == nil
	return err
}

func (s *solveRun) summary() *summary.Text {
	out := summary.Solve(s.problem, *s.Report, s.Criteria.Tolerance)
	s.fem.noteMesh(out)
	if s.Afresh {
		out.Line("Note", "the network of PINN_MODEL does not fit this problem and method, so a new one was trained")
	}
	if s.lost {
		s.damaged = append(s.damaged, store.CheckpointFile)
	}
	if len(s.damaged) > 0 && s.failure == nil {
		out.Line("Note", "missing or changed, and written again: %s", strings.Join(s.damaged, ", "))
	}
	switch {
	case s.wasComplete || s.untouched && (s.State.Status == train.Converged || s.State.Status == train.Finished):
		out.Line("Note", "this run was complete already, so nothing was trained")
	case !s.answered && s.folder.Has(store.ValuesFile):
		out.Line("Note", "%s is from the run's earlier model: run again with PINN_AT to renew it", store.ValuesFile)
	}
	if s.answered {
		s.query.Summarise(out, s.folder)
	}
	return out
}

// salvage follows work that failed or was abandoned, and may still be under way. It saves the model and, if
// the work was cut short, a report that says so.
func (s *solveRun) salvage(ctx context.Context, cause error) (conclusion, error) {
	if s.reported.Load() {
		return conclusion{}, cause
	}
	state := s.latest.Load()
	if state != nil {
		if err := s.saveModel(state); err != nil {
			return conclusion{}, err
		}
	}
	end := train.Stopped(ctx)
	if !CutShort(ctx, cause) || state == nil && end.Status == train.Interrupted {
		return conclusion{}, cause
	}
	if state == nil {
		state, end = new(train.State), train.Stop{Status: end.Status, Reason: "the time ran out before training began, so there is no model: " + moreTime}
	}
	report := newReport(s.settings, state, end)
	out := summary.New(s.problem)
	out.Status(report.Header, 0)
	if state.HasModel() {
		out.Line("Note", "%s is saved, but there was no time to judge it, or to write all the other files", store.ModelFile)
	}
	failure := s.writeReport(&report, state)
	if !s.folder.Has(store.ONNXFile) { // else it is this very model's
		last, cancel := context.WithTimeout(context.Background(), lastMoment)
		defer cancel()
		_, _ = promptly(last, func() (struct{}, error) { return struct{}{}, s.export(state, report) }) // the summary names them only if they are written
	}
	return conclusion{end.Status, out, failure}, nil
}

// pictures lists the files that Solve writes beyond those of Train.
func pictures(p *problem.Problem) []string {
	files := []string{store.SolutionPlot, store.MeshFile, store.TrainingPlot}
	if p.Evolves() {
		files = []string{store.SolutionPlot, store.SeriesFile, store.FramesFolder, store.CurvesFile, store.CurvesPlot, store.TrainingPlot}
	}
	if p.Family() {
		files = append(files, store.ErrorsPlot)
	}
	if p.Zones != nil {
		files = append(files, store.ZonesPlot)
	}
	if !p.Gamma.Fixed() {
		files = append(files, store.TradeoffPlot, store.TradeoffFile)
	}
	return files
}

func (s *solveRun) completeWithPictures(ctx context.Context) error {
	before := s.State
	err := s.complete(ctx, func() error {
		jobs := []func() error{func() error {
			return store.WriteFile(s.folder.Path(store.TrainingPlot), trainingPlot(s.State, s.settings.Tolerance).Draw)
		}}
		if s.State.HasModel() && s.State.Status != train.Diverged {
			shown := find(s.stopping.references, s.fem.shownCase)
			jobs = append(jobs, s.fem.views(ctx, s.folder, &s.State.Best, shown)...)
			jobs = append(jobs, func() error { return s.fem.findActingGamma(ctx, shown) })
		}
		if s.State.Status == train.Missed { // judging may use up the time that is left
			jobs = append(jobs, func() error { return s.answer(ctx) })
		}
		s.failure = together(jobs...)
		return nil
	})
	if err != nil {
		return err
	}
	s.untouched = before != nil && before.Epochs == s.State.Epochs && before.NewtonSteps == s.State.NewtonSteps
	if s.problem.Family() && len(s.Report.Cases) > 0 && s.State.Status != train.Diverged {
		s.failure = cmp.Or(s.failure, s.drawFamily(ctx))
	}
	if own, fem := s.Report.Results(); s.problem.Zones != nil && own != nil && !s.problem.Evolves() {
		s.failure = cmp.Or(s.failure, zones.Draw(s.folder, s.problem, own, fem))
	}
	if end := train.Stopped(ctx); ctx.Err() != nil && s.State.Status != train.Diverged && s.Report.Status != string(end.Status) {
		s.Report.Header = header(s.settings, end)
	}
	s.Report.ActingGamma = s.fem.actingGamma.Load()
	if s.failure == nil && ctx.Err() == nil {
		if s.failure = s.conclude(); s.failure == nil {
			return nil
		}
	}
	// The run is not noted as complete, so that the same command writes what is missing.
	if CutShort(ctx, s.failure) {
		s.failure = nil
	}
	s.Criteria = s.criteria()
	return s.writeReport(s.Report, s.State)
}

// show puts progress on the bar. A phase with no fixed end has the time until the limit, if that is positive.
func show(bar *progress.Bar, p train.Progress, left time.Duration) {
	if p.Phase == train.Preparing {
		bar.Phase(p.Phase)
		return
	}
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
