package task

import (
	"cmp"
	"fmt"
	"path/filepath"

	"pinnoc/internal/output/digits"
	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

// verdictOf says what a report shows of its model. It begins with the status and a colon.
func verdictOf(r store.Report) string {
	said := "not checked to any tolerance"
	if r.Status == string(train.Converged) {
		said = fmt.Sprintf("state and control are within %s of the solution, in relative L²", r.Settings["PINN_TOLERANCE"])
	} else if r.Status == string(train.Missed) && r.Settings["PINN_TOLERANCE"] != "0" {
		said = fmt.Sprintf("not shown to be within the tolerance %s", r.Settings["PINN_TOLERANCE"])
	}
	if len(r.Cases) == 0 {
		return r.Status + ": " + said
	}
	var state, control float64
	for _, c := range r.Cases {
		state, control = max(state, c.Errors.State.L2, *cmp.Or(c.FinalError, new(0.0))), max(control, c.Errors.Control.L2)
	}
	return fmt.Sprintf("%s: %s; against finite elements, the largest relative errors found are %s in the state and %s in the control",
		r.Status, said, digits.AtLeast(state), digits.AtLeast(control))
}

// savedVerdict is that of the run whose model this is. Only the checkpoint ties a report to a model, so a report alone can
// tell of a failure, but vouches for nothing.
func savedVerdict(s Request) string {
	path := store.ModelPath(s.Model)
	run, err := store.Load[checkpoint](filepath.Join(filepath.Dir(path), store.CheckpointFile), "checkpoint")
	own := err == nil && run.State != nil && hash(run.State.Best) == hash(s.Saved.Network)
	report := lastReport(filepath.Dir(path))
	switch {
	case own && run.Report != nil && run.Criteria.Numerics == train.Numerics:
		return verdictOf(*run.Report)
	case own && run.Report != nil && !failed(run.Report.Status):
		return fmt.Sprintf("unknown: an earlier version gave it the status %s; solve judges it again", run.Report.Status)
	case filepath.Base(path) == store.ModelFile && failed(report.Status):
		return verdictOf(store.Report{Header: report.Header})
	}
	return fmt.Sprintf("unknown: the model came without the %s of its run, which says how accurate it is", store.CheckpointFile)
}

func failed(status string) bool {
	return status == string(train.Missed) || status == string(train.Diverged) || status == string(train.Interrupted)
}
