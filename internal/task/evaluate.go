package task

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"pinnoc/internal/config"
	"pinnoc/internal/parallel"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// Evaluate answers PINN_AT from the saved PINN_MODEL, with no training and no baseline. Both must be set.
func Evaluate(ctx context.Context, s Request, stdout io.Writer) error {
	started := time.Now()
	model, p := s.Saved, s.Saved.Solves
	q, err := readQuery(s.At, p)
	if err != nil {
		return err
	}
	owner := store.Owner{Task: string(config.Evaluate), Identity: hash(model.Network)}
	ownFolder := false
	folder, err := openFolder(folderName(s.Out, owner.Task, p, owner, filepath.Clean(s.At)), s.Settings, func(f *store.Folder) error {
		if ownFolder = f.Result(store.ModelPath(s.Model)) == store.ModelFile; ownFolder {
			return nil
		}
		return f.Claim(owner)
	})
	if err != nil {
		return err
	}
	defer folder.Close()

	pool := parallel.NewPool(allCores())
	defer pool.Close()
	if err := q.answer(ctx, folder, pool, model.Network); err != nil {
		return err
	}
	if !ownFolder { // where the report is that of the model's training
		report := store.Header{Status: string(train.Finished), Settings: s.Environment(), Seconds: store.Seconds{Total: since(started)}}
		if err := store.WriteReport(folder.Path(store.ReportFile), report); err != nil {
			return err
		}
	}
	var out summary
	out.problem(p)
	q.summarise(&out, folder)
	_, err = fmt.Fprint(stdout, &out)
	return err
}

func since(t time.Time) float64 { return time.Since(t).Seconds() }
