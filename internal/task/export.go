package task

import (
	"context"
	"fmt"
	"io"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/export"
	"pinnoc/internal/task/summary"
)

// Export writes model.onnx and the page for the saved PINN_MODEL.
func Export(ctx context.Context, s Request, stdout, stderr io.Writer) error {
	started := time.Now()
	bar := progress.New(stderr)
	defer bar.Close()
	bar.Phase("exporting the model")
	verdict, err := promptly(ctx, func() (string, error) { return savedVerdict(s), requireOwnProblem(s) })
	if err != nil {
		return err
	}
	folder, conclude, err := openForModel(s, "")
	if err != nil {
		return err
	}
	defer folder.Close()
	out, err := promptly(ctx, func() (*summary.Text, error) {
		out := summary.New(s.Saved.Solves)
		out.Line("Verdict", "%s", verdict)
		out.Exports(folder)
		return out, writeExports(folder, s.Saved.Solves, s.Saved.Network, verdict)
	})
	if err == nil {
		err = conclude(started)
	}
	if err != nil {
		return err
	}
	bar.Close()
	_, err = fmt.Fprint(stdout, out)
	return err
}

func writeExports(f *store.Folder, p *problem.Problem, m graph.Model, verdict string) error {
	return together(
		func() error { return export.WriteONNX(f.Path(store.ONNXFile), p, m, verdict) },
		func() error { return export.WritePage(f.Path(store.PageFile), p, m, verdict) })
}
