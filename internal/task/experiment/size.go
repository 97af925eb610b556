package experiment

import (
	"math"
	"strconv"

	"pinnoc/internal/config"
	"pinnoc/internal/train"
)

// size scales the whole study, and leaves its structure alone.
type size struct {
	// repetitions is the number of seeds for rows 2 and 3.
	repetitions int
	// The paper's epochs, points, widths, γ samples and meshes are divided by these.
	fewerEpochs, fewerPoints, narrower, fewerGammas, coarser int
	// perDecade is the number of values of γ at which a family is judged.
	perDecade int
	// tightest is the least tolerance that the default solver is asked for.
	tightest float64
	// steps is the ablation's budget of Gauss–Newton steps.
	steps int
	// solver adjusts the default solver's runs; nil leaves them to the defaults.
	solver func(*config.Settings)
}

func paperSize(repetitions int) size {
	return size{repetitions: repetitions, fewerEpochs: 1, fewerPoints: 1, narrower: 1, fewerGammas: 1, coarser: 1,
		perDecade: 8, steps: 40}
}

func quickSize(repetitions int) size {
	return size{repetitions: min(repetitions, 2), fewerEpochs: 10, fewerPoints: 4, narrower: 2, fewerGammas: 4, coarser: 2,
		perDecade: 2, tightest: 2e-2, steps: 10}
}

// criticalGamma is where the paper's plain PINN fails, and most of its runs are.
const criticalGamma = 1e-3

// decades returns the powers of ten from 10^low to 10^high.
func decades(low, high int) (gammas []float64) {
	for e := low; e <= high; e++ {
		gammas = append(gammas, math.Pow10(e))
	}
	return gammas
}

// familyGammas are where a family over [1e-4, 1] is judged. They hold each power of
// ten exactly, to meet the models for a fixed γ there.
func (z size) familyGammas() (gammas []float64) {
	for _, decade := range decades(-4, -1) {
		for k := range z.perDecade {
			gammas = append(gammas, decade*math.Pow(10, float64(k)/float64(z.perDecade)))
		}
	}
	return append(gammas, 1)
}

// row is a row of the paper's Table 3.1 at this size.
func (z size) row(id string) run {
	s, err := config.Preset(id)
	if err != nil {
		panic(err) // the ids are this package's constants
	}
	m := &s.Method
	m.Epochs, m.Points, s.Mesh = m.Epochs/z.fewerEpochs, m.Points/z.fewerPoints, s.Mesh/z.coarser
	if m.System == train.Full {
		m.BoundaryPoints /= z.fewerPoints
	}
	for i := range m.Hidden {
		m.Hidden[i] /= z.narrower
	}
	var gammas []float64
	if m.GammaSamples != train.Automatic {
		m.GammaSamples, gammas = m.GammaSamples/z.fewerGammas, z.familyGammas()
	}
	// Row 1c is one of row 2's runs, so it records what they record.
	return run{settings: s, gammas: gammas, diagnose: id == "2" || id == "1c"}
}

// repeated returns the run with each seed.
func (z size) repeated(r run) (runs []run) {
	for seed := range z.repetitions {
		r.settings.Method.Seed = uint64(seed + 1)
		runs = append(runs, r)
	}
	return runs
}

// at returns the run for one γ.
func (r run) at(gamma float64) run {
	r.settings.Problem.Gamma = strconv.FormatFloat(gamma, 'e', -1, 64)
	return r
}
