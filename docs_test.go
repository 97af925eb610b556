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
	"strconv"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	// A transcript is a block of commands, and perhaps some of the lines that they print.
	transcript = regexp.MustCompile("```sh\n([^`]*)```(?:\n\n(?:.*\n\n)?```text\n([^`]*)```)?")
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
	files, _ := filepath.Glob("examples/*.env")
	for _, file := range files {
		if !strings.Contains(text, "go run . "+file+"\n") {
			t.Errorf("the gallery does not run %s", file)
		}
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

func manual(t *testing.T) []string {
	t.Helper()
	pages, _ := filepath.Glob("docs/*.md")
	if len(pages) == 0 {
		t.Fatal("there is no manual")
	}
	return append(pages, "README.md")
}

// The other pages' commands run in order, so that one may read what another wrote.
// Long training is cut short, unless the page shows what it prints.
func TestDocumentedCommandsRun(t *testing.T) {
	for _, path := range manual(t) {
		if path == "docs/gallery.md" {
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			u := newReader(t)
			for _, block := range transcript.FindAllStringSubmatch(page(t, path), -1) {
				u.follow(block[1], block[2])
			}
		})
	}
}

// follow runs a block of commands, and checks that they print the lines that are shown.
func (u user) follow(commands, shown string) {
	u.Helper()
	var printed []string
	for command := range strings.Lines(strings.ReplaceAll(commands, "\\\n", "")) {
		writesInput := strings.HasPrefix(command, "printf ") || strings.HasPrefix(command, "echo ")
		if !writesInput && !program.MatchString(command) || strings.Contains(command, "PINN_TASK=experiment") {
			continue
		}
		var settings []string
		if shown == "" {
			settings = shortened(command)
		}
		output, status := u.shell(command, settings...)
		if status != 0 && !strings.Contains(output, "the time ran out") {
			u.Errorf("%s: exit status %d:\n%s", command, status, output)
		}
		printed = append(printed, strings.Split(output, "\n")...)
	}
	for line := range strings.Lines(shown) {
		if !slices.ContainsFunc(printed, func(other string) bool { return alike(line, other) }) {
			u.Errorf("%sprints nothing like\n%sbut:\n%s", commands, line, strings.Join(printed, "\n"))
		}
	}
}

var (
	number = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]\d+)?`)
	// Uncertainties change with the CPU, and so does the choice among places that tie.
	incidental = regexp.MustCompile(`± \S+|near \([^)]*\)`)
)

// alike is whether two lines of a summary have the same words, and the same numbers to 2%.
func alike(a, b string) bool {
	a, b = incidental.ReplaceAllString(a, ""), incidental.ReplaceAllString(b, "")
	words := func(line string) []string { return strings.Fields(number.ReplaceAllString(line, "#")) }
	return slices.Equal(words(a), words(b)) && slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return math.Abs(x-y) <= 0.02*math.Abs(x)
	})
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

func TestPagesQuoteTheirProblemFiles(t *testing.T) {
	for path, file := range map[string]string{"README.md": "examples/heaters.env", "docs/tutorial.md": "examples/hotplate.env"} {
		var quoted string
		for _, block := range regexp.MustCompile("```ini\n([^`]*)```").FindAllStringSubmatch(page(t, path), -1) {
			quoted += block[1]
		}
		heading := regexp.MustCompile(`^(#.*\n)*`)
		if got, want := heading.ReplaceAllString(quoted, ""), heading.ReplaceAllString(page(t, file), ""); got != want {
			t.Errorf("%s has\n%sand %s has\n%s", path, got, file, want)
		}
	}
}

func TestLinksResolve(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):]+)\)`)
	for _, path := range append(manual(t), "CHANGELOG.md", "results/README.md") {
		for _, l := range link.FindAllStringSubmatch(code.ReplaceAllString(page(t, path), ""), -1) {
			file, anchor, _ := strings.Cut(l[1], "#")
			target := filepath.Join(filepath.Dir(path), cmp.Or(file, filepath.Base(path)))
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(page(t, target)), anchor) {
				t.Errorf("%s: %s leads nowhere", path, l[1])
			}
		}
	}
	u := newUser(t)
	named := regexp.MustCompile(`(docs|examples)/[\w-]+\.\w+`).FindAllString(u.wait(u.start("", "--help"), 0)+u.wait(u.start("", "--help-all"), 0), -1)
	if len(named) == 0 {
		t.Error("the help names no page")
	}
	for _, file := range named {
		if _, err := os.Stat(file); err != nil {
			t.Errorf("the help: %v", err)
		}
	}
}

// anchors are the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
