package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	// Version is the newest format that this program reads, and the one that it writes.
	Version = 1
	// MaxFileSize limits a saved file. Models are some 50 kB, and 80 bytes more for each data sample.
	MaxFileSize = 512 << 20
)

// ErrNewer is wrapped by the error for a sound file that only a later version of the program can read.
var ErrNewer = errors.New("update pinnoc")

type envelope struct {
	Kind     string          `json:"kind"`
	Version  int             `json:"version"`
	Checksum string          `json:"checksum"`
	Content  json.RawMessage `json:"content"`
}

// Save writes v as JSON, with its kind, the format version and a checksum.
func Save[T any](path, kind string, v T) error {
	return WriteFile(path, func(w io.Writer) error {
		content, err := json.Marshal(v)
		if err != nil {
			return err
		}
		content, arrays := setAside(content)
		sum, err := checksum(content, arrays...)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := encodeJSON(&text, envelope{kind, Version, sum, content}); err != nil {
			return err
		}
		return arrays.write(w, text.Bytes())
	})
}

// Load reads what Save wrote, whole or not at all. For a missing file the error is fs.ErrNotExist.
func Load[T any](path, kind string) (T, error) {
	var none T
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return none, fmt.Errorf("cannot read %s: %w", path, cause(err))
	case !info.Mode().IsRegular():
		return none, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxFileSize:
		return none, fmt.Errorf("%s is larger than a %s can be (%d MiB)", path, kind, MaxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return none, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	v, err := decode[T](data, kind)
	if err != nil {
		return none, fmt.Errorf("%s %w", path, err)
	}
	return v, nil
}

// decode's errors continue a sentence that starts with the file's name.
func decode[T any](data []byte, kind string) (v T, err error) {
	const remedy = "restore it from a copy, or run again in a new folder"
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		return v, fmt.Errorf("is truncated, damaged or not a pinnoc %s (%w): %s", kind, err, remedy)
	}
	if e.Kind != kind {
		return v, fmt.Errorf("is not a pinnoc %s", kind)
	}
	if e.Version > Version {
		return v, fmt.Errorf("has format version %d, newer than this program's %d: %w", e.Version, Version, ErrNewer)
	}
	if sum, err := checksum(e.Content); err != nil || sum != e.Checksum || e.Version < 1 {
		return v, fmt.Errorf("was edited or damaged, as its checksum or version does not fit: %s", remedy)
	}
	decoder := json.NewDecoder(bytes.NewReader(e.Content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&v); err != nil {
		return v, fmt.Errorf("holds a %s that this program cannot read (%w): %w", kind, err, ErrNewer)
	}
	return v, nil
}

// checksum hashes the values in a JSON text, so that white space, line ends, the order of keys and
// the spelling of numbers may change on the file's travels. The arrays are those that setAside took out.
func checksum(text []byte, arrays ...[]byte) (string, error) {
	var values any
	if err := json.Unmarshal(text, &values); err != nil {
		return "", err
	}
	canonical, err := json.Marshal(values)
	if err != nil {
		return "", err
	}
	h := sha256.New()
	err = bulk(arrays).write(h, canonical)
	return fmt.Sprintf("sha256:%x", h.Sum(nil)), err
}

func encodeJSON[T any](w io.Writer, v T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(v)
}
