package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// tileDegree is that of the polynomials which a tile's rule integrates. There are 55, so its points fit in a block.
const tileDegree = 9

// sensorPoints are the sensors whose misfit the control can change, with equal weights.
func sensorPoints(p *problem.Problem) sampler {
	return func(_ int, _ guide, rng *rand.Rand) func(caseBox) graph.Points {
		return func(cases caseBox) (points graph.Points) {
			for _, s := range p.Sensors {
				if !p.Pinned(s) {
					points.Append(s.At, model.AtSensor(cases.draw(rng), s), 1/float64(len(p.Sensors)))
				}
			}
			return points
		}
	}
}

// tilesOfZone is the number of blocks of points for a zone's mean, given the number of points in the cells.
func tilesOfZone(p *problem.Problem, inCells int) int {
	tiles := inCells / (2 * graph.Block * len(p.Zones))
	if p.Evolves() { // the times grow in number too
		tiles = min(tiles/(32*p.Snapshots().NumVarying()), 2)
	} else if p.Family() {
		tiles = 1
	}
	if p.WallControl() { // where a tile has few points, and the adjoint is rough
		tiles = max(tiles, 2)
	}
	return min(max(tiles, 1), 32)
}

// zoneRuns gives each zone a run of points in each of some cases. A run's weights take the mean, times the root of its share of all runs.
func zoneRuns(p *problem.Problem) sampler {
	return func(n int, residuals guide, rng *rand.Rand) func(caseBox) graph.Points {
		rules, count := make([]problem.Rule, len(p.Zones)), 1
		for i, z := range p.Zones {
			rules[i] = thinned(z.Rule(), tilesOfZone(p, n), rng)
		}
		if q := p.Snapshots(); q.Family() {
			runs := n / 32
			if p.Evolves() {
				runs *= 2
			}
			count = max(min(runs, mostZoneBlocks/tilesOfZone(p, n))/len(p.Zones), min(n, 8*q.NumVarying()))
		}
		return func(cases caseBox) graph.Points {
			boxes := cases.strata(count)
			boxes = append(boxes, cases.hardStrata(len(boxes)/2)...)
			if p.Evolves() { // lest each case be seen at one time only
				rng.Shuffle(len(boxes), func(i, j int) { boxes[i], boxes[j] = boxes[j], boxes[i] })
			}
			runs := func(periods []period) (points graph.Points) {
				for k, when := range periods {
					box, weight := boxes[k%len(boxes)], 1.0
					if p.Evolves() {
						t, slope := box.density(box.middle()).clock.Time(when.begins + when.length*rng.Float64())
						box, weight = box.when(t), math.Sqrt(slope*when.length*float64(count))
					}
					for i, r := range rules {
						c, factor := box.draw(rng), weight/(p.Zones[i].Rule().Size()*math.Sqrt(float64(count*len(rules))))
						for q, x := range r.Points {
							points.Append(x, c, r.Weights[q]*factor)
						}
					}
				}
				return points
			}
			if !p.Evolves() || residuals == nil {
				return runs(period{0, 1}.split(max(count, len(boxes))))
			}
			even := period{0, 1}.split(count / 2)
			return runs(refined(even, residuals(runs(even))))
		}
	}
}

// A period is a part of the duration, by the clock.
type period struct{ begins, length float64 }

func (p period) split(n int) []period {
	parts := make([]period, n)
	for k := range parts {
		parts[k] = period{p.begins + p.length*float64(k)/float64(n), p.length / float64(n)}
	}
	return parts
}

// refined doubles the number of periods, where the residuals of their runs are large: a schedule is steep where it reaches a limit.
func refined(periods []period, squares []float64) (finer []period) {
	each, sizes := len(squares)/len(periods), make([]float64, len(periods))
	for k := range sizes { // with those of its neighbours, since one time may miss what matters
		sizes[k] = math.Sqrt(floats.Sum(squares[max(k-1, 0)*each : min(k+2, len(sizes))*each]))
	}
	total := floats.Sum(sizes)
	if !(total > 0) || math.IsInf(total, 0) {
		return periods
	}
	for k, p := range periods {
		finer = append(finer, p.split(1+int(math.Round(sizes[k]/total*float64(len(periods)))))...)
	}
	return finer
}

// thinned cuts a rule into tiles, and gives each a block of its points that integrates polynomials as all of them do.
// The choice is random, so held-out points show what it misses.
func thinned(r problem.Rule, tiles int, rng *rand.Rand) problem.Rule {
	if tiles == 1 {
		few := fewPoints(r, rng)
		for len(few.Points) < graph.Block {
			few.Points, few.Weights = append(few.Points, r.Points[0]), append(few.Weights, 0)
		}
		return few
	}
	order, size := rng.Perm(len(r.Points)), geometry.BoxAround(r.Points...).Size()
	axis := geometry.Point{X1: 1}
	if size.X2 > size.X1 {
		axis = axis.Left()
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(r.Points[i].Dot(axis), r.Points[j].Dot(axis)) })
	var halves [2]problem.Rule
	first := r.Size() * float64(tiles/2) / float64(tiles)
	for _, i := range order {
		half := &halves[0]
		if first -= r.Weights[i]; first < 0 {
			half = &halves[1]
		}
		half.Points, half.Weights = append(half.Points, r.Points[i]), append(half.Weights, r.Weights[i])
	}
	for k, n := range [...]int{tiles / 2, tiles - tiles/2} {
		if halves[k].Points == nil {
			halves[k] = problem.Rule{Points: r.Points[:1], Weights: []float64{0}}
		}
		halves[k] = thinned(halves[k], n, rng)
	}
	return problem.Rule{Points: slices.Concat(halves[0].Points, halves[1].Points), Weights: slices.Concat(halves[0].Weights, halves[1].Weights)}
}

// fewPoints picks approximate Fekete points, by Gram–Schmidt with pivoting, and solves for their weights.
func fewPoints(r problem.Rule, rng *rand.Rand) (few problem.Rule) {
	const candidates = 6 * graph.Block
	if len(r.Points) <= graph.Block {
		return problem.Rule{Points: slices.Clone(r.Points), Weights: slices.Clone(r.Weights)}
	}
	box := geometry.BoxAround(r.Points...)
	moments := make([]float64, len(polynomials(box, box.Min)))
	for i, x := range r.Points {
		floats.AddScaled(moments, r.Weights[i], polynomials(box, x))
	}
	var rests [][]float64
	pool := rng.Perm(len(r.Points))[:min(candidates, len(r.Points))]
	for _, i := range pool {
		rests = append(rests, polynomials(box, r.Points[i]))
	}
	var chosen []float64
	for range moments {
		best, largest := 0, 0.0
		for k, rest := range rests {
			if square := floats.Dot(rest, rest); square > largest {
				best, largest = k, square
			}
		}
		if largest < 1e-12 { // on a curve, few polynomials differ
			break
		}
		pivot, x := slices.Clone(rests[best]), r.Points[pool[best]]
		for _, rest := range rests {
			floats.AddScaled(rest, -floats.Dot(rest, pivot)/largest, pivot)
		}
		few.Points, chosen = append(few.Points, x), append(chosen, polynomials(box, x)...)
	}
	few.Weights = make([]float64, len(few.Points))
	values := mat.NewDense(len(few.Points), len(moments), chosen).T()
	_ = mat.NewVecDense(len(few.Weights), few.Weights).SolveVec(values, mat.NewVecDense(len(moments), moments)) // the pivots give it full rank
	return few
}

// polynomials are the products of Chebyshev's on a box, up to tileDegree.
func polynomials(box geometry.Box, x geometry.Point) []float64 {
	chebyshev := func(offset, size float64) (t [tileDegree + 1]float64) {
		t[0], t[1] = 1, 2*offset/max(size, 1e-6*box.Side())
		for k := 2; k < len(t); k++ {
			t[k] = 2*t[1]*t[k-1] - t[k-2]
		}
		return t
	}
	offset, products := x.Sub(box.Centre()), make([]float64, 0, graph.Block)
	second := chebyshev(offset.X2, box.Size().X2)
	for i, t := range chebyshev(offset.X1, box.Size().X1) {
		for _, s := range second[:len(second)-i] {
			products = append(products, t*s)
		}
	}
	return products
}
