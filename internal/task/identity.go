package task

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"pinnoc/internal/config"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// Identity is a hash of what determines a run's bits: the problem, the method with its seed, and the
// version of the numerics. It is "" for a problem that is not valid.
func Identity(s config.Settings) string {
	p, err := problem.New(s.Problem)
	if err != nil {
		return ""
	}
	return hash(identity(p, s.Method), train.Numerics)
}

// identity tells users' runs apart. It must stay the same from version to version, since it names their folders.
func identity(p *problem.Problem, m train.Method) string {
	const format = 1
	return hash(problemHash(p), m, format)
}

// problemHash goes by what was understood, not by what was typed: 0.001 is 1e-3, and a data file is
// its contents.
func problemHash(p *problem.Problem) string {
	const ofFormat1 = 6 // later data count only where they are not the default, so that stored runs keep their identity
	var formulas []string
	for row, d := range problem.Data() {
		if row < ofFormat1 {
			formulas = append(formulas, d.Understood(p))
		} else if !d.Usual(p) {
			formulas = append(formulas, d.Setting+"="+d.Understood(p))
			if held := d.Samples(&p.Statement); held != nil && *held != nil {
				formulas = append(formulas, hash(*held))
			}
		}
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
