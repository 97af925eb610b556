package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// The files of a run.
const (
	ReportFile     = "report.json"
	ModelFile      = "model.json"
	CheckpointFile = "checkpoint.json"
	ValuesFile     = "values.csv"
	HistoryFile    = "history.csv"
	TradeoffFile   = "tradeoff.csv"
	MeshFile       = "solution.vtu"
	SolutionPlot   = "solution.png"
	TrainingPlot   = "training.png"
	TradeoffPlot   = "tradeoff.png"
	ErrorsPlot     = "errors.png"

	ownerFile = "run.json"
	lockFile  = ".lock"
)

var results = []string{ReportFile, ModelFile, CheckpointFile, ValuesFile, HistoryFile, TradeoffFile,
	MeshFile, SolutionPlot, TrainingPlot, TradeoffPlot, ErrorsPlot}

// Owner identifies the run that a folder holds.
type Owner struct {
	Task     string `json:"task"`
	Identity string `json:"identity"`
	Start    string `json:"start,omitempty"` // a hash of the model that training started from
}

// Folder is a run's folder, which no other process can open until Close.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

// Open makes and locks the folder, shows that it can be written, and removes half-written files.
func Open(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", dir, cause(err))
	}
	f := &Folder{Dir: dir}
	f.lock = flock.New(f.Path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write in the folder %s: %w", dir, cause(err))
	} else if !locked {
		return nil, fmt.Errorf("the folder %s is in use by another process", dir)
	}
	if err := f.sweep(); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot write in the folder %s: %w", dir, cause(err))
	}
	return f, nil
}

func (f *Folder) sweep() error {
	// Making this file and removing it with the others is the test that the folder can be written.
	if err := os.WriteFile(f.Path(partialSuffix), []byte{0}, 0o666); err != nil {
		_ = os.Remove(f.Path(partialSuffix)) // a full disk still takes the empty file
		return err
	}
	entries, err := os.ReadDir(f.Dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), partialSuffix) {
			err = errors.Join(err, os.Remove(f.Path(entry.Name())))
		}
	}
	return err
}

// Close releases the lock. The system does the same for a process that is killed.
func (f *Folder) Close() { _ = f.lock.Close() }

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Has reports whether the folder holds this file.
func (f *Folder) Has(name string) bool {
	_, err := os.Lstat(f.Path(name))
	return err == nil
}

// Owner returns the run that last claimed the folder, or the zero Owner.
func (f *Folder) Owner() (Owner, error) {
	owner, err := Load[Owner](f.Path(ownerFile), "run")
	if errors.Is(err, fs.ErrNotExist) {
		return Owner{}, nil
	}
	return owner, err
}

// Claim makes the folder this run's, unless it holds files that the run did not write and could replace.
func (f *Folder) Claim(run Owner) error {
	owner, err := f.Owner()
	if err != nil || owner == run {
		return err
	}
	found := slices.IndexFunc(results, f.Has)
	switch {
	case found < 0:
		return Save(f.Path(ownerFile), "run", run)
	case owner == Owner{}:
		return fmt.Errorf("the folder %s holds a %s that is not this run's", f.Dir, results[found])
	case owner.Task != run.Task:
		return fmt.Errorf("the folder %s holds another run, of the task %s", f.Dir, owner.Task)
	}
	return fmt.Errorf("the folder %s holds another run, with other settings or from another version of pinnoc", f.Dir)
}

// Result returns the name of the run's file that path is, by whatever route, or else "".
func (f *Folder) Result(path string) string {
	input, err := os.Stat(path)
	if err != nil {
		return ""
	}
	for _, name := range results {
		if output, err := os.Stat(f.Path(name)); err == nil && os.SameFile(input, output) {
			return name
		}
	}
	return ""
}
