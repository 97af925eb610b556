//go:build unix

package main

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	program    = regexp.MustCompile(`go run \.(\s|$)`)
	// An example is a command, its folder, and the picture from there with the name that the gallery keeps it by.
	example = regexp.MustCompile("(?s)```sh\n([^`]*PINN_OUT=(\\S+)[^`]*)```\\s*!\\[(\\S+)\\]\\((\\S+)\\)")

	updateGallery = flag.Bool("update", false, "replace the pictures in docs/gallery")
)

// newReader is a user who has the files that the manual's commands read.
func newReader(t *testing.T) user {
	u := newUser(t)
	for _, dir := range []string{"docs/gallery", "examples"} {
		if err := os.CopyFS(u.path(dir), os.DirFS(dir)); err != nil {
			t.Fatal(err)
		}
	}
	return u
}

// shell runs a command as typed, with the built program for `go run .` and with settings that it may override.
func (u user) shell(command string, settings ...string) (output string, status int) {
	sh := exec.CommandContext(u.Context(), "sh", "-c", program.ReplaceAllString(command, `"$$0"$1`), binary)
	sh.Dir, sh.Env = u.dir, append(settings, "PATH="+os.Getenv("PATH"))
	printed, _ := sh.CombinedOutput() // the status tells
	return string(printed), sh.ProcessState.ExitCode()
}

func page(t *testing.T, path string) string {
	t.Helper()
	return user{t, "."}.read(path)
}

func TestGalleryCommandsConverge(t *testing.T) {
	text := page(t, "docs/gallery.md")
	examples := example.FindAllStringSubmatch(text, -1)
	if commands := len(shellBlock.FindAllString(text, -1)); commands == 0 || len(examples) != commands {
		t.Fatalf("%d commands, of which %d have a folder and a picture", commands, len(examples))
	}
	for _, e := range examples {
		command, folder, made, kept := e[1], e[2], e[3], filepath.Join("docs", e[4])
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			u := newReader(t)
			if output, status := u.shell(command); status != 0 || u.report(folder).Status != "converged" {
				t.Fatalf("exit status %d:\n%s", status, output)
			}
			picture, err := png.Decode(strings.NewReader(u.read(folder + "/" + made)))
			if err == nil && *updateGallery {
				err = saveSmall(kept, picture)
			}
			if err != nil {
				t.Fatal(err)
			}
			if size := len(page(t, kept)); size > 150_000 {
				t.Errorf("%s has %d bytes", kept, size)
			}
		})
	}
}

// saveSmall saves a picture with a palette: its commonest colours, but no two that are alike.
func saveSmall(path string, picture image.Image) error {
	full := image.NewRGBA(picture.Bounds())
	draw.Draw(full, full.Rect, picture, full.Rect.Min, draw.Src)
	counts := map[[3]uint8]int{}
	for pixel := range slices.Chunk(full.Pix, 4) {
		counts[[3]uint8(pixel)]++
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b [3]uint8) int { return cmp.Or(counts[b]-counts[a], slices.Compare(a[:], b[:])) })
	var palette color.Palette
	for alike := 4.0; len(palette) == 0 || len(palette) > 256; alike++ {
		palette = nil
		for _, c := range commonest {
			if !slices.ContainsFunc(palette, func(other color.Color) bool {
				o := other.(color.RGBA)
				return max(math.Abs(float64(o.R)-float64(c[0])), math.Abs(float64(o.G)-float64(c[1])), math.Abs(float64(o.B)-float64(c[2]))) < alike
			}) {
				palette = append(palette, color.RGBA{c[0], c[1], c[2], 255})
			}
		}
	}
	small := image.NewPaletted(full.Rect, palette)
	draw.Draw(small, small.Rect, full, full.Rect.Min, draw.Src)
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, small); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// The other pages' commands run in order, so that one may read what another wrote. Long training is cut short.
func TestDocumentedCommandsRun(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	readme, _ := filepath.Glob("README.md")
	for _, path := range append(readme, pages...) {
		if path == "docs/gallery.md" {
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			u := newReader(t)
			for _, block := range shellBlock.FindAllStringSubmatch(page(t, path), -1) {
				for command := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
					writesInput := strings.HasPrefix(command, "printf ") || strings.HasPrefix(command, "echo ")
					if !writesInput && !program.MatchString(command) || strings.Contains(command, "PINN_TASK=experiment") {
						continue
					}
					if output, status := u.shell(command, shortened(command)...); status != 0 && !strings.Contains(output, "the time ran out") {
						t.Errorf("%s: exit status %d:\n%s", command, status, output)
					}
				}
			}
		})
	}
}

func shortened(command string) []string {
	switch {
	case strings.Contains(command, "PINN_TASK=baseline"), strings.Contains(command, "PINN_TASK=evaluate"), strings.Contains(command, "PINN_TASK=export"):
		return nil
	case strings.Contains(command, "PINN_PRESET="), strings.Contains(command, "PINN_SYSTEM="):
		return []string{"PINN_EPOCHS=20"}
	}
	return []string{"PINN_TIME_LIMIT=2s"}
}
