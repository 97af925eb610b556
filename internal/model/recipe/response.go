package recipe

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"pinnoc/graph"
	"pinnoc/internal/problem/formula"
)

// A response solves −w²Y″ + Y = F on the line. It has the kink or the rounded kink that a thin strip
// in the data gives the solution, and fades within a few widths w.
type response []span

// A span holds Y as a power series in s = (u − from)/(to − from).
type span struct {
	from, to float64
	series   []float64
}

// respond takes F as zero beyond its panels.
func respond(f func(float64) float64, panels []formula.Panel, w float64) (r response) {
	const nodes, terms = 6, 10
	for _, p := range panels {
		n := math.Ceil((p.To - p.From) / (w / 2))
		for k := range int(n) {
			r = append(r, span{from: p.From + (p.To-p.From)*float64(k)/n, to: p.From + (p.To-p.From)*float64(k+1)/n})
		}
	}
	s, weights, powers := make([]float64, nodes), make([]float64, nodes), mat.NewDense(nodes, nodes, nil)
	quad.Legendre{}.FixedLocations(s, weights, 0, 1)
	powers.Apply(func(i, j int, _ float64) float64 { return math.Pow(s[i], float64(j)) }, powers)

	// Y is the mean of F's two one-sided exponential averages, and wY′ half their difference.
	data, left, right := make([]mat.VecDense, len(r)), make([]float64, len(r)+1), make([]float64, len(r)+1)
	for i, p := range r {
		h, values := (p.to-p.from)/w, make([]float64, nodes)
		left[i+1] = left[i] * math.Exp(-h)
		for q := range values {
			values[q] = f(p.from + s[q]*(p.to-p.from))
			left[i+1] += h * weights[q] * values[q] * math.Exp(-h*(1-s[q]))
			right[i] += h * weights[q] * values[q] * math.Exp(-h*s[q])
		}
		_ = data[i].SolveVec(powers, mat.NewVecDense(nodes, values)) // six nodes are well conditioned
	}
	for i := len(r) - 1; i >= 0; i-- {
		h := (r[i].to - r[i].from) / w
		right[i] += right[i+1] * math.Exp(-h)
		series := []float64{(left[i] + right[i]) / 2, h * (right[i] - left[i]) / 2}
		for k := range terms - 2 {
			source := series[k]
			if k < nodes {
				source -= data[i].AtVec(k)
			}
			series = append(series, h*h*source/float64((k+1)*(k+2)))
		}
		r[i].series = series
	}
	return r
}

// extent is the range of Y at the spans' starts.
func (r response) extent() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range r {
		low, high = min(low, p.series[0]), max(high, p.series[0])
	}
	return low, high
}

// of declares Y(u). Each span adds its own rise, so nothing cancels however thin it is.
func (r response) of(u *graph.Expr) *graph.Expr {
	g := u.Graph()
	sum := g.Constant(r[0].series[0])
	for _, p := range r {
		s := u.Plus(-p.from).Times(1 / (p.to - p.from)).Max(g.Constant(0)).Min(g.Constant(1))
		rise := g.Constant(0)
		for k := len(p.series) - 1; k > 0; k-- {
			if _, first := rise.Constant(); !first || math.Abs(p.series[k]) > 1e-10*(math.Abs(p.series[1])+math.Abs(p.series[2])) {
				rise = rise.Plus(p.series[k]).Mul(s)
			}
		}
		sum = sum.Add(rise)
	}
	return sum.Smooth()
}
