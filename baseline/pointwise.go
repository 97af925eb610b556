package baseline

import (
	"slices"
	"sync"

	"pinnoc/baseline/element"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// The two unknowns, in the order of a pair.
const state, adjoint = 0, 1

// A jet holds something for each unknown's value and slopes.
type jet[T any] [element.Derivatives][2]T

// all lists the entries by derivative, then by unknown.
func (j jet[T]) all() (entries []T) {
	for _, both := range j {
		entries = append(entries, both[:]...)
	}
	return entries
}

// jetOf makes each entry by a function.
func jetOf[T any](entry func(k element.Derivative, unknown int) T) (j jet[T]) {
	for k := range element.Derivatives {
		j[k] = [2]T{entry(k, state), entry(k, adjoint)}
	}
	return j
}

// fieldNames are the Lagrangian's variables, and stepNames those of a change in them.
var (
	fieldNames = jetOf(func(k element.Derivative, unknown int) string {
		name := [2]string{problem.State, problem.Adjoint}[unknown]
		if k == element.Value {
			return name
		}
		return problem.Slope(name, int(k)-1)
	})
	stepNames = jetOf(func(k element.Derivative, unknown int) string { return "$d" + fieldNames[k][unknown] })
)

// pointwise is some formulas in the coordinates, a field, a step, the zones' control, time and the sampled data, to be evaluated on cells.
type pointwise struct {
	formulas []*formula.Expr
	samples  []problem.Func // the last variables
	zoning   *zoning
	// Most forms are never evaluated, so these wait until they are needed.
	compiled func() *compiled
	hoisted  func() *hoisted
}

type compiled struct {
	batch  *formula.Batch
	used   []bool // for each variable
	sloped bool   // whether the field's slopes are among those
}

var pointNames = slices.Concat([]string{"x1", "x2"}, fieldNames.all(), stepNames.all(), []string{problem.Control, problem.Time})

func (s *solver) newPointwise(formulas ...*formula.Expr) *pointwise {
	p, names := &pointwise{formulas: formulas, zoning: s.zoning}, slices.Clip(pointNames)
	for name, symbol := range s.Lagrangian.Symbols {
		if symbol.Samples != nil {
			names, p.samples = append(names, name), append(p.samples, symbol.Func())
		}
	}
	p.compiled = sync.OnceValue(func() *compiled {
		return &compiled{formula.NewBatch(formulas, names...), occurring(names, formulas...), slices.Contains(occurring(fieldNames.all()[2:], formulas...), true)}
	})
	p.hoisted = sync.OnceValue(func() *hoisted { return hoist(formulas, names) })
	return p
}

// evaluate returns each formula's values at the points, for c's field and a step, which may be nil
// if they have none. They are valid until the next call.
func (c *cell) evaluate(p *pointwise, step []pair) [][]float64 {
	n, program := len(c.Points), p.compiled()
	c.variables = resized(c.variables, len(program.used))
	column := func(i int) []float64 { c.variables[i] = resized(c.variables[i], n); return c.variables[i] }
	x1, x2, next := column(0), column(1), 2
	for q, at := range c.Points {
		x1[q], x2[q] = at.X1, at.X2
	}
	for _, stepping := range []bool{false, true} {
		for k := range element.Derivatives {
			if program.used[next] || program.used[next+1] {
				y, adjoint := column(next), column(next+1)
				if stepping {
					c.terms = c.Evaluate(c.terms, k, step)
				} else {
					c.terms = c.own(c.terms, k, program.sloped)
				}
				for q, v := range c.terms {
					y[q], adjoint[q] = v.Y, v.Q
				}
			}
			next += 2
		}
	}
	if program.used[next] {
		u := column(next)
		for q, zone := range c.zonesAt(p.zoning) {
			u[q] = c.field.zoneValue(zone)
		}
	}
	if next++; program.used[next] {
		t := column(next)
		for q := range t {
			t[q] = c.field.time
		}
	}
	next++
	for i, datum := range p.samples {
		if program.used[next+i] {
			values := column(next + i)
			for q := range values {
				values[q] = datum(x1[q], x2[q])
			}
		}
	}
	program.batch.Evaluate(&c.results, n, c.variables)
	return c.results.Columns
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// pairs returns two columns side by side. They are valid until c evaluates or pairs anything else.
func (c *cell) pairs(y, q []float64) []pair {
	c.terms = resized(c.terms, len(y))
	for i := range c.terms {
		c.terms[i] = pair{Y: y[i], Q: q[i]}
	}
	return c.terms
}
