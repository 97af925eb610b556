package experiment

import (
	"bytes"
	"encoding/csv"
	"flag"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

const committed = "../../../results"

var updateVerdicts = flag.Bool("update", false, "write the families' verdicts in results anew, from its measurements")

// committedFamilies is a sheet with the errors that figure 3.7 shows.
func committedFamilies(t *testing.T) *sheet {
	text, err := os.ReadFile(filepath.Join(committed, "figure-3.7-family-and-fixed-gamma.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	shown := func(f family, series string, gamma float64) measure.Norms {
		i := slices.IndexFunc(rows, func(row []string) bool {
			at, _ := strconv.ParseFloat(row[2], 64)
			return row[0] == f.whole.name+", "+l2 && row[1] == series && math.Abs(at/gamma-1) < 1e-3
		})
		if i < 0 {
			t.Fatalf("%s has no %s at %g", f.whole.name, series, gamma)
		}
		e, _ := strconv.ParseFloat(rows[i][3], 64)
		return measure.Norms{L2: e}
	}
	at := func(f family, kind string, gamma float64) judged {
		return judged{gamma, measure.Errors{State: shown(f, "state, "+kind, gamma), Control: shown(f, "control, "+kind, gamma)}}
	}
	s := &sheet{size: paperSize(1), results: map[string]result{}}
	for _, f := range s.families() {
		s.results[f.whole.key()] = result{Status: train.Finished, Cases: collect(s.familyGammas(), func(g float64) judged { return at(f, "family", g) })}
		for _, gamma := range fixedGammas {
			s.results[f.fixed.at(gamma).key()] = result{Status: train.Finished, Cases: []judged{at(f, "fixed γ", gamma)}}
		}
	}
	return s
}

func TestCommittedVerdictsOnFamiliesFollowFromTheCommittedNumbers(t *testing.T) {
	s := committedFamilies(t)
	sum, err := store.Load[summary](filepath.Join(committed, summaryFile), summaryKind)
	if err != nil {
		t.Fatal(err)
	}
	want := s.familyClaims()
	got := sum.Sections[4].Claims[:len(want)]
	if *updateVerdicts {
		copy(got, want)
		if err := (study{size: s.size, out: committed}).writeSummary(sum); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the summary has\n%v, but the numbers give\n%v", got, want)
	}
	if page, err := os.ReadFile(filepath.Join(committed, readmeFile)); err != nil || strings.ReplaceAll(string(page), "\r", "") != sum.readme(s.size) {
		t.Errorf("the page is not the summary's (%v)", err)
	}
}
