package figure

import (
	"go/scanner"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheFontHasEveryCharacterOfOurLabels(t *testing.T) {
	for _, pattern := range []string{"*.go", "../../task/experiment/*.go"} {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
			for _, kind, text := s.Scan(); kind != token.EOF && !strings.HasSuffix(file, "_test.go"); _, kind, text = s.Scan() {
				if shown := printable(text); strings.Count(shown, "?") != strings.Count(text, "?") {
					t.Errorf("%s: %s is set as %s", file, text, shown)
				}
			}
		}
	}
}

func TestNoCharacterVanishes(t *testing.T) {
	if got := printable("10⁻⁴\n∇ 熱 $x^2_a$"); got != "10⁻⁴ ∇ ? $x^2_a$" {
		t.Errorf("set as %q", got)
	}
	for _, char := range "⁻⁴₁∇$^_" {
		p := newPage(40, 40)
		p.write(string(char), 20, 10, 30, 0, false)
		if slices.Min(p.image.Pix) > 128 {
			t.Errorf("%c leaves no ink", char)
		}
	}
	if text, size := shorten(strings.Repeat("long ", 100), 20, 300); textWidth(text, size) > 300 || !strings.HasSuffix(text, "…") {
		t.Errorf("shortened to %q, %g wide", text, textWidth(text, size))
	}
}

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 1: "1", 0.25: "0.25", 1e-3: "10⁻³", -2.5e-14: "−2.5×10⁻¹⁴",
		1e10: "10¹⁰", 1.1e-5: "1.1×10⁻⁵", -1e100: "−10¹⁰⁰", 1234: "1230"} {
		if got := Number(v); got != want {
			t.Errorf("Number(%g) = %s, want %s", v, got, want)
		}
	}
}

func TestTickLabelsStateTheirValues(t *testing.T) {
	var pairs []string
	for i, char := range raised {
		pairs = append(pairs, string(char), strings.Replace(string(plain[i]), "−", "-", 1))
	}
	read := func(t *rapid.T, label string) float64 {
		if i := strings.IndexAny(label, string(raised)); i >= 0 {
			mantissa := strings.TrimSuffix(label[:i-2], "×")
			if mantissa == "" || mantissa == "−" {
				mantissa += "1"
			}
			label = mantissa + "e" + label[i:]
		}
		v, err := strconv.ParseFloat(strings.NewReplacer(append(pairs, "−", "-")...).Replace(label), 64)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	rapid.Check(t, func(t *rapid.T) {
		unit := math.Pow10(rapid.IntRange(-20, 20).Draw(t, "unit"))
		low, width := unit*rapid.Float64Range(-300, 300).Draw(t, "low"), unit*rapid.Float64Range(1e-4, 300).Draw(t, "width")
		ticks := linearTicks(span{low, low + width}, 5)
		if len(ticks) < 2 || len(ticks) > 6 {
			t.Fatalf("ticks %v", ticks)
		}
		for _, tick := range ticks {
			if math.Abs(read(t, tick.Label)-tick.Value) > 1e-6*width {
				t.Fatalf("%g is labelled %s", tick.Value, tick.Label)
			}
		}
	})
}
