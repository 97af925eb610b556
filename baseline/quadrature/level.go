package quadrature

import "math"

// Level is a smooth function on whose zero set the integrand jumps or has a kink.
type Level struct {
	At func(point) float64
	// Depth is how often a piece may be quartered to straighten the zero set.
	Depth int
}

// near is a quick test of whether the zero set may meet p.
func (l Level) near(p piece) bool {
	a, b, c, inner := l.At(p[0]), l.At(p[1]), l.At(p[2]), l.At(p.at(0.31, 0.43))
	low, high := min(a, b, c, inner), max(a, b, c, inner)
	margin := 3 * (high - low)
	return low < margin && high > -margin
}

func anyNear(levels []Level) bool {
	for _, l := range levels {
		if l.near(whole) {
			return true
		}
	}
	return false
}

// Grazing is the share of a patch's width within which a zero set is taken to lie on its side, or on another.
const Grazing = 1e-12

// lattice is the number of intervals along each side of a piece, at whose ends a level is sampled.
const lattice = 4

// survey is what sampling tells of a level on a piece.
type survey struct {
	meets bool // whether the zero set may pass through it
	// steadiness rates each side as the direction of the sweep: near 1 if the level
	// rises along it steeply and evenly, and at most 0 if it is not monotone.
	steadiness [3]float64
}

func (l Level) survey(p piece) (s survey) {
	if !l.near(p) {
		return s
	}
	var v [lattice + 1][lattice + 1]float64
	low, high := math.Inf(1), math.Inf(-1)
	u, w := p[1].Sub(p[0]).Scale(1.0/lattice), p[2].Sub(p[0]).Scale(1.0/lattice)
	for i := range v {
		for j := 0; i+j <= lattice; j++ {
			v[i][j] = l.At(p[0].Add(u.Scale(float64(i))).Add(w.Scale(float64(j))))
			low, high = min(low, v[i][j]), max(high, v[i][j])
		}
	}
	var least, most [3]float64 // differences along each side
	for i := range lattice {
		for j := 0; i+j < lattice; j++ {
			for k, d := range [3]float64{v[i+1][j] - v[i][j], v[i][j+1] - v[i+1][j], v[i][j] - v[i][j+1]} {
				if i+j == 0 {
					least[k], most[k] = d, d
				}
				least[k], most[k] = min(least[k], d), max(most[k], d)
			}
		}
	}
	var bend, steepest float64
	for k := range 3 {
		bend, steepest = max(bend, most[k]-least[k]), max(steepest, most[k], -least[k])
	}
	// Between the samples the level strays by less than its differences vary.
	margin := bend/4 - Grazing*(high-low)
	s.meets = low < margin && high > -margin
	for k := range 3 {
		slowest, fastest := max(least[k], -most[k]), max(most[k], -least[k])
		s.steadiness[k] = slowest / max(fastest, steepest/2)
	}
	return s
}

// root finds where f, which is fa at a and fb of the other sign at b, vanishes (Illinois method).
func root(f func(float64) float64, a, b, fa, fb float64) float64 {
	const steps, precision = 60, 1e-13
	for range steps {
		x := b - fb*(b-a)/(fb-fa)
		fx := f(x)
		if math.Abs(x-b) < precision || math.Abs(fx*(b-a)) <= precision*math.Abs(fb-fa) {
			return x
		}
		if (fx < 0) == (fb < 0) {
			fa /= 2
		} else {
			a, fa = b, fb
		}
		b, fb = x, fx
	}
	return b
}

// AppendRoots adds the sign changes of f on (from, to) that show on that many equal intervals.
func AppendRoots(roots []float64, f func(float64) float64, from, to float64, intervals int) []float64 {
	a, fa := from, f(from)
	for i := 1; i <= intervals; i++ {
		b := from + (to-from)*float64(i)/float64(intervals)
		fb := f(b)
		if (fa < 0) != (fb < 0) {
			if x := root(f, a, b, fa, fb); x > from+Grazing && x < to-Grazing {
				roots = append(roots, x)
			}
		}
		a, fa = b, fb
	}
	return roots
}
