package train

import (
	"cmp"
	"math"
	"slices"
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
	balances              bool                  // the terms' weights follow the fields' changes
	sharers               int                   // the trainers that share the memory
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
		hidden, points = firstNetwork(p, tolerance)
		epochs, steps, precision = 100, 100, Float64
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
	all := plan{Method: m, sharers: 1, growWidth: m.Hidden == nil && m.System == Balanced, growPoints: m.Points == Automatic && m.System == Balanced}
	all.recipe = sync.OnceValue(func() *recipe.Recipe { return recipe.For(p) })
	all.NewtonSteps = given(m.NewtonSteps, steps)
	switch {
	case all.NewtonSteps > 0 && job.Start != nil:
		epochs = 0 // Adam's first steps would shake a trained model out of its minimum
	case all.NewtonSteps > 0 && m.System == Balanced && (p.HasCurveTerms() || p.Zones != nil || p.Snapshots().Family()) && m.Epochs == Automatic && m.Weights.Scheme == weights.None:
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
	all.balances = m.System == Balanced && m.Weights.Scheme == weights.None && !m.Without.Scale && tolerance > 0 && all.groups() == 1
	if m.Hidden == nil {
		all.Hidden = hidden
	}
	return all
}

// firstNetwork returns the layers and the number of points to begin with. A network that starts large enough needs fewer steps than one
// that is widened later. For one case its width grows with the number of layer widths that fit in the domain. Further inputs call for depth.
func firstNetwork(p *problem.Problem, tolerance float64) (hidden []int, points int) {
	switch inputs := p.Snapshots().NumVarying(); {
	case p.Family() && tolerance >= 1e-2:
		return slices.Repeat([]int{12}, 5), 1024 * (1 + inputs)
	case p.Family() && (inputs > 1 || tolerance < 1e-3):
		return slices.Repeat([]int{16}, 5), 1024 * (1 + inputs)
	case inputs > 0:
		return slices.Repeat([]int{14}, 4), 1024 * (1 + inputs)
	}
	width := max(6.3+1.65*math.Log2(recipe.Detail(p)), 12)
	if p.Kinked() {
		width += 2
	}
	return slices.Repeat([]int{int(min(width, 32))}, 3), 128 * int(min(width, 32))
}

func given(value, automatic int) int {
	if value == Automatic {
		return automatic
	}
	return value
}
