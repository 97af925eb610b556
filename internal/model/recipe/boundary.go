package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A singularity is a function whose vanishing part behaves as the solution does at some points of the boundary.
type singularity struct {
	seed  *graph.Expr
	order float64 // the seed grows as rᵒʳᵈᵉʳ
}

// boundaryFunctions vanish on the boundary. The first is the distance function, and the others are singular.
func (o outline) boundaryFunctions(pool *parallel.Pool, without Cures) []*graph.Expr {
	var singular []singularity
	var marks []harmonic.Mark
	if !without.Singular {
		singular = o.cornerSingularities()
		var ends singularity
		if ends, marks = o.jumpEnds(); len(marks) > 0 {
			singular = append(singular, ends)
		}
		for _, r := range o.ridges {
			if ends, more := o.ridgeEnds(r); len(more) > 0 {
				singular, marks = append(singular, ends), append(marks, more...)
			}
		}
	}
	var seeds []*graph.Expr
	for _, s := range singular {
		seeds = append(seeds, s.seed)
	}
	distance, explicit := o.wallProduct()
	if !explicit {
		seeds = append(seeds, o.Paraboloid())
	}
	if len(seeds) > 0 {
		seeds = o.Vanishing(pool, seeds, marks)
	}
	switch {
	case without.Layers:
		distance = o.Distance(pool)
	case !explicit:
		distance = seeds[len(singular)]
	}
	functions := []*graph.Expr{distance}
	for k, s := range singular {
		// One fit serves a family, rescaled to each γ's layer width.
		functions = append(functions, seeds[k].Mul(o.width.Inverse().Times(o.typical).Pow(s.order)))
	}
	return functions
}

// wallProduct is ∏ tanh(dᵢ/w). It suits a domain with no corner wider than a
// right angle: at a wider one, solutions vanish more slowly than it does.
func (o outline) wallProduct() (*graph.Expr, bool) {
	if slices.ContainsFunc(o.domain.Corners(), obtuse) {
		return nil, false
	}
	product := o.Constant(1)
	for _, w := range o.domain.Walls() {
		deepest := o.domain.Inradius()
		if w.Hole {
			deepest = w.Radius * math.Log1p(deepest/w.Radius)
		}
		product = product.Mul(o.WallDistance(w).Div(o.width).Tanh().Div(o.width.Inverse().Times(deepest).Tanh()))
	}
	return product, true
}

func obtuse(c geometry.Corner) bool    { return c.Angle > math.Pi/2+1e-6 }
func reentrant(c geometry.Corner) bool { return c.Angle > math.Pi }

// bumps is a Gaussian of the given width at each centre.
func (o outline) bumps(centres []geometry.Point, width float64) *graph.Expr {
	sum := o.Constant(0)
	for _, c := range centres {
		sum = sum.Add(o.SquaredDistance(c).Times(-0.5 / (width * width)).Exp())
	}
	return sum
}

// cornerSingularities are the response to a source at the corners, which is r² log r at a
// right angle, then the modes r^α sin αθ and r^2α sin 2αθ, α = π/ω, where they are below r².
func (o outline) cornerSingularities() (all []singularity) {
	corners, width := o.domain.Corners(), 1.25*o.typical
	if len(corners) == 0 {
		return nil
	}
	all = append(all, singularity{o.bumps(tips(corners), width).Times(2), 2})
	for mode, singular := range []func(geometry.Corner) bool{obtuse, reentrant} {
		corners = slices.DeleteFunc(slices.Clone(corners), func(c geometry.Corner) bool { return !singular(c) })
		if len(corners) == 0 {
			break
		}
		modes, seed := o.Harmonic(harmonic.CornerModes(o.domain, corners, o.typical)), o.Constant(0)
		for i, tip := range tips(corners) {
			seed = seed.Add(modes[2*i+mode].Mul(o.bumps([]geometry.Point{tip}, 2*width)))
		}
		all = append(all, singularity{seed.Times(2), float64(mode + 1)})
	}
	return all
}

func tips(corners []geometry.Corner) (at []geometry.Point) {
	for _, c := range corners {
		at = append(at, c.At)
	}
	return at
}

// jumpEnds is the response to a source that jumps where the data do, at the
// walls that such a jump meets. A jump that moves within a family has none.
func (o outline) jumpEnds() (s singularity, marks []harmonic.Mark) {
	s = singularity{seed: o.Constant(0), order: 2}
	for _, c := range o.interfaces {
		psi := o.curve(c.Level, o.Problem.Middle())
		if !c.Jump || o.moves(c.Level) {
			continue
		}
		// The lines through a box's sides also meet the walls, where nothing jumps.
		ends := slices.DeleteFunc(o.domain.Crossings(psi.level), func(x geometry.Point) bool { return !o.jumps(x, unit(psi.normal(x)), geometry.Point{}) })
		t := o.side(c, o.Constant(o.typical))
		s.seed = s.seed.Add(t.Mul(t.Abs()).Mul(o.bumps(ends, 1.5*o.typical)))
		for _, at := range ends {
			marks = append(marks, harmonic.Mark{At: at})
		}
	}
	return s, marks
}

// ridgeEnds is the response to a thin strip, which is r log r where that meets a wall.
func (o outline) ridgeEnds(r ridge) (s singularity, marks []harmonic.Mark) {
	if o.moves(r.of) || !r.isolated() {
		return s, nil
	}
	for _, at := range o.domain.Crossings(o.curve(r.crest.Level, o.Problem.Middle()).level) {
		marks = append(marks, harmonic.Mark{At: at})
	}
	return singularity{o.responseOf(r), 1}, marks
}

func (o outline) moves(level *formula.Expr) bool {
	moves := level.Uses("gamma") && !o.Problem.Gamma.Fixed()
	for _, p := range o.Problem.Params {
		moves = moves || level.Uses(p.Name) && !p.Fixed()
	}
	return moves
}
