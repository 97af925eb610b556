package experiment

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pinnoc/internal/output/store"
)

const (
	readmeFile               = "README.md"
	summaryFile, summaryKind = "summary.json", "study summary"
)

// summary is the README's content. It is saved beside it, so that one experiment
// can be drawn again where the others' runs are not at hand.
type summary struct {
	Sections map[int]section `json:"sections"`
	Cost     string          `json:"cost"`
}

type section struct {
	Title  string  `json:"title"`
	Claims []claim `json:"claims"`
	Text   string  `json:"text"`
}

// earlierSummary returns what this study leaves as it is.
func (st study) earlierSummary() (summary, error) {
	if len(st.experiments) < len(experiments) {
		sum, err := store.Load[summary](filepath.Join(st.out, summaryFile), summaryKind)
		if !errors.Is(err, fs.ErrNotExist) {
			return sum, err
		}
	}
	return summary{Sections: map[int]section{}}, nil
}

func (st study) writeSummary(sum summary) error {
	if err := store.Save(filepath.Join(st.out, summaryFile), summaryKind, sum); err != nil {
		return err
	}
	return store.WriteFile(filepath.Join(st.out, readmeFile), func(w io.Writer) error {
		_, err := io.WriteString(w, sum.readme(st.size))
		return err
	})
}

func (sum summary) numbers() []int { return slices.Sorted(maps.Keys(sum.Sections)) }

// tally counts the paper's claims that hold.
func (sum summary) tally() string {
	var tested, hold, gained, lost int
	for _, section := range sum.Sections {
		for _, c := range section.Claims {
			if c.Source == ours {
				continue
			}
			if tested++; c.Holds {
				hold++
			}
			switch {
			case c.ByState == nil || *c.ByState == c.Holds:
			case c.Holds:
				lost++
			default:
				gained++
			}
		}
	}
	text := fmt.Sprintf("Of the paper's %d claims tested, %d hold.", tested, hold)
	if gained+lost > 0 {
		text += fmt.Sprintf(" If the families are judged by the state's error alone, %d of the verdicts change, and %d hold.", gained+lost, hold+gained-lost)
	}
	return text
}

func (sum summary) readme(z size) string {
	parts := []string{"# The study",
		"Experiments 1 to 4 repeat those of J. Wagner, E. Herberg and R. Herzog, *Experiences with Physics-Informed Neural " +
			"Networks for Optimal Control Problems*, GAMM Archive for Students, 2025, and their figures are numbered as there. " +
			"Experiment 5 tests pinnoc's default solver on the same problem. `make experiment-all` writes this page and all files " +
			"beside it; `docs/experiments.md` says how."}
	if z.fewerEpochs > 1 {
		parts = append(parts, "**This is the quick study.** Its models are small and barely trained, so its verdicts say nothing about the paper.")
	}
	claims := table{{"experiment", "source", "claim", "criterion", "measured", "holds"}}
	for _, number := range sum.numbers() {
		for _, c := range sum.Sections[number].Claims {
			claims = append(claims, []string{fmt.Sprintf("[%d](#experiment-%d)", number, number), c.Source, c.Says, c.Criterion, c.Measured, c.verdict()})
		}
	}
	parts = append(parts, "## Claims", sum.tally()+" The criteria are ours, since the paper argues from pictures; each verdict is computed from its criterion. "+
		vocabulary+" Results are of seed 1 unless they are called means, which leave out any seed that diverged. "+
		"Each experiment's section has the measurements that bear on a difference from the paper.", claims.markdown())
	for _, number := range sum.numbers() {
		section := sum.Sections[number]
		parts = append(parts, fmt.Sprintf("## Experiment %d\n\n**%s.**", number, section.Title), strings.TrimSpace(section.Text))
	}
	if sum.Cost != "" {
		parts = append(parts, "## Cost", sum.Cost)
	}
	return strings.Join(parts, "\n\n") + "\n"
}
