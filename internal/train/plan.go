package train

import (
	"cmp"
	"fmt"
"math"

	"pinnoc/internal/config"
	"pinnoc/internal/network"
	"pinnoc/internal/problem"
	"pinnoc/internal/recipe"
	"pinnoc/weights"
)

// Limits that keep a run within 2 GB.
const (
	maxNewtonParameters = 6000
	maxAllPoints        = 4 << 20 // over all values of γ
	maxHoistedBytes     = 1 << 30
)

// unlimited stands for epochs or steps that go on until the tolerance is met.
const unlimited = 1 << 30

// A plan is a method with its automatic values resolved. GammaSamples 0 gives each point of a family its own γ.
type plan struct {
	config.Method
	growWidth, growPoints bool
}

func planFor(p *problem.Problem, m config.Method, tolerance float64) plan {
	// The paper's choices, from its table 3.1.
	hidden, points, gammas, epochs, steps, precision := []int{40, 40, 20}, 1000, 1, 10_000, 0, config.Float32
	if !p.Gamma.Fixed() {
		hidden, gammas, epochs = []int{40, 40, 40, 40}, 20, 30_000
	}
	if m.System == config.Balanced {
		width := firstWidth(p)
		hidden, epochs, steps, precision = []int{width, width, width}, 100, 100, config.Float64
		points = (1 + p.Dimension()) * 128 * width
		if tolerance > 0 {
			steps = unlimited
		}
		if m.Weights.Scheme == weights.None && m.GammaSamples == config.Automatic {
			gammas = 0
		} else if !p.Gamma.Fixed() {
			points = 1024
		}
	}
	if m.Without.Newton {
		m.NewtonSteps = 0
	}
	all := plan{Method: m, growWidth: m.Hidden == nil && m.System == config.Balanced, growPoints: m.Points == config.Automatic && m.System == config.Balanced}
	all.NewtonSteps = given(m.NewtonSteps, steps)
	switch {
	case all.NewtonSteps > 0:
	case tolerance > 0:
		epochs = unlimited
	default:
		epochs = max(epochs, 10_000)
	}
	all.Epochs, all.Points, all.BoundaryPoints = given(m.Epochs, epochs), given(m.Points, points), given(m.BoundaryPoints, 500)
	all.GammaSamples, all.Precision = given(m.GammaSamples, gammas), cmp.Or(m.Precision, precision)
	if p.Gamma.Fixed() {
		all.GammaSamples = 0
	}
	if m.Hidden == nil {
		all.Hidden = hidden
	}
	return all
}

// firstWidth grows with the number of layer widths that fit in the domain. A
// network that starts wide enough needs fewer steps than one that is widened later.
func firstWidth(p *problem.Problem) int {
	w := recipe.LayerWidth(p.Gamma.Low, p.Domain)
	width := max(6.3+1.65*math.Log2(p.Domain.Area()/(w*w)), 12) + 4*float64(p.Dimension())
	if p.Bounded() {
		width += 2
	}
	return int(recipe.Knob("WIDTH", min(width, 32)))
}

func given(value, automatic int) int {
	if value == config.Automatic {
		return automatic
	}
	return value
}

// Check refuses a method that cannot be trained, before any work.
func Check(p *problem.Problem, m config.Method) error {
	all := planFor(p, m, 0)
	if n := all.Points * max(all.GammaSamples, 1); n > maxAllPoints {
		return fmt.Errorf("PINN_POINTS times PINN_GAMMA_SAMPLES is %d, and the limit is %d: lower one of them", n, maxAllPoints)
	}
	if n := (network.Shape{Inputs: 2, Hidden: all.Hidden, Outputs: 2}).Size(); all.NewtonSteps > 0 && n > maxNewtonParameters {
		return fmt.Errorf("PINN_HIDDEN gives over %d parameters, and Gauss–Newton steps take at most %d: choose narrower layers, or set PINN_NEWTON_STEPS=0", n-1, maxNewtonParameters)
	}
	return nil
}
