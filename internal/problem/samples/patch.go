package samples

import (
	"math"

	"gonum.org/v1/gonum/spatial/kdtree"

	"pinnoc/internal/problem/geometry"
)

// A polynomial that vanishes at its centre has this many terms.
const (
	linearTerms    = 2
	quadraticTerms = 5
	cubicTerms     = 9
)

// A patch is fitted to the usual number of neighbours, or to more where those lie along too few lines to determine a cubic.
const (
	usualNeighbours = 20
	mostNeighbours  = 640
)

type terms = [cubicTerms]float64

// patch is the change of the data round one sample, as a polynomial in offset/radius.
type patch struct {
	radius       float64
	coefficients terms
}

func monomials(offset geometry.Point, radius float64) terms {
	x, y := offset.X1/radius, offset.X2/radius
	// The factors make each degree's norm the same in every direction.
	return terms{x, y, x * x, math.Sqrt2 * x * y, y * y, x * x * x, sqrt3 * x * x * y, sqrt3 * x * y * y, y * y * y}
}

const sqrt3 = 1.7320508075688772

func (p *patch) rise(offset geometry.Point) (sum float64) {
	for k, m := range monomials(offset, p.radius) {
		sum += p.coefficients[k] * m
	}
	return sum
}

// fitPatch fits the patch of a sample, and returns how many samples it rests on.
func fitPatch(tree *kdtree.Tree, centre *site) (patch, int) {
	for k := usualNeighbours; ; k *= 2 {
		near := nearest(tree, centre.Point, k+2)
		// The farthest sample found sets the radius and has no weight, so that a tie for that place changes nothing.
		p := patch{radius: max(math.Sqrt(near[len(near)-1].squaredDistance), 1/maxMagnitude)}
		all := len(near) == tree.Len()
		if all {
			p.radius *= 2
		}
		if p.fit(centre, near) == cubicTerms || all || k >= mostNeighbours {
			p.limit(centre, near)
			return p, len(near)
		}
	}
}

// limit flattens a patch that fits its neighbours badly, as at a step or a spike, until it stays within their range.
func (p *patch) limit(centre *site, near []neighbour) {
	var low, high, lowest, highest, misfit, size float64
	for _, n := range near {
		inside := fade(math.Sqrt(n.squaredDistance)/p.radius, 0.9, 1)
		rise, fitted := inside*(n.value-centre.value), inside*p.rise(n.Sub(centre.Point))
		low, high, lowest, highest = min(low, rise), max(high, rise), min(lowest, fitted), max(highest, fitted)
		misfit, size = misfit+(fitted-rise)*(fitted-rise), size+rise*rise
	}
	if size == 0 {
		return
	}
	within := 1.0
	if highest > high {
		within = high / highest
	}
	if lowest < low {
		within = min(within, low/lowest)
	}
	share := max(within, fade(math.Sqrt(misfit/size), 0.07, 0.17))
	for k := range p.coefficients {
		p.coefficients[k] *= share
	}
}
