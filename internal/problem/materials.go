package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Limits on κ.
const (
	MaxMaterials = 32
	MaxCurves    = 128 // lines and circles in its conditions
	mostInserts  = 12  // beyond so many parts, those with the same κ are one material
)

const smoothTheStep = "smooth the step, as in (1+tanh((x1-0.5)/0.05))/2 for x1>0.5"

// A face is a part of the domain that none of κ's curves cuts.
type face struct {
	sides     []bool // of each curve: true for its left
	branch    *formula.Expr
	key       string // the branch as text
	inside    geometry.Point
	clearance float64
	material  int
}

// findMaterials divides the domain along the lines and circles across which κ jumps.
func (p *Problem) findMaterials() error {
	fixed := p.Values(p.Middle())
	for _, input := range p.Varying() {
		delete(fixed, input.Name)
	}
	kappa := p.Diffusion.Formula.Bind(fixed)
	curves, err := p.jumpCurves(kappa)
	if err != nil {
		return err
	}
	pieces := p.Domain.Arrange(curves)
	p.Materials, p.MaterialIndex = []Material{{branchAt(p.Diffusion.Formula, p.Domain.Incentre()), p.Domain.Incentre()}}, formula.Number(0)
	if len(pieces) > 0 {
		faces, beside := facesOf(kappa, curves, pieces)
		if err := p.groupFaces(faces, beside); err != nil {
			return err
		}
		p.findSeams(pieces, beside)
		p.MaterialIndex = p.besideWalls(curves, decide(curves, faces))
	}
	p.materialAt = function(p.MaterialIndex)
	for _, m := range p.Materials {
		if len(p.scope().crossingJumps(m.Diffusion)) > 0 {
			return errors.New("it jumps along a branch cut; write the jump with a comparison, or " + smoothTheStep)
		}
	}
	return nil
}

func (p *Problem) jumpCurves(kappa *formula.Expr) (curves []geometry.Wall, err error) {
	if n := len(kappa.Interfaces()); n > 2*MaxCurves && kappa.Jumps() {
		return nil, fmt.Errorf("it switches along %d curves, and the limit is %d; simplify the materials' outlines, and use disc for circles", n, MaxCurves)
	}
	for _, level := range p.scope().crossingJumps(kappa) {
		if input := p.VaryingIn(level); input != "" {
			return nil, fmt.Errorf("a jump in κ cannot move with %s yet; make one run for each shape, or %s", input, smoothTheStep)
		}
		curve, ok := p.Domain.CurveOf(function(level).at)
		if !ok {
			return nil, fmt.Errorf("κ can jump only across straight lines and circles, and %s = 0 is neither; outline the material with polygon(…), or %s", brief(level.String()), smoothTheStep)
		}
		curves = withCurve(p.Domain, curves, curve)
	}
	if len(curves) > MaxCurves {
		return nil, fmt.Errorf("it jumps across %d lines and circles, and the limit is %d; simplify the materials' outlines, and use disc for circles", len(curves), MaxCurves)
	}
	return curves, nil
}

func withCurve(d *geometry.Domain, curves []geometry.Wall, curve geometry.Wall) []geometry.Wall {
	if slices.ContainsFunc(curves, func(other geometry.Wall) bool { return d.Follows(curve, other) && d.Follows(other, curve) }) {
		return curves
	}
	return append(curves, curve)
}

// branchAt returns e with the comparisons of places decided as they are at x.
func branchAt(e *formula.Expr, x geometry.Point) *formula.Expr {
	place, done := map[string]float64{"x1": x.X1, "x2": x.X2}, map[*formula.Expr]*formula.Expr{}
	var decided func(*formula.Expr) *formula.Expr
	decided = func(e *formula.Expr) *formula.Expr {
		switch {
		case len(e.Args) == 0:
			return e
		case done[e] != nil:
		case e.Op == formula.Less || e.Op == formula.LessEq || e.Op == formula.Equal:
			done[e] = e.Bind(place)
		default:
			args := make([]*formula.Expr, len(e.Args))
			for i, arg := range e.Args {
				args[i] = decided(arg)
			}
			done[e] = formula.Call(e.Op, args...)
		}
		return done[e]
	}
	return decided(e)
}

// facesOf returns the faces, and the two beside each piece, the left one first.
func facesOf(kappa *formula.Expr, curves []geometry.Wall, pieces []geometry.Piece) (faces []*face, beside [][2]*face) {
	known := map[string]*face{}
	beside = make([][2]*face, len(pieces))
	for i, piece := range pieces {
		for side, share := range [...]float64{0.5, -0.5} {
			x, sides, key := piece.Beside(share), make([]bool, len(curves)), make([]byte, len(curves))
			for k, curve := range curves {
				if sides[k] = curve.SignedDistance(x) > 0; sides[k] {
					key[k] = 1
				}
			}
			f := known[string(key)]
			if f == nil {
				f = &face{sides: sides, branch: branchAt(kappa, x), material: len(faces)}
				f.key, known[string(key)], faces = f.branch.String(), f, append(faces, f)
			}
			if beside[i][side] = f; piece.Clearance >= f.clearance {
				f.inside, f.clearance = x, piece.Clearance
			}
		}
	}
	return faces, beside
}

// groupFaces makes a material of neighbours with the same κ. Separate inserts stay apart, as each finds its own level.
func (p *Problem) groupFaces(faces []*face, beside [][2]*face) error {
	for joined := true; joined; {
		joined = false
		for _, pair := range beside {
			if a, b := pair[0], pair[1]; a.key == b.key && a.material != b.material {
				a.material, b.material, joined = min(a.material, b.material), min(a.material, b.material), true
			}
		}
	}
	parts := map[int]bool{}
	for _, f := range faces {
		parts[f.material] = true
	}
	var widest []*face
	numbers := map[string]int{}
	for _, f := range faces {
		key := f.key
		if len(parts) <= mostInserts {
			key = fmt.Sprint(f.material)
		}
		if _, ok := numbers[key]; !ok {
			numbers[key], widest = len(widest), append(widest, f)
		}
		if f.material = numbers[key]; f.clearance > widest[f.material].clearance {
			widest[f.material] = f
		}
	}
	if len(widest) > MaxMaterials {
		return fmt.Errorf("it has %d materials, and the limit is %d; give similar ones the same κ", len(widest), MaxMaterials)
	}
	p.Materials = nil
	for _, f := range widest {
		p.Materials = append(p.Materials, Material{f.branch, f.inside})
	}
	return nil
}

// findSeams also cuts the stretches where seams end.
func (p *Problem) findSeams(pieces []geometry.Piece, beside [][2]*face) {
	var arcs []geometry.Arc
	var sides [][2]*face
	for i, piece := range pieces {
		if beside[i][0].material != beside[i][1].material {
			arcs, sides = append(arcs, piece.Arc), append(sides, beside[i])
		}
	}
	arcs, parts := p.Domain.Join(arcs, nil)
	for i, arc := range arcs {
		p.Seams = append(p.Seams, Seam{arc, sides[parts[i]][0].material, sides[parts[i]][1].material})
		for _, end := range []geometry.Point{arc.At(0), arc.At(1)} {
			if wall, distance := p.Domain.NearestWall(end); distance <= 4*p.Domain.Resolution() {
				p.cut(wall, p.Domain.Walls()[wall].Parameter(end))
			}
		}
	}
}

// decide returns a decision tree that gives each face's material. It asks first for the curve that settles most.
func decide(curves []geometry.Wall, faces []*face) *formula.Expr {
	mixed := func(some []*face) int {
		if slices.ContainsFunc(some, func(f *face) bool { return f.material != some[0].material }) {
			return len(some)
		}
		return 0
	}
	if mixed(faces) == 0 {
		return formula.Number(float64(faces[0].material))
	}
	best, least := 0, math.MaxInt
	sorted := func(k int) (left, right []*face) {
		for _, f := range faces {
			if f.sides[k] {
				left = append(left, f)
			} else {
				right = append(right, f)
			}
		}
		return left, right
	}
	for k := range curves {
		if left, right := sorted(k); left != nil && right != nil && mixed(left)+mixed(right) < least {
			best, least = k, mixed(left)+mixed(right)
		}
	}
	left, right := sorted(best)
	return formula.Call(formula.Cond, leftOf(curves[best]), decide(curves, left), decide(curves, right))
}

// besideWalls gives each stretch its material. Where one lies on a curve, the index says so, lest rounding choose the material beyond the wall.
func (p *Problem) besideWalls(curves []geometry.Wall, index *formula.Expr) *formula.Expr {
	tree := function(index)
	for i, s := range p.Stretches {
		arc := p.Arc(s)
		p.Stretches[i].Material = int(tree.at(arc.At(0.4713).Add(arc.Normal(0.4713).Scale(2 * p.Domain.Resolution()))))
		if slices.ContainsFunc(curves, func(curve geometry.Wall) bool { return p.Domain.Follows(arc.Curve, curve) }) {
			index = formula.Call(formula.Cond, near(arc, p.Domain.Resolution()), formula.Number(float64(p.Stretches[i].Material)), index)
		}
	}
	return index
}
