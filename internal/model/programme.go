package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/problem"
)

// programme solves the quadratic programme of the zones' controls, whose free solution v and Hessian H are the outputs.
// Those are smooth over a family, and the solution has its kinks where any zone reaches a limit.
// Each round of the primal-dual active set method holds the zones that the law would, and solves for the others.
func (d Data) programme(outputs []*graph.Expr, size *graph.Expr) (zones []ZoneControl) {
	const mostRounds = 5
	n, zero := len(d.Problem.Zones), d.Constant(0)
	hessian, free := d.zoneHessian(outputs[n:]), make([]*graph.Expr, n)
	level := 0.0 // the uniform control that holds the state
	if d.Floats() {
		l, y := d.lumped()
		level = l.Loss(y) / l.Gain(y)
	}
	for i := range free {
		free[i] = outputs[i].Mul(size).Plus(level)
	}
	u := slices.Clone(free)
	gradient := func(i int) *graph.Expr {
		sum := zero
		for j, h := range hessian[i] {
			sum = sum.Add(h.Mul(u[j].Sub(free[j])))
		}
		return sum
	}
	for range min(n, mostRounds) {
		system := make([][]*graph.Expr, n)
		for i := range system {
			held, limit, push := d.zoneState(i, u[i].Sub(gradient(i).Div(hessian[i][i])), hessian[i][i])
			for _, h := range hessian[i] {
				system[i] = append(system[i], held.Select(zero, h))
			}
			system[i][i] = system[i][i].Add(held)
			system[i] = append(system[i], held.Select(limit.Sub(free[i]), push.Neg()))
		}
		for i, shift := range eliminate(system) {
			u[i] = free[i].Add(shift)
		}
	}
	for i := range u {
		zones = append(zones, ZoneControl{u[i], gradient(i).Neg()})
	}
	return zones
}

// zoneState says whether the law holds a zone's control at a limit, at which, and else what slope β|u| has. None of them has a derivative.
func (d Data) zoneState(zone int, v, curvature *graph.Expr) (held, limit, slope *graph.Expr) {
	u, z, zero, one := d.projected(zone, v, curvature).Relaxed, d.Problem.Zones[zone], d.Constant(0), d.Constant(1)
	held, limit, slope = zero, zero, zero
	if d.Problem.Sparse() {
		sign := zero.Less(u).Sub(u.Less(zero))
		held, slope = one.Sub(sign.Square()), sign.Mul(d.Formula(d.Problem.Sparsity.Formula))
	}
	hold := func(inside, bound *graph.Expr) {
		held, limit = inside.Select(held, one), inside.Select(limit, bound)
	}
	if z.Lower != nil {
		hold(d.Formula(z.Lower).Less(u), d.Formula(z.Lower))
	}
	if z.Upper != nil {
		hold(u.Less(d.Formula(z.Upper)), d.Formula(z.Upper))
	}
	return held, limit, slope
}

// Floats reports whether the state's level is set by the balance of the control and the losses, as no wall is fixed.
func (d Data) Floats() bool {
	if d.Problem.HasFixed() {
		return false
	}
	l, y := d.lumped()
	return l.Gain(y) != 0 && l.Conductance(y) > 0
}

// lumped is the middle case's lumped problem, and its state.
func (d Data) lumped() (*problem.Lumped, float64) {
	in := d.Problem.At(d.Problem.Middle())
	return in.Lumped(), in.BaseState()
}

// ZoneShares are the zones' sizes, over their sum.
func (d Data) ZoneShares() (shares []float64) {
	for _, z := range d.Problem.Zones {
		shares = append(shares, z.Rule().Size())
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

// zoneHessian is positive definite whatever the outputs are. Each row is divided by its zone's size. Where no wall is fixed,
// the zones' total power moves the level of the whole state, and has a far larger curvature than their differences.
func (d Data) zoneHessian(outputs []*graph.Expr) (hessian [][]*graph.Expr) {
	shares, stiffness := d.ZoneShares(), 0.0
	if d.Floats() {
		l, y := d.lumped()
		stiffness = l.Weight * math.Pow(l.Gain(y)/l.Conductance(y), 2) / l.Support
	}
	level, outputs := outputs[0].Exp().Times(stiffness), outputs[1:]
	factor := make([][]*graph.Expr, len(shares))
	for i := range factor {
		factor[i], outputs = append(outputs[:i:i], outputs[i].Exp()), outputs[i+1:]
	}
	for i, a := range shares {
		var row []*graph.Expr
		for j, b := range shares {
			sum := d.Constant(0)
			for k := range min(i, j) + 1 {
				sum = sum.Add(factor[i][k].Mul(factor[j][k]))
			}
			row = append(row, sum.Mul(d.ZoneCurvature()).Times(math.Sqrt(b/a)).Add(level.Times(b)))
		}
		hessian = append(hessian, row)
	}
	return hessian
}

// eliminate solves a linear system, each of whose rows ends in its right side. Its principal minors must be positive.
func eliminate(rows [][]*graph.Expr) (solution []*graph.Expr) {
	n := len(rows)
	for k, pivot := range rows {
		for j := k + 1; j <= n; j++ {
			pivot[j] = pivot[j].Div(pivot[k])
			for i, row := range rows {
				if i != k {
					row[j] = row[j].Sub(row[k].Mul(pivot[j]))
				}
			}
		}
	}
	for _, row := range rows {
		solution = append(solution, row[n])
	}
	return solution
}
