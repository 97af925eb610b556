package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/baseline/sparse"
)

// An evolvingSystem is the discrete optimality system on a field over time, which it updates.
type evolvingSystem struct {
	*solver
	*field
	skeleton *skeleton
	prisms   []*prism
	steady   elements // the terms that are linear, and the same at all times
	storing  elements // the final target's, in the place of A, and the mass matrix M, in that of K
	mass     *sparse.Matrix
	loads    sheets
	pieces   [][]piece // of the other terms, by triangle
	areas    []float64 // each node's share of the domain
	dynamics *dynamics
	feedback feedback
	cautious bool // whether the Jacobian leaves out the reaction's negative curvature
}

// newEvolvingSystem gives f its boundary values, and integrates the data and the steady terms.
func (s *solver) newEvolvingSystem(f *field) *evolvingSystem {
	s.setBoundaries(f)
	if f.all == nil || f.all.share > s.quadratureShare {
		s.divide(f)
	}
	n := len(f.Mesh.Triangles)
	sys := &evolvingSystem{solver: s, field: f, skeleton: s.newSkeleton(f.Connectivity(), f.Total), prisms: s.newPrisms(f, f.trajectory),
		steady: make(elements, n), storing: make(elements, n), pieces: make([][]piece, n), areas: make([]float64, f.Total)}
	sys.eachPrism(func(c *prism) {
		steady, storing := sparse.NewLocal(f.Size()), sparse.NewLocal(f.Size())
		inside := s.piecesOf(c.cell, c.rule(f.terms, nil, nil))
		pieces := slices.Concat(inside, s.wallPieces(c.cell))
		add := func(l *sparse.Local, e *equations, pieces []piece) {
			for block, matrix := range l.Blocks {
				c.AddConstant(matrix, &e.constant[block])
			}
			for i := 0; i < len(pieces) && e.variable.positions != nil; i++ {
				c.use(&pieces[i])
				e.variable.addTo(l, c.cell)
			}
		}
		add(steady, s.cells, inside)
		for i := len(inside); i < len(pieces); i++ {
			add(steady, pieces[i].equations, pieces[i:i+1])
		}
		add(storing, s.storage, inside)
		sys.steady[c.Triangle], sys.storing[c.Triangle] = steady, storing
		sys.pieces[c.Triangle] = slices.DeleteFunc(pieces, func(p piece) bool { return p.linear })
		for _, node := range c.Nodes {
			sys.areas[node] += c.Shape.Area() / float64(len(c.Nodes))
		}
	})
	if s.ctx.Err() == nil {
		sys.mass, sys.loads = sys.skeleton.assembled(sys.storing.at), sys.integrateLoads()
	}
	return sys
}

// eachPrism visits the triangles, so that they may add to a sheet.
func (sys *evolvingSystem) eachPrism(visit func(c *prism)) {
	sys.skeleton.each(func(worker, t int) {
		sys.prisms[worker].Move(t)
		visit(sys.prisms[worker])
	})
}

// eachPiece visits each window of the terms that are not steady, with their rule in use.
func (sys *evolvingSystem) eachPiece(step *sheets, visit func(c *prism, p *piece)) {
	if sys.linear() && !sys.zoned() {
		return
	}
	sys.eachPrism(func(c *prism) {
		for i := range sys.pieces[c.Triangle] {
			p := &sys.pieces[c.Triangle][i]
			c.use(p)
			c.windows(step, func() { visit(c, p) })
		}
	})
}

// residual is that of the adjoint and the state equation, at all nodes.
func (sys *evolvingSystem) residual() sheets {
	on, k := sys.trajectory, sys.skeleton
	r, y, q := sheets{sys.loads[state].clone(), sys.loads[adjoint].clone()}, on.x[state], on.x[adjoint]
	floats.Scale(sys.root, r[adjoint].values)
	sys.steadyModel().addTracking(r[state], y)
	k.addProduct(r[state], sys.steady, operatorBlock, false, q, on.weights)
	k.addProduct(r[adjoint], sys.steady, operatorBlock, true, y, on.weights)
	k.addProduct(r[adjoint], sys.steady, controlBlock, false, q, on.weights)
	rate := y.zeros()
	for equation, x := range []sheet{q, y} {
		inBands(sys.pool, sys.Total, func(from, to int) {
			for node := from; node < to; node++ {
				if k.touched[node] {
					on.grid.Differentiate(rate.row(node), x.row(node), equation == state)
				}
			}
		})
		k.addProduct(r[equation], sys.storing, operatorBlock, false, rate, nil)
	}
	sys.eachPiece(nil, func(c *prism, p *piece) { c.addForm(r, p.nonlinear) })
	return r
}

func (sys *evolvingSystem) model(e *equations) *model {
	if sys.cautious {
		return &e.convex
	}
	return &e.exact
}

// linearise keeps the coefficients of the Jacobian's other terms at the points.
func (sys *evolvingSystem) linearise() {
	sys.eachPiece(nil, func(c *prism, p *piece) {
		if c.from == 0 {
			p.coefficients = nil
		}
		var kept [][]float64
		if form := sys.model(p.equations).jacobian; form.positions != nil {
			for _, column := range c.evaluate(form.pointwise) {
				if !slices.ContainsFunc(column, func(v float64) bool { return v != 0 }) {
					column = nil
				}
				kept = append(kept, slices.Clone(column))
			}
		}
		p.coefficients = append(p.coefficients, kept)
	})
}

// coefficientBytes is the most memory that those take, which is much if the rules follow rough data.
func (sys *evolvingSystem) coefficientBytes() (bytes int) {
	for _, p := range slices.Concat(sys.pieces...) {
		if p.rule != nil {
			bytes += 8 * len(p.rule.Points) * len(sys.trajectory.times) * len(p.exact.jacobian.positions)
		}
	}
	return bytes
}

// varies reports whether a block of the Jacobian has such terms.
func (sys *evolvingSystem) varies(block int) bool {
	return slices.ContainsFunc(sys.integrals(), func(e *equations) bool {
		return slices.ContainsFunc(e.exact.jacobian.positions, func(p position) bool { return p.block() == block })
	})
}

// addVarying adds those of A or of −C, times x. Neither has a slope.
func (sys *evolvingSystem) addVarying(dst sheet, block int, x sheet) {
	if !sys.varies(block) {
		return
	}
	sys.eachPrism(func(c *prism) {
		for i := range sys.pieces[c.Triangle] {
			p := &sys.pieces[c.Triangle][i]
			k := slices.IndexFunc(p.exact.jacobian.positions, func(p position) bool { return p.block() == block })
			if k < 0 {
				continue
			}
			c.use(p)
			c.slide(x.columns, func() {
				if coefficient := p.coefficients[c.from/lanes][k]; coefficient != nil {
					c.local = c.gather(c.local, x, c.Nodes)
					c.nodal[1][state] = c.combine(c.nodal[1][state], element.Value, c.local)
					floats.Mul(c.nodal[1][state], coefficient)
					c.test(dst, element.Value, c.nodal[1][state])
				}
			})
		}
	})
}

// signedTracking asks for the block A with its negative part.
const signedTracking = -1

// frozen returns a triangle's stationary matrices for a mean over time, with the feedback in K. Of A and C, only those are frozen that are
// asked for: A without its negative part, and C at its largest.
func (sys *evolvingSystem) frozen(weights []float64, blocks ...int) func(worker, t int) *sparse.Local {
	locals, gain := make(elements, len(sys.prisms)), sys.feedback.mean(weights)
	for i := range locals {
		locals[i] = sparse.NewLocal(sys.Size())
	}
	return func(worker, t int) *sparse.Local {
		c, l := sys.prisms[worker], locals[worker]
		for block, matrix := range sys.steady[t].Blocks {
			copy(l.Blocks[block], matrix)
		}
		floats.AddScaled(l.Blocks[operatorBlock], -gain, l.Blocks[controlBlock])
		c.Move(t)
		for i := range sys.pieces[t] {
			p := &sys.pieces[t][i]
			c.use(p)
			for k, at := range p.exact.jacobian.positions {
				add := func(block int, fold func(sum float64, values, weights []float64) float64, finish func(sum float64) float64) {
					c.AddProduct(l.Blocks[block], at.k, at.l, c.freeze(p, k, weights, fold, finish))
				}
				switch block := at.block(); {
				case block == operatorBlock:
					add(block, addMean, func(v float64) float64 { return v })
				case block == trackingBlock && slices.Contains(blocks, signedTracking):
					add(block, addMean, func(v float64) float64 { return v })
				case block == trackingBlock && slices.Contains(blocks, block):
					add(block, addMean, func(v float64) float64 { return max(v, 0) })
				case block == controlBlock && slices.Contains(blocks, block):
					add(block, func(least float64, values, _ []float64) float64 { return min(least, slices.Min(values)) }, func(v float64) float64 { return v })
				}
				if at.block() == controlBlock && gain != 0 {
					add(operatorBlock, addMean, func(v float64) float64 { return -gain * v })
				}
			}
		}
		return l
	}
}

func addMean(sum float64, values, weights []float64) float64 {
	return sum + floats.Dot(values, weights)
}

// freeze folds a piece's k-th coefficient over time, at each point.
func (c *prism) freeze(p *piece, k int, weights []float64, fold func(sum float64, values, weights []float64) float64, finish func(float64) float64) []float64 {
	c.spare = resized(c.spare, len(c.Points))
	clear(c.spare)
	c.slide(len(weights), func() {
		coefficient, own := p.coefficients[c.from/lanes][k], weights[c.from:][:c.width]
		if coefficient != nil && slices.Max(own) > 0 {
			for q, sum := range c.spare {
				c.spare[q] = fold(sum, coefficient[q*c.width:][:c.width], own)
			}
		}
	})
	for q, sum := range c.spare {
		c.spare[q] = finish(sum)
	}
	return c.spare
}

// follows reports whether the sweeps' matrices depend on the field or on time.
func (sys *evolvingSystem) follows() bool {
	return sys.varies(operatorBlock) || sys.feedback.gains != nil && sys.varies(controlBlock)
}

// factorise prepares the sweeps, for the coefficients and the feedback in hand.
func (sys *evolvingSystem) factorise() {
	sys.dynamics = nil // whose factors take much memory
	sys.dynamics = sys.skeleton.newDynamics(sys.trajectory.grid, sys.mass, sys.follows() || sys.feedback.varies(), func(weights []float64) *sparse.Matrix {
		return sys.skeleton.assembled(sys.frozen(weights))
	})
}

// moments returns ∫∫ x and ∫∫ x², roughly.
func (sys *evolvingSystem) moments(x sheet) (sum, squares float64) {
	for node, area := range sys.areas {
		for j, v := range x.row(node) {
			w := area * sys.trajectory.weights[j] * v
			sum, squares = sum+w, squares+w*v
		}
	}
	return sum, squares
}

func (sys *evolvingSystem) norm(x sheet) float64 {
	_, squares := sys.moments(x)
	return math.Sqrt(squares)
}

// spread is the norm of a state about its mean, or that of its rounding.
func (sys *evolvingSystem) spread(y sheet) float64 {
	sum, squares := sys.moments(y)
	volume := sys.Domain.Area() * sys.Evolution.Duration
	return math.Sqrt(max(squares-sum*sum/volume, 1e-12*squares, 1e-16*sys.offset*sys.offset*volume))
}
