package train

import (
	"cmp"
	"math"
	"sync"

	"pinnoc/graph"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/weights"
)

// unlimited stands for epochs or steps that go on until the tolerance is met.
const unlimited = 1 << 30

// cellPointsPerCurvePoint sets the automatic number of points on walls and seams.
const cellPointsPerCurvePoint = 5

// A plan is a method with its automatic values resolved. GammaSamples 0 gives each point of a family its own γ.
type plan struct {
	Method
	growWidth, growPoints bool
	silentStart           bool                  // the last layer starts at zero
	recipe                func() *recipe.Recipe // of the balanced system; the first call may take seconds
}

// groups is the number of sets of interior points.
func (p plan) groups() int { return max(p.GammaSamples, 1) }

// pointsOn returns the number of points for a share of the walls and seams that have terms, given that in the cells.
func (p plan) pointsOn(share float64) func(inCells int) int {
	return func(inCells int) int {
		if p.BoundaryPoints != Automatic {
			return max(int(math.Round(share*float64(p.BoundaryPoints))), min(p.BoundaryPoints, 16))
		}
		return graph.Block * int(math.Ceil(share*float64(inCells)/cellPointsPerCurvePoint/graph.Block))
	}
}

func planFor(job Job) plan {
	p, m, tolerance := job.Problem, job.Method, job.Tolerance
	// The paper's choices, from its table 3.1.
	hidden, points, gammas, epochs, steps, precision := []int{40, 40, 20}, 1000, 1, 10_000, 0, Float32
	if !p.Gamma.Fixed() {
		hidden, gammas, epochs = []int{40, 40, 40, 40}, PaperGammaSamples, 30_000
	}
	if m.System == Balanced {
		width := firstWidth(p)
		hidden, epochs, steps, precision = []int{width, width, width}, 100, 100, Float64
		points = (1 + p.Snapshots().NumVarying()) * 128 * width
		if tolerance > 0 {
			steps = unlimited
		}
		if m.Weights.Scheme == weights.None && m.GammaSamples == Automatic {
			gammas = 0
		} else if !p.Gamma.Fixed() {
			points = 1024
		}
	}
	if m.Without.Newton {
		m.NewtonSteps = 0
	}
	all := plan{Method: m, growWidth: m.Hidden == nil && m.System == Balanced, growPoints: m.Points == Automatic && m.System == Balanced}
	all.recipe = sync.OnceValue(func() *recipe.Recipe { return recipe.For(p) })
	all.NewtonSteps = given(m.NewtonSteps, steps)
	switch {
	case all.NewtonSteps > 0 && job.Start != nil:
		epochs = 0 // Adam's first steps would shake a trained model out of its minimum
	case all.NewtonSteps > 0 && m.System == Balanced && (p.HasCurveTerms() || p.Zones != nil || p.Evolves()) && m.Epochs == Automatic && m.Weights.Scheme == weights.None:
		// Random outputs have huge residuals in a good conductor, and Adam would flatten the hidden layers to be rid of them.
		epochs, all.silentStart = 0, true
	case all.NewtonSteps > 0:
	case tolerance > 0:
		epochs = unlimited
	default:
		epochs = max(epochs, 10_000)
	}
	all.Epochs, all.Points = given(m.Epochs, epochs), given(m.Points, points)
	if m.System != Balanced {
		all.BoundaryPoints = given(m.BoundaryPoints, PaperBoundaryPoints)
	}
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
	width := max(6.3+1.65*math.Log2(recipe.Detail(p)), 12) + 4*float64(p.Snapshots().NumVarying())
	if p.Kinked() {
		width += 2
	}
	return int(min(width, 32))
}

func given(value, automatic int) int {
	if value == Automatic {
		return automatic
	}
	return value
}
