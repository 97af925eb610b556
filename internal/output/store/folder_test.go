package store

import (
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T, dir string) *Folder {
	t.Helper()
	f, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func touch(t *testing.T, path string) {
	t.Helper()
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestFolderHasOneHolderAtATime(t *testing.T) {
	f := open(t, filepath.Join(t.TempDir(), "a", "b"))
	litter := ".model.json.ABC" + partialSuffix
	touch(t, f.Path(litter))
	touch(t, f.Path("notes.txt"))
	if _, err := Open(f.Dir); err == nil || !f.Has(litter) {
		t.Fatalf("a second holder got in, or removed the first one's file: %v", err)
	}
	f.Close()
	if f = open(t, f.Dir); f.Has(litter) || !f.Has("notes.txt") {
		t.Fatal("the next holder must remove half-written files, and only those")
	}
}

func TestClaimProtectsResults(t *testing.T) {
	f := open(t, t.TempDir())
	first, second := Owner{Task: "solve", Identity: "1"}, Owner{Task: "solve", Identity: "2"}
	for _, owner := range []Owner{first, second} {
		if err := f.Claim(owner); err != nil {
			t.Fatalf("a folder without results is free: %v", err)
		}
	}
	touch(t, f.Path(ReportFile))
	if f.Claim(second) != nil || f.Claim(first) == nil || f.Claim(Owner{Task: "baseline", Identity: "2"}) == nil {
		t.Error("a folder with results is its owner's alone")
	}
	stranger := open(t, t.TempDir())
	touch(t, stranger.Path(ValuesFile))
	if stranger.Claim(first) == nil {
		t.Error("a file of unknown origin would be replaced")
	}
}

func TestResultSeesThroughLinks(t *testing.T) {
	f := open(t, t.TempDir())
	touch(t, f.Path(ValuesFile))
	touch(t, f.Path("points.csv"))
	link := filepath.Join(t.TempDir(), "link.csv")
	if err := os.Symlink(f.Path(ValuesFile), link); err != nil {
		t.Skip(err)
	}
	if f.Result(link) != ValuesFile || f.Result(f.Path("points.csv")) != "" || f.Result("") != "" {
		t.Fail()
	}
}
