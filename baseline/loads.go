package baseline

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// A timedLoad is a load over time. Each of its products takes one integral for all times.
type timedLoad struct {
	places    *pointwise
	equations []int              // to which each product belongs
	profiles  []*formula.Program // its factor in time
	moving    linearForm         // the rest
}

func (s *solver) newTimedLoad(load linearForm) *timedLoad {
	l, rest := &timedLoad{}, residual{{zero, zero}, {zero, zero}, {zero, zero}}
	var places []*formula.Expr
	for equation, e := range load.formulas {
		var products []product
		products, rest[0][equation] = separate(e)
		for _, p := range products {
			places, l.equations, l.profiles = append(places, p.place), append(l.equations, equation), append(l.profiles, p.time.Compile(problem.Time))
		}
	}
	l.places, l.moving = s.newPointwise(places...), s.newLinearForm(rest)
	return l
}

func (l *timedLoad) moves() bool { return slices.ContainsFunc(l.moving.formulas, nonzero) }

// integrateLoads returns the residual of a field that is 0, with the state equation's not yet scaled.
func (sys *evolvingSystem) integrateLoads() sheets {
	on, g := sys.trajectory, sys.trajectory.grid
	loads, profiles := newSheets(sys.Total, len(on.times)), map[*equations][][]float64{}
	for _, e := range sys.integrals() {
		for _, profile := range e.timedLoad().profiles {
			row := slices.Clone(on.weights)
			for j, t := range on.times {
				row[j] *= profile.At(t)
			}
			profiles[e] = append(profiles[e], row)
		}
	}
	ends := [2][]float64{make([]float64, len(on.times)), make([]float64, len(on.times))}
	copy(g.On(ends[state], g.Steps()-1), g.End)
	if g.Ends[0] == 0 {
		copy(ends[adjoint], g.Start)
	}
	sys.eachPrism(func(c *prism) {
		tested := make([]pair, len(c.Nodes))
		add := func(equation int, density, profile []float64) {
			clear(tested)
			c.Test(tested, element.Value, c.pairs(density, density))
			for i, node := range c.Nodes {
				floats.AddScaled(loads[equation].row(int(node)), tested[i].Y, profile)
			}
		}
		addProducts := func(e *equations) {
			for k, density := range c.cell.evaluate(e.timedLoad().places, nil) {
				add(e.timedLoad().equations[k], density, profiles[e][k])
			}
		}
		c.Use(sys.dataRule(c.cell, nil))
		addProducts(sys.cells)
		for equation, density := range c.cell.evaluate(sys.ends.load.pointwise, nil) {
			add(equation, density, ends[equation])
		}
		for _, p := range sys.wallPieces(c.cell) {
			c.use(&p)
			addProducts(p.equations)
			c.slide(len(on.times), func() { c.addForm(loads, p.timedLoad().moving) })
		}
	})
	if sys.cells.timedLoad().moves() {
		loads.add(1, sys.movingLoads())
	}
	return loads
}

// integrals are the equations in the cells and on the walls with a flux.
func (s *solver) integrals() []*equations {
	return slices.DeleteFunc(append([]*equations{s.cells}, s.walls...), func(e *equations) bool { return e == nil })
}

// sampleTimes are a few, in the middles of steps.
func (s *solver) sampleTimes(ends []float64) (samples []float64) {
	const most = 6
	for k, stride := 1, (len(ends)+most-2)/most|1; k < len(ends); k += stride { // an odd one, for data that switch on and off
		samples = append(samples, (ends[k-1]+ends[k])/2)
	}
	return samples
}

// findIntegrands returns the data that quadrature must follow. Over time those are the shapes of all times, each at its largest, and
// a few snapshots of the coefficients and the bounds.
func (s *solver) findIntegrands() (all []problem.Integrand) {
	e := s.Evolution
	if e == nil {
		return s.Integrands()
	}
	seen := map[string]bool{}
	add := func(f *formula.Expr, role problem.Role) {
		if key := string(rune(role)) + f.String(); !seen[key] {
			all, seen[key] = append(all, problem.Integrand{Field: problem.Field{Formula: f}, Role: role}), true
		}
	}
	for _, d := range []problem.Integrand{{Field: e.Target, Role: problem.AsTarget}, {Field: e.Source, Role: problem.AsSource}} {
		if !timed(d.Formula) {
			continue
		}
		products, _ := separate(d.Formula)
		for _, p := range products {
			_, largest := s.peakOf(p.time)
			add(p.place.Times(largest), d.Role)
		}
	}
	instances := append([]*problem.Instance{s.Instance}, s.snapshotsOf(e.Reaction, e.Velocity[0], e.Velocity[1], e.Lower, e.Upper)...)
	for i, in := range instances {
		for _, d := range in.Integrands() {
			switch {
			case d.Role == problem.AsTarget && timed(e.Target.Formula), d.Role == problem.AsSource && timed(e.Source.Formula):
			case d.Samples != nil:
				if i == 0 {
					all = append(all, problem.Integrand{Field: d.Field, Role: standsFor(d.Role)})
				}
			case d.Role == problem.AsCapacity:
				add(d.Formula.Times(s.misfit()*s.slowestDecay()/s.capacity), problem.AsCoefficient)
			case d.Role == problem.AsFinalWeight:
				add(d.Formula.Times(s.slowestDecay()/s.capacity), problem.AsWeight)
			default:
				add(d.Formula, standsFor(d.Role))
			}
		}
	}
	return all
}

// standsFor is the stationary role in which quadrature takes a datum: a state at either end of time counts as a target does.
func standsFor(role problem.Role) problem.Role {
	if role == problem.AsInitial || role == problem.AsFinalTarget {
		return problem.AsTarget
	}
	return role
}
