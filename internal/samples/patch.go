package samples

import (
	"math"

	"pinnoc/internal/geometry"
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

// fitPatch fits the patch of sample i, and leaves its neighbours, itself among them, in found.
func fitPatch(t *tree, i int, found *neighbours) patch {
	centre := t.sites[i]
	for k := usualNeighbours; ; k *= 2 {
		t.nearest(centre.Point, k+2, found)
		// The farthest sample found sets the radius and has no weight, so that a tie for that place changes nothing.
		p := patch{radius: max(math.Sqrt(found.list[len(found.list)-1].squaredDistance), 1/maxMagnitude)}
		all := len(found.list) == len(t.sites)
		if all {
			p.radius *= 2
		}
		if p.fit(centre, t.sites, found.list) == cubicTerms || all || k >= mostNeighbours {
			p.limit(centre, t.sites, found.list)
			return p
		}
	}
}

// fit finds the weighted least-squares polynomial of the highest degree that the neighbours determine well,
// and returns its number of terms.
func (p *patch) fit(centre site, sites []site, near []neighbour) int {
	var normal [cubicTerms]terms
	var c terms
	for _, n := range near {
		d := math.Sqrt(n.squaredDistance) / p.radius
		w := (1 - d) / (d + 0.2)
		m := monomials(sites[n.index].Sub(centre.Point), p.radius)
		for a := range m {
			wm := w * w * m[a]
			c[a] += wm * (sites[n.index].value - centre.value)
			for b := 0; b <= a; b++ {
				normal[a][b] += wm * m[b]
			}
		}
	}
	count := factor(&normal, len(near)-1)
	for a := range count {
		for b := range a {
			c[a] -= normal[a][b] * c[b]
		}
		c[a] /= normal[a][a]
	}
	for a := count - 1; a >= 0; a-- {
		for b := a + 1; b < count; b++ {
			c[a] -= normal[b][a] * c[b]
		}
		c[a] /= normal[a][a]
	}
	copy(p.coefficients[:], c[:count])
	return count
}

// factor overwrites m with its Cholesky factor, one degree after another, while the degree has equations to spare
// and is well determined. It returns the number of terms done.
func factor(m *[cubicTerms]terms, equations int) (done int) {
	for _, degree := range [...]struct {
		terms, equations int
		least            float64 // of the geometric mean of the squared pivots, over the degree's trace
	}{{linearTerms, 2, 1e-7}, {quadraticTerms, 7, 2e-3}, {cubicTerms, 15, 5e-4}} {
		if equations < degree.equations {
			return done
		}
		var trace float64
		for a := done; a < degree.terms; a++ {
			trace += m[a][a]
		}
		determinant, bound := 1.0, 1.0
		for a := done; a < degree.terms; a++ {
			for b := 0; b <= a; b++ {
				sum := m[a][b]
				for k := range b {
					sum -= m[a][k] * m[b][k]
				}
				if b < a {
					m[a][b] = sum / m[b][b]
				} else {
					m[a][a] = math.Sqrt(sum)
				}
			}
			determinant, bound = determinant*m[a][a]*m[a][a]/trace, bound*degree.least
		}
		if !(determinant > bound) {
			return done
		}
		done = degree.terms
	}
	return done
}

// limit flattens a patch that fits its neighbours badly, as at a step or a spike, until it stays within their range.
func (p *patch) limit(centre site, sites []site, near []neighbour) {
	var low, high, lowest, highest, misfit, size float64
	for _, n := range near {
		inside := fade(math.Sqrt(n.squaredDistance)/p.radius, 0.9, 1)
		rise, fitted := inside*(sites[n.index].value-centre.value), inside*p.rise(sites[n.index].Sub(centre.Point))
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
