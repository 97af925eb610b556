package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A singularity is a function whose vanishing part behaves as the solution does at some points of the boundary.
type singularity struct {
	seed  *graph.Expr
	order float64          // the seed grows as rᵒʳᵈᵉʳ
	ends  []geometry.Point // those of the points that are no corners
	slope model.Slope      // on the free walls; nil for no flux
}

// boundaryFunctions vanish on the boundary. The first is the distance function, and the others are singular.
func (rec onGraph) boundaryFunctions(pool *parallel.Pool, singular []singularity, without Cures) []*graph.Expr {
	distance, explicit := rec.wallProduct()
	if !explicit {
		singular = append(singular, singularity{seed: rec.Paraboloid()})
	}
	functions := rec.vanishingParts(pool, singular)
	if !explicit {
		distance, functions = functions[len(functions)-1], functions[:len(functions)-1]
	}
	if without.Layers {
		distance = rec.Distance(pool)
	}
	return append([]*graph.Expr{distance}, functions...)
}

// vanishingParts are found by one fit. It serves a family, rescaled to each γ's layer width.
func (rec onGraph) vanishingParts(pool *parallel.Pool, singular []singularity) []*graph.Expr {
	if len(singular) == 0 {
		return nil
	}
	var seeds []*graph.Expr
	var marks []harmonic.Mark
	slopes := map[int]model.Slope{}
	for k, s := range singular {
		seeds, slopes[k] = append(seeds, s.seed), s.slope
		for _, at := range s.ends {
			marks = append(marks, harmonic.Mark{At: at})
		}
	}
	parts := rec.Vanishing(pool, seeds, slopes, marks)
	for k, s := range singular {
		parts[k] = parts[k].Mul(rec.width.Inverse().Times(rec.middleWidth).Pow(s.order))
	}
	return parts
}

// wallProduct is ∏ tanh(dᵢ/w) over the fixed walls. It suits those whose lines touch the domain nowhere else, and that meet
// at no more than a right angle: at a wider one, solutions vanish more slowly than it does.
func (rec onGraph) wallProduct() (*graph.Expr, bool) {
	if !rec.MeetsValues() {
		return rec.Constant(1), true
	}
	if slices.ContainsFunc(rec.corners, obtuse) {
		return nil, false
	}
	product, free := rec.Constant(1), rec.problem.Arcs(problem.Condition.Free)
	for _, w := range rec.fixedWalls() {
		if !rec.bounds(w) || slices.ContainsFunc(free, func(a geometry.Arc) bool { return rec.domain.Follows(a.Curve, w) }) {
			return nil, false
		}
		deepest := rec.domain.Inradius()
		if w.Hole {
			deepest = w.Radius * math.Log1p(deepest/w.Radius)
		}
		product = product.Mul(rec.WallDistance(w).Div(rec.width).Tanh().Div(rec.width.Inverse().Times(deepest).Tanh()))
	}
	return product, true
}

// fixedWalls are those that have a value on some stretch.
func (rec *Recipe) fixedWalls() (walls []geometry.Wall) {
	for _, a := range rec.problem.Arcs(problem.Condition.Fixed) {
		walls = append(walls, a.Curve)
	}
	return slices.Compact(walls)
}

func obtuse(c geometry.Corner) bool    { return c.Angle > math.Pi/2+1e-6 }
func reentrant(c geometry.Corner) bool { return c.Angle > math.Pi }

// bumps is a Gaussian of the given width at each centre.
func (rec onGraph) bumps(centres []geometry.Point, width float64) *graph.Expr {
	sum := rec.Constant(0)
	for _, c := range centres {
		sum = sum.Add(rec.SquaredDistance(c).Times(-0.5 / (width * width)).Exp())
	}
	return sum
}

// cornerResponse is that to a source at the corners, which is r² log r at a right angle.
func (rec onGraph) cornerResponse() []singularity {
	var tips []geometry.Point
	for _, c := range rec.corners {
		tips = append(tips, c.At)
	}
	return []singularity{{seed: rec.bumps(tips, 1.25*rec.middleWidth).Times(2), order: 2}}
}

// jumpEnds is the response to a source that jumps where the data do, at the
// walls that such a jump meets. A jump that moves within a family has none.
func (rec onGraph) jumpEnds() []singularity {
	s := singularity{seed: rec.Constant(0), order: 2}
	for _, c := range rec.interfaces {
		psi := rec.levelSet(c.Level, rec.problem.Middle())
		if !c.Jump || rec.moves(c.Level) {
			continue
		}
		// The lines through a box's sides also meet the walls, where nothing jumps.
		ends := slices.DeleteFunc(rec.domain.Crossings(psi.level), func(x geometry.Point) bool { return !rec.jumps(x, unit(psi.normal(x)), geometry.Point{}) })
		t := rec.side(c, rec.Constant(rec.middleWidth))
		s.seed = s.seed.Add(t.Mul(t.Abs()).Mul(rec.bumps(ends, 1.5*rec.middleWidth)))
		s.ends = append(s.ends, ends...)
	}
	if s.ends == nil {
		return nil
	}
	return []singularity{s}
}

// ridgeEnds is the response to a thin strip, which is r log r where that meets a wall.
func (rec onGraph) ridgeEnds() (all []singularity) {
	for _, r := range rec.ridges {
		if rec.moves(r.of) || !r.isolated() {
			continue
		}
		if ends := rec.domain.Crossings(rec.levelSet(r.crest.Level, rec.problem.Middle()).level); len(ends) > 0 {
			all = append(all, singularity{seed: rec.responseOf(r), order: 1, ends: ends})
		}
	}
	return all
}

func (rec *Recipe) moves(level *formula.Expr) bool { return rec.problem.VaryingIn(level) != "" }

// Envelope is about 1, and vanishes on the fixed walls. It need not be smooth.
func (rec *Recipe) Envelope(d model.Data) *graph.Expr {
	on, held := rec.on(d), d.Constant(1)
	for _, distance := range on.fixedDistances() {
		held = held.Min(distance.Times(math.Sqrt(rec.problem.Eigenvalue())).Tanh())
	}
	return held
}

// fixedDistances are to each fixed stretch that is straight or a whole circle.
func (rec onGraph) fixedDistances() (distances []*graph.Expr) {
	for _, a := range rec.problem.Arcs(problem.Condition.Fixed) {
		if a.Curve.Radius == 0 {
			distances = append(distances, rec.SegmentDistance(geometry.Wall{From: a.At(0), To: a.At(1)}))
		} else if a.Closed() {
			distances = append(distances, rec.WallDistance(a.Curve).Abs())
		}
	}
	return distances
}

// fittedCorners are those between fixed walls.
func (rec *Recipe) fittedCorners() (corners []geometry.Corner) {
	junctions := rec.cases[0].Junctions()
	for _, c := range rec.domain.Corners() {
		if slices.ContainsFunc(junctions, func(j problem.Junction) bool { return j.At == c.At && j.Fixed[0] && j.Fixed[1] }) {
			corners = append(corners, c)
		}
	}
	return corners
}
