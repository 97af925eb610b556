package train

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/losses"
)

const (
	estimatePoints = 512
	estimateModes  = 6 // sines along each axis
	casesAtOnce    = 32
)

// An Estimator tells from a model's residuals about how large its relative error is in any case of a family.
// That costs no solve. It is good enough to rank cases, and proves nothing.
type Estimator struct {
	pool    *parallel.Pool
	problem *problem.Problem
	mean    problem.MeanOperator
	model   graph.Model
	least   func(gamma float64) (state, control float64)
	program *graph.Program // r₁, r₂, y and u
	at      graph.Points
	base    *formula.Expr // about the mean of g
	modes   []mode
}

// A mode is an eigenfunction of the domain's bounding box, times the points' weights.
type mode struct {
	eigenvalue float64
	weighted   []float64
}

// NewEstimator returns an estimator whose errors are relative to the model's own fields, or to the least sizes given.
func NewEstimator(pool *parallel.Pool, p *problem.Problem, m graph.Model, least func(gamma float64) (state, control float64)) (*Estimator, error) {
	d := model.For(p)
	s := m.Ansatz.Declare(d.Graph)
	terms := losses.Balanced(d, s).Interior
	if p.WallControl() { // which is 0 in the cells
		s.Control = s.Adjoint.Div(d.Gamma())
	}
	// The residuals and the control are those of the equivalent problem.
	like := p.Equivalent
	program, err := graph.Compile(terms[0].Residual.Times(math.Sqrt(like.Gamma())), terms[1].Residual.Times(1/like.Weight), s.State, s.Control)
	if err != nil {
		return nil, err
	}
	rng := random(0, estimateStream, 0)
	e := &Estimator{pool: pool, problem: p, mean: p.MeanOperator(), model: m, least: least, program: program,
		at: graded(allCases(p).at(p.Gamma.Low).single(), nil, estimatePoints, nil, rng)}
	e.base = formula.Number(0)
	for _, wall := range p.Arcs(problem.Condition.Fixed) {
		n := math.Ceil(32 * wall.Length() / p.Domain.Perimeter())
		for k := 0.5; k < n; k++ {
			e.base = formula.Call(formula.Add, e.base, p.BoundaryAt(wall.At(k/n)).Times(wall.Length()/p.Domain.Perimeter()/n))
		}
	}
	box := p.Domain.Bounds()
	k1, k2 := math.Pi/box.Size().X1, math.Pi/box.Size().X2
	norm := 2 * math.Sqrt(p.Domain.Area()/(box.Size().X1*box.Size().X2))
	for i := range estimateModes * estimateModes {
		m1, m2 := k1*float64(1+i/estimateModes), k2*float64(1+i%estimateModes)
		next := mode{eigenvalue: max(m1*m1+m2*m2, p.Eigenvalue())}
		for j, w := range e.at.Weight {
			next.weighted = append(next.weighted, w*norm*math.Sin(m1*(e.at.X1[j]-box.Min.X1))*math.Sin(m2*(e.at.X2[j]-box.Min.X2)))
		}
		e.modes = append(e.modes, next)
	}
	return e, nil
}

// Errors returns the estimate for each case.
func (e *Estimator) Errors(ctx context.Context, cases []problem.Case) (errors []float64, err error) {
	n := e.at.Len()
	for batch := range slices.Chunk(cases, casesAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var at graph.Points
		for _, c := range batch {
			for j, w := range e.at.Weight {
				moment := c
				if e.problem.Evolves() {
					moment = c.At(e.at.Params[len(c.Params)][j])
				}
				at.Append(geometry.Point{X1: e.at.X1[j], X2: e.at.X2[j]}, moment, w)
			}
		}
		values := e.program.Evaluate(e.pool, at, e.model.Hidden, e.model.Theta)
		for i, c := range batch {
			of := func(k int) []float64 { return values[k][i*n:][:n] }
			errors = append(errors, storable(e.estimate(c, of(0), of(1), of(2), of(3))))
		}
	}
	return errors, nil
}

// estimate solves for the error mode by mode: with L = √γ times the gain, L e_y − e_q = r₁ and L e_q + e_y = r₂.
func (e *Estimator) estimate(c problem.Case, r1, r2, y, u []float64) float64 {
	var state, adjoint float64 // ‖e_y‖² and ‖e_q‖²
	operator := e.mean.At(c)
	add := func(eigenvalue, a, b float64) {
		l := math.Sqrt(c.Gamma*e.problem.Equivalent.Gamma()) * operator.Gain(eigenvalue)
		ey, eq := (l*a+b)/(1+l*l), (l*b-a)/(1+l*l)
		state, adjoint = state+ey*ey, adjoint+eq*eq
	}
	rest1, rest2 := e.meanSquare(r1, 0), e.meanSquare(r2, 0)
	for _, m := range e.modes {
		a, b := floats.Dot(m.weighted, r1), floats.Dot(m.weighted, r2)
		add(m.eigenvalue, a, b)
		rest1, rest2 = max(rest1-a*a, 0), max(rest2-b*b, 0)
	}
	highest := e.modes[len(e.modes)-1].eigenvalue // what the modes leave of r₁ and r₂ is taken as unrelated
	add(highest, math.Sqrt(rest1), 0)
	add(highest, 0, math.Sqrt(rest2))

	offset := floats.Dot(e.at.Weight, y)
	if !e.problem.HasFlux() && !e.problem.Evolves() {
		offset = e.problem.Value(e.base, c)
	}
	leastState, leastControl := e.least(c.Gamma)
	return max(math.Sqrt(state)/max(math.Sqrt(e.meanSquare(y, offset)), leastState),
		math.Sqrt(adjoint/c.Gamma/e.problem.Equivalent.Gamma())/e.problem.Equivalent.Spread/max(math.Sqrt(e.meanSquare(u, 0)), leastControl))
}

func (e *Estimator) meanSquare(values []float64, offset float64) (sum float64) {
	for j, w := range e.at.Weight {
		sum += w * (values[j] - offset) * (values[j] - offset)
	}
	return sum
}
