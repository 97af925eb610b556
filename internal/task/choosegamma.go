package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pinnoc/baseline"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/task/summary"
)

const (
	// fitTolerance does not follow the settings, so that γ and the run stay the same when the tolerance or the mesh change.
	fitTolerance = 1e-3
	// fitMargin is the share by which the search aims below PINN_MISFIT, and by which γ may then be rounded down.
	fitMargin = 3e-4
)

// A gammaChoice is how PINN_MISFIT has set γ. The zero value is none.
type gammaChoice struct {
	tradeoff
	found   float64 // the rms misfit at the chosen γ
	seconds float64
}

// chooseGamma returns the settings as if the γ that PINN_MISFIT asks for had been typed.
func chooseGamma(ctx context.Context, s config.Settings, bar *progress.Bar) (config.Settings, gammaChoice, error) {
	if s.Misfit == 0 {
		return s, gammaChoice{}, nil
	}
	started := time.Now()
	bar.Phase("choosing γ")
	c, err := promptly(ctx, func() (gammaChoice, error) { return fit(ctx, s) })
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return s, gammaChoice{}, err
	}
	s.Misfit, s.Problem.Gamma, c.seconds = 0, roundedDown(c.chosen), since(started)
	bar.Phase("checking the problem")
	return s, c, nil
}

func fit(ctx context.Context, s config.Settings) (gammaChoice, error) {
	p, err := withAnyGamma(s)
	if err != nil {
		return gammaChoice{}, err
	}
	if usesGamma(p) {
		return gammaChoice{}, refuse("PINN_MISFIT: a formula of the problem has gamma in it, so the data would change with the γ that is chosen; write a number there, or set PINN_GAMMA to a range and read γ off the trade-off curve")
	}
	found, err := baseline.Fit(ctx, p.At(p.Middle()), s.Misfit*(1-fitMargin), baseline.Options{Tolerance: fitTolerance})
	if miss, ok := errors.AsType[*baseline.MisfitError](err); ok {
		return gammaChoice{}, outOfReach(p, s.Misfit, miss)
	} else if err != nil {
		return gammaChoice{}, fmt.Errorf("PINN_MISFIT: %w", advised(err))
	}
	c := gammaChoice{tradeoff: tradeoff{chosen: found.Gamma, asked: s.Misfit}, found: found.RMSMisfit}
	for _, at := range found.Curve {
		c.baseline = append(c.baseline, store.Result{Gamma: at.Gamma, Readings: measure.Readings{RMSMisfit: at.RMSMisfit},
			Cost: measure.Cost{Misfit: at.RMSMisfit * found.Misfit / found.RMSMisfit, ControlNorm: at.ControlNorm}})
	}
	return c, nil
}

// outOfReach suggests a misfit a little inside the range, since no γ gives its very ends.
func outOfReach(p *problem.Problem, asked float64, miss *baseline.MisfitError) error {
	room := "give the control more room"
	if p.Sparse() {
		room = "lower PINN_SPARSITY"
	}
	if miss.Flat {
		return refuse("PINN_MISFIT=%g cannot choose γ: the rms misfit is %.4g, %s, and no γ that was tried changes it by %g%%; %s, or set PINN_GAMMA instead",
			asked, miss.Nearest, describe.MisfitUnit(p), 100*baseline.FlatShare, room)
	}
	if miss.Nearest < miss.Asked {
		return refuse("PINN_MISFIT=%g needs no control: with the least that is allowed, the rms misfit is already %.4g, %s; ask for less, such as PINN_MISFIT=%.3g",
			asked, miss.Nearest, describe.MisfitUnit(p), 0.99*miss.Nearest)
	}
	if miss.Falling {
		return refuse("PINN_MISFIT=%g was not reached: the search ends at γ = %.1g with an rms misfit of %.4g, %s, and a smaller γ gains only a little, by spikes of control at the sensors; ask for more, such as PINN_MISFIT=%.3g, or %s",
			asked, miss.Gamma, miss.Nearest, describe.MisfitUnit(p), 1.01*miss.Nearest, room)
	}
	return refuse("PINN_MISFIT=%g cannot be reached: the least rms misfit that was found is %.4g, %s, at γ = %.1g; ask for more, such as PINN_MISFIT=%.3g, or %s",
		asked, miss.Nearest, describe.MisfitUnit(p), miss.Gamma, 1.01*miss.Nearest, room)
}

// withAnyGamma checks the problem with a γ that suits its units: each has some sixty decades that do.
func withAnyGamma(s config.Settings) (p *problem.Problem, err error) {
	for _, gamma := range []string{"1", "1e-40", "1e40", "1e-80", "1e80"} {
		s.Problem.Gamma = gamma
		if p, err = checkedProblem(s); err == nil || !strings.HasPrefix(err.Error(), "PINN_GAMMA") {
			break
		}
	}
	return p, err
}

func usesGamma(p *problem.Problem) bool {
	all := append(p.InnerFormulas(), p.Boundary.Formula, p.Sparsity.Formula)
	for _, c := range p.Conditions {
		all = append(all, c.Value.Formula, c.Flux.Formula, c.Target.Formula)
	}
	return slices.ContainsFunc(all, func(e *formula.Expr) bool { return e != nil && e.Uses("gamma") })
}

// roundedDown writes γ with few digits. A smaller γ leaves no more misfit.
func roundedDown(gamma float64) string {
	for digits := 0; ; digits++ {
		text := strconv.FormatFloat(gamma*(1-fitMargin/2), 'e', digits, 64)
		if v, _ := strconv.ParseFloat(text, 64); math.Abs(v/gamma-1+fitMargin/2) <= fitMargin/2 {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
	}
}

// write writes the trade-off curve.
func (c gammaChoice) write(folder *store.Folder, p *problem.Problem) error {
	if c.asked == 0 {
		return nil
	}
	return c.tradeoff.write(folder, p)
}

// summarise takes the run's own results, whose misfit is less accurate than the search's at a loose tolerance.
func (c gammaChoice) summarise(out *summary.Text, p *problem.Problem, results []store.Result) {
	if c.asked == 0 {
		return
	}
	out.Line("Chosen", "PINN_GAMMA=%s was chosen for an rms misfit of %g; %s shows the others", p.Gamma, c.asked, store.TradeoffPlot)
	if len(results) > 0 && results[0].RMSMisfit > c.asked && c.found <= c.asked {
		out.Line("Note", "this run's rms misfit is %.1g above that, by its own error: the search found %.5g, and a lower PINN_TOLERANCE gets closer to it", results[0].RMSMisfit-c.asked, c.found)
	}
}
