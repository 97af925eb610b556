package task

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"pinnoc/internal/config"
	"pinnoc/internal/formula"
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// Identity is a hash of what determines a run's bits: the problem, the method with its seed, and the
// version of the numerics. It is "" for a problem that is not valid.
func Identity(s config.Settings) string {
	p, err := problem.New(s.Problem)
	if err != nil {
		return ""
	}
	return identity(p, s.Method)
}

func identity(p *problem.Problem, m config.Method) string {
	return hash(problemHash(p), m, train.Numerics)
}

// problemHash goes by what was understood, not by what was typed: 0.001 is 1e-3, and a data file is
// its contents.
func problemHash(p *problem.Problem) string {
	var formulas []string
	for _, e := range []*formula.Expr{p.Target.Formula, p.Source.Formula, p.Boundary, p.Reaction, p.Lower, p.Upper} {
		text := ""
		if e != nil {
			text = e.String()
		}
		formulas = append(formulas, text)
	}
	return hash(p.Domain.Loops, p.Gamma, p.Params, formulas, p.Statement.TargetSamples, p.Statement.SourceSamples)
}

func hash(parts ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(parts); err != nil {
		panic(err) // validated settings are plain, finite data
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// folderName returns PINN_OUT, or else a name that tells a reader what the run is and a hash that
// tells it from all others.
func folderName(out, kind string, p *problem.Problem, unique ...any) string {
	if out != "" {
		return out
	}
	gamma := strings.ReplaceAll(describeRange(p.Gamma), "..", "-to-")
	return filepath.Join("results", "runs", fmt.Sprintf("%s-gamma-%s-%s", kind, gamma, hash(unique...)[:10]))
}

// openFolder locks the folder, lets claim decide whether the run may write there, and makes sure that
// none of the run's data files is one that it would replace.
func openFolder(dir string, s config.Settings, claim func(*store.Folder) error) (*store.Folder, error) {
	folder, err := store.Open(dir)
	if err != nil {
		return nil, refuse("%w: set PINN_OUT to another folder", err)
	}
	for _, input := range [][2]string{{"PINN_AT", s.At}, {"PINN_TARGET", s.Problem.Target}, {"PINN_SOURCE", s.Problem.Source}} {
		if name := folder.Result(input[1]); name != "" {
			folder.Close()
			return nil, refuse("%s: %s is the %s of %s, which the run may replace: copy it elsewhere, or set PINN_OUT to another folder", input[0], input[1], name, dir)
		}
	}
	if err := claim(folder); err != nil {
		folder.Close()
		return nil, refuse("%w: set PINN_OUT to another folder, or delete this one", err)
	}
	return folder, nil
}

// claimFor is the plain claim: the folder is this run's, or holds no results.
func claimFor(owner store.Owner) func(*store.Folder) error {
	return func(f *store.Folder) error { return f.Claim(owner) }
}
