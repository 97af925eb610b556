// Package experiment is the study: the paper's four experiments, and a fifth on the
// default solver. Each experiment is a list of runs, which go through the same code
// as the task solve and are kept when done, and a function that turns their results
// into figures, tables and verdicts on the paper's claims.
package experiment

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"pinnoc/internal/config"
)

type experiment struct {
	number int
	title  string
	runs   func(size) []run
	report func(*sheet)
}

var experiments = []experiment{
	{1, "Loss weights and hard constraints", size.constraintRuns, reportConstraints},
	{2, "Gradient imbalance", size.imbalanceRuns, reportImbalance},
	{3, "The weighting schemes", size.schemeRuns, reportSchemes},
	{4, "One model for a family of γ", size.familyRuns, reportFamilies},
	{5, "The default solver", size.solverRuns, reportSolver},
}

// study is some of the experiments at one size, and where they write.
type study struct {
	size        size
	experiments []experiment
	out         string // figures, tables and README.md
	kept        string // a folder for each run
}

// Run does the runs that s.Experiment needs and that are not yet kept, then draws.
// A shard does its share and draws nothing. When ctx is cancelled, the error wraps
// ctx.Err(), and the same call later goes on from there.
func Run(ctx context.Context, s config.Settings, stdout, stderr io.Writer) error {
	st, err := newStudy(s)
	if err != nil {
		return err
	}
	return st.run(ctx, s.Shard, stdout, stderr)
}

func newStudy(s config.Settings) (study, error) {
	out := cmp.Or(s.Out, "results")
	st := study{paperSize(s.Runs), experiments, out, filepath.Join(out, "runs", "study")}
	switch s.Experiment {
	case "all":
	case "quick":
		st.size, st.out = quickSize(s.Runs), filepath.Join(out, "runs", "quick")
		st.kept = filepath.Join(st.out, "runs")
	default:
		i := slices.IndexFunc(experiments, func(e experiment) bool { return strconv.Itoa(e.number) == s.Experiment })
		if i < 0 {
			return st, fmt.Errorf("PINN_EXPERIMENT: there is no experiment %q; choose 1 to %d, all or quick", s.Experiment, len(experiments))
		}
		st.experiments = experiments[i : i+1]
	}
	return st, nil
}

func (st study) run(ctx context.Context, shard config.Shard, stdout, stderr io.Writer) error {
	plan := st.plan()
	done, err := st.execute(ctx, plan, shard, stderr)
	if ctx.Err() != nil {
		return fmt.Errorf("the study was interrupted; the same command goes on from here: %w", ctx.Err())
	}
	if err != nil {
		return err
	}
	if shard.Count > 1 {
		next := "Run the same command without PINN_SHARD to draw."
		if left := len(st.pending(plan)); left > 0 {
			next = fmt.Sprintf("%d are left to other shards.", left)
		}
		_, err := fmt.Fprintf(stdout, "Shard %d/%d did %d of the %d runs in %s. %s\n", shard.Index, shard.Count, done, len(plan), st.kept, next)
		return err
	}
	sum, err := st.draw(ctx, plan)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%d runs: %d done now, %d kept from before.\n%s\nSee %s\n",
		len(plan), done, len(plan)-done, sum.tally(), filepath.Join(st.out, readmeFile))
	return err
}

// draw writes the figures and tables of the study's experiments from kept results.
func (st study) draw(ctx context.Context, plan []run) (summary, error) {
	results := map[string]result{}
	for _, r := range plan {
		kept, err := st.load(r)
		if err != nil {
			return summary{}, err
		}
		results[r.key()] = kept
	}
	sum, err := st.earlierSummary()
	if err != nil {
		return sum, err
	}
	for _, e := range st.experiments {
		s := &sheet{size: st.size, ctx: ctx, out: st.out, results: results}
		e.report(s)
		s.listRuns(e)
		if err := cmp.Or(ctx.Err(), s.err); err != nil {
			return sum, fmt.Errorf("drawing experiment %d: %w", e.number, err)
		}
		sum.Sections[e.number] = section{e.title, s.claims, s.text.String()}
	}
	if len(st.experiments) == len(experiments) {
		sum.Cost = costText(plan, results)
	}
	return sum, st.writeSummary(sum)
}
