package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

// The files of a run.
const (
	ReportFile     = "report.json"
	ModelFile      = "model.json"
	ONNXFile       = "model.onnx"
	PageFile       = "explore.html"
	CheckpointFile = "checkpoint.json"
	ValuesFile     = "values.csv"
	HistoryFile    = "history.csv"
	TradeoffFile   = "tradeoff.csv"
	ZonesFile      = "zones.csv"
	SensorsFile    = "sensors.csv"
	MeshFile       = "solution.vtu"
	SeriesFile     = "solution.pvd"
	FramesFolder   = "solution-frames"
	CurvesFile     = "curves.csv"
	CurvesPlot     = "curves.png"
	SolutionPlot   = "solution.png"
	TrainingPlot   = "training.png"
	TradeoffPlot   = "tradeoff.png"
	ErrorsPlot     = "errors.png"
	ZonesPlot      = "zones.png"
	ProblemFile    = "problem.env" // not among the results, since users give their own files this name

	ownerFile = "run.json"
	lockFile  = ".lock"
)

// results are the files that the folder's run may replace.
func (f *Folder) results() []string {
	names := []string{ReportFile, ModelFile, CheckpointFile, ValuesFile, HistoryFile, TradeoffFile, ZonesFile, SensorsFile,
		MeshFile, SolutionPlot, TrainingPlot, TradeoffPlot, ErrorsPlot, ZonesPlot, ONNXFile, PageFile}
	if f.OverTime {
		return append(names, SeriesFile, FramesFolder, CurvesFile, CurvesPlot)
	}
	return names
}

// Owner identifies the run that a folder holds.
type Owner struct {
	Task     string `json:"task"`
	Identity string `json:"identity"`
	Start    string `json:"start,omitempty"` // a hash of the model that training started from
}

// Folder is a run's folder, which no other process can open until Close.
type Folder struct {
	Dir      string
	OverTime bool // the run has a duration; beside any other, the names of the curves and the series are free
	lock     *flock.Flock
	closing  sync.Once
}

// Open makes and locks the folder, shows that it can be written, and removes half-written files.
func Open(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", dir, cause(err))
	}
	f := &Folder{Dir: dir}
	f.lock = flock.New(f.Path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	switch locked, err := f.lock.TryLock(); {
	case cannotLock(err): // runs then work as ever, but are not kept from each other
	case err != nil:
		return nil, fmt.Errorf("cannot write in the folder %s, or lock it: %w", dir, cause(err))
	case !locked:
		return nil, fmt.Errorf("the folder %s is in use by another process", dir)
	}
	if err := f.sweep(); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot write in the folder %s: %w", dir, cause(err))
	}
	return f, nil
}

// cannotLock reports whether err comes from a file system that has no locks, as some network drives.
func cannotLock(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) || errors.Is(err, syscall.EINVAL)
}

func (f *Folder) sweep() error {
	// Making this file and removing it with the others is the test that the folder can be written.
	if err := os.WriteFile(f.Path(partialSuffix), []byte{0}, 0o666); err != nil {
		_ = os.Remove(f.Path(partialSuffix)) // a full disk still takes the empty file
		return err
	}
	return f.removePartial()
}

func (f *Folder) removePartial() error {
	_ = removePartialIn(f.Path(FramesFolder)) // most runs have none
	return removePartialIn(f.Dir)
}

func removePartialIn(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), partialSuffix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// Close removes what abandoned writes have left, and releases the lock, as the system does for a process that is killed.
func (f *Folder) Close() {
	f.closing.Do(func() {
		_ = f.removePartial() // the next Open tries again
		_ = f.lock.Close()
	})
}

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Has reports whether the folder holds this file.
func (f *Folder) Has(name string) bool {
	_, err := os.Lstat(f.Path(name))
	return err == nil
}

// Digest returns a hash of the file's bytes, or "" if it cannot be read.
func (f *Folder) Digest(name string) string {
	if name == FramesFolder {
		return f.framesDigest()
	}
	file, err := os.Open(f.Path(name))
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // it was only read
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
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
	results := f.results()
	found := slices.IndexFunc(results, f.Has)
	switch {
	case found < 0:
		return f.SetOwner(run)
	case owner == Owner{}:
		return fmt.Errorf("the folder %s holds a file %s that is not this run's", f.Dir, results[found])
	case owner.Task != run.Task:
		return fmt.Errorf("the folder %s holds another run, of the task %s", f.Dir, owner.Task)
	}
	return fmt.Errorf("the folder %s holds another run, with other settings", f.Dir)
}

// SetOwner notes whose folder this is.
func (f *Folder) SetOwner(run Owner) error { return Save(f.Path(ownerFile), "run", run) }

// Result returns the name of the run's file that path is, by whatever route, or else "".
func (f *Folder) Result(path string) string {
	input, err := os.Stat(path)
	if err != nil {
		return ""
	}
	for _, name := range f.results() {
		if output, err := os.Stat(f.Path(name)); err == nil && os.SameFile(input, output) {
			return name
		}
	}
	return ""
}
