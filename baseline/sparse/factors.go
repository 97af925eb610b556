package sparse

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/parallel"
)

// Factors is a multifrontal factorisation Uᵀ D U whose pivots are the nodes' 2×2
// blocks. With K + Kᵀ positive definite, and A and C semidefinite, none is singular.
type Factors struct {
	*Analysis
	inverses []block     // of D, by position
	upper    [][]float64 // for each front, the two rows of −U of each pivot, right of the diagonal
	room     arena
}

func (a *Analysis) newFactors(room arena) *Factors {
	f := &Factors{Analysis: a, inverses: make([]block, len(a.position)), upper: make([][]float64, len(a.fronts)), room: room}
	for i, front := range a.fronts {
		f.upper[i] = f.room.take(2 * front.pivots * (2*len(front.nodes) - front.pivots - 1))
	}
	return f
}

// Factorise factorises a matrix with the analysed pattern.
func (a *Analysis) Factorise(ctx context.Context, m *Matrix) (*Factors, error) {
	f := a.newFactors(arena{})
	return f, f.compute(ctx, m.pool, func(_ int, space *frontal, front *front) { space.addRows(m, a, front.nodes[:front.pivots]) })
}

// compute overwrites the factors by those of the matrix of which load adds each front's share.
func (f *Factors) compute(ctx context.Context, pool *parallel.Pool, load func(worker int, space *frontal, front *front)) error {
	updates := make([][]float64, len(f.fronts))
	spaces := make([]*frontal, pool.Workers())
	for _, jobs := range f.waves {
		pool.For(len(jobs), func(worker, job int) {
			if spaces[worker] == nil {
				spaces[worker] = &frontal{place: make([]int32, len(f.position)), room: arena{borrows: true}}
			}
			space := spaces[worker]
			for _, i := range jobs[job] {
				if ctx.Err() != nil {
					return
				}
				front := &f.fronts[i]
				space.start(front)
				load(worker, space, front)
				for _, child := range front.children {
					space.extend(f.fronts[child].nodes[f.fronts[child].pivots:], updates[child])
					updates[child] = nil
				}
				space.eliminate(f.inverses[f.position[front.nodes[0]]:][:front.pivots])
				updates[i] = space.unload(f.upper[i], front.pivots)
			}
		})
	}
	for _, space := range spaces {
		if space != nil {
			space.room.release()
		}
	}
	return ctx.Err()
}

// Apply solves m·x = b. It is safe for concurrent use.
func (f *Factors) Apply(x, b []Pair) {
	copy(x, b)
	var local []float64
	gather := func(nodes []int32) {
		local = local[:0]
		for _, node := range nodes {
			local = append(local, x[node].Y, x[node].Q)
		}
	}
	for i := range f.fronts {
		front, rows := &f.fronts[i], f.upper[i]
		gather(front.nodes)
		for k, inverse := range f.inverses[f.position[front.nodes[0]]:][:front.pivots] {
			v, rest := Pair{local[2*k], local[2*k+1]}, local[2*k+2:]
			if v != (Pair{}) { // as it is in most fronts, for the load of one zone
				floats.AddScaled(rest, v.Y, rows[:len(rest)])
				floats.AddScaled(rest, v.Q, rows[len(rest):][:len(rest)])
			}
			v, rows = inverse.times(v), rows[2*len(rest):]
			local[2*k], local[2*k+1] = v.Y, v.Q
		}
		for k, node := range front.nodes {
			x[node] = Pair{local[2*k], local[2*k+1]}
		}
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		front, rows := &f.fronts[i], f.upper[i]
		gather(front.nodes)
		for k := front.pivots - 1; k >= 0; k-- {
			known := local[2*k+2:]
			own := rows[len(rows)-2*len(known):]
			v := Pair{local[2*k] + floats.Dot(own[:len(known)], known), local[2*k+1] + floats.Dot(own[len(known):], known)}
			local[2*k], local[2*k+1], x[front.nodes[k]], rows = v.Y, v.Q, v, rows[:len(rows)-len(own)]
		}
	}
}

// Negative counts the matrix's negative eigenvalues, which by Sylvester's law are those of D.
func (f *Factors) Negative() (count int) {
	for _, d := range f.inverses {
		switch {
		case d.determinant() < 0:
			count++
		case d.yy < 0:
			count += 2
		}
	}
	return count
}
