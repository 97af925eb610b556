package baseline

import "pinnoc/baseline/sparse"

// local is one triangle's share of the Newton system, with room for its coefficients at the points.
type local struct {
	sparse.Local
	a, k, c []float64
}

// setLinearTerms writes the weak forms of y − y_d − √γ Δq and of −√γ (Δy + f), less q if nothing clips it.
func (sys *system) setLinearTerms(c *cell, l *local) {
	n := len(c.Nodes)
	c.Laplace(l.A, l.K, sys.root)
	if sys.bounded() {
		clear(l.C)
	} else {
		copy(l.C, l.A)
	}
	for i, load := range sys.loads[c.Triangle*n:][:n] {
		l.Right[i] = pair{Y: load.Y, Q: sys.root * load.Q}
	}
	for j, node := range c.Nodes {
		if v := sys.x[node]; v != (pair{}) {
			for i := range l.Right {
				l.Right[i].Y -= l.A[j*n+i]*v.Y + l.K[j*n+i]*v.Q
				l.Right[i].Q -= l.K[j*n+i]*v.Y - l.C[j*n+i]*v.Q
			}
		}
	}
}

// term is a part of the two equations without derivatives, at one point. Its Jacobian is [[a, k], [k, −c]].
type term struct {
	value   pair
	a, k, c float64
}

// predict returns the term's linearisation at a step d away.
func (t term) predict(d pair) pair {
	return t.value.Plus(1, pair{Y: t.a*d.Y + t.k*d.Q, Q: t.k*d.Y - t.c*d.Q})
}

// reactionTerm is √γ c_y q and √γ c.
func (sys *system) reactionTerm(p point, v pair) term {
	const leastCurvature = 0.1
	if !sys.reactive() {
		return term{}
	}
	y := v.Y + sys.offset
	t := term{a: sys.root * sys.ReactionYY(p.X1, p.X2, y) * v.Q, k: sys.root * sys.ReactionY(p.X1, p.X2, y)}
	t.value = pair{Y: t.k * v.Q, Q: sys.root * sys.Reaction(p.X1, p.X2, y)}
	if sys.convex {
		t.a = max(t.a, leastCurvature-1)
	}
	return t
}

// nonlinearTerm is the reaction's, and −√γ u where there are bounds.
func (sys *system) nonlinearTerm(p point, v pair) term {
	t := sys.reactionTerm(p, v)
	if sys.bounded() {
		low, high := sys.limits(p)
		control, slope := clip(v.Q, low, high)
		t.value.Q, t.c = t.value.Q-control, slope
	}
	return t
}

func (sys *system) addNonlinearTerms(c *cell, l *local) {
	sys.sample(c)
	c.terms, l.a, l.k, l.c = c.terms[:0], l.a[:0], l.k[:0], l.c[:0]
	for q, p := range c.Points {
		t := sys.nonlinearTerm(p, c.values[q])
		c.terms, l.a, l.k, l.c = append(c.terms, t.value.Times(-1)), append(l.a, t.a), append(l.k, t.k), append(l.c, t.c)
	}
	c.Test(l.Right, c.terms)
	c.AddMass(l.A, l.a)
	c.AddMass(l.K, l.k)
	c.AddMass(l.C, l.c)
}

// remainder returns minus what the linearisation of a term misses at the step t·d.
// After a full Newton step, that of nonlinearTerm is minus the residual.
func (sys *system) remainder(termAt func(point, pair) term, t float64, d []pair) []pair {
	n := sys.Size()
	parts := make([]pair, n*len(sys.Mesh.Triangles))
	sys.eachTriangle(sys.field, func(c *cell) {
		sys.sample(c)
		c.steps, c.terms = c.Evaluate(c.steps, d), c.terms[:0]
		for q, p := range c.Points {
			v, step := c.values[q], c.steps[q].Times(t)
			c.terms = append(c.terms, termAt(p, v).predict(step).Plus(-1, termAt(p, v.Plus(1, step)).value))
		}
		c.Test(parts[c.Triangle*n:][:n], c.terms)
	})
	sum := make([]pair, sys.Total)
	for i, node := range sys.Connectivity().Nodes {
		sum[node] = sum[node].Plus(1, parts[i])
	}
	return sum[:sys.Free]
}
