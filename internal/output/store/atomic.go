// Package store reads and writes a run's files: the folder and its lock, the model, the report and
// the files for ParaView. Every file is written atomically.
package store

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// partialSuffix marks a file that is still being written. Open removes those that a killed run left.
const partialSuffix = ".pinnoc-partial"

// WriteFile replaces path with what write produces, or else leaves it as it was. After a failure it
// tries again for half a second, since virus scanners and network drives cause failures that pass.
func WriteFile(path string, write func(io.Writer) error) error {
	const pause, persistence = 25 * time.Millisecond, 500 * time.Millisecond
	err := replace(path, write)
	for failed := time.Now(); err != nil && time.Since(failed) < persistence; {
		time.Sleep(pause)
		err = replace(path, write)
	}
	return err
}

func replace(path string, write func(io.Writer) error) error {
	dir, name := filepath.Split(path)
	partial := filepath.Join(dir, "."+name+"."+rand.Text()[:8]+partialSuffix)
	err := writeAndSync(partial, write)
	if err == nil {
		err = robustio.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func writeAndSync(path string, write func(io.Writer) error) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	buffer := bufio.NewWriterSize(f, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	return f.Sync()
}

// cause strips the system call and the path from an error, for messages that name the file themselves.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
