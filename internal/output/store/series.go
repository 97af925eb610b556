package store

import (
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
)

// frameName matches the files that a series has in its folder. Others there are the user's.
var frameName = regexp.MustCompile(`^frame-\d+\.vtu$`)

type pvdFile struct {
	XMLName xml.Name   `xml:"VTKFile"`
	Type    string     `xml:"type,attr"`
	Version string     `xml:"version,attr"`
	Frames  []pvdFrame `xml:"Collection>DataSet"`
}

type pvdFrame struct {
	Time float64 `xml:"timestep,attr"`
	File string  `xml:"file,attr"`
}

// WriteSeries writes a mesh for each time, and then the SeriesFile that lists them. It first removes
// an earlier series, so that one that is cut short is not mixed with it.
func (f *Folder) WriteSeries(times []float64, frame func(k int) (Mesh, error)) error {
	err := os.MkdirAll(f.Path(FramesFolder), 0o777)
	for _, name := range append([]string{SeriesFile}, f.frames()...) {
		if err == nil && f.Has(name) {
			err = os.Remove(f.Path(name))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s and the folder %s beside it: %w", f.Path(SeriesFile), FramesFolder, cause(err))
	}
	list := pvdFile{Type: "Collection", Version: "1.0"}
	for k, t := range times {
		mesh, err := frame(k)
		if err != nil {
			return err
		}
		name := path.Join(FramesFolder, fmt.Sprintf("frame-%02d.vtu", k))
		mesh.Single, mesh.Facts = true, append(slices.Clip(mesh.Facts), Field{"TimeValue", []float64{t}})
		if err := WriteFile(f.Path(name), mesh.WriteVTU); err != nil {
			return err
		}
		list.Frames = append(list.Frames, pvdFrame{t, name})
	}
	return WriteFile(f.Path(SeriesFile), func(w io.Writer) error { return encodeXML(w, list) })
}

// frames lists those that the folder holds.
func (f *Folder) frames() (names []string) {
	entries, _ := os.ReadDir(f.Path(FramesFolder)) // there may be none
	for _, entry := range entries {
		if frameName.MatchString(entry.Name()) {
			names = append(names, path.Join(FramesFolder, entry.Name()))
		}
	}
	return names
}

// framesDigest is the Digest of them all.
func (f *Folder) framesDigest() string {
	var all []byte
	for _, name := range f.frames() {
		all = fmt.Append(all, name, f.Digest(name))
	}
	if all == nil {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(all))
}

func encodeXML[T pvdFile | vtuFile](w io.Writer, file T) error {
	_, err := io.WriteString(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return errors.Join(err, encoder.Encode(file))
}
