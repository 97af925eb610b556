package page

import (
	"strings"
	"testing"

	"pinnoc/internal/compute/listing"
)

// `make test-exports` runs the page in a browser.

func TestScriptHasEveryOp(t *testing.T) {
	for _, op := range listing.Ops {
		if !strings.Contains(joined("listing.js"), "\n  "+string(op)+"(") {
			t.Errorf("listing.js lacks %s", op)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	tags := func(text string) int {
		var html strings.Builder
		p := Page{Aim: text, Verdict: text, Statement: text, Data: []Datum{{text, text, text}},
			Scene: Scene{Inputs: []Input{{Name: text, Label: text}}, Zones: []Zone{{Name: text}}, Sensors: []Sensor{{Name: text}}}}
		if err := p.Write(&html); err != nil {
			t.Fatal(err)
		}
		if n := strings.Count(html.String(), "</script"); n != 2 || strings.Contains(html.String(), "<!--") {
			t.Errorf("%d scripts end, or a comment begins", n)
		}
		return strings.Count(html.String(), "<")
	}
	if got, want := tags("</script><!--<b>"), tags("plain"); got != want {
		t.Errorf("%d tags, want %d", got, want)
	}
}
