package train

import (
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/model"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/losses"
)

// A part is the compiled terms that share a kind of points.
type part struct {
	program  *graph.Program
	names    []string
	boundary bool
	tests    *graph.Program // for the first residual's moments; may be nil
}

// deriveAnsatz builds the form of a new model.
func deriveAnsatz(pool *parallel.Pool, p *problem.Problem, m config.Method) (graph.Ansatz, error) {
	switch d := model.For(p); m.System {
	case config.Full:
		return d.Full().Ansatz()
	case config.Reduced:
		return d.Reduced(pool).Ansatz()
	default:
		return recipe.Balanced(pool, d, m.Without).Ansatz()
	}
}

// compileSystem declares the method's optimality system for a model of that form.
func compileSystem(p *problem.Problem, m config.Method, a graph.Ansatz) ([]part, error) {
	d := model.For(p)
	var system losses.System
	switch s := a.Declare(d.Graph); {
	case m.System == config.Full:
		system = losses.Full(d, s)
	case m.System == config.Reduced || m.Without.Scale:
		system = losses.Reduced(d, s)
	default:
		system = losses.Balanced(d, s)
		for k, unit := range recipe.Units(d) {
			system.Interior[k].Residual = system.Interior[k].Residual.Mul(unit.Inverse())
		}
	}
	var parts []part
	for i, terms := range [][]losses.Term{system.Interior, system.Boundary} {
		if terms == nil {
			continue
		}
		program, err := graph.CompileResiduals(losses.Weighted(terms)...)
		if err != nil {
			return nil, err
		}
		next := part{program: program, boundary: i > 0}
		for _, t := range terms {
			next.names = append(next.names, t.Name)
		}
		parts = append(parts, next)
	}
	var err error
	if m.System == config.Balanced && p.Bounded() {
		parts[0].tests, err = graph.Compile(losses.StateTests(d)...)
	}
	return parts, err
}
